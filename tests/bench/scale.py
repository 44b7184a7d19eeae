"""Times ds on ten times the data."""

import json
import shutil
from pathlib import Path

import corpus
import lucene
from harness import Report, Timing, measure, megabytes, output_of, run_once
from webserver import nginx


def require_rows(store: str, expected: int) -> None:
    if (found := int(output_of("ds-query", "-d", store, "--count", "url:row/"))) != expected:
        raise SystemExit(f"{store} finds {found} rows, not {expected}")


def index_rows(report: Report, times: int, rounds: int) -> Timing:
    file, store = Path(f"rows{times}.ndjson"), f"rows{times}"
    corpus.build_rows(Path("docs"), file, times * corpus.ROW_COUNT)
    timing = measure(f"ds-index -q -d {store} <{file}", store, rounds)
    require_rows(store, times * corpus.ROW_COUNT)
    report.timing(f"{times * corpus.ROW_COUNT} rows", timing, store)
    return timing


def tenfold_rows(report: Report) -> None:
    print("ROWS and ten times as many, records to searchable")
    few, many = index_rows(report, 1, 5), index_rows(report, 10, 3)
    report.target("times the time", many.wall / few.wall, most=12)
    report.target("MiB", many.peak_mib, most=400)

    walls = []
    for number in range(5):
        Path("changed.ndjson").write_text(json.dumps({"url": "row/1234567", "fields": {"body": f"edit{number}x"}}))
        walls.append(run_once("ds-index -d rows10 <changed.ndjson", (0,)).wall)
        output_of("ds-query", "-d", "rows10", f"edit{number}x")
    print(f"  one changed document: {max(walls) * 1000:.0f} ms, the worst of five")
    report.target("percent of the full build", 100 * max(walls) / many.wall, most=1)


def ten_million_rows(report: Report) -> None:
    print("Fifty times ROWS, records to searchable")
    report.target("MiB", index_rows(report, 50, 1).peak_mib, most=400)
    print(f"  the index folder alone: {megabytes('rows50/default/index'):.0f} MB")
    corpus.build_rows(Path("docs"), Path("rows.ndjson"))
    queries = {kind: of_kind[:60] for kind, of_kind in lucene.draw_queries().items()}
    for kind, latency in lucene.latencies(queries, "search-bench", "rows50/default/index").items():
        print(f"  {kind:8}{latency.mean / 1000:7.1f} ms on average, {latency.percentile_99 / 1000:7.1f} ms at the 99th percentile")
    shutil.rmtree("rows50")
    Path("rows50.ndjson").unlink()


def tenfold_crawl(report: Report) -> None:
    print("A site of 5,000 pages and one of 50,000, crawled from nginx")
    walls = []
    for pages in (5_000, 50_000):
        corpus.build_site(Path("docs"), Path(f"site{pages}"), pages)
        with nginx(f"site{pages}") as site:
            timing = measure(f"ds-run -q -d crawled {site}/0.html", "crawled", 3)
            report.require_documents("crawled", pages)
            report.timing(f"{pages} pages", timing, "crawled")
            walls.append(timing.wall)
            shutil.rmtree("crawled")
            stages = run_once(f"ds-list -d crawled --due --follow {site}/0.html | ds-fetch -d crawled | ds-parse -d crawled"
                              " | ds-index -d crawled", (0,))
            report.require_documents("crawled", pages)
    report.target("times the time", walls[1] / walls[0], most=12)
    report.target("MiB for the whole pipeline", stages.peak_mib, most=400)


def dump_and_restore(report: Report) -> None:
    print("ROWS and ten times as many, dumped and restored into three indexes")
    peaks = []
    for times in (1, 10):
        if not Path(f"rows{times}").exists():
            index_rows(report, times, 1)
        dump = measure(f"ds-dump -d rows{times} --zstd >dump/rows", "dump", 1)
        report.timing("ds-dump", dump, "dump")
        indexes = " ".join(f"-o 'DBAddr restored/{name}'" for name in "abc")
        restore = measure(f"ds-index -q -d restored {indexes} --restore <dump/rows", "restored", 1)
        require_rows("restored", times * corpus.ROW_COUNT)
        report.timing("--restore", restore, "restored")
        peaks.append((dump.peak_mib, restore.peak_mib))
    shutil.rmtree("restored")
    for name, (few, many) in zip(("ds-dump", "--restore"), zip(*peaks)):
        report.target(f"{name}, times the memory for ten times the rows", many / few, most=2)
