"""Headless Chromium, driven through its debugging pipe, for the report's tests and screenshot."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from devtools.project import DevError

TIMEOUT = 240  # seconds; only a hang reaches it
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",  # commands on descriptor 3, and answers on 4
    "--no-sandbox",  # which root cannot have; the only pages are our own
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-gpu",
    "--hide-scrollbars",
    "--no-first-run",
]
COMPLAINTS = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")


def program() -> str | None:
    return shutil.which("chromium") or shutil.which("google-chrome")


class Browser:
    """One tab. `events` has what happened since the page was opened."""

    def __init__(self) -> None:
        if not (path := program()):
            raise DevError("Chromium is not installed; run `tools/dev install browser`")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        command = [path, *FLAGS, f"--user-data-dir={self.profile.name}", "about:blank"]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        """Chromium leaves when its pipe closes."""
        self.process.communicate(timeout=TIMEOUT)
        self.profile.cleanup()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], TIMEOUT)
            if not (chunk := ready and os.read(self.process.stdout.fileno(), 1 << 20)):
                raise DevError("Chromium does not answer")
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **parameters: object) -> Any:
        assert self.process.stdin
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            self.events.append(message)
        if "error" in message:
            raise DevError(f"{method}: {message['error']}")
        return message["result"]

    def seen(self, *methods: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, page: Path, theme: str = "light", size: tuple[int, int] = (1280, 900)) -> None:
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=size[0],
            height=size[1],
            deviceScaleFactor=1,
            mobile=False,
        )
        scheme = {"name": "prefers-color-scheme", "value": theme}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self.events.clear()
        self.call("Page.navigate", url=page.absolute().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())

    def evaluate(self, script: str) -> Any:
        """The script's value, once it has one."""
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise DevError(f"{script}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def mouse(self, kind: str, x: float, y: float, **parameters: object) -> None:
        """`kind` is Moved, Pressed, Released or Wheel."""
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **parameters)

    def screenshot(self) -> bytes:
        """The window, as a PNG."""
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
