import io
import os
import tempfile
import unittest
from contextlib import redirect_stderr
from pathlib import Path
from unittest import mock

from devtools import packages
from devtools.project import DevError

WIDGET = packages.program("widget", "widget-bin")


class Installing(unittest.TestCase):
    """The only programs on PATH are stand-ins, so nothing is really installed."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.bin = Path(folder.name)
        self.calls = self.bin / "calls"
        self.script("env", 'shift; exec "$@"')
        self.script("apt-get", f'echo "$*" >> "{self.calls}"; PATH={os.defpath} cp "$0" "$WIDGET"')

    def script(self, name, body):
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def ensure(self, user, action=packages.ensure, need=WIDGET):
        with (
            mock.patch.dict(os.environ, PATH=str(self.bin), WIDGET=str(self.bin / "widget")),
            mock.patch("os.geteuid", return_value=user),
            redirect_stderr(io.StringIO()) as said,
        ):
            action([need])
        return said.getvalue()

    def test_root_updates_the_lists_then_installs(self):
        self.ensure(user=0)
        self.assertRegex(self.calls.read_text(), r"update\n.* install .* widget-bin\n$")

    def test_a_foreign_architecture_is_added_before_the_update(self):
        foreign = packages.program("widget", "widget-bin libwidget:arm64")
        with self.assertRaisesRegex(DevError, "dpkg --add-architecture arm64 && apt-get update"):
            self.ensure(user=1000, need=foreign)
        self.script("dpkg", f'echo "dpkg $*" >> "{self.calls}"')
        self.ensure(user=0, need=foreign)
        self.assertRegex(self.calls.read_text(), r"^dpkg --add-architecture arm64\n.*update\n")

    def test_a_tool_from_elsewhere_is_enough(self):
        self.script("widget", "")
        self.ensure(user=0)
        self.assertFalse(self.calls.exists())

    def test_a_user_goes_through_sudo_which_may_not_prompt_off_a_terminal(self):
        self.script("sudo", '[ "$1" = --non-interactive ] && shift && exec "$@"')
        self.ensure(user=1000)
        self.assertIn("widget-bin", self.calls.read_text())

    def test_a_user_without_sudo_gets_the_list(self):
        with self.assertRaisesRegex(DevError, "apt-get install widget-bin"):
            self.ensure(user=1000)
        self.assertFalse(self.calls.exists())

    def test_what_a_build_can_do_without_is_installed_or_named(self):
        self.assertIn("building without widget-bin", self.ensure(1000, packages.offer))
        self.assertNotIn("building without", self.ensure(0, packages.offer))
        self.assertIn("widget-bin", self.calls.read_text())

    def test_a_failed_installation_gives_the_list(self):
        self.script("apt-get", "exit 100")
        with self.assertRaisesRegex(DevError, "apt-get install widget-bin"):
            self.ensure(user=0)
