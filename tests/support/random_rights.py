"""Two seeded properties of access rights.

rights.py kernel SEED   On a random tree, each user finds the files that the kernel lets them open.
rights.py views SEED    A reader gets the answers of an index of only what that reader may read.

Both need the user database of accounts() in rights-scenarios.bash.
"""

import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

SEED = int(sys.argv[2])
USERS = {"ann": (3001, [3100, 3101]), "bob": (3002, [3100]), "eve": (3003, [3102])}
GROUPS = {"staff": 3100, "hr": 3101, "guests": 3102}
WORDS = "salad salary salute sample paper parcel parking partner report repair reply".split()

chance = random.Random(SEED)


def output_of(*command: str, given: str = "") -> str:
    done = subprocess.run(command, input=given, text=True, capture_output=True, check=False)
    if done.returncode > 1:
        sys.exit(f"{command}: {done.stderr}")
    return done.stdout


def shuffle_rights(path: Path) -> None:
    """Folders are mostly open, or little would be left to find."""
    subprocess.run(["setfacl", "-b", path], check=True)
    os.chown(path, chance.choice([0, 3001, 3002, 3003, 3999]), chance.choice([0, 3999, *GROUPS.values()]))
    path.chmod(chance.randrange(0o1000) | (chance.choice([0, 0o110, 0o111, 0o111]) if path.is_dir() else 0))
    names = [*(f"u:{name}" for name in USERS), *(f"g:{name}" for name in GROUPS), "m:"]
    entries = [f"{name}:{chance.randrange(8)}" for name in chance.sample(names, chance.choice([0, 0, 1, 3]))]
    if entries:
        subprocess.run(["setfacl", "-m", ",".join(entries), path], check=True)


def opened_by(user: str, files: list[Path]) -> set[str]:
    uid, groups = USERS[user]
    done = subprocess.run(["grep", "-sl", "memo", *files], user=uid, group=groups[0], extra_groups=groups,
                          text=True, capture_output=True, check=False)
    return set(done.stdout.splitlines())


def kernel() -> None:
    above = Path(f"above{SEED}").absolute()
    folders, files = [above / "tree"], []
    folders[0].mkdir(parents=True)
    for number in range(12):
        folders.append(chance.choice(folders) / f"d{number}")
        folders[-1].mkdir()
    for number in range(60):
        files.append(chance.choice(folders) / f"f{number}.txt")
        files[-1].write_text(f"memo {number}")
    links = [chance.choice(folders) / f"link{number}.txt" for number in range(8)]
    for link in links:
        target = chance.choice(files)
        link.symlink_to(chance.choice([str(target), os.path.relpath(target, link.parent)]))

    found_any = False
    for turn in range(4):
        paths = [above, *folders, *files]
        for path in paths[2:] if turn == 0 else chance.sample(paths, 12):
            shuffle_rights(path)
        output_of("ds-run", "-d", f"store{SEED}", "-o", "Access files", "-o", "DetectClones no", str(folders[0]))
        for user in USERS:
            urls = output_of("ds-query", "-d", f"store{SEED}", "--as", user, "-n", "0", "--format", "url", "memo")
            found, opened = {url.removeprefix("file://") for url in urls.splitlines()}, opened_by(user, files + links)
            found_any = found_any or bool(found)
            if found != opened:
                sys.exit(f"seed {SEED}, turn {turn}: {user} finds {found - opened}, and misses {opened - found}")
    if not found_any:
        sys.exit(f"seed {SEED} lets nobody open anything")


def may_read(user: str, gates: list[list[str]]) -> bool:
    own = {"everyone", f"user:{user}", *(f"group:{name}" for name, gid in GROUPS.items() if gid in USERS[user][1])}
    return all(next((entry[0] != "-" for entry in gate if entry.lstrip("-") in own), False) for gate in gates)


def random_record(number: int) -> dict[str, object]:
    names = ["everyone", *(f"user:{name}" for name in USERS), *(f"group:{name}" for name in GROUPS)]
    gates = [[chance.choice(["", "", "-"]) + name for name in chance.sample(names, 3)] for _ in range(chance.randrange(3))]
    words = chance.choices(WORDS, k=chance.randint(1, 4)) + [f"{chance.choice(WORDS)}{'s' * chance.randrange(5)}x"]
    return {"url": f"http://s{chance.randrange(4)}.example/{chance.choice(['en', 'de'])}/p{number // 2}",
            "lang": chance.choice(["en", "en", "de"]), "type": chance.choice(["text/plain", "text/html"]),
            "fields": {"body": " ".join(words[:chance.choice([1, 5, 5])])}, "access": gates or [["everyone"]]}


@contextlib.contextmanager
def server(store: str) -> Iterator[str]:
    command = ["ds-serve", "-d", store, "--listen", "0", "--user-header", "X-User"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()


def answer(url: str, user: str, route: str, parameters: dict[str, str], exact: bool) -> object:
    """A cluster scores by the statistics of all its documents, so there only the set of hits counts."""
    request = urllib.request.Request(f"{url}{route}?{urlencode(parameters)}", headers={"X-User": user})
    with urllib.request.urlopen(request) as response:
        found = json.load(response)
    if exact:
        return found
    if isinstance(found, list):
        return sorted(found[1])
    groups = [sorted([hit["url"], *hit.get("copies", [])]) for hit in found["hits"] if parameters["loose"] == "0"]
    return found["total"], found["facets"], found.get("did_you_mean"), found.get("loose", {}).get("corrected"), sorted(groups)


def views() -> None:
    records = {record["url"]: record for record in map(random_record, range(150))}
    output_of("ds-index", "-d", "whole", given="".join(json.dumps(record) + "\n" for record in records.values()))
    exact = not os.environ.pop("DS_OPTIONS", None)
    queries = [*WORDS[:4], *(" ".join(chance.sample(WORDS, 2)) for _ in range(4)), "salaryssx", "parkng", "repo", "par*"]
    asked = [("api/search", {"q": query, "loose": loose, "n": "200", **({"explain": "1"} if exact else {})})
             for query in queries for loose in "01"] + [("api/suggest", {"q": start}) for start in ("sala", "part", "repl")]
    with server("whole") as whole:
        for user in USERS:
            shutil.rmtree("own", ignore_errors=True)
            visible: list[object] = [
                dict[str, object](record, access=None) for record in records.values()
                if may_read(user, json.loads(json.dumps(record["access"])))]
            output_of("ds-index", "-d", "own", given="".join(json.dumps(record) + "\n" for record in visible))
            with server("own") as own:
                for route, parameters in asked:
                    seen, expected = (answer(url, user, route, parameters, exact) for url in (whole, own))
                    if seen != expected:
                        sys.exit(f"seed {SEED}, {user}, {parameters}:\n{str(seen)[:900]}\n{str(expected)[:900]}")


if __name__ == "__main__":
    {"kernel": kernel, "views": views}[sys.argv[1]]()
