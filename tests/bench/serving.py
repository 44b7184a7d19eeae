"""Puts ds-serve under wrk while ds-index writes to its store."""

import contextlib
import itertools
import re
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, urlsplit

from harness import Report, output_of

IDLE_CONNECTIONS = 200
ROWS_A_COMMIT = 200

WRK_SCRIPT = """\
local paths = {{ {paths} }}
local sent = 0
request = function()
    sent = sent + 1
    return wrk.format("GET", paths[sent % #paths + 1])
end
"""


@contextlib.contextmanager
def server(store: str, *flags: str) -> Iterator[str]:
    with subprocess.Popen(["ds-serve", "-d", store, "--listen", "0", *flags], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()


def write_until(done: threading.Event, store: str, commits: list[int]) -> None:
    with open("rows.ndjson", encoding="utf-8") as rows:
        while not done.is_set():
            output_of("ds-index", "-d", store, given="".join(itertools.islice(rows, ROWS_A_COMMIT)))
            commits[0] += 1


def load(url: str, route: str, queries: list[str]) -> tuple[float, str, int]:
    """Requests a second, the 99th percentile of their times, and how many failed."""
    paths = ", ".join(f'"/{route}?q={quote(query)}"' for query in queries)
    Path("wrk.lua").write_text(WRK_SCRIPT.format(paths=paths))
    text = output_of("wrk", "-t1", "-c8", "-d10s", "--latency", "-s", "wrk.lua", url)
    errors = " ".join(re.findall(r"(?:Socket errors|responses):(.*)", text))
    return (float(re.findall(r"Requests/sec:\s*(\S+)", text)[0]), re.findall(r"99%\s+(\S+)", text)[0],
            sum(map(int, re.findall(r"\d+", errors))))


def under_load(report: Report, queries: list[str]) -> None:
    print(f"DOCS, ds-serve under wrk with {IDLE_CONNECTIONS} idle connections")
    shutil.rmtree("served", ignore_errors=True)
    shutil.copytree("files", "served")
    failed = 0
    with server("served") as url:
        for route, writing in (("api/search", False), ("", False), ("api/search", True)):
            done, commits = threading.Event(), [0]
            writer = threading.Thread(target=write_until, args=(done, "served", commits))
            with contextlib.ExitStack() as stack:
                for _ in range(IDLE_CONNECTIONS):
                    stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(url).port or 80)))
                if writing:
                    writer.start()
                    stack.callback(writer.join)
                    stack.callback(done.set)
                rate, slow, errors = load(url, route, queries)
            failed += errors
            print(f"  /{route:11} {rate:6.0f} requests a second, 99% within {slow}, during {commits[0]} commits")
    report.target("failed requests", failed, most=0)
