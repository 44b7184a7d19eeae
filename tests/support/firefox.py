"""Searches in Firefox, with a query that an input method composes: firefox.py URL

Debian has no geckodriver, so this speaks Firefox's own Marionette protocol.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Everything but loopback goes to a proxy that does not exist, so Firefox reaches no other host.
PREFERENCES = {"marionette.port": 0, "network.proxy.type": 1, "network.proxy.http": "127.0.0.1", "network.proxy.http_port": 1,
               "network.proxy.ssl": "127.0.0.1", "network.proxy.ssl_port": 1, "network.proxy.failover_direct": False,
               "network.dns.disabled": True, "intl.accept_languages": "ja", "focusmanager.testmode": True}

COMPOSE = """
const [text, commits] = arguments;
window.method ??= Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
method.beginInputTransactionForTests(window);
if (commits) {
  method.commitCompositionWith(text);
} else {
  method.setPendingCompositionString(text);
  method.appendClauseToPendingComposition(text.length, method.ATTR_RAW_CLAUSE);
  method.flushPendingComposition();
}
"""


def eventually(what: str, test: Callable[[], object]) -> None:
    for _ in range(600):
        if test():
            return
        time.sleep(0.1)
    sys.exit(f"never came true: {what}")


class Marionette:
    def __init__(self, port: int) -> None:
        self.stream = socket.create_connection(("127.0.0.1", port)).makefile("rwb")
        self.read()
        self.ask("WebDriver:NewSession")

    def read(self) -> Any:
        return json.loads(self.stream.read(int(b"".join(iter(lambda: self.stream.read(1), b":")))))

    def ask(self, command: str, **parameters: object) -> Any:
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.read()
        if error:
            sys.exit(f"{command}: {error}")
        return result

    def run(self, script: str, *arguments: object, context: str = "content") -> Any:
        self.ask("Marionette:SetContext", value=context)
        return self.ask("WebDriver:ExecuteScript", script=script, args=arguments)["value"]


def search(browser: Marionette, url: str) -> None:
    browser.ask("WebDriver:Navigate", url=url)
    assert browser.run("return document.querySelector('button').textContent") == "検索"
    browser.run("gBrowser.selectedBrowser.focus()", context="chrome")
    browser.run("const box = document.forms[0].q; box.focus();"
                "box.addEventListener('compositionend', () => { box.dataset.composed = box.value; })")

    browser.run(COMPOSE, "さい", False, context="chrome")
    eventually("the box shows the composition", lambda: browser.run("return document.forms[0].q.value") == "さい")
    browser.run(COMPOSE, "再", True, context="chrome")
    eventually("a completion", lambda: browser.run("return document.querySelector('#completions option')?.value"))
    assert browser.run("return document.forms[0].q.dataset.composed") == "再"
    asked = browser.run("return performance.getEntriesByType('resource').map((one) => decodeURI(one.name)).join()")
    assert "q=再" in asked and "さい" not in asked, asked

    browser.run(COMPOSE, "きどう", False, context="chrome")
    browser.run(COMPOSE, "起動", True, context="chrome")
    eventually("the whole word", lambda: browser.run("return document.forms[0].q.value") == "再起動")
    browser.run("document.forms[0].requestSubmit()")
    eventually("a hit", lambda: browser.run("return document.querySelector('.hits mark')?.textContent") == "再起動")


def main(url: str) -> None:
    with tempfile.TemporaryDirectory() as profile:
        Path(profile, "user.js").write_text("".join(f'user_pref("{key}", {json.dumps(value)});\n' for key, value in PREFERENCES.items()))
        command = ["firefox-esr", "--headless", "--marionette", "--remote-allow-system-access", "--profile", profile]
        with subprocess.Popen(command, env={**os.environ, "HOME": profile}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as firefox:
            try:
                port = Path(profile, "MarionetteActivePort")
                eventually("Firefox starts", lambda: port.exists() and port.read_text())
                browser = Marionette(int(port.read_text()))
                search(browser, url)
                browser.ask("Marionette:Quit")
                firefox.wait(30)
            finally:
                firefox.kill()


if __name__ == "__main__":
    main(sys.argv[1])
