"""Cuts a changed response at every byte, and checks that nothing is lost: cuts.py KIND.

Each place of a cut has a source of its own, so that one run tries them all. The run before it sees
the old pages, and the run after it must end with the results of a fresh crawl.
"""

import gzip
import json
import socket
import socketserver
import subprocess
import sys
import threading
from pathlib import Path

KIND = sys.argv[1]


class State:
    version = 1
    cutting = False


def hub() -> bytes:
    return f"<title>hub</title><p>hub edition{State.version} <a href=a>a</a> <a href=b>b</a>".encode()


def hub_response() -> bytes:
    head = f'HTTP/1.1 200 OK\r\nETag: "v{State.version}"\r\nContent-Type: text/html\r\n'.encode()
    body = hub()
    if "gzip" in KIND:
        head += b"Content-Encoding: gzip\r\n"
        body = gzip.compress(body[:20], mtime=0) + gzip.compress(body[20:], mtime=0)
    if "chunked" in KIND:
        head += b"Transfer-Encoding: chunked\r\n"
        body = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:30], body[30:], b""))
    elif "open" not in KIND:
        head += b"Content-Length: %d\r\n" % len(body)
    return head + b"Connection: close\r\n\r\n" + body


def leaf_response(name: str) -> bytes:
    body = f"leaf {name.replace('/', 'x')}"
    return (f"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: {len(body)}\r\n"
            f"Connection: close\r\n\r\n{body}").encode()


class Web(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        path = self.rfile.readline().split()[1].decode()
        headers = b"".join(iter(self.rfile.readline, b"\r\n"))
        if path == "/robots.txt":
            self.wfile.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        elif not path.endswith("/"):
            self.wfile.write(leaf_response(path))
        elif b'"v%d"' % State.version in headers:
            self.wfile.write(b"HTTP/1.1 304 Not Modified\r\nConnection: close\r\n\r\n")
        else:
            self.wfile.write(hub_response()[:int(path.strip("/")) if State.cutting else None])


class Dialogue(socketserver.StreamRequestHandler):
    """Hangs up once it has sent as many bytes as the name of the folder or the group says."""

    disable_nagle_algorithm = True
    place = 0
    left: int | None = None

    def enter(self, place: int) -> None:
        self.place = place
        self.left = place if State.cutting else None

    def allowed(self, data: bytes) -> bytes:
        if self.left is None:
            return data
        part = data[:self.left]
        self.left -= len(part)
        return part

    def say(self, text: str) -> None:
        data = text.encode() + b"\r\n"
        part = self.allowed(data)
        self.wfile.write(part)
        if part != data:
            raise ConnectionAbortedError

    def reply(self, verb: str, argument: str) -> None:
        raise NotImplementedError

    def greet(self) -> None:
        raise NotImplementedError

    def handle(self) -> None:
        self.greet()
        for line in self.rfile:
            verb, _, argument = line.decode().strip().partition(" ")
            self.reply(verb.upper(), argument)


class Ftp(Dialogue):
    """A data connection that is cut is reported with 426, as a server would."""

    def greet(self) -> None:
        self.say("220 ready")

    def content(self, name: str) -> str:
        return f"hub edition{State.version} ends" if name == "hub" else f"leaf {name}{self.place}"

    def time(self, name: str) -> str:
        return f"2020010{State.version if name == 'hub' else 1}000000"

    def transfer(self, text: str) -> None:
        self.say("150 here")
        with self.passive, self.passive.accept()[0] as data:
            part = self.allowed(text.encode())
            data.sendall(part)
        if part != text.encode():
            self.wfile.write(b"426 aborted\r\n")
            raise ConnectionAbortedError
        self.say("226 done")

    def reply(self, verb: str, argument: str) -> None:
        if verb == "CWD" and argument.strip("/"):
            self.enter(int(argument.strip("/")))
        if verb == "EPSV":
            self.passive = socket.create_server(("127.0.0.1", 0))
            self.say(f"229 (|||{self.passive.getsockname()[1]}|)")
        elif verb == "MLSD":
            self.transfer("".join(f"type=file;size={len(self.content(name))};modify={self.time(name)}; {name}\r\n"
                                  for name in ("hub", "a", "b")))
        elif verb == "RETR":
            self.transfer(self.content(argument))
        else:
            self.say({"USER": "230 in", "PWD": '257 "/"', "CWD": "250 ok", "MDTM": f"213 {self.time(argument)}",
                      "SIZE": f"213 {len(self.content(argument))}"}.get(verb, "200 ok"))


class News(Dialogue):
    def greet(self) -> None:
        self.say("200 ready")

    def reply(self, verb: str, argument: str) -> None:
        ids = [f"<hub{State.version}.{self.place}@x>", f"<a{self.place}@x>", f"<b{self.place}@x>"]
        if verb == "GROUP":
            self.enter(int(argument[1:]))
            self.say(f"211 3 1 3 {argument}")
        elif verb == "XOVER":
            self.say("224 ok\r\n" + "".join(f"{n + 1}\ts\tf\td\t{one}\r\n" for n, one in enumerate(ids)) + ".")
        elif verb == "STAT":
            self.say(f"223 {argument} {ids[int(argument) - 1]}")
        elif verb == "ARTICLE":
            text = f"hub edition{State.version} ends" if argument == "1" else f"leaf {argument}x{self.place}"
            self.say(f"220 {argument} {ids[int(argument) - 1]}\r\nFrom: a@x\r\nSubject: s\r\n\r\n{text}\r\n.")
        else:
            self.say("200 ok")


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):
            raise


