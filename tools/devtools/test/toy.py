"""A checkout with the real tools/dev around a tiny Meson project, which builds in a moment."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from devtools.project import ROOT

MODELS = {"model/one.json": b'{"one": 1}', "model/set/two.json": b'{"two": 2}'}
FILES = {
    "meson.build": """
project('toy', 'c')
model = get_option('model_dir') / 'set/two.json'
add_project_arguments('-DEMBEDDED=@0@'.format(import('fs').exists(model).to_int()), language: 'c')
subdir('tools')
test('toy', executable('test_toy', 'test_toy.c'), protocol: 'tap')
""",
    "meson_options.txt": """
option('enable_tests', type: 'boolean', value: true)
option('model_dir', type: 'string', value: '')
option('enable_cuda', type: 'boolean', value: false)
option('enable_nvtx', type: 'boolean', value: false)
option('gpu_architectures', type: 'array', value: [])
""",
    "tools/meson.build": "executable('vmaf', 'vmaf.c')",
    "tools/vmaf.c": """
#include <stdio.h>
int main(int argc, char **argv)
{
    FILE *file = fopen(argv[argc - 1], "r");
    printf("embedded %d, file %c, stdin %c", EMBEDDED, file ? getc(file) : '-', getchar());
    return 7;
}
""",
    "test_toy.c": '#include <stdio.h>\nint main(void) { puts("1..2\\nok 1\\nok 2 # SKIP no b"); }',
    "tools/devtools/test/test_toy.py": """
import unittest
class Toy(unittest.TestCase):
    def test_toy(self):
        self.assertEqual(1 + 1, 2)
""",
    "resource/models.txt": "# name, path, hash\n\n"
    + "".join(
        f"{Path(path).stem} {path} {hashlib.sha256(content).hexdigest()}\n"
        for path, content in MODELS.items()
    ),
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def store_models(folder):
    for path, content in MODELS.items():
        write(folder / path.removeprefix("model/"), content)


class ToyCase(unittest.TestCase):
    def setUp(self):
        self.home = Path(tempfile.mkdtemp(prefix="dev test ")).resolve()
        self.addCleanup(shutil.rmtree, self.home)
        self.root = self.home / "checkout"
        self.user_models = self.home / "data/vmaf/model"
        shutil.copytree(
            ROOT / "tools/devtools",
            self.root / "tools/devtools",
            ignore=shutil.ignore_patterns("test"),
        )
        shutil.copytree(
            ROOT / "python/vmaf",
            self.root / "python/vmaf",
            symlinks=True,  # the manifest is one, and leads to the toy's
        )
        shutil.copy(ROOT / "tools/dev", self.root / "tools")
        for name, content in FILES.items():
            write(self.root / name, content)
        self.env = {
            **os.environ,
            "XDG_DATA_HOME": str(self.home / "data"),
            "VMAF_MODEL_PATH": "",
            "VMAF_CUDA": "0",
            "VMAF_OFFLINE": "1",
            "no_proxy": "*",
        }

    def dev(self, *arguments, stdin="S", **env):
        """Runs tools/dev from outside the checkout."""
        return subprocess.run(
            [sys.executable, self.root / "tools/dev", *arguments],
            cwd=self.home,
            env={**self.env, **env},
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
