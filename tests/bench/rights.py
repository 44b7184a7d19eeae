"""Measures what access rights cost a search and an unchanged re-run."""

import http.client
import json
import random
import shutil
import statistics
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

from harness import Report, in_turns, measure, output_of
from serving import server

DISTINCT_RIGHTS = 2000
GROUPS = 1000
READER_GROUPS = 200
QUERY_COUNT = 400

chance = random.Random(1)


def index_rows() -> list[str]:
    """Indexes ROWS with and without rights, and returns different queries from its text."""
    rights = [[[f"user:u{number}", *(f"group:g{group}" for group in chance.sample(range(GROUPS), 3))]]
              for number in range(DISTINCT_RIGHTS)]
    text = Path("rows.ndjson").read_text(encoding="utf-8")
    records = [json.loads(line) for line in text.split("\n") if line]
    guarded = "".join(json.dumps({**record, "access": chance.choice(rights)}) + "\n" for record in records)
    for store, given in (("open-rows", text), ("guarded-rows", guarded)):
        shutil.rmtree(store, ignore_errors=True)
        output_of("ds-index", "-d", store, given=given)
    texts = ([word for word in record["fields"]["body"].split() if word.isalpha() and len(word) > 3] for record in records)
    usable = chance.sample([words for words in texts if len(words) > 1], QUERY_COUNT)
    return [" ".join(words[:1 + number % 2]) for number, words in enumerate(usable)]


def seconds_for(connection: http.client.HTTPConnection, query: str, headers: dict[str, str]) -> float:
    start = time.perf_counter()
    connection.request("GET", f"/api/search?q={quote(query)}", headers=headers)
    body = connection.getresponse().read()
    elapsed = time.perf_counter() - start
    if "total" not in json.loads(body):
        raise SystemExit(f"{query}: {body!r}")
    return elapsed


def searches(report: Report) -> None:
    print(f"ROWS, with {DISTINCT_RIGHTS} distinct rights and a reader in {READER_GROUPS} groups")
    queries = index_rows()
    reader = {"X-User": "reader", "X-Groups": ",".join(f"g{group}" for group in range(READER_GROUPS))}
    flags = ("--user-header", "X-User", "--groups-header", "X-Groups")
    with server("open-rows") as open_url, server("guarded-rows", *flags) as guarded_url:
        plain, guarded = (http.client.HTTPConnection(urlsplit(url).netloc) for url in (open_url, guarded_url))
        times = [(seconds_for(plain, query, {}), seconds_for(guarded, query, reader)) for query in queries]
    without, with_rights = (1000 * statistics.mean(column) for column in zip(*times))
    print(f"  without rights {without:.2f} ms, with rights {with_rights:.2f} ms, the reader's first {1000 * times[0][1]:.2f} ms")
    report.target("times as long with rights", with_rights / without, most=1.2)


def reruns(report: Report) -> None:
    print("DOCS, unchanged re-run with Access files")
    commands = ["ds-run -q -d open-tree docs", "ds-run -q -d guarded-tree -o 'Access files' docs"]
    for command, store in zip(commands, ("open-tree", "guarded-tree")):
        measure(command, store, 1)
    without, with_rights = in_turns(commands, 5, 5)
    print(f"  without {without:.3f} s, with {with_rights:.3f} s")
    report.target("times as long with Access files", with_rights / without, most=1.3)
