"""What the tests of made-up sites share: a server on loopback, and ds's view of it."""

import json
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Answer:
    status: int = 200
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)


def page(title: str, text: str, links: list[str]) -> Answer:
    return Answer(200, f"<title>{title}</title><p>{text}" + "".join(f' <a href="{to}">link</a>' for to in links))


class Site:
    """`answer` gets each request's path. `requests` counts them, and may be set back."""

    def __init__(self) -> None:
        self.answer: Callable[[str], Answer] = lambda path: Answer(404)
        self.requests = 0
        lock = threading.Lock()
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            wbufsize = -1

            def log_message(self, format: str, *args: object) -> None:
                pass

            def do_GET(self) -> None:
                with lock:
                    answer = site.answer(self.path)
                    site.requests += 1
                if self.headers.get("If-None-Match", "") == answer.headers.get("ETag"):
                    answer = Answer(304)
                self.send_response(answer.status)
                for name, value in {"Content-Type": "text/html", **answer.headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(answer.body)))
                self.end_headers()
                self.wfile.write(answer.body.encode())

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{server.server_port}"

    def crawl(self, store: str, *options: str) -> tuple[int, dict[str, Any]]:
        """Gives the exit status and the summary."""
        self.requests = 0
        run = subprocess.run(["ds-run", "-q", "--json", "-d", store, *options, self.url + "/"],
                             capture_output=True, check=False, timeout=100)
        return run.returncode, json.loads(run.stdout)

    def hits(self, store: str, query: str) -> set[str]:
        found = subprocess.run(["ds-query", "-d", store, "-n", "0", "--format", "url", query],
                               capture_output=True, text=True, check=False)
        assert found.returncode in (0, 1), found.stderr
        return {url.removeprefix(self.url) for url in found.stdout.split()}
