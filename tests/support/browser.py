"""Drives ds-serve's page in Chromium.

    browser.py URL SCENE

The first four scenes use the index of tests/serve.bats, and the others that of page-scenarios.bash.
If SCREENSHOTS names a folder, the scene "accessible" saves a picture of each state there.
"""

# Debian's selenium has few annotations.
# mypy: allow-untyped-calls

import os
import sys
from collections.abc import Callable
from pathlib import Path

from selenium.webdriver import ActionChains, Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


def start(scripts: bool) -> Chrome:
    options = ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server",
                 "--ignore-certificate-errors", "--window-size=1100,900", "--disable-background-networking", "--disable-component-update",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(flag)
    options.add_argument(f"--blink-settings=scriptEnabled={str(scripts).lower()}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return Chrome(service=Service("/usr/bin/chromedriver"), options=options)


def texts(browser: Chrome, selector: str) -> list[str]:
    return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]


def follow(browser: Chrome, selector: str) -> None:
    before = browser.current_url
    browser.find_element(By.CSS_SELECTOR, selector).click()
    WebDriverWait(browser, 30).until(lambda _: browser.current_url != before and texts(browser, "main"))


def search(browser: Chrome, query: str) -> None:
    box = browser.find_element(By.NAME, "q")
    box.clear()
    box.send_keys(query)
    follow(browser, "button")


def without_scripts(browser: Chrome) -> None:
    search(browser, "leafs")
    assert texts(browser, ".bar h2") == ["25 results"]
    assert set(texts(browser, "mark")) == {"leaf"}
    follow(browser, "a[rel=next]")
    follow(browser, "a[rel=next]")
    assert len(texts(browser, ".hits li")) == 5
    follow(browser, ".facets a[href*='type=plaintext']")
    assert texts(browser, ".bar h2") == ["12 results"]
    follow(browser, ".facets [aria-current]")
    assert texts(browser, ".bar h2") == ["25 results"]

    Select(browser.find_element(By.NAME, "in")).select_by_value("title")
    search(browser, "leaf")
    assert texts(browser, ".notice h2") == ["A filter hides every match."]
    search(browser, "dialgo")
    assert texts(browser, ".loosened bdi") == ["Showing results for: dialog"]
    follow(browser, ".loosened a")
    follow(browser, ".suggestion a")
    assert texts(browser, ".hits h3") == ["The <dialog> element"]


def hostile(browser: Chrome) -> None:
    query = "hostile OR \"'><img src=x onerror=alert(1)>"
    search(browser, query)
    assert browser.find_element(By.NAME, "q").get_attribute("value") == query
    assert "</title><script>alert(1)</script>" in texts(browser, ".hits h3")
    assert len(texts(browser, ".hits li")) == 5
    assert not browser.find_elements(By.CSS_SELECTOR, "body script, body img, [onerror], [onclick]")
    links = browser.find_elements(By.CSS_SELECTOR, ".hits h3 a")
    assert sorted(str(link.get_property("protocol")) for link in links) == ["http:"] * 4 + ["https:"]
    assert browser.get_log("browser") == []


def completion(browser: Chrome) -> None:
    browser.find_element(By.NAME, "q").send_keys("element dia")
    WebDriverWait(browser, 30).until(lambda _: browser.execute_script(
        "return document.querySelector('#completions option')?.value == 'element dialog'"))


def become_a_dark_phone(browser: Chrome) -> None:
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})


def phone_in_the_dark(browser: Chrome) -> None:
    background = "return getComputedStyle(document.body).backgroundColor"
    light = browser.execute_script(background)
    become_a_dark_phone(browser)
    search(browser, "hostile OR leaf")
    assert browser.execute_script(background) != light
    assert browser.execute_script("return document.documentElement.scrollWidth") == 320


