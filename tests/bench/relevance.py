"""Measures how well ds ranks, beside plain BM25 and Omega."""

import json
import os
import re
import shutil
import sqlite3
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from harness import Report, output_of

Rankings = list[list[str]]
TITLE_WEIGHT = 2


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def ds_rankings(store: str, queries: list[str], *options: str) -> Rankings:
    rankings: Rankings = [[] for _ in queries]
    lines = output_of("ds-query", "-d", store, "--batch", "--format=url", *options, given="\n".join(queries))
    for line in lines.splitlines():
        number, url = line.split("\t")
        rankings[int(number) - 1].append(url)
    return rankings


def english_stop_words() -> set[str]:
    """Reads the stop words from the source of ds, so that the baseline always has the same ones."""
    source = (Path(__file__).resolve().parents[2] / "lib/text/language.cpp").read_text()
    listed = source.split("Language::english,")[1].split("}")[0]
    return set(words_of(listed))


def plain_rankings(pages: Iterable[tuple[str, str, str]], queries: list[str], count: int) -> Rankings:
    """Ranks pages, each a URL, a title and a body, by SQLite's FTS5 with the stop words and title weight of ds."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE doc USING fts5(url UNINDEXED, title, body, tokenize = porter)")
    database.executemany("INSERT INTO doc VALUES (?, ?, ?)", pages)
    select = f"SELECT url FROM doc WHERE doc MATCH ? ORDER BY bm25(doc, 0, {TITLE_WEIGHT}, 1) LIMIT ?"
    stop_words = english_stop_words()
    sought = ([word for word in words if word not in stop_words] or words for words in map(words_of, queries))
    matches = (" OR ".join(f'"{word}"' for word in words) for words in sought)
    return [[url for url, in database.execute(select, (match, count))] for match in matches]


def mean_average_precision(rankings: Rankings, relevant: list[set[str]]) -> float:
    def average_precision(ranking: list[str], wanted: set[str]) -> float:
        ranks = [rank for rank, url in enumerate(ranking, 1) if url in wanted]
        return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wanted)

    return statistics.mean(map(average_precision, rankings, relevant))


def cranfield(report: Report) -> None:
    folder = Path(os.environ["DS_TEST_DATA"]) / "cranfield"
    if not folder.exists():
        print("Cranfield: left out, since DS_TEST_DATA does not name the folder that holds it")
        return
    documents = [json.loads(line) for line in (folder / "docs.ndjson").read_text().splitlines()]
    queries = dict(line.split("\t") for line in (folder / "queries.tsv").read_text().splitlines())
    judged = defaultdict(set)
    for query, document, grade in map(str.split, (folder / "qrels.tsv").read_text().splitlines()):
        if int(grade) > 0:
            judged[query].add(document)
    texts, relevant = [queries[query] for query in judged], list(judged.values())

    print(f"Cranfield, mean average precision ({len(documents)} documents, {len(texts)} queries)")
    shutil.rmtree("cranfield", ignore_errors=True)
    records = ({"url": str(one["id"]), "fields": {"title": one["title"], "body": one["body"]}} for one in documents)
    output_of("ds-index", "-d", "cranfield", given="\n".join(map(json.dumps, records)))
    plain = plain_rankings(((str(one["id"]), one["title"], one["body"]) for one in documents), texts, 1000)
    print(f"  plain BM25: {mean_average_precision(plain, relevant):.3f}")
    ours = ds_rankings("cranfield", texts, "--any", "-n1000")
    report.target("ds", mean_average_precision(ours, relevant), least=0.315)


def omega_rankings(queries: list[str]) -> Rankings:
    command = ["quest", "-d", "omega", "-s", "english", "-o", "and", "-m", "1"]
    outputs = (output_of(*command, " ".join(words_of(query))) for query in queries)
    return [[f"file://{Path('docs').resolve()}{path}" for path in re.findall(r"^url=(.*)", output, re.M)]
            for output in outputs]


def print_first_share(name: str, rankings: Rankings, wanted: list[set[str]]) -> None:
    share = statistics.mean(bool(urls.intersection(ranking[:1])) for ranking, urls in zip(rankings, wanted))
    print(f"  {name:12} {share:6.1%}", flush=True)


def known_items() -> None:
    stored = output_of("ds-list", "--stored", "--fields", "-d", "files").splitlines()
    pages = {page["url"]: page for page in map(json.loads, stored) if "title" in page.get("fields", {})}
    by_title = defaultdict(set)
    for url, page in pages.items():
        by_title[page["fields"]["title"]].add(url)
    titles = [page["fields"]["title"] for page in pages.values()]
    wanted = [by_title[title] for title in titles]
    print(f"DOCS, a page at rank 1 for its title ({len(titles)} pages)")
    print_first_share("ds", ds_rankings("files", titles, "-n1"), wanted)
    print_first_share("Omega", omega_rankings(titles), wanted)

    parsed = output_of("bash", "-c", "ds-list docs | ds-fetch | ds-parse").splitlines()
    links = Counter((link["text"], link["url"]) for page in map(json.loads, parsed) for link in page.get("links", [])
                    if link["url"] in pages and len(words_of(link.get("text", ""))) > 1)
    targets = Counter(text for text, _ in links)
    pairs = sorted(pair for pair in links if targets[pair[0]] == 1)
    pairs = pairs[::len(pairs) // 1000]
    texts, wanted = [" ".join(words_of(text)) for text, _ in pairs], [{url} for _, url in pairs]
    print(f"DOCS, a page at rank 1 for any words of a link to it ({len(texts)} links)")
    print_first_share("ds", ds_rankings("files", texts, "--any", "-n1"), wanted)
    whole = ((url, page["fields"]["title"], page["fields"].get("body", "")) for url, page in pages.items())
    print_first_share("plain BM25", plain_rankings(whole, texts, 1), wanted)
