"""Times the top ten within a process, beside a warmed Lucene 10."""

import collections
import json
import os
import random
import statistics
from dataclasses import dataclass
from pathlib import Path

from harness import Report, output_of

QUERIES_A_KIND = 300
# A third of the queries each start from a rare, a middling and a common word. These are numbers of rows.
BANDS = [range(10, 100), range(100, 2_000), range(2_000, 1_000_000)]


@dataclass
class Latency:
    mean: float
    percentile_99: float
    urls: int


def is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower() and len(word) > 2


def draw_queries() -> dict[str, list[str]]:
    """Each query takes its words from one random row, so that it finds something."""
    with open("rows.ndjson", encoding="utf-8") as rows:
        bodies = [json.loads(row)["fields"]["body"].split() for row in rows]
    rows_with = collections.Counter(word for body in bodies for word in set(body))
    draw = random.Random(1)
    queries: dict[str, list[str]] = {"term": [], "AND": [], "OR": [], "phrase": []}
    while (done := len(queries["term"])) < QUERIES_A_KIND:
        body = draw.choice(bodies)
        pairs = [(word, following) for word, following in zip(body, body[1:])
                 if rows_with[word] in BANDS[done % len(BANDS)] and is_plain(word) and is_plain(following)]
        if not pairs:
            continue
        word, following = draw.choice(pairs)
        other = draw.choice([one for one in body if is_plain(one) and one != word] or [following])
        for kind, query in zip(queries, (word, f"{word} {other}", f"{word} OR {other}", f'"{word} {following}"')):
            queries[kind].append(query)
    return queries


def latencies(queries: dict[str, list[str]], *command: str) -> dict[str, Latency]:
    given = "".join(f"{query}\n" for of_kind in queries.values() for query in of_kind)
    lines = iter(output_of(*command, given=given).splitlines())
    figures = {}
    for kind, of_kind in queries.items():
        rows = [next(lines).split() for _ in of_kind]
        times = [float(time) for time, _ in rows]
        figures[kind] = Latency(statistics.mean(times), statistics.quantiles(times, n=100, method="inclusive")[-1], sum(int(urls) for _, urls in rows))
    return figures


def lucene_command() -> list[str]:
    """Lucene and a JDK come with OpenSearch."""
    home = Path(os.environ.get("OPENSEARCH", "../opensearch"))
    jars = [str(max(home.glob(f"libexec/opensearch/lib/lucene-{name}-10*.jar"))) for name in ("core", "analysis-common")]
    return [str(home / "lib/jvm/bin/java"), "--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED",
            "-cp", ":".join(jars), str(Path(__file__).with_name("LuceneBench.java"))]


def top_ten(report: Report) -> None:
    print("ROWS, top 10 with URLs in process (µs: the mean of ds and of Lucene, then their 99th percentiles)")
    queries = draw_queries()
    theirs = latencies(queries, *lucene_command(), "rows.ascii", "lucene10")
    for kind, own in latencies(queries, "search-bench", "rows/default/index").items():
        lucene = theirs[kind]
        if own.urls < 0.95 * lucene.urls:
            raise SystemExit(f"{kind}: ds found {own.urls} URLs, but Lucene {lucene.urls}")
        print(f"  {kind:8}{own.mean:7.0f}{lucene.mean:7.0f}{own.percentile_99:7.0f}{lucene.percentile_99:7.0f}")
        report.target(f"{kind}, times as fast as Lucene", lucene.mean / own.mean, least=1)
