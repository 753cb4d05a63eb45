import subprocess
import unittest

from toy import ToyCase, store_models, write

from devtools import packages

OVERFLOW = """
#include <stdio.h>
int main(int argc, char **argv) { volatile int x = 0x7fffffff; x += argc; puts("1..1\\nok 1"); }
"""


class Run(ToyCase):
    def test_paths_streams_and_exit_code_are_the_users(self):
        write(self.home / "a clip", "F")
        for chatter in ("dev: configuring build/\ndev: building in build/\n", ""):
            done = self.dev("run", "--help", "a clip", stdin="S")
            self.assertEqual(done.stdout, "embedded 0, file F, stdin S")
            self.assertEqual((done.returncode, done.stderr), (7, chatter))
        self.assertFalse((self.root / "build/test_toy").exists())

    def test_models_that_arrive_later_are_embedded(self):
        write(self.user_models / "one.json", "{}")
        self.assertIn("embedded 0", self.dev("run", "x").stdout)
        store_models(self.user_models)
        self.assertIn("embedded 1", self.dev("run", "x").stdout)

    def test_a_folder_that_the_build_finds_by_name_is_noticed(self):
        with (self.root / "meson.build").open("a") as file:
            file.write("if import('fs').exists('core/new')\n  subdir('core/new')\nendif\n")
        self.dev("run", "x")
        write(self.root / "core/new/meson.build", "error('new folder seen')")
        self.assertIn("new folder seen", self.dev("run", "x").stderr)

    def test_a_build_made_by_hand_keeps_its_options(self):
        store_models(self.home / "mine")
        setup = ["meson", "setup", "build", "-Doptimization=s", f"-Dmodel_dir={self.home}/mine"]
        subprocess.run(setup, cwd=self.root, capture_output=True, check=True)
        self.assertIn("embedded 1", self.dev("run", "x").stdout)
        self.assertIn(" -Os ", (self.root / "build/compile_commands.json").read_text())

    def test_a_moved_checkout_builds_again_and_loses_no_file(self):
        self.dev("run", "x")
        write(self.root / "build/scores.xml", "mine")
        self.root = self.root.rename(self.home / "moved")
        self.assertEqual(self.dev("run", "x").returncode, 7)
        self.assertEqual((self.root / "build/scores.xml").read_text(), "mine")

    def test_without_apt_the_missing_packages_are_listed(self):
        done = self.dev("run", PATH=str(self.home))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, "apt-get install .*meson ninja-build .*libjansson-dev")


class Test(ToyCase):
    def test_cases_are_counted_and_skips_explained(self):
        done = self.dev("test")
        self.assertEqual(done.returncode, 0, done.stderr)
        ending = [
            "SKIP the CUDA backend: VMAF_CUDA is 0",
            "SKIP toy: no b",
            "2 passed, 0 failed, 2 skipped",
        ]
        self.assertEqual(done.stdout.splitlines()[-3:], ending)

    def test_a_build_error_is_shown_and_fails(self):
        write(self.root / "test_toy.c", "#error broken toy")
        done = self.dev("test")
        self.assertEqual(
            (done.returncode, done.stdout.splitlines()[-1]), (1, "1 passed, 1 failed, 1 skipped")
        )
        self.assertIn("broken toy", done.stderr)

    @unittest.skipIf(packages.missing(packages.SANITIZE), "the compiler has no sanitizer runtimes")
    def test_undefined_behaviour_is_fatal_under_the_sanitizers(self):
        write(self.root / "test_toy.c", OVERFLOW)
        done = self.dev("test", "--sanitize")
        self.assertEqual(
            (done.returncode, done.stdout.splitlines()[-1]), (1, "0 passed, 1 failed, 1 skipped")
        )
        self.assertIn("signed integer overflow", done.stdout)
        self.assertFalse((self.root / "build").exists())