def serve(handler: type[socketserver.BaseRequestHandler]) -> str:
    server = Server(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"127.0.0.1:{server.server_address[1]}"


def prepare_program() -> None:
    """The program prints the file of a URL's name, and ends well even if the file is cut."""
    for place in range(len(hub_response())):
        Path(f"out/{place}").mkdir(parents=True, exist_ok=True)
        Path(f"out/{place}/index").write_bytes(hub_response()[:place if State.cutting else None])
        for name in "ab":
            Path(f"out/{place}/{name}").write_bytes(leaf_response(f"{place}{name}"))


def sources() -> list[str]:
    if KIND == "ftp":
        address = serve(Ftp)
        return [f"Server ftp://{address}/{place}/" for place in range(200)]
    if KIND == "news":
        address = serve(News)
        return [f"Server nntp://{address}/g{place}/" for place in range(110)]
    places = range(len(hub_response()))
    if "program" in KIND:
        program = Path("print").absolute()
        program.write_text('#!/bin/sh\ncase $1 in */) set -- "$1index" ;; esac\nexec cat "out/$1"\n')
        program.chmod(0o755)
        return [f"Alias http://cut.invalid/ exec:{program}?", *(f"Server http://cut.invalid/{place}/" for place in places)]
    address = serve(Web)
    return [f"Server http://{address}/{place}/" for place in places]


def crawl(store: str, statuses: tuple[int, ...]) -> dict[str, str]:
    if "program" in KIND:
        prepare_program()
    run = subprocess.run(["ds-run", "-q", "-d", store, "-c", "cuts.conf"], capture_output=True, text=True, check=False)
    if run.returncode not in statuses:
        sys.exit(f"a run exited {run.returncode}: {run.stderr}")
    stored = subprocess.run(["ds-list", "-d", store, "--stored", "--fields"], capture_output=True, check=True)
    records = [json.loads(line) for line in stored.stdout.splitlines()]
    return {record["url"]: record["fields"].get("body", "") for record in records if "fields" in record}


def main() -> None:
    Path("cuts.conf").write_text("\n".join(["Retries 0", "MaxNetErrors 0", "DetectClones no", *sources()]))
    before = crawl("store", (0,))

    State.version, State.cutting = 2, True
    during = crawl("store", (75,))
    State.cutting = False
    after = crawl("store", (0,))
    fresh = crawl("fresh", (0,))

    if len(before) < 300 or before == fresh or during == fresh:
        sys.exit("the pages did not change, or the cuts had no effect")
    if after != fresh:
        sys.exit(f"the store differs from a fresh one in {sorted(set(after.items()) ^ set(fresh.items()))[:4]}")
    # Only where the end of the connection is the end of the body can a cut pass for a shorter page.
    harmed = [url for url, text in before.items() if during.get(url) not in (text, fresh[url])]
    if harmed and "open" not in KIND:
        sys.exit(f"the cuts harmed {harmed[:4]}")


if __name__ == "__main__":
    main()
