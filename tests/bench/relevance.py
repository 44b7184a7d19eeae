"""Measures how well ds ranks, beside plain BM25 and Omega."""

import json
import math
import os
import re
import shutil
import sqlite3
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import corpus
from harness import Report, output_of

Rankings = list[list[str]]
Grades = dict[str, int]  # of the relevant documents
TITLE_WEIGHT = 2


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def ds_rankings(store: str, queries: list[str], *options: str) -> Rankings:
    rankings: Rankings = [[] for _ in queries]
    lines = output_of("ds-query", "-q", "-d", store, "--batch", "--format=url", *options, given="\n".join(queries))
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


def mean_average_precision(rankings: Rankings, relevant: list[Grades]) -> float:
    def average_precision(ranking: list[str], wanted: Grades) -> float:
        ranks = [rank for rank, url in enumerate(ranking, 1) if url in wanted]
        return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wanted)

    return statistics.mean(map(average_precision, rankings, relevant))


def ndcg_at_10(rankings: Rankings, relevant: list[Grades]) -> float:
    def gain(grades: Iterable[int]) -> float:
        return sum(grade / math.log2(rank + 1) for rank, grade in zip(range(1, 11), grades))

    def normalised(ranking: list[str], wanted: Grades) -> float:
        return gain(wanted.get(url, 0) for url in ranking) / gain(sorted(wanted.values(), reverse=True))

    return statistics.mean(map(normalised, rankings, relevant))


@dataclass
class Collection:
    """A public test collection, with the figures that ds must reach on it."""

    name: str
    least_map: float
    least_ndcg: float


COLLECTIONS = [Collection("cranfield", 0.321, 0.381), Collection("cisi", 0.230, 0.412), Collection("med", 0.539, 0.692)]


def index_texts(store: str, pages: list[tuple[str, str, str]]) -> None:
    shutil.rmtree(store, ignore_errors=True)
    records = ({"url": url, "fields": {"title": title, "body": body}} for url, title, body in pages)
    output_of("ds-index", "-d", store, given="\n".join(map(json.dumps, records)))


def read_collection(name: str) -> tuple[list[tuple[str, str, str]], list[str], list[Grades]] | None:
    """Returns the pages, the queries, and the relevant pages of each query."""
    folder = Path(os.environ["DS_TEST_DATA"]) / name
    if not folder.exists():
        print(f"{name}: left out, since DS_TEST_DATA does not name the folder that holds it")
        return None
    documents = [json.loads(line) for line in (folder / "docs.ndjson").read_text().splitlines()]
    queries = dict(line.split("\t") for line in (folder / "queries.tsv").read_text().splitlines())
    judged: dict[str, Grades] = defaultdict(dict)
    for query, document, grade in map(str.split, (folder / "qrels.tsv").read_text().splitlines()):
        if int(grade) > 0:
            judged[query][document] = int(grade)
    # Only the words are asked, since the quotes and dashes of these texts are not meant as syntax.
    texts = [" ".join(words_of(queries[query])) for query in judged]
    return [(str(one["id"]), one["title"], one["body"]) for one in documents], texts, list(judged.values())


def judged_collection(report: Report, collection: Collection) -> None:
    if (contents := read_collection(collection.name)) is None:
        return
    pages, texts, relevant = contents
    print(f"{collection.name} ({len(pages)} documents, {len(texts)} queries)")
    index_texts(collection.name, pages)
    plain = plain_rankings(pages, texts, 1000)
    print(f"  plain BM25: MAP {mean_average_precision(plain, relevant):.3f}, nDCG@10 {ndcg_at_10(plain, relevant):.3f}")
    for mode in ("--loose", "--any"):
        ours = ds_rankings(collection.name, texts, mode, "-n1000")
        report.target(f"{mode}, MAP", round(mean_average_precision(ours, relevant), 3), least=collection.least_map)
        report.target(f"{mode}, nDCG@10", round(ndcg_at_10(ours, relevant), 3), least=collection.least_ndcg)

    # Each title, or else the first sentence, stands in for a collection of short texts.
    short = [(url, "", title or body.split(" . ")[0]) for url, title, body in pages]
    index_texts("short", short)
    ours, plain = ds_rankings("short", texts, "--loose"), plain_rankings(short, texts, 10)
    report.target("short texts, nDCG@10 of plain BM25's", ndcg_at_10(ours, relevant) / ndcg_at_10(plain, relevant), least=1)


