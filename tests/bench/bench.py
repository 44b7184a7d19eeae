"""Times ds beside its peers, in one run. ds-performance(7) describes the method."""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import corpus
import lucene
import main_content
import meaning
import names
import relevance
import rights
import scale
import serving
import setups
import shares
from harness import Report, in_turns, measure, megabytes, output_of, run_once, thread_seconds
from webserver import nginx

FIRST_STORE_MEGABYTES = 70  # what version 0.1.0 makes of DOCS
QUERIES = ["write ahead log", "memory", '"page table"', "socket OR pipe", "interrupt handler"]
QUESTIONS = [
    "how do I get the current working directory",
    "how can I restore a database from a dump",
    "what does swappiness do",
    "why is my query not using the index",
    "how do I find memory leaks in the kernel",
]

SWISH_CONFIG = """\
IndexContents HTML2 .html
DefaultContents HTML2
FuzzyIndexingMode Stemming_en2
StoreDescription HTML2 <body> 512
IndexReport 0
ParserWarnLevel 0
"""

FTS5_SCRIPT = """\
.mode ascii
.separator "\\037" "\\036"
CREATE VIRTUAL TABLE row USING fts5(url UNINDEXED, title, body, tokenize = 'porter unicode61');
.import rows.ascii row
"""

TABLE_SCRIPT = """\
.mode ascii
.separator "\\037" "\\036"
CREATE TEMP TABLE given (url, title, body);
.import rows.ascii given
CREATE TABLE t (id INTEGER PRIMARY KEY, title TEXT, body TEXT);
INSERT INTO t SELECT rowid, title, body FROM given;
CREATE TABLE digit AS SELECT value FROM generate_series(0, 9);
CREATE VIEW tenfold AS SELECT id * 10 + value AS id, title, body FROM t, digit;
"""

FTS5_TABLE_SCRIPT = """\
ATTACH 'table.db' AS source;
CREATE VIRTUAL TABLE row USING fts5(title, body, tokenize = 'porter unicode61');
INSERT INTO row (rowid, title, body) SELECT * FROM t;
"""

STREAMED_CONFIG = """\
HTDBAddr sqlite3:table.db
HTDBRows "SELECT id AS url, title, body FROM t"
Server htdb:/
"""

LISTED_CONFIG = """\
HTDBAddr sqlite3:table.db
HTDBList "SELECT id FROM t"
HTDBDoc "SELECT title, body FROM t WHERE id = $1"
Server htdb:/
"""

FILTER_CONFIG = """\
MetaData fn=filter-by-prefix src=path deny=/private/
MetaData fn=filter-by-regex src=url deny="[.](iso|tmp)$"
MetaData fn=filter-by-max src=depth value=10
Data fn=assign-source dst=type src=content-type
Data fn=filter-by-exact src=type deny=text/css
Enumerate fn=enumerate-urls max=100000 type=text/html
Generate fn=extract-html-meta truncate=1000
Generate fn=generate-md5
Generate fn=generate-by-regex src=path match=python dst=team value=python
Generate fn=extract-source src=protocol
"""


def page_count() -> int:
    return sum(1 for _ in Path("docs").rglob("*.html"))


OMINDEX = "omindex --db omega --url / docs"


def bench_index(report: Report) -> None:
    print(f"DOCS, files to searchable ({page_count()} files, {megabytes('docs'):.0f} MB)")
    ours = measure("ds-list docs | ds-fetch | ds-parse | ds-filter | ds-index -q -d files", "files", 5)
    report.require_documents("files", page_count())
    report.timing("ds", ours, "files")
    omega = measure(OMINDEX, "omega", 1)
    report.timing("omindex", omega, "omega")
    Path("swish.conf").write_text(SWISH_CONFIG)
    swish = measure("swish-e -c swish.conf -i docs -f swish/index", "swish", 1)
    report.timing("swish-e", swish, "swish")
    print(f"  the index folder alone: {megabytes('files/default/index'):.1f} MB")
    report.target("times as fast as omindex", omega.wall / ours.wall, least=20)
    report.target("times as fast as swish-e", swish.wall / ours.wall, least=7)
    report.target("MiB for the whole pipeline", ours.peak_mib, most=400)
    report.target("the index, of omindex's size", megabytes("files/default/index") / megabytes("omega"), most=0.4)
    report.target("the store, of omindex's size", megabytes("files") / megabytes("omega"), most=0.65)
    report.target("the store, of that of 0.1.0", megabytes("files") / FIRST_STORE_MEGABYTES, most=1.15)


def bench_threads(report: Report) -> None:
    print("DOCS, the same pipeline with eight workers")
    shutil.rmtree("threads", ignore_errors=True)
    seconds = thread_seconds("ds-list docs | ds-fetch | ds-parse -o 'Workers 8' | ds-filter | ds-index -q -d threads -o 'Workers 8'")
    report.require_documents("threads", page_count())
    report.target("percent of the CPU time in the busiest thread", 100 * max(seconds) / sum(seconds), most=20)


