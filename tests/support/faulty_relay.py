"""Stands before OpenSearch and spoils its answers: faulty_relay.py HOST:PORT PORTFILE.

Each line of the file "faults" is "PATH_PART FAULT". It spoils one request, and is then removed.
"""

import http.client
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ITEM_STATUS = {"busy-item": 429, "bad-item": 400}


def take_fault(path: str) -> str:
    file = Path("faults")
    lines = file.read_text().splitlines(keepends=True) if file.exists() else []
    if not lines or lines[0].split()[0] not in path:
        return ""
    file.write_text("".join(lines[1:]))
    return lines[0].split()[1]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass

    def answer(self, status: int, reply: object) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = take_fault(self.path)
        if fault == "busy":
            self.answer(429, {})
            return
        if fault in ITEM_STATUS:
            body = body.split(b"\n", 2)[2]

        cluster = http.client.HTTPConnection(sys.argv[1])
        cluster.request(self.command, self.path, body, {"Content-Type": "application/json"})
        response = cluster.getresponse()
        reply = json.load(response)
        if fault in ITEM_STATUS:
            error = {"type": "staged", "reason": fault}
            reply["items"].insert(0, {"index": {"status": ITEM_STATUS[fault], "error": error}})
        elif fault == "lost-shard":
            reply["_shards"]["successful"] -= 1
        elif fault == "timed-out":
            reply["timed_out"] = True
        if fault != "hang-up":
            self.answer(response.status, reply)

    do_GET = do_PUT = do_POST = do_DELETE = relay


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Handler)
    Path(sys.argv[2]).write_text(str(server.server_port))
    server.serve_forever()
