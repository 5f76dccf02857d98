"""One tab of Chromium or Firefox behind the same few actions, made with a real pointer and keyboard."""

import base64
import itertools
import json
import os
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager

QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
SOFTWARE = ["--disable-sync", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
PREFERENCES = {
    "webgl.force-enabled": True,
    "browser.sessionhistory.max_total_viewers": 0,  # so that Back loads the page anew, as Chromium does for a file
    # Firefox is to call nobody.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowUp": "\ue013"}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=QUIET + SOFTWARE, chromium_sandbox=os.geteuid() != 0
        )


class ChromiumTab:
    def __init__(self, browser, width, height):
        self.page, self.errors = browser.new_page(viewport={"width": width, "height": height}, offline=True), []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.goto, self.back, self.close = self.page.goto, self.page.go_back, self.page.close
        self.evaluate, self.screenshot, self.press = self.page.evaluate, self.page.screenshot, self.page.keyboard.press

    def drag(self, *points):
        """One point is a click."""
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point)
        self.page.mouse.up()


class Firefox:
    """Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi to the system's."""

    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, itertools.count(1), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(timeout=120))).get("id") != number:
            if message.get("method") == "log.entryAdded" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def _running(command, **options):
    assert shutil.which(command[0]), f"these tests need {command[0]} on PATH"
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(profile):
    """Even when headless, it finds OpenGL only through an X server."""
    from websockets.sync.client import connect

    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    program = shutil.which("firefox") or "firefox-esr"
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with _running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE) as screen:
        own = {
            "HOME": str(profile),
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
        }
        with _running(command, stderr=subprocess.PIPE, env=os.environ | own) as process:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            threading.Thread(target=process.stderr.read, daemon=True).start()  # a full pipe would stop it
            with connect(
                f"{address}/session", proxy=None, max_size=None, open_timeout=120, ping_interval=None
            ) as socket:
                yield Firefox(socket)


class FirefoxTab:
    def __init__(self, browser, width, height):
        self.browser, self.errors = browser, browser.errors
        self.errors.clear()
        self.context = browser.call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", viewport={"width": width, "height": height})

    def _call(self, method, **params):
        return self.browser.call(method, context=self.context, **params)

    def goto(self, address):
        self._call("browsingContext.navigate", url=address, wait="complete")

    def back(self):
        self._call("browsingContext.traverseHistory", delta=-1)
        self.evaluate("new Promise((done) => document.readyState === 'complete' ? done() : (onload = () => done()))")

    def close(self):
        self._call("browsingContext.close")

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        answer = self.browser.call(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def screenshot(self):
        return base64.b64decode(self._call("browsingContext.captureScreenshot")["data"])

    def press(self, key):
        actions = [{"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")]
        self._call("input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def drag(self, *points):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self._call("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])
