"""Prints the files below some folders that hold a word, as it is or within a zstd frame.

Usage: traces.py WORD FOLDER...
"""
import base64
import re
import subprocess
import sys
from pathlib import Path

ZSTD_MAGIC = re.compile(re.escape(b"\x28\xb5\x2f\xfd"))


def holds(data: bytes, word: bytes) -> bool:
    if word in data or any(base64.b64encode(word[skip:])[:-4] in data for skip in range(3)):
        return True
    frames = (data[start.start():start.start() + (1 << 20)] for start in ZSTD_MAGIC.finditer(data))
    return any(holds(subprocess.run(["zstd", "-dcq"], input=frame, capture_output=True, check=False).stdout, word)
               for frame in frames)


def main() -> None:
    for folder in sys.argv[2:]:
        for file in Path(folder).rglob("*"):
            if file.is_file() and holds(file.read_bytes(), sys.argv[1].encode()):
                print(file)


if __name__ == "__main__":
    main()
