"""Writes HTML's named character references, from Python's table of them, as C++ initialisers."""

import sys
from html.entities import html5


def entry(name: str, text: str) -> str:
    escaped = "".join(f"\\x{byte:02X}" for byte in text.encode())
    return f'{{{{"{name}"}}, {{"{escaped}"}}}},\n'


def main(path: str) -> None:
    with open(path, "w", encoding="ascii") as out:
        out.writelines(entry(name, html5[name]) for name in sorted(html5))


if __name__ == "__main__":
    main(sys.argv[1])
