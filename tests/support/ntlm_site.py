"""Serves site/ to EXAMPLE\\ann with the password "secret", by NTLMv2: ntlm_site.py PORT LOG.

Debian's own NTLM module for Apache does not accept libcurl's first message.
"""

import base64
import hmac
import os
import struct
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PASSWORD_HASH = bytes.fromhex("878d8014606cda29677a44efa1353fc7")
CHALLENGE = b"01234567"
UNICODE_WITH_TARGET_INFO = 0x00880201


def part_of(message: bytes, at: int) -> bytes:
    size, _, offset = struct.unpack_from("<HHI", message, at)
    return message[offset:offset + size]


def is_right(message: bytes) -> bool:
    answer = part_of(message, 20)
    key = hmac.digest(PASSWORD_HASH, "ANNEXAMPLE".encode("utf-16le"), "md5")
    return answer[:16] == hmac.digest(key, CHALLENGE + answer[16:], "md5")


class Site(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    is_known = False

    def do_GET(self) -> None:
        message = base64.b64decode(self.headers.get("Authorization", "").removeprefix("NTLM "))
        if message[8:9] == b"\3":
            self.is_known = is_right(message)
            with open(sys.argv[2], "a", encoding="ascii") as log:
                print("right" if self.is_known else "wrong", file=log)
        if self.is_known:
            return super().do_GET()

        offer = struct.pack("<8sI8xI8s8xHHI4x", b"NTLMSSP", 2, UNICODE_WITH_TARGET_INFO, CHALLENGE, 4, 4, 48)
        self.send_response(401)
        self.send_header("WWW-Authenticate", "NTLM " + base64.b64encode(offer).decode() if message[8:9] == b"\1" else "NTLM")
        self.send_header("Content-Length", "0")
        self.end_headers()


os.chdir("site")
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Site).serve_forever()
