"""Measures how well ds finds the main content of web pages."""

import base64
import gzip
import json
import os
import re
import statistics
from collections import Counter
from pathlib import Path

from harness import Report, output_of


def bag_of(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def scores(found: str, expected: str) -> tuple[float, float, float]:
    """F1, precision and recall."""
    ours, theirs = bag_of(found), bag_of(expected)
    common = (ours & theirs).total()
    if common == 0:
        return 0, 0, 0
    return 2 * common / (ours.total() + theirs.total()), common / ours.total(), common / theirs.total()


def bench_main_content(report: Report) -> None:
    folder = Path(os.environ["DS_TEST_DATA"]) / "main-content"
    if not folder.exists():
        print("Main content: left out, since DS_TEST_DATA does not name the folder that holds the pages")
        return
    with gzip.open(folder / "expected.ndjson.gz") as lines:
        pages = {f"http://pages.invalid/{page['id']}": page for page in map(json.loads, lines)}
    records = (json.dumps({"url": url, "type": "text/html", "charset": "utf-8", "body64": base64.b64encode(
        gzip.decompress((folder / f"html/{page['id']}.html.gz").read_bytes())).decode()}) for url, page in pages.items())
    parsed = output_of("ds-parse", "-q", "-o", "Robots no", given="\n".join(records)).rstrip("\n").split("\n")
    bodies = {record["url"]: record.get("fields", {}).get("body", "") for record in map(json.loads, parsed)}

    def means(kinds: set[str]) -> list[float]:
        rows = [scores(bodies[url], page["text"]) for url, page in pages.items() if page["kind"] in kinds]
        return [statistics.mean(column) for column in zip(*rows)]

    kinds = {page["kind"] for page in pages.values()}
    print(f"Main content of {len(pages)} pages: F1, precision and recall")
    for name, chosen in [*((kind, {kind}) for kind in sorted(kinds)), ("all", kinds)]:
        print(f"  {name:14}", *(f"{mean:.3f}" for mean in means(chosen)))
    report.target("F1", means(kinds)[0], least=0.85)
    report.target("recall", means(kinds)[2], least=0.93)
