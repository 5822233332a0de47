"""A loopback stand-in for Bluesky and Mastodon, written to their documented shapes. The tests use it too."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Request(NamedTuple):
    host: str
    path: str
    query: dict[str, str]
    time: float


class Answer(NamedTuple):
    """`body` is sent as JSON, unless it is bytes."""

    code: int
    body: Any
    headers: tuple[tuple[str, str], ...] = ()


@dataclass
class Person:
    """`feed` holds Bluesky feed items or Mastodon statuses; `more` is added to the profile."""

    handle: str
    bio: str = ""
    feed: list[Any] = field(default_factory=list)
    follows: list[str] = field(default_factory=list)
    more: dict[str, Any] = field(default_factory=dict)


class Networks:
    """`fault` sees each request first, and may answer in the server's place."""

    def __init__(self) -> None:
        self.people: dict[str, Person] = {}
        self.lists: dict[str, tuple[dict[str, str], list[str]]] = {}
        self.requests: list[Request] = []
        self.fault: Callable[[Request], Answer | None] = lambda request: None
        self.delay, self.port = 0.0, 0

    def add(self, handle: str, bio: str = "", posts: list[str] | None = None, **details: Any) -> Person:
        person = self.people[handle] = Person(handle, bio, **details)
        person.feed = [self.post(handle, words, number) for number, words in enumerate(posts or [])]
        return person

    def post(self, handle: str, words: str, number: int = 900, **more: Any) -> dict[str, Any]:
        day = "2026-03-01T10:00:00.000Z"
        if "@" in handle:
            status = {"id": str(number), "created_at": day, "visibility": "public", "content": f"<p>{words}</p>"}
            return status | {"account": self.view(handle), "url": f"https://{handle.split('@')[1]}/{number}"} | more
        uri, record = f"at://did:plc:{handle}/app.bsky.feed.post/{number}", {"text": words, "createdAt": day} | more
        return {"post": {"uri": uri, "author": self.view(handle), "record": record}}

    def view(self, handle: str, host: str = "") -> dict[str, Any]:
        person, name = self.people[handle], handle.replace("@", ".").split(".")[0].title()
        if "@" in handle:
            account = {"id": handle, "acct": handle.removesuffix(f"@{host}"), "display_name": name}
            return account | {"note": f"<p>{person.bio}</p>", "following_count": len(person.follows)} | person.more
        profile = {"did": f"did:plc:{handle}", "handle": handle, "displayName": name, "description": person.bio}
        return profile | person.more

    def answer(self, request: Request) -> Answer:
        self.requests.append(request)
        time.sleep(self.delay)
        return self.fault(request) or (self._bluesky if "/xrpc/" in request.path else self._mastodon)(request)

    def _related(self, handle: str, which: str, host: str = "") -> list[Any]:
        followers = [other.handle for other in self.people.values() if handle in other.follows]
        return [
            self.view(other, host) for other in (followers if which == "followers" else self.people[handle].follows)
        ]

    def _bluesky(self, request: Request) -> Answer:
        method, query = request.path.rpartition(".")[2], request.query
        handle, key = query.get("actor", "").removeprefix("did:plc:"), query.get("list", "").rpartition("/")[2]
        start, limit = int(query.get("cursor", 0)), int(query.get("limit", 50))

        def page(name: str, rows: list[Any], **more: Any) -> Answer:
            cursor = {"cursor": str(start + limit)} if start + limit < len(rows) else {}
            return Answer(200, {name: rows[start : start + limit]} | cursor | more)

        if limit > 100:
            return Answer(400, {"error": "InvalidRequest"})
        if method == "searchActors":
            return page("actors", [self.view(one.handle) for one in self.people.values() if query["q"] in one.bio])
        if method == "searchStarterPacks":
            named = {key: view["name"] for key, (view, _) in self.lists.items() if query["q"] in view["name"].lower()}
            return page("starterPacks", [{"uri": key, "record": {"name": named[key], "list": key}} for key in named])
        if key in self.lists:
            view, members = self.lists[key]
            about = view | {"creator": self.view(view["creator"])}
            return page("items", [{"subject": self.view(member)} for member in members], list=about)
        if method == "getRecord":
            return Answer(400, {"error": "RecordNotFound", "message": "Could not locate record"})
        if handle not in self.people:
            return Answer(400, {"error": "InvalidRequest", "message": "Profile not found"})
        if method == "getProfile":
            return Answer(200, self.view(handle))
        if method == "getAuthorFeed":
            return page("feed", self.people[handle].feed)
        which = method.removeprefix("get").lower()
        return page(which, self._related(handle, which))

    def _mastodon(self, request: Request) -> Answer:
        host, path, query, _ = request
        *_, handle, which = path.replace("%40", "@").split("/")
        domain = host.removeprefix("api.")
        if which == "webfinger" and query["resource"].removeprefix("acct:") in self.people:
            link = {"rel": "self", "href": f"https://api.{domain}/users/someone"}
            return Answer(200, {"subject": query["resource"], "links": [link]})
        if which == "lookup" and host != domain and (address := f"{query['acct']}@{domain}") in self.people:
            return Answer(200, self.view(address, domain))
        if handle not in self.people:
            return Answer(404, {"error": "Record not found"})
        rows = self.people[handle].feed if which == "statuses" else self._related(handle, which, domain)
        start, limit = int(query.get("max_id", 0)), min(int(query["limit"]), 40 if which == "statuses" else 80)
        following = f'<https://{host}{path}?limit={limit}&max_id={start + limit}>; rel="next"'
        return Answer(200, rows[start : start + limit], (("Link", following),) if start + limit < len(rows) else ())


@contextmanager
def serving() -> Iterator[Networks]:
    networks = Networks()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            url = urlsplit(self.path)
            request = Request(self.headers["Host"], url.path, dict(parse_qsl(url.query)), time.time())
            code, body, headers = networks.answer(request)
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response_only(code)
            for name, value in ({"Content-Length": str(len(content))} | dict(headers)).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        networks.port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield networks
        finally:
            server.shutdown()