def everyday(browser: Chrome) -> None:
    search(browser, "report")
    browser.find_element(By.CSS_SELECTOR, ".facets summary").click()
    follow(browser, ".facets a[href*='lang=sv']")
    follow(browser, ".bar a[href*='sort=date']")
    browser.execute_script("document.querySelector('[name=after]').value = '2021-01-01'")
    follow(browser, ".dates button")
    search(browser, "yearly")
    assert texts(browser, ".chosen bdi") == ["Language: Swedish", "From: 1 Jan 2021", "Newest first"]
    assert texts(browser, ".hits h3") == ["Item 18", "Item 6"]
    for _ in range(3):
        follow(browser, ".chosen a")
    assert texts(browser, ".bar h2") == ["36 results"]

    search(browser, "polcy -travel")
    assert texts(browser, ".loosened a") == ["Search instead for polcy -travel", "Search for those instead"]
    assert "German" in texts(browser, ".hits .facts a")
    search(browser, "travel policy carry")
    follow(browser, ".hits .facts a[href*='%2Btravel']")
    assert texts(browser, ".hits h3") == ["travel.txt"] and texts(browser, ".hits s") == ["carry"]
    browser.find_element(By.CSS_SELECTOR, ".copy").click()
    assert texts(browser, ".copy") == ["Copied"]
    browser.find_element(By.CSS_SELECTOR, ".copies summary").click()
    follow(browser, ".copies a")
    assert texts(browser, "#passage:target mark") == ["Travel", "policy"]
    follow(browser, "h1 a")
    assert texts(browser, ".tips dt") and browser.get_log("browser") == []


STATES = {"start": "", "results": "?q=report", "chosen": "?q=report&lang=he&sort=date&type=webpage",
          "loosened": "?q=travel+polcy+-yearly", "nothing": "?q=repotr&loose=0", "filtered": "?q=travel&lang=de",
          "date": "?q=report+after:3/4/2023", "failure": "?q=report&n=0", "missing": "nowhere/else", "past": "?q=report&page=9",
          "stored": "doc?url=https://wiki.example/en/leave&q=carry#passage", "names": "files", "named": "files?q=tgz"}

VIOLATIONS = """
const done = arguments[0];
axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "best-practice"]})
  .then((result) => done(result.violations.map((one) => `${one.id}: ${one.nodes[0].html}`)));
"""

SMALL_TARGETS = """
return [...document.querySelectorAll("a, button, select, summary, input:not([type=hidden])")].filter((one) => {
  const {width, height} = one.getBoundingClientRect();
  return one.checkVisibility() && width > 1 && Math.min(width, height) < 43.5;
}).map((one) => one.outerHTML);
"""


def accessible(browser: Chrome) -> None:
    root, axe = browser.current_url, Path(os.environ["AXE"]).read_text(encoding="utf-8")
    for device, language in (("desk", "en"), ("phone", "de")):
        browser.execute_cdp_cmd("Emulation.setUserAgentOverride", {"userAgent": "test", "acceptLanguage": language})
        for state, path in STATES.items():
            browser.get(root + path)
            if folder := os.environ.get("SCREENSHOTS"):
                browser.save_screenshot(f"{folder}/{device}-{state}.png")
            browser.execute_script(axe)
            faults = browser.execute_async_script(VIOLATIONS)
            if device == "phone":
                faults += browser.execute_script(SMALL_TARGETS)
                assert browser.execute_script("return document.documentElement.scrollWidth") == 320, state
            assert not faults, (device, state, faults)
        become_a_dark_phone(browser)


def keyboard(browser: Chrome) -> None:
    WebDriverWait(browser, 30).until(lambda _: browser.switch_to.active_element.get_attribute("name") == "q")
    ActionChains(browser).send_keys("report", Keys.ENTER).perform()
    WebDriverWait(browser, 30).until(lambda _: texts(browser, ".paging"))
    ActionChains(browser).send_keys(Keys.TAB, Keys.ENTER, Keys.TAB).perform()
    assert browser.switch_to.active_element.text == texts(browser, ".hits h3")[0]
    ActionChains(browser).send_keys("/", "travel", Keys.ENTER).perform()
    WebDriverWait(browser, 30).until(lambda _: browser.title.startswith("travel"))


def embedded(browser: Chrome) -> None:
    browser.find_element(By.NAME, "q").send_keys("travel polcy", Keys.ENTER)
    WebDriverWait(browser, 30).until(lambda _: texts(browser, ".ds-results li"))
    assert texts(browser, ".ds-results li:first-child mark") == ["Travel", "policy"]
    follow(browser, ".ds-results li a")
    assert texts(browser, ".document") == ["Travel policy and the form for it"]


def main(url: str, name: str) -> None:
    scenes: list[Callable[[Chrome], None]] = [without_scripts, hostile, completion, phone_in_the_dark,
                                              everyday, accessible, keyboard, embedded]
    scene = {one.__name__: one for one in scenes}[name]
    browser = start(scripts=scene is not without_scripts)
    try:
        browser.get(url)
        scene(browser)
    finally:
        browser.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
