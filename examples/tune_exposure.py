#!/usr/bin/env python3
"""Sets exposure.ev so that the median is as bright as asked, without blowing the highlights.

    TONEWIRE_LINK=$(tonewire url) examples/tune_exposure.py --median 0.45
"""
import argparse
import http.client
import json
import os
import sys
import urllib.parse
from typing import Any


class Tonewire:
    """JSON-RPC by POST, over one kept-alive connection."""

    def __init__(self, link: str) -> None:
        url = urllib.parse.urlsplit(link)
        connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        self.connection = connect(url.netloc)
        token = urllib.parse.unquote(url.fragment.removeprefix("token="))
        self.headers = {"Authorization": f"Bearer {token}"}

    def call(self, method: str, **params: Any) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.connection.request("POST", "/rpc", json.dumps(request), self.headers)
        answer = json.load(self.connection.getresponse())
        if "error" in answer:
            sys.exit(f"{method}: {answer['error']['message']}")
        return answer["result"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--median", type=float, default=0.45, help="luma, sRGB-encoded 0..1")
    parser.add_argument("--clipped", type=float, default=0.02, help="the largest share that may be blown")
    goal = parser.parse_args()
    daemon = Tonewire(os.environ.get("TONEWIRE_LINK") or sys.exit("set TONEWIRE_LINK=$(tonewire url)"))
    frame = daemon.call("loop.status")["frame"]

    # With `set`, each try is rendered aside: whoever is watching sees only the result.
    def measure(ev: float) -> Any:
        return daemon.call("frame.stats", frame=frame, set={"exposure.ev": ev})

    # Both figures grow with exposure, so bisection finds the brightest that keeps to both.
    low, high = -16.0, 16.0
    while high - low > 0.01:
        middle = (low + high) / 2
        stats = measure(middle)
        if stats["luma"]["median"] > goal.median or stats["clipped_high"] > goal.clipped:
            high = middle
        else:
            low = middle

    daemon.call("params.set", values={"exposure.ev": low})
    stats = measure(low)
    median, clipped = stats["luma"]["median"], stats["clipped_high"]
    print(f"exposure.ev {low:+.2f}: median {median:.3f}, {clipped:.2%} clipped")


if __name__ == "__main__":
    main()
