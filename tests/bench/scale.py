"""Times ds on ten times the data."""

import shutil
from pathlib import Path

import corpus
from harness import Report, Timing, measure, output_of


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


def dump_and_restore(report: Report) -> None:
    print("ROWS and ten times as many, dumped and restored into three indexes")
    peaks = []
    for times in (1, 10):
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
