"""Servers whose lists are too long to set up in a real one: long_lists.py ftp|news PORT.

The file named "size" has the bytes of the FTP listing, or the articles of the news group.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from socketserver import StreamRequestHandler, TCPServer, ThreadingTCPServer


def size() -> int:
    return int(Path("size").read_text())


def listing() -> Iterator[bytes]:
    # libcurl would take out a carriage return before the bytes are counted.
    line = b"type=file;size=12345;modify=20200105120000; release-%07d.tar\n"
    lines, rest = divmod(size(), len(line % 0))
    for first in range(0, lines, 10_000):
        yield b"".join(line % number for number in range(first, min(lines, first + 10_000)))
    yield b"\n" * rest


class Dialogue(StreamRequestHandler):
    def say(self, reply: str) -> None:
        self.wfile.write(reply.encode() + b"\r\n")

    def commands(self) -> Iterator[tuple[str, str]]:
        for line in self.rfile:
            verb, _, argument = line.decode().strip().partition(" ")
            yield verb, argument


class Ftp(Dialogue):
    def handle(self) -> None:
        replies = {"USER": "230 in", "PWD": '257 "/"', "CWD": "250 there", "TYPE": "200 set", "QUIT": "221 bye"}
        self.say("220 ready")
        with TCPServer(("127.0.0.1", 0), Dialogue) as data:
            for verb, _ in self.commands():
                if verb == "EPSV":
                    self.say(f"229 passive (|||{data.server_address[1]}|)")
                elif verb == "MLSD":
                    self.say("150 here")
                    with data.socket.accept()[0] as connection:
                        for piece in listing():
                            connection.sendall(piece)
                    self.say("226 done")
                else:
                    self.say(replies.get(verb, "500 unknown"))


class News(Dialogue):
    def handle(self) -> None:
        self.say("200 ready")
        for verb, argument in self.commands():
            if verb == "GROUP":
                self.say(f"211 {size()} 1 {size()} {argument}")
            elif verb == "XOVER":
                first, last = map(int, argument.split("-"))
                lines = (f"{number}\ts\tf\td\t<{number}@news.example.org>" for number in range(first, last + 1))
                self.say("\r\n".join(["224 here", *lines, "."]))
            else:
                self.say("500 unknown")


if __name__ == "__main__":
    ThreadingTCPServer(("127.0.0.1", int(sys.argv[2])), Ftp if sys.argv[1] == "ftp" else News).serve_forever()