def read_questions() -> list[list[str]]:
    lines = (Path(__file__).parent / "questions.tsv").read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def plain_questions(report: Report) -> None:
    rows = read_questions()
    corpus.build_manuals(Path("manuals"))
    shutil.rmtree("asked", ignore_errors=True)
    output_of("ds-run", "-q", "-d", "asked", *(f"manuals/{manual}" for manual in corpus.ASKED_MANUALS))

    questions = [question for _, question, _ in rows]
    folders = {name: Path("manuals", name, english).resolve() for name, (_, english) in corpus.ASKED_MANUALS.items()}
    wanted = [{(folders[manual] / page).as_uri() for page in pages.split()} for manual, _, pages in rows]
    rankings = ds_rankings("asked", questions, "--loose", "-n3")
    right = [bool(urls.intersection(ranking)) for ranking, urls in zip(rankings, wanted)]
    print(f"Plain questions, with three manuals in all their languages in one index ({len(questions)} questions)")
    for manual in corpus.ASKED_MANUALS:
        print(f"  {manual:12} {statistics.mean(one for one, row in zip(right, rows) if row[0] == manual):6.1%}")
    report.target("percent with a right page in the top three", 100 * statistics.mean(right), least=80)
    report.target("questions that find nothing", sum(not ranking for ranking in rankings), most=0)


def omega_rankings(queries: list[str]) -> Rankings:
    command = ["quest", "-d", "omega", "-s", "english", "-o", "and", "-m", "1"]
    outputs = (output_of(*command, " ".join(words_of(query))) for query in queries)
    return [[f"file://{Path('docs').resolve()}{path}" for path in re.findall(r"^url=(.*)", output, re.M)]
            for output in outputs]


def first_percent(rankings: Rankings, wanted: list[set[str]]) -> float:
    return 100 * statistics.mean(bool(urls.intersection(ranking[:1])) for ranking, urls in zip(rankings, wanted))


def known_titles(report: Report) -> None:
    stored = output_of("ds-list", "--stored", "--fields", "-d", "files").splitlines()
    titled = [(page["url"], page["fields"]["title"]) for page in map(json.loads, stored) if "title" in page.get("fields", {})]
    by_title = defaultdict(set)
    for url, title in titled:
        by_title[title].add(url)
    titles = [title for _, title in titled]
    wanted = [by_title[title] for title in titles]
    print(f"DOCS, a page at rank 1 for its title ({len(titles)} pages)")
    print(f"  Omega: {first_percent(omega_rankings(titles), wanted):.1f}")
    for mode in ("--strict", "--loose"):
        report.target(f"{mode}, percent", first_percent(ds_rankings("files", titles, mode, "-n1"), wanted), least=94)


def held_out_links(report: Report) -> None:
    """Asks with the text of links. No link with the same words is in the index."""
    parsed = output_of("bash", "-c", "ds-list docs | ds-fetch | ds-parse").splitlines()
    records = [json.loads(line) for line in parsed]
    pages = {page["url"]: page["fields"] for page in records if "title" in page.get("fields", {})}
    links = {(link["text"], link["url"]) for page in records for link in page.get("links", [])
             if link["url"] in pages and len(words_of(link.get("text", ""))) > 1}
    targets = Counter(text for text, _ in links)
    pairs = sorted(pair for pair in links if targets[pair[0]] == 1)
    pairs = pairs[::len(pairs) // 1000]
    texts, wanted = [" ".join(words_of(text)) for text, _ in pairs], [{url} for _, url in pairs]

    held_out = set(texts)
    for page in records:
        page["links"] = [link for link in page.get("links", []) if " ".join(words_of(link.get("text", ""))) not in held_out]
    shutil.rmtree("held-out", ignore_errors=True)
    output_of("ds-index", "-d", "held-out", given="\n".join(map(json.dumps, records)))

    print(f"DOCS, a page at rank 1 for the words of a link that the index lacks ({len(texts)} links)")
    whole = ((url, fields["title"], fields.get("body", "")) for url, fields in pages.items())
    print(f"  plain BM25: {first_percent(plain_rankings(whole, texts, 1), wanted):.1f}")
    for mode in ("--loose", "--any"):
        report.target(f"{mode}, percent", first_percent(ds_rankings("held-out", texts, mode, "-n1"), wanted), least=78)
