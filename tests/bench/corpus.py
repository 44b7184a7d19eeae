"""Builds the benchmark collections: DOCS, ROWS, and the manuals that the questions ask about."""

import html
import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

MANUALS = ["python3.11", "postgresql-doc-15", "linux-doc-6.1"]
# For each manual that questions.tsv asks about, its folder and the folder of its English pages.
ASKED_MANUALS = {
    "apache": ("apache2-doc/manual", "en"),
    "handbook": ("debian-handbook/html", "en-US"),
    "kernel": ("linux-doc-6.1/html", "."),
}
ROW_COUNT = 200_000
ROW_BYTES = 300


def copy_pages(manuals: dict[str, str], folder: Path) -> None:
    """Copies the HTML files of Debian's manuals, each into a folder of the given name."""
    if folder.exists():
        return
    draft = folder.with_suffix(".tmp")
    shutil.rmtree(draft, ignore_errors=True)
    for manual, place in manuals.items():
        root = Path("/usr/share/doc") / place
        pages = [page for page in root.rglob("*.html") if page.is_file()]
        if not pages:
            raise SystemExit(f"{root} has no pages; dpkg may be set to leave out /usr/share/doc")
        for page in pages:
            target = draft / manual / page.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(page, target)
    draft.rename(folder)


def build_docs(folder: Path) -> None:
    copy_pages({manual: f"{manual}/html" for manual in MANUALS}, folder)


def build_manuals(folder: Path) -> None:
    copy_pages({name: place for name, (place, _) in ASKED_MANUALS.items()}, folder)


def start_page(docs: Path) -> str:
    """A page that links to every file."""
    names = sorted(str(page.relative_to(docs)) for page in docs.rglob("*.html"))
    links = (f'<a href="{quote(name)}">{html.escape(name)}</a>\n' for name in names)
    return "<!DOCTYPE html><title>All pages</title>\n" + "".join(links)


def passages(docs: Path) -> Iterator[tuple[str, str]]:
    """The text of DOCS in pieces that end at a space, each with its page's title."""
    script = 'ds-list "$0" | ds-fetch | ds-parse'
    parsed = subprocess.run(["bash", "-c", script, docs], capture_output=True, check=True).stdout
    for line in parsed.splitlines():
        fields = json.loads(line).get("fields", {})
        text = " ".join(fields.get("body", "").split())
        start = 0
        while start < len(text):
            end = text.find(" ", start + ROW_BYTES - 30)
            end = len(text) if end < 0 else end
            yield fields.get("title", "")[:24], text[start:end]
            start = end + 1


def build_site(docs: Path, folder: Path, pages: int) -> None:
    """Each page has 40 passages, and links to ten further pages and to ten that are known by then."""
    if (folder / f"{pages - 1}.html").exists():
        return
    pieces = list(passages(docs))
    folder.mkdir(exist_ok=True)
    for number in range(pages):
        text = "".join(f"<p>{html.escape(pieces[(number * 40 + i) % len(pieces)][1])}" for i in range(40))
        targets = [*range(number * 10 + 1, min(number * 10 + 11, pages)), *(number // i for i in range(2, 12))]
        links = "".join(f'<a href="{target}.html">page</a> ' for target in targets)
        (folder / f"{number}.html").write_text(f"<title>Page {number}</title>{text}<p>{links}", encoding="utf-8")


def build_rows(docs: Path, file: Path, count: int = ROW_COUNT) -> None:
    if file.exists():
        return
    pieces = list(passages(docs))
    draft = file.with_suffix(".tmp")
    fields = [json.dumps({"title": title, "body": body}, ensure_ascii=False, separators=(",", ":")) for title, body in pieces]
    with draft.open("w", encoding="utf-8") as rows:
        rows.writelines(f'{{"url":"row/{number}","fields":{fields[number % len(fields)]}}}\n' for number in range(count))
    draft.rename(file)
