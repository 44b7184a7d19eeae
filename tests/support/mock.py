"""A web server for the faults and traps that nginx cannot stage: mock.py PORTFILE LOGFILE.

It serves site/, except as the paths below say. While a file named "hang" exists, it answers no
request for a path that the file lists. While "session" exists, the cookie "user=ok" lasts for
as many pages as that file says, and while "lasts" exists, all but so many pages are missing.
Asked for a whole URL, it poses as a proxy.
"""

import hashlib
import itertools
import re
import sys
import threading
import time
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

SIGN_IN = "<title>Sign in</title><form>Please sign in <input type=password></form>"

seen: Counter[str] = Counter()
serial = itertools.count(1)
lock = threading.Lock()


def md5(text: str) -> str:
    return hashlib.md5(text.encode()).hexdigest()


def is_used_up(counter: Path) -> bool:
    if not counter.exists():
        return False
    with lock:
        left = int(counter.read_text())
        counter.write_text(str(left - 1))
    return left <= 0


def page(text: str, *links: str) -> str:
    return f"<title>{text}</title><p>{text}" + "".join(f' <a href="{to}">link</a>' for to in links)


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    busy = 0

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        secrets = [self.headers.get(name, "-") for name in ("Authorization", "Cookie", "X-Token")]
        with open(sys.argv[2], "a", encoding="utf-8") as log:
            print(self.path, int(code), f"{time.monotonic():.3f}", Handler.busy, *secrets, file=log)

    def log_message(self, format: str, *args: object) -> None:
        pass

    def translate_path(self, path: str) -> str:
        self.directory = "site"
        return super().translate_path(path)

    def answer(self, status: int, body: str = "", **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content_Type": "text/html", "Content_Length": str(len(body)), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        self.query = {name: values[0] for name, values in parse_qs(url.query).items()}
        with lock:
            seen[self.path] += 1
        while Path("hang").exists() and url.path in Path("hang").read_text().split():
            time.sleep(0.05)

        if url.scheme:
            self.answer(200, page(f"proxied {self.headers.get('Proxy-Authorization')}"))
        elif special := getattr(self, "get_" + url.path.split("/")[1], None):
            special()
        elif url.path != "/robots.txt" and self.is_signed_out():
            self.answer(302, Location=f"/signin?next={url.path}")
        elif is_used_up(Path("lasts")):
            self.answer(404)
        else:
            super().do_GET()

    def is_signed_out(self) -> bool:
        session = Path("session")
        return is_used_up(session) or (session.exists() and "user=ok" not in self.headers.get("Cookie", ""))

    def get_narrow(self) -> None:
        """Serves two requests at a time."""
        with lock:
            admitted = Handler.busy < 2
            Handler.busy += admitted
        if admitted:
            time.sleep(0.3)
            with lock:
                Handler.busy -= 1
        self.answer(200 if admitted else 503, page(f"narrow {self.path.partition('?')[2]}"))

    def get_signin(self) -> None:
        self.answer(200, SIGN_IN)

    def get_flaky(self) -> None:
        """Fails with `status` for the first `times` requests, and asks to `wait`."""
        if seen[self.path] > int(self.query["times"]):
            self.answer(200, page("recovered"))
        elif "wait" in self.query:
            self.answer(int(self.query["status"]), Retry_After=self.query["wait"])
        else:
            self.answer(int(self.query["status"]))

    def get_slow(self) -> None:
        with lock:
            Handler.busy += 1
        time.sleep(0.2)
        self.log_request(0)
        with lock:
            Handler.busy -= 1
        self.answer(200, page("slow"))

    def get_cut(self) -> None:
        self.answer(200, page("half"), Content_Length="9999")
        self.close_connection = True

    def get_away(self) -> None:
        self.answer(302, Location=self.query["to"])

    def get_endless(self) -> None:
        self.answer(302, Location=f"/endless?n={next(serial)}")

    def get_digest(self) -> None:
        given = dict(re.findall(r'(\w+)="?([^",]*)', self.headers.get("Authorization", "")))
        if given.get("response") == md5(f"{md5('ann:r:secret')}:n:{md5('GET:' + self.path)}"):
            self.answer(200, page("admitted"))
        else:
            self.answer(401, WWW_Authenticate='Digest realm="r", nonce="n"')

    def get_find(self) -> None:
        self.answer(200, page(f"results {len(self.path)}", self.path + "&q=a", "/real.html"))

    def get_grow(self) -> None:
        self.answer(200, page(f"level {self.path}", "a/", "b/"))

    def get_calendar(self) -> None:
        month = int(self.query["month"])
        self.answer(200, page(f"events {month}", f"?month={month + 1}", f"?month={month - 1}"))

    def get_shop(self) -> None:
        self.answer(200, page("shop", f"/shop?PHPSESSID={next(serial)}"))

    def get_token(self) -> None:
        self.answer(200, page("token", *(f"/token?t={next(serial)}" for _ in range(3))))


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request: object, client_address: object) -> None:
        """Clients hang up on purpose."""


if __name__ == "__main__":
    server = Server(("127.0.0.1", 0), Handler)
    Path(sys.argv[1]).write_text(str(server.server_port))
    server.serve_forever()
