"""Drives ds-serve's page in Chromium.

    browser.py URL SCENE

The index is the one that tests/serve.bats makes.
"""

# Debian's selenium has few annotations.
# mypy: allow-untyped-calls

import sys
from collections.abc import Callable

from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


def start(scripts: bool) -> Chrome:
    options = ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server",
                 "--disable-background-networking", "--disable-component-update",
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
    follow(browser, ".facets a[href*='type=text/plain']")
    assert texts(browser, ".bar h2") == ["12 results"]
    follow(browser, ".facets [aria-current]")
    assert texts(browser, ".bar h2") == ["25 results"]

    Select(browser.find_element(By.NAME, "in")).select_by_value("title")
    search(browser, "leaf")
    assert texts(browser, ".notice h2") == ["Nothing matches leaf"]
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
    links = browser.find_elements(By.CSS_SELECTOR, ".hits a")
    assert sorted(str(link.get_property("protocol")) for link in links) == ["ftp:", "https:"]
    assert browser.get_log("browser") == []


def completion(browser: Chrome) -> None:
    browser.find_element(By.NAME, "q").send_keys("element dia")
    WebDriverWait(browser, 30).until(lambda _: browser.execute_script(
        "return document.querySelector('#completions option')?.value == 'element dialog'"))


def phone_in_the_dark(browser: Chrome) -> None:
    background = "return getComputedStyle(document.body).backgroundColor"
    light = browser.execute_script(background)
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    search(browser, "hostile OR leaf")
    assert browser.execute_script(background) != light
    assert browser.execute_script("return document.documentElement.scrollWidth") == 320


def main(url: str, name: str) -> None:
    scenes: list[Callable[[Chrome], None]] = [without_scripts, hostile, completion, phone_in_the_dark]
    scene = {one.__name__: one for one in scenes}[name]
    browser = start(scripts=scene is not without_scripts)
    try:
        browser.get(url)
        scene(browser)
    finally:
        browser.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
