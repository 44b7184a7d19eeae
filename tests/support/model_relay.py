"""Stands before a real embedding server, notes each input, and injects faults.

Usage: model_relay.py SERVER_URL PORT_FILE. It adds each input as a line of JSON to the file "inputs". The file
"faults" has a line for each of the next requests, and the file "fault" applies to all of them.
"""
import json
import sys
import time
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


def next_fault() -> str:
    if Path("fault").exists():
        return Path("fault").read_text().strip()
    first, _, rest = (Path("faults").read_text() if Path("faults").exists() else "").partition("\n")
    Path("faults").write_text(rest)
    return first


def spoiled(data: list[dict[str, Any]], fault: str) -> list[dict[str, Any]]:
    if fault == "other-model":
        return [{**one, "embedding": one["embedding"][::-1]} for one in data]
    spoilers = {"reversed": data[::-1], "fewer": data[1:], "same-number": [{**one, "index": 0} for one in data],
                "shorter": [{**one, "embedding": one["embedding"][1:]} for one in data],
                "zeros": [{**one, "embedding": [0] * len(one["embedding"])} for one in data]}
    return spoilers.get(fault, data)


class Relay(BaseHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass

    def answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        fault = next_fault()
        while fault == "hang" and Path("fault").exists():
            time.sleep(0.05)
        if fault.startswith("key ") and self.headers["Authorization"] != f"Bearer {fault[4:]}":
            return self.answer(401, f"wrong key: {self.headers['Authorization']}".encode())
        if fault.isdigit():
            return self.answer(int(fault), b"injected")
        try:
            request = urllib.request.Request(sys.argv[1] + self.path, body, {"Content-Type": "application/json"})
            with urllib.request.urlopen(request) as response:
                data = json.load(response)["data"]
        except urllib.error.HTTPError as error:
            return self.answer(error.code, error.read())
        with open("inputs", "a") as inputs:
            inputs.writelines(json.dumps(text) + "\n" for text in json.loads(body)["input"])
        self.answer(200, json.dumps({"data": spoiled(data, fault)}).encode())


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Relay)
    Path(sys.argv[2]).write_text(str(server.server_port))
    server.serve_forever()
