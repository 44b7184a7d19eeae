"""Stands between a client and snntpd: nntp_gate.py LOGFILE.

It logs each command. While a file named "login" exists, it wants the user:password in that.
"""

import subprocess
import sys
from pathlib import Path


def answer(reply: str) -> None:
    print(reply, end="\r\n", flush=True)


login = Path("login").read_text().strip() if Path("login").exists() else ""
user = ""
with subprocess.Popen(["snntpd.bin"], stdin=subprocess.PIPE, bufsize=0) as server:
    assert server.stdin
    for line in sys.stdin:
        with open(sys.argv[1], "a", encoding="utf-8") as log:
            print(line.strip(), file=log)
        if not login:
            server.stdin.write(line.rstrip().encode() + b"\r\n")
        elif line.startswith("AUTHINFO USER"):
            user = line.split()[2]
            answer("381 password")
        elif line.startswith("AUTHINFO PASS"):
            login = "" if login == f"{user}:{line.split()[2]}" else login
            answer(f"481 not {line.split()[2]}" if login else "281 welcome")
        else:
            answer("480 log in first")