def bench_filter(report: Report) -> None:
    print("DOCS, the pipeline with ten built-in filter directives")
    Path("filter.conf").write_text(FILTER_CONFIG)
    command = "ds-list docs | ds-fetch | ds-parse | ds-filter{} | ds-index -q -d filtered"
    pairs = [[measure(command.format(flag), "filtered", 1).wall for flag in ("", " -c filter.conf")] for _ in range(9)]
    report.require_documents("filtered", page_count())
    report.target("percent more time", 100 * statistics.median(filtered / bare - 1 for bare, filtered in pairs), least=-100, most=10)


def bench_html(report: Report) -> None:
    print("DOCS, HTML extraction in one thread")
    lines = output_of("html-bench", "docs").splitlines()
    speeds = {line.split()[0]: float(line.split()[1]) for line in lines}
    for name, speed in speeds.items():
        print(f"  {name:12} {speed:7.0f} MB/s")
    report.target("times as fast as libxml2", speeds["ds"] / speeds["libxml2"], least=10)


def require_indexes(report: Report) -> None:
    if not Path("omega").exists() or not Path("files").exists():
        bench_index(report)


def bench_query(report: Report) -> None:
    require_indexes(report)
    print("DOCS, one query as a whole process, top 10 (ms: ds, ds --no-snippet, quest)")
    tools = ["ds-query -d files", "ds-query -d files --no-snippet", "quest -d omega -s english -o and"]
    rows = [in_turns([f"{tool} {shlex.quote(query)}" for tool in tools], 10, 20) for query in QUERIES]
    for query, row in zip(QUERIES, rows):
        print(f"  {query:20}" + "".join(f"{seconds * 1000:7.2f}" for seconds in row))
    ours, bare, quest = (statistics.mean(column) for column in zip(*rows))
    report.target("times as fast as quest", quest / ours, least=2)
    report.target("without snippets", quest / bare, least=2)

    print("DOCS, the same with snippets (ms: strict, loose)")
    tools = ["ds-query -q -d files --strict", "ds-query -q -d files --loose"]
    for name, queries in (("keywords", QUERIES), ("questions", QUESTIONS)):
        rows = [in_turns([f"{tool} {shlex.quote(query)}" for tool in tools], 10, 20) for query in queries]
        for query, row in zip(queries, rows):
            print(f"  {query:50}" + "".join(f"{seconds * 1000:7.2f}" for seconds in row))
        strict, loose = (statistics.mean(column) for column in zip(*rows))
        report.target(f"{name}, times as long when loose", loose / strict, most=2)


def bench_rerun(report: Report) -> None:
    require_indexes(report)
    print("DOCS, unchanged re-run")
    measure("ds-run -q -d tree docs", "tree", 1)
    report.require_documents("tree", page_count())
    ours, omega = in_turns(["ds-run -q -d tree docs", OMINDEX], 5, 5)
    print(f"  {'ds-run':12} {ours:7.3f} s\n  {'omindex':12} {omega:7.3f} s")
    report.target("times the time of omindex", ours / omega, most=1)


def bench_crawl(report: Report) -> None:
    print("DOCS, crawled from nginx")
    Path("start.html").write_text(corpus.start_page(Path("docs")))
    with nginx("docs") as site:
        url = f"{site}/start.html"
        ours = measure(f"ds-run -q -d site {url}", "site", 3)
        report.require_documents("site", page_count())
        # The manuals link to files that are not in DOCS, which makes wget2 exit 8.
        wget = measure(f"wget2 -q -r -P download {url}", "download", 3, allowed=(0, 8))
    report.timing("ds-run", ours, "site")
    report.timing("wget2 -r", wget, "download")
    report.target("times the time of wget2", ours.wall / wget.wall, most=1.5)


def prepare_rows() -> None:
    corpus.build_rows(Path("docs"), Path("rows.ndjson"))
    with open("rows.ndjson", encoding="utf-8") as rows, open("rows.ascii", "w", encoding="utf-8") as table:
        for record in map(json.loads, rows):
            values = [record["url"], *record["fields"].values()]
            table.write("\x1f".join(value.replace('"', " ") for value in values) + "\x1e")
    Path("fts5.sql").write_text(FTS5_SCRIPT)


def bench_rows(report: Report) -> None:
    print(f"ROWS, records to searchable ({corpus.ROW_COUNT} rows)")
    prepare_rows()
    ours = measure("ds-index -q -d rows <rows.ndjson", "rows", 3)
    report.require_documents("rows", corpus.ROW_COUNT)
    report.timing("ds-index", ours, "rows")
    fts5 = measure("sqlite3 -bail fts5/rows.db <fts5.sql", "fts5", 3)
    report.timing("SQLite FTS5", fts5, "fts5")
    report.target("times as fast as FTS5", fts5.wall / ours.wall, least=2.5)


