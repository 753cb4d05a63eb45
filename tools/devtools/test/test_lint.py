import shutil
import subprocess
import unittest

from toy import ToyCase, write

from devtools import packages
from devtools.project import ROOT

KERNEL = """#include "kernel.h"

int kernel(int x)
{
#ifdef WIDE
    return x - x == x - x;
#else
    return x;
#endif
}
"""
TWO_BUILDS = """
static_library('plain', 'kernel.c')
static_library('wide', 'kernel.c', c_args: ['-DWIDE', '-mlittle-endian'])
"""
ABSENT = ", ".join(need.name for need in packages.missing(packages.LINT))


@unittest.skipIf(ABSENT, f"not installed: {ABSENT}")
class Lint(ToyCase):
    def setUp(self):
        super().setUp()
        for name in (".clang-format", ".clang-tidy", ".gitignore"):
            shutil.copy(ROOT / name, self.root)
        subprocess.run(["git", "init"], cwd=self.root, capture_output=True, check=True)
        write(self.root / "tools/meson.build", "static_library('plain', 'kernel.c')")
        write(self.root / "tools/kernel.c", KERNEL)
        write(self.root / "tools/kernel.h", "int kernel(int x);\n")

    def assert_finds(self, name, finding):
        done = self.dev("lint", f"checkout/tools/{name}")
        self.assertIn(finding, done.stdout + done.stderr)
        self.assertEqual(done.returncode, 1)

    def test_a_source_is_checked_with_each_set_of_machine_flags(self):
        self.assertEqual(self.dev("lint", "checkout/tools/kernel.c").returncode, 0)
        write(self.root / "tools/meson.build", TWO_BUILDS)
        self.assert_finds("kernel.c", "misc-redundant-expression")

    def test_a_header_is_checked_through_a_source(self):
        write(self.root / "tools/kernel.h", "#define TWICE(x) x * 2\n")
        self.assert_finds("kernel.h", "bugprone-macro-parentheses")

    def test_a_source_outside_the_build_is_listed_as_skipped(self):
        write(self.root / "tools/stray.c", "#include <absent.h>\n")
        done = self.dev("lint", "checkout/tools/stray.c")
        self.assertIn("SKIP clang-tidy: 1 sources in tools/ are not in the build", done.stdout)

    def test_bad_format_fails(self):
        write(self.root / "tools/kernel.h", "int   kernel(int x);\n")
        self.assert_finds("kernel.h", "clang-format: FAILED")

    def test_a_misspelt_file_is_refused(self):
        self.assert_finds("kernal.c", "kernal.c: not a file")
