"""Writes small files that unpack to far too much: bombs.py FOLDER."""

import gzip
import struct
import sys
import zipfile
import zlib
from pathlib import Path

MEBIBYTE = b" " * 2**20


def zip_of_spaces(mebibytes: int, claimed: int) -> bytes:
    """A docx of one long part. Each mebibyte is a block of its own, so one is compressed for all."""
    packer = zlib.compressobj(wbits=-15)
    packed = (packer.compress(MEBIBYTE) + packer.flush(zlib.Z_FULL_FLUSH)) * mebibytes + packer.flush()
    files = directory = b""
    for name, method, data, size in ((b"[Content_Types].xml", 0, b"", 0), (b"word/document.xml", 8, packed, claimed)):
        facts = struct.pack("<5H3I2H", 20, 0, method, 0, 33, 0, len(data), size, len(name), 0)
        directory += b"PK\1\2\24\0" + facts + struct.pack("<3H2I", 0, 0, 0, 0, len(files)) + name
        files += b"PK\3\4" + facts + name + data
    return files + directory + b"PK\5\6" + struct.pack("<4H2IH", 0, 0, 2, 2, len(directory), len(files), 0)


folder = Path(sys.argv[1])
(folder / "honest.docx").write_bytes(zip_of_spaces(3000, 3000 * 2**20))
(folder / "lying.docx").write_bytes(zip_of_spaces(3000, 100))
(folder / "bomb.txt.gz").write_bytes(gzip.compress(MEBIBYTE) * 3000)
with zipfile.ZipFile(folder / "strings.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
    book.writestr("[Content_Types].xml", "")
    book.writestr("xl/sharedStrings.xml", b"<sst><si><t>" + MEBIBYTE + b"</t></si></sst>")
    book.writestr("xl/worksheets/sheet1.xml", "<sheet>" + '<c t="s"><v>0</v></c>' * 3000 + "</sheet>")