def bench_lucene(report: Report) -> None:
    prepare_rows()
    measure("ds-index -q -d rows <rows.ndjson", "rows", 1)
    lucene.top_ten(report)


def bench_sql(report: Report) -> None:
    print(f"ROWS, from an SQLite table to searchable ({corpus.ROW_COUNT} rows)")
    prepare_rows()
    Path("table.db").unlink(missing_ok=True)
    subprocess.run(["sqlite3", "-bail", "table.db"], input=TABLE_SCRIPT, text=True, check=True)
    Path("fts5-table.sql").write_text(FTS5_TABLE_SCRIPT)
    Path("streamed.conf").write_text(STREAMED_CONFIG)
    Path("listed.conf").write_text(LISTED_CONFIG)

    stream = "ds-sql --db sqlite3:table.db 'SELECT id AS url, title, body FROM {}'"
    commands = {
        "--db": stream.format("t") + " | ds-index -q -d sql",
        "HTDBRows": "ds-run -q -d sql -c streamed.conf",
        "HTDBDoc": "ds-run -q -d sql -c listed.conf",
    }
    fts5 = measure("sqlite3 -bail fts5/rows.db <fts5-table.sql", "fts5", 3)
    report.timing("SQLite FTS5", fts5, "fts5")
    walls = {}
    for name, command in commands.items():
        timing = measure(command, "sql", 3)
        report.require_documents("sql", corpus.ROW_COUNT)
        report.timing(name, timing, "sql")
        walls[name] = timing.wall
    report.target("--db, times as fast as FTS5", fts5.wall / walls["--db"], least=1)
    report.target("HTDBRows, times as fast as FTS5", fts5.wall / walls["HTDBRows"], least=1)
    report.target("HTDBDoc, times the time of FTS5", walls["HTDBDoc"] / fts5.wall, most=3)

    Path("start.ndjson").write_text('{"url": "htdb:/"}\n')
    listing = "ds-sql -c listed.conf -o 'HTDBList \"SELECT id FROM tenfold\"' <start.ndjson"
    for name, command in (("streamed", stream.format("tenfold")), ("listed", listing)):
        peak = run_once(command, (0,)).peak_mib
        report.target(f"MiB for ds-sql, ten times the rows {name}", peak, most=50)


def bench_relevance(report: Report) -> None:
    for collection in relevance.COLLECTIONS:
        relevance.judged_collection(report, collection)
    relevance.plain_questions(report)
    require_indexes(report)
    relevance.known_titles(report)
    relevance.held_out_links(report)


def bench_serve(report: Report) -> None:
    require_indexes(report)
    prepare_rows()
    serving.under_load(report, QUERIES)


def bench_rights(report: Report) -> None:
    prepare_rows()
    rights.searches(report)
    rights.reruns(report)


def bench_share(report: Report) -> None:
    prepare_rows()
    shares.index_share(report)


BENCHMARKS: dict[str, Callable[[Report], None]] = {
    "index": bench_index,
    "threads": bench_threads,
    "filter": bench_filter,
    "html": bench_html,
    "content": main_content.bench_main_content,
    "query": bench_query,
    "rerun": bench_rerun,
    "crawl": bench_crawl,
    "rows": bench_rows,
    "sql": bench_sql,
    "relevance": bench_relevance,
    "meaning": meaning.search_by_meaning,
    "vectors": meaning.million_vectors,
    "serve": bench_serve,
    "rights": bench_rights,
    "share": bench_share,
    "watch": shares.watch_delay,
    "names": names.search_names,
    "lucene": bench_lucene,
    "tenfold": scale.tenfold_rows,
    "tenfold-crawl": scale.tenfold_crawl,
    "tenfold-setup": setups.tenfold_setups,
    "dump": scale.dump_and_restore,
}
# These run only when they are named.
LONG_BENCHMARKS: dict[str, Callable[[Report], None]] = {"ten-million": scale.ten_million_rows}


def main() -> int:
    known = BENCHMARKS | LONG_BENCHMARKS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("only", nargs="*", help=", ".join(known))
    options = parser.parse_args()
    if unknown := set(options.only) - set(known):
        parser.error(f"no such benchmark: {', '.join(unknown)}")

    build = options.build.resolve()
    os.environ["PATH"] = f"{build}/bin:{build}/tests:{os.environ['PATH']}:/usr/sbin"
    os.environ.setdefault("DS_TEST_DATA", str(Path("../shared/data").resolve()))
    os.environ["no_proxy"] = "127.0.0.1"
    (build / "bench").mkdir(exist_ok=True)
    os.chdir(build / "bench")
    corpus.build_docs(Path("docs"))

    report = Report()
    for name in options.only or BENCHMARKS:
        known[name](report)
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
