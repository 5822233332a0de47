"""Host names come from uploaded text, so requests may go only over HTTPS to public addresses."""

import asyncio
import functools
import ipaddress
import socket
from collections.abc import Awaitable, Callable

import httpx

from core.collectors.accounts import Unavailable

Resolver = Callable[[str], Awaitable[list[str]]]
BY_HAND = "configured_by_hand"  # The request extension that marks the one exception.
_HOSTS_KEPT_OPEN = 8
_GLOBAL_UNICAST, _NAT64 = ipaddress.ip_network("2000::/3"), ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """Whether an address, or the IPv4 address wrapped in it, is on the open internet."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        wrapped = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(wrapped)) if wrapped else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast


async def look_up(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


class Guard(httpx.AsyncBaseTransport):
    """Resolves a host itself and connects to the very address that it checked, so no second answer can differ.

    Two names at one address must each show their own certificate, so hosts never share a connection. The first few
    keep theirs open; a list with hundreds of servers would otherwise run out of sockets.
    """

    def __init__(
        self, resolve: Resolver = look_up, connect: Callable[[], httpx.AsyncBaseTransport] | None = None
    ) -> None:
        certificates = functools.cache(httpx.create_ssl_context)
        self._resolve = resolve
        self._connect = connect or (lambda: httpx.AsyncHTTPTransport(verify=certificates()))
        self._transports: dict[str, httpx.AsyncBaseTransport] = {}
        self._addresses: dict[str, list[str]] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode()
        owner = host if host in self._transports or len(self._transports) < _HOSTS_KEPT_OPEN else ""
        if owner not in self._transports:
            self._transports[owner] = self._connect()
        transport = self._transports[owner]
        if not owner:
            request.headers["Connection"] = "close"
        if request.extensions.get(BY_HAND):
            return await transport.handle_async_request(request)
        if request.url.scheme != "https":
            raise Unavailable("the server pointed to an address without HTTPS, which was not contacted")
        for address in await self._public_addresses(host):
            pinned = httpx.Request(
                request.method,
                request.url.copy_with(host=address),
                headers=request.headers,
                extensions={**request.extensions, "sni_hostname": host},
            )
            try:
                response = await transport.handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
            self._addresses[host] = [address]
            return response
        self._addresses.pop(host, None)
        raise httpx.ConnectError(f"No address of {host} answers")

    async def _public_addresses(self, host: str) -> list[str]:
        try:
            addresses = self._addresses.get(host) or await self._resolve(host)
        except (OSError, UnicodeError) as error:
            raise httpx.ConnectError(str(error)) from error
        if not all(map(is_public, addresses)):
            raise Unavailable(f"{host} is not a public address, so it was not contacted")
        return addresses

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()
