"""Times the top ten within a process, beside a warmed Lucene."""

import statistics
from pathlib import Path

from harness import Report, output_of

QUERIES = {
    "term": ["memory", "function", "socket", "device", "checkpoint"],
    "AND": ["write log", "page table", "interrupt handler", "return value", "kernel driver"],
    "OR": ["socket OR pipe", "memory OR page", "function OR method", "error OR warning", "device OR driver"],
    "phrase": ['"page table"', '"return value"', '"file system"', '"for example"', '"write ahead log"'],
}


def top_ten(report: Report) -> None:
    print("ROWS, top 10 in process (µs: ds, Lucene)")
    given = "".join(f"{query}\n" for queries in QUERIES.values() for query in queries)
    jars = [str(max(Path("/usr/share/java").glob(f"lucene-{name}-8*.jar"))) for name in ("core", "analyzers-common")]
    source = str(Path(__file__).with_name("LuceneBench.java"))
    theirs = map(float, output_of("java", "-cp", ":".join(jars), source, "rows.ascii", "lucene", given=given).split())
    ours = map(float, output_of("search-bench", "rows/default/index", given=given).split())
    for kind, queries in QUERIES.items():
        pairs = [(next(ours), next(theirs)) for _ in queries]
        own, lucene = (statistics.mean(column) for column in zip(*pairs))
        print(f"  {kind:8}{own:7.0f}{lucene:7.0f}")
        report.target(f"{kind}, times as fast as Lucene", lucene / own, least=1)
