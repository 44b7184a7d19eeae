"""Writes a PDF with a footnote, a sticky note, and a title in XMP alone: write_pdf.py FILE."""

import sys
from pathlib import Path


def stream(text: str) -> str:
    return f"<< /Length {len(text)} >>\nstream\n{text}\nendstream"


XMP = ('<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><rdf:Description><dc:title><rdf:Alt>'
       '<rdf:li xml:lang="x-default">Terms of sale</rdf:li></rdf:Alt></dc:title></rdf:Description></rdf:RDF></x:xmpmeta>')

OBJECTS = [
    "<< /Type /Catalog /Pages 2 0 R /Metadata 5 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R"
    " /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    " /Annots [<< /Subtype /Text /Rect [9 9 30 30] /Contents (Ask the lawyer) >>] >>",
    stream("BT /F 12 Tf 70 700 Td (The warranty) Tj /F 7 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts ( lasts a year.) Tj ET"),
    stream(XMP),
]

body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
for number, text in enumerate(OBJECTS, 1):
    table += f"{len(body):010} 00000 n \n"
    body += f"{number} 0 obj\n{text}\nendobj\n"
size = len(OBJECTS) + 1
Path(sys.argv[1]).write_text(f"{body}xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n")
