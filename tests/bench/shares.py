"""Times a file share of mixed formats beside recollindex and omindex, and the watcher."""

import html
import json
import os
import random
import shutil
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path

from harness import Report, measure, output_of

FILES_OF_EACH_KIND = 60
PASSAGES_IN_FILE = 60
KINDS = {"html": ["doc", "docx", "odt", "rtf", "pdf"], "csv": ["xls", "xlsx"], "fodp": ["ppt", "pptx"]}

SLIDE = ('<d:page><d:frame s:width="20cm" s:height="15cm"><d:text-box><t:p>{}</t:p></d:text-box></d:frame></d:page>')
SLIDES = """<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:d="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:s="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"
 office:mimetype="application/vnd.oasis.opendocument.presentation">
<office:body><office:presentation>{}</office:presentation></office:body></office:document>"""

# Both peers get catdoc for Word, as ds has. They use pdftotext and unrtf by themselves.
OMINDEX = ("omindex --db omega-share/db --url / --filter 'application/msword:catdoc -w -d utf-8' "
           "--filter 'application/vnd.ms-excel:xls2csv -d utf-8' share")
INPUT_FILTERS: dict[str, list[str]] = {
    "html": ["--infilter=HTML (StarWriter)"], "csv": ["--infilter=CSV:44,34,76"], "fodp": []}
RECOLL_TYPES = "[index]\napplication/msword = exec catdoc -w -d utf-8; mimetype=text/plain; charset=utf-8\n"


def source_text(form: str, passages: list[str]) -> str:
    if form == "csv":
        return "".join(f'{number},"{passage.replace(chr(34), " ")}"\n' for number, passage in enumerate(passages))
    escaped = [html.escape(passage) for passage in passages]
    if form == "fodp":
        return SLIDES.format("".join(SLIDE.format(passage) for passage in escaped[:20]))
    return '<meta charset="utf-8">' + "".join(f"<p>{passage}" for passage in escaped)


def office(*words: str) -> None:
    profile = f"-env:UserInstallation=file://{Path('office-profile').resolve()}"
    subprocess.run(["soffice", profile, "--headless", *words], check=True, capture_output=True)


def build_share() -> None:
    """LibreOffice writes each file from passages of ROWS, which are kept in share-text."""
    if Path("share").exists():
        return
    chance = random.Random(1)
    rows = [json.loads(line)["fields"]["body"] for line in Path("rows.ndjson").read_bytes().splitlines()]
    os.makedirs("share-text", exist_ok=True)
    for form, kinds in KINDS.items():
        for kind in kinds:
            files = [Path(f"share-text/{kind}{number}.{form}") for number in range(FILES_OF_EACH_KIND)]
            for file in files:
                start = chance.randrange(len(rows) - PASSAGES_IN_FILE)
                passages = rows[start:start + (20 if form == "fodp" else PASSAGES_IN_FILE)]
                file.write_text(source_text(form, passages), encoding="utf-8")
                file.with_suffix(".txt").write_text(" ".join(passages).replace('"', " "), encoding="utf-8")
            office(*INPUT_FILTERS[form], "--convert-to", kind, "--outdir", "share.tmp", *map(str, files))
    os.rename("share.tmp", "share")


def word_recall(report: Report) -> None:
    found: Counter[str] = Counter()
    written: Counter[str] = Counter()
    for line in output_of("bash", "-c", "ds-list share | ds-fetch | ds-parse").split("\n")[:-1]:
        record = json.loads(line)
        name, kind = record["url"].rsplit("/", 1)[1].split(".")
        words = Counter(Path(f"share-text/{name}.txt").read_text(encoding="utf-8").split())
        read = Counter(record["fields"].get("body", "").replace('"', " ").split())
        found[kind] += (words & read).total()
        written[kind] += words.total()
    for kind in ("doc", "xls", "ppt", "rtf"):
        report.target(f"word recall of {kind}", found[kind] / written[kind], least=0.95)


def index_share(report: Report) -> None:
    build_share()
    print(f"A share of {len(os.listdir('share'))} files in nine formats")
    os.makedirs("recoll-settings", exist_ok=True)
    Path("recoll-settings/mimeconf").write_text(RECOLL_TYPES)
    Path("recoll-settings/recoll.conf").write_text(
        f"topdirs = {Path('share').resolve()}\ndbdir = {Path('recoll-share').resolve()}\nloglevel = 0\nnoaspell = 1\n")

    timings = {}
    for name, command, output in (("ds", "ds-run -q -d ds-share -o 'Access everyone' share", "ds-share"),
                                  ("omindex", OMINDEX, "omega-share"),
                                  ("recollindex", "recollindex -c recoll-settings 2>/dev/null", "recoll-share")):
        timings[name] = measure(command, output, 3)
        report.timing(name, timings[name], output)
    report.require_documents("ds-share", len(os.listdir("share")))
    report.target("times as fast as the faster peer",
                  min(timings["omindex"].wall, timings["recollindex"].wall) / timings["ds"].wall, least=2)
    word_recall(report)


def is_found(word: str) -> bool:
    return subprocess.run(["ds-query", "-d", "watched", "--count", word], capture_output=True).returncode == 0


def watch_delay(report: Report) -> None:
    print("ds-run --watch over 100,000 files in 1,000 folders")
    tree = Path(f"/dev/shm/ds-watch-{os.getpid()}")
    shutil.rmtree("watched", ignore_errors=True)
    for number in range(100_000):
        (tree / str(number % 1000)).mkdir(parents=True, exist_ok=True)
        (tree / f"{number % 1000}/{number}.txt").write_text(f"note number{number}\n")

    delays = []
    with subprocess.Popen(["ds-run", "-q", "-d", "watched", "--watch", tree]) as watcher:
        try:
            for number in range(12):
                (tree / f"{number}/new.txt").write_text(f"fresh{number}\n")
                start = time.perf_counter()
                while not is_found(f"fresh{number}") and watcher.poll() is None:
                    time.sleep(0.02)
                delays.append(time.perf_counter() - start)
                time.sleep(3 if number == 0 else 0.5)
        finally:
            watcher.terminate()
            shutil.rmtree(tree)
    print(f"  a new file is found after {statistics.median(delays[1:]):.2f} s")
    report.target("seconds for the slowest of eleven", max(delays[1:]), most=2)
