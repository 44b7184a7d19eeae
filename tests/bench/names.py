"""Times ds-sites on a listing of two million names, beside grep."""

import itertools
import random
from pathlib import Path

from harness import Report, in_turns, measure

NAMES = 2_000_000
NAMES_A_FOLDER = 40
PATTERNS = ["zzqx", "Watchdog", "asyncio-1", "index"]


def write_listing(target: Path) -> None:
    """Names are those of the pages of DOCS, with versions and the endings of an archive."""
    draw = random.Random(1)
    stems = sorted({page.stem for page in Path("docs").rglob("*.html")})
    with target.open("w", encoding="utf-8") as listing:
        for folder in range(NAMES // NAMES_A_FOLDER):
            listing.write(f"\n./pub/{draw.choice(stems)}/{folder}:\ntotal {folder}\n")
            for _ in itertools.repeat(None, NAMES_A_FOLDER):
                name = f"{draw.choice(stems)}-{draw.randrange(30)}.{draw.randrange(99)}.{draw.choice(['tar.gz', 'zip', 'deb'])}"
                listing.write(f"-rw-r--r-- 1 ftp ftp {draw.randrange(10**7):8} Mar {draw.randrange(1, 29):2}  {draw.randrange(1995, 2026)} {name}\n")


def search_names(report: Report) -> None:
    if not Path("ls-lR").exists():
        write_listing(Path("ls-lR"))
    print(f"NAMES, {NAMES} file names ({Path('ls-lR').stat().st_size / 1e6:.0f} MB of listing)")
    load = measure("ds-sites add -d names bench.invalid --listing ls-lR", "names", 1)
    report.timing("ds-sites add", load, "names")
    report.target("MiB to load them", load.peak_mib, most=300)

    ratios = []
    for pattern in PATTERNS:
        commands = [f"ds-sites find -d names -n 0 --format terse {pattern}", f"env LC_ALL=C grep -iF {pattern} ls-lR"]
        ours, grep = in_turns(commands, 5, 4, "--ignore-failure", "--output=pipe")
        print(f"  {pattern:12} {ours * 1000:6.0f} ms, grep -iF {grep * 1000:6.0f} ms")
        ratios.append(grep / ours)
    report.target("times as fast as grep, at worst", min(ratios), least=2)
