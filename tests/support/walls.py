"""Puts random login walls before random sites, from a random request on: walls.py FIRST LAST.

For each seed, no document may be lost, no form may be indexed, and the exit status must be 75.
"""

import random
import sys
from collections.abc import Callable

from sites import Answer, Site, page

MENU = " ".join(f"menu{number}" for number in range(40))


def make_pages(chance: random.Random) -> dict[str, Answer]:
    size = chance.choice([2, 2, 3, 4, 5, 9, 12, 30, chance.randint(2, 200), 200])
    paths = ["/", *(chance.choice([f"/p{n}.html", f"/wiki?id=ns:p{n}", f"/a/{n}/"]) for n in range(1, size))]
    links: dict[str, list[str]] = {path: [] for path in paths}
    for place, path in enumerate(paths[1:], 1):
        links[paths[chance.randrange(place)]].append(path)
    menu = chance.choice(["", MENU])
    pages = {path: page(f"Topic {n}", f"{menu} genuine subject{n}", links[path]) for n, path in enumerate(paths)}
    for answer in pages.values() if chance.random() < 0.5 else []:
        answer.headers["ETag"] = '"same"'
    return pages


def make_wall(chance: random.Random, elsewhere: str) -> Callable[[str], Answer]:
    kind = chance.choice(["form", "form", "form", "redirect", "redirect", "401", "403"])
    title = chance.choice(["Sign in", "Portal", "Permission denied: {path}", "{nonce}"])
    text = chance.choice(["Who are you?", "You may not read {path}", MENU + " ticket {nonce}", "terms " * 500])
    head = chance.choice(["", "", "<meta name=robots content=noindex,nofollow>"])
    target = chance.choice(["/login?next={path}", "/gate", "/gate/{nonce}", elsewhere + "/id?state={nonce}"])
    form_links = chance.choice(["", "/", "/gate?forgot"]).split()

    def answer(path: str) -> Answer:
        values = {"path": path, "nonce": f"n{chance.getrandbits(60):x}"}
        if kind == "redirect" and not path.startswith(("/login", "/gate")):
            return Answer(302, headers={"Location": target.format(**values)})
        form = page(title.format(**values), f"barrier {text.format(**values)} <input type=password>", form_links)
        return Answer(int(kind) if kind.isdigit() else 200, head + form.body)

    return answer


def try_seed(site: Site, seed: int) -> None:
    chance = random.Random(seed)
    pages = make_pages(chance)
    wall = make_wall(chance, site.url.replace("127.0.0.1", "localhost"))
    options = ["-o", "HTTPHeader 'X-Token: 1'"][:chance.choice([0, 2])]
    store = f"store{seed}"

    def healthy(path: str) -> Answer:
        return pages.get(path, Answer(404))

    site.answer = healthy
    assert site.crawl(store, *options)[0] == 0, f"seed {seed}"
    requests = site.requests
    start = chance.choice([0, 1, 2, requests - 1, chance.randrange(requests)])
    site.answer = lambda path: wall(path) if site.requests >= start else healthy(path)
    for night in ("first", "second"):
        status, summary = site.crawl(store, *options)
        case = f"seed {seed}, {len(pages)} pages, from request {start}, {night} night: {summary}"
        assert status == 75, case
        assert site.hits(store, "genuine") == set(pages), case
        assert not site.hits(store, "barrier"), case
        start = 0

    site.answer = healthy
    status, summary = site.crawl(store, *options)
    assert (status, summary["documents"]) == (0, len(pages)), f"seed {seed}, after the wall: {summary}"


if __name__ == "__main__":
    server = Site()
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        try_seed(server, number)
