"""Adds random traps to random sites: traps.py FIRST LAST.

For each seed the crawl must end soon, find every real page and name the trap, night after night.
"""

import calendar
import itertools
import random
import re
import sys
from collections.abc import Callable
from urllib.parse import urlsplit

from sites import Answer, Site, page

MOST_REQUESTS = 2000
WORDS = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima".split()

Pages = dict[str, list[str]]
Trap = Callable[[str], Answer]


def real_page(path: str, links: list[str], more: str = "") -> Answer:
    word = path.strip("/") or "home"
    return page(word, f"genuine {word}s {more}", links)


def tokens(chance: random.Random, pages: Pages) -> Trap:
    """Every link has a new token, in its query or in its path."""
    form = chance.choice(["{path}?token={token}", "{path}?a=1&nonce={token}", "/s/{token}{path}"])
    serial = itertools.count()
    in_path = form.startswith("/s/")
    draws: list[Callable[[], str]] = [lambda: f"7{chance.getrandbits(64):016x}",
                                      lambda: str(chance.randrange(10**8, 10**9)), lambda: str(next(serial))]
    draw = chance.choice(draws[:2] if in_path else draws)
    footer = chance.choice(["", "made at 12:{n:02}:{n:02}"])

    def answer(target: str) -> Answer:
        path = re.sub(r"^/s/\w+", "", urlsplit(target).path)
        if path not in pages:
            return Answer(404)
        links = [form.format(path=link, token=draw()) for link in pages[path]]
        return real_page(path, links, footer.format(n=chance.randrange(60)))

    return answer


def missing_pages(chance: random.Random, pages: Pages) -> Trap:
    """Every unknown path in a folder answers 200, with relative links."""
    folder = chance.choice(["/", "/", "/shop/"])
    title = chance.choice(["Not found", "Sorry"])
    text = chance.choice(["no such page", "there is no {path} here", "no such page, request {nonce}"])
    links = [f"{word}{chance.choice(['/', '/', '/x.html'])}" for word in chance.sample(WORDS, 5)]
    pages["/"].append(folder + "gone/")

    def answer(path: str) -> Answer:
        if path in pages:
            return real_page(path, pages[path])
        if not path.startswith(folder):
            return Answer(404)
        return page(title, "phantom " + text.format(path=path, nonce=chance.getrandbits(60)), links)

    return answer


def months(chance: random.Random, pages: Pages) -> Trap:
    """A calendar without events, whose months lead to the months and years beside them."""
    form = chance.choice(["/events?year={}&month={}", "/calendar/{}/{:02}/"])
    head = chance.choice(["", "<meta name=robots content=noindex>"])
    pages["/"].append(form.format(2030, 1))

    def answer(path: str) -> Answer:
        if path in pages:
            return real_page(path, pages[path])
        numbers = [int(number) for number in re.findall(r"\d+", path)]
        if len(numbers) != 2:
            return Answer(404)
        now = numbers[0] * 12 + numbers[1] - 1
        links = [form.format((now + step) // 12, (now + step) % 12 + 1) for step in (-12, -1, 1, 12)]
        name = f"{calendar.month_name[numbers[1]]} {numbers[0]}"
        return Answer(200, head + page(name, f"no events in {name}", links).body)

    return answer


def orders(chance: random.Random, pages: Pages) -> Trap:
    """One list that can be sorted and filtered in ever more ways."""
    pages["/"].append("/list?")

    def answer(path: str) -> Answer:
        if path.startswith("/list?"):
            return page("list", "the same rows", [f"{path}&{word}={len(path)}" for word in WORDS[:6]])
        return real_page(path, pages[path]) if path in pages else Answer(404)

    return answer


def try_seed(site: Site, seed: int) -> None:
    chance = random.Random(seed)
    paths = ["/", *(f"/{word}" for word in chance.sample(WORDS, chance.randint(2, 12)))]
    pages = {path: [paths[(place + 1) % len(paths)], *chance.sample(paths, chance.randint(1, 3))]
             for place, path in enumerate(paths)}
    kind = [tokens, missing_pages, months, orders][seed % 4]
    site.answer = kind(chance, pages)

    store = f"store{seed}"
    for night in ("first", "second"):
        status, summary = site.crawl(store)
        case = f"seed {seed}, {kind.__name__}, {night} night, {site.requests} requests: {summary}"
        assert status == 0 and summary["traps"] and site.requests < MOST_REQUESTS, case
        assert all(site.hits(store, f"genuine {path.strip('/') or 'home'}s") for path in paths), case
        assert not site.hits(store, "phantom"), case


if __name__ == "__main__":
    server = Site()
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        try_seed(server, number)
