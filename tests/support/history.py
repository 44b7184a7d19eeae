"""Puts a site and a tree through a random history of edits and troubled runs, and then compares
the store with a fresh one: history.py SEED URL. The server at URL serves site/, and answers 503
for a file that has a twin whose name ends in ".down"."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

SEED, URL = int(sys.argv[1]), sys.argv[2]
NAMES = [f"{folder}p{number}.html" for folder in ("", "a/", "a/b/") for number in range(10)]
WORDS = "red green blue cyan black white grey pink".split()

chance = random.Random(SEED)
clock = 1_600_000_000 + SEED * 100_000


def anchor(file: Path, link: str) -> str:
    """Few links have a text, so that many pages are still identical."""
    root = "/" if file.parts[0] == "site" else "../" * (len(file.parts) - 2)
    return f"<a href={root}{link}>{chance.choice([*WORDS, *[''] * 12])}</a> "


def write(file: Path) -> None:
    global clock
    words = " ".join(chance.choices(WORDS, k=chance.randint(1, 3)))
    links = chance.sample(NAMES, 6 if file.name == "index.html" else chance.randint(0, 4))
    head = chance.choices(
        ["", "<meta name=robots content=noindex>", "<meta name=robots content=nofollow>",
         f"<link rel=canonical href=/{chance.choice(NAMES)}>",
         f"<meta http-equiv=refresh content='0;url=/{chance.choice(NAMES)}'>"],
        [1, 0, 0, 0, 0] if file.name == "index.html" else [12, 1, 1, 1, 1])[0]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"{head}<p>all {words}" + "".join(anchor(file, link) for link in links))
    clock += 1
    os.utime(file, (clock, clock))


def edit() -> None:
    root = Path(chance.choice(["site", "tree"]))
    file, other = (root / name for name in chance.sample(NAMES, 2))
    action = chance.choice(["write", "write", "start", "delete", "rename", "outage"])
    if action == "start":
        write(root / "index.html")
    elif action == "outage":
        (Path("site") / (chance.choice(NAMES + ["robots.txt"]) + ".down")).touch()
    elif action == "write" or not file.exists():
        write(file)
    elif action == "delete":
        file.unlink()
    else:
        file.replace(other)


def command(store: str, *flags: str) -> list[str]:
    return ["ds-run", "-q", "-d", store, "-c", "history.conf", *flags]


def troubled_run() -> None:
    trouble = chance.choice(["none", "none", "kill", "drop", "skip", "limit"])
    dropping = f"ds-fetch | ds-parse | awk 'NR % {chance.randint(2, 6)}'"
    flags = {"drop": ["--pipe", dropping], "skip": ["--pipe", dropping, "--lost=skip"],
             "limit": ["-n", str(chance.randint(1, 20))]}.get(trouble, [])
    with subprocess.Popen(command("old", *flags), stderr=subprocess.PIPE, text=True) as run:
        if trouble == "kill":
            time.sleep(chance.uniform(0, 0.08))
            run.kill()
        messages = run.communicate()[1]
    if run.returncode not in (0, 75, -9):
        sys.exit(f"seed {SEED}: a run with {flags} exited {run.returncode}: {messages}")


def end_outages() -> None:
    for marker in Path("site").rglob("*.down"):
        marker.unlink()


def results(store: str) -> list[object]:
    queries = "\n".join(["all", *WORDS])
    found = subprocess.run(["ds-query", "-d", store, "--batch", "-n", "0"], input=queries,
                           text=True, capture_output=True, check=True)
    return [json.loads(line) for line in found.stdout.splitlines()]


def main() -> None:
    shutil.rmtree("old", ignore_errors=True)
    Path("history.conf").write_text(f"Retries 0\nMaxHops 4\nServer {URL}/\nServer tree/\n")
    for root in (Path("site"), Path("tree")):
        for name in ["index.html", *NAMES]:
            write(root / name)

    for epoch in range(4):
        for _ in range(4):
            for _ in range(chance.randint(0, 8)):
                edit()
            troubled_run()
            if chance.random() < 0.5:
                end_outages()
        end_outages()
        shutil.rmtree("fresh", ignore_errors=True)
        subprocess.run(command("old", "--force"), check=True)
        subprocess.run(command("fresh"), check=True)
        old, fresh = results("old"), results("fresh")
        if old != fresh:
            differences = [hit for hit in old + fresh if hit not in old or hit not in fresh]
            sys.exit(f"seed {SEED}, epoch {epoch}: the stores differ in {differences[:4]}")


if __name__ == "__main__":
    main()
