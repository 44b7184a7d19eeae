"""Times ds-run on ten times the arguments, sources, rules, files in a folder and large bodies."""

import gzip
import os
import random
import shutil
from collections.abc import Callable
from pathlib import Path

from harness import Report, measure_run
from webserver import nginx

IN_MEMORY = f"/dev/shm/ds-bench-{os.getpid()}"

# Makes what is to be crawled, and gives ds-run's arguments and the number of documents.
Setup = Callable[[int], tuple[list[str], int]]


def small_files(folder: str, count: int) -> list[str]:
    names = [f"{folder}/note{number}.txt" for number in range(count)]
    Path(folder).mkdir(parents=True)
    for number, name in enumerate(names):
        Path(name).write_text(f"note number{number}\n")
    return names


def configured(lines: list[str]) -> list[str]:
    Path("setup/ds.conf").write_text("\n".join(lines))
    return ["-c", "setup/ds.conf"]


def arguments(count: int) -> tuple[list[str], int]:
    return small_files("setup/files", count), count


def servers(count: int) -> tuple[list[str], int]:
    for number in range(count):
        small_files(f"setup/source{number}", 1)
    return configured([f"Server source{number}/" for number in range(count)]), count


def rules(count: int) -> tuple[list[str], int]:
    small_files("setup/files", 2 * count)
    forms = ["Disallow */private{}/*", "Disallow *.ext{}", "Disallow Regex /draft{}-[a-z]+$", "Disallow */old{}/*.bak"]
    return configured([*(forms[number % 4].format(number) for number in range(count)), "Server files/"]), 2 * count


def folder(count: int) -> tuple[list[str], int]:
    """It lies in memory, since a disk takes far longer to make and remove the files than ds to read them."""
    shutil.rmtree(IN_MEMORY, ignore_errors=True)
    small_files(IN_MEMORY, count)
    return [IN_MEMORY], count


def large_bodies(site: str) -> Setup:
    """Half are videos of 60 MB. The others are 8 MB of text, which a server sends compressed or not."""

    def setup(count: int) -> tuple[list[str], int]:
        chance = random.Random(1)
        words = [f"word{number}" for number in range(50_000)]
        text = " ".join(chance.choices(words, k=800_000)).encode()
        Path("setup/site").mkdir()
        Path("setup/site/film.mp4").write_bytes(chance.randbytes(60_000_000))
        Path("setup/site/plain.txt").write_bytes(text)
        Path("setup/site/packed.txt.gz").write_bytes(gzip.compress(text, 1))
        names = ["film.mp4", "plain.txt", "film.mp4", "packed.txt"]
        links = "".join(f"<a href={names[number % 4]}?{number}>file</a>" for number in range(count))
        Path("setup/site/index.html").write_text(links)
        return configured(["HostConnections 32", f"Server {site}/"]), count

    return setup


def tenfold(report: Report, what: str, setup: Setup, few: int, rounds: int) -> None:
    print(f"{few:,} {what}, and ten times as many")
    timings = []
    for count in (few, 10 * few):
        shutil.rmtree("setup", ignore_errors=True)
        os.mkdir("setup")
        words, documents = setup(count)
        timings.append(measure_run(["ds-run", "-q", "-d", "crawled", *words], "crawled", rounds))
        report.require_documents("crawled", documents)
        report.timing(f"{count:,}", timings[-1], "crawled")
    shutil.rmtree("setup")
    report.target("times the CPU", timings[1].cpu / timings[0].cpu, most=12)
    report.target("MiB for all processes", timings[1].peak_mib, most=400)


def tenfold_setups(report: Report) -> None:
    tenfold(report, "files as arguments", arguments, 1_200, 5)
    tenfold(report, "Server lines", servers, 400, 5)
    tenfold(report, "Disallow rules with twice as many files", rules, 500, 5)
    try:
        tenfold(report, "files in one folder", folder, 100_000, 1)
    finally:
        shutil.rmtree(IN_MEMORY, ignore_errors=True)
    with nginx("setup/site") as site:
        tenfold(report, "large bodies in flight", large_bodies(site), 8, 3)
