"""How much faster collection is than one request at a time, from a loopback server that takes 100 ms to reply.

python -m benchmarks.collecting
"""

import os
import tempfile
import time
from pathlib import Path

from benchmarks.networks import serving
from core.collectors.accounts import COLLECTED, Account, Depth
from core.collectors.client import Client, Patience
from core.collectors.run import Collection

PEOPLE, POSTS, DELAY = 60, 150, 0.1


def main() -> None:
    with serving() as networks, tempfile.TemporaryDirectory() as folder:
        os.environ["WHOTOASK_BLUESKY_URL"] = f"http://127.0.0.1:{networks.port}"
        handles = [f"person{number}.test" for number in range(PEOPLE)]
        for handle in handles:
            networks.add(handle, "A bio of a few words", [f"Post {n} of a day" for n in range(POSTS)], follows=handles)
        networks.delay = DELAY
        seconds = {}
        for name, patience in (("one at a time", Patience(at_once=1)), ("default", Patience())):
            networks.requests.clear()
            accounts, journal = [Account("bluesky", handle) for handle in handles], Path(folder, name)
            start = time.perf_counter()
            results = Collection(accounts, Depth(), journal, lambda: lambda _: False, Client(patience=patience)).run()
            seconds[name] = time.perf_counter() - start
            collected = sum(result.status == COLLECTED for result in results)
            print(f"{name}: {collected} accounts, {len(networks.requests)} requests, {seconds[name]:.1f} s")
    print(f"{seconds['one at a time'] / seconds['default']:.1f} times faster")


if __name__ == "__main__":
    main()
