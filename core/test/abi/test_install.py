"""What `meson install` gives, and programs that are built against it."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from support import main

from devtools import meson, staging
from devtools.project import ROOT, capture, quietly

HERE = Path(__file__).resolve().parent
EXAMPLE = ROOT / "doc/example.c"
TEMPORARY = tempfile.TemporaryDirectory()
FOLDER = Path(TEMPORARY.name)
INSTALLED = staging.stage(Path(os.environ["VMAF_BUILD"]), FOLDER / "staged")
SHARE = INSTALLED.prefix / "share"
HEADERS = sorted((INSTALLED.prefix / "include/libvmaf").iterdir())
# A name may be added to this list, but never taken from it.
PROMISED = set((HERE / "symbols.txt").read_text().split())
HELP = quietly([INSTALLED.vmaf, "--help"])
FLAGS = set(re.findall(r"(?m)^  (?:-\w,|   ) (--[\w-]+)", HELP))

LIBVMAF_OPTIONS = """built_in_models enable_asm enable_avx512 enable_cuda enable_docs enable_float
    enable_nvcc enable_nvtx enable_tests enable_tools"""


def symbols(*arguments):
    listing = quietly(["nm", "--defined-only", "--extern-only", *arguments])
    return set(re.findall(r"(?m)^[\da-f]+ \w (\S+)$", listing))


def declared(headers):
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"(?m)^VMAF_API [^(;]*?(\w+)\(", text))


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


class Library(unittest.TestCase):
    def assert_scores(self, example, env):
        printed = quietly([example, "vmaf_approx"], FOLDER, env)
        self.assertEqual(printed, "vmaf 99.346869\npsnr_y 31.930412\n")
        log = FOLDER / "example.json"
        self.assertEqual(len(json.loads(log.read_text())["frames"]), 5)
        log.unlink()

    def test_the_files_have_libvmafs_names(self):
        libdir = INSTALLED.libdir
        self.assertEqual((libdir / "libvmaf.so").resolve().name, "libvmaf.so.3.2.0")
        self.assertIn("soname: [libvmaf.so.3]", quietly(["readelf", "-d", libdir / "libvmaf.so.3"]))
        cflags = quietly(["pkg-config", "--cflags", "libvmaf >= 2.0.0"], env=INSTALLED.env).split()
        self.assertLessEqual({f"-I{folder}" for folder in HEADERS[0].parents[:2]}, set(cflags))

    def test_the_library_loads_no_decoder_and_no_driver(self):
        listing = quietly(["readelf", "-d", INSTALLED.libdir / "libvmaf.so"])
        needed = set(re.findall(r"NEEDED.*\[lib(\w+)", listing))
        self.assertEqual(needed - {"c", "m", "dl", "pthread", "gcc_s"}, {"jansson"})

    def test_it_exports_the_listed_calls_and_no_others(self):
        has_cuda = "libvmaf_cuda.h" in [header.name for header in HEADERS]
        want = {name for name in PROMISED if has_cuda or not name.startswith("vmaf_cuda_")}
        self.assertEqual(symbols("-D", INSTALLED.libdir / "libvmaf.so"), want)
        self.assertEqual(declared(HEADERS), want)

    def test_the_manual_names_every_call(self):
        named = set(re.findall(r"`(vmaf_\w+)`", (ROOT / "doc/c-api.md").read_text()))
        self.assertEqual(PROMISED - named, set())

    def test_the_archive_has_no_name_that_could_clash(self):
        names = symbols(INSTALLED.libdir / "libvmaf.a")
        self.assertLessEqual(declared(HEADERS), names)
        own = "vmaf_|__|nvtx|InitializeInjectionNvtx"  # NVTX's are weak, and meant to be shared
        self.assertEqual({name for name in names if not re.match(own, name)}, set())

    def test_each_header_compiles_alone_as_c99(self):
        self.compile_headers("cc", "c", "-std=c99")

    @needs("c++")
    def test_each_header_compiles_alone_as_cpp(self):
        self.compile_headers("c++", "c++", "-std=c++11")

    def compile_headers(self, compiler, language, standard):
        sources = [FOLDER / f"{header.stem}.txt" for header in HEADERS]
        for source, header in zip(sources, HEADERS, strict=True):
            # Declaring a function again with C linkage fails unless it had that already.
            lines = [f'#include "{header}"'] * 2 + ["typedef int not_empty;"]
            if language == "c++":
                lines += [f'extern "C" decltype({name}) {name};' for name in declared([header])]
            source.write_text("\n".join(lines) + "\n")
        strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"]
        quietly([compiler, standard, *strict, "-x", language, *sources])

    def test_the_example_runs_on_the_shared_library(self):
        example = INSTALLED.compile(EXAMPLE, FOLDER / "shared")
        self.assertTrue(staging.links_libvmaf(example))
        self.assert_scores(example, INSTALLED.env)

    def test_the_example_runs_on_the_static_library(self):
        static = INSTALLED.static_only(FOLDER / "static-only")
        example = static.compile(EXAMPLE, FOLDER / "static", "--static")
        self.assertFalse(staging.links_libvmaf(example))
        self.assert_scores(example, {})


class Subproject(unittest.TestCase):
    def test_it_is_a_fallback_that_takes_libvmafs_options(self):
        options = [f"{name}=false" for name in LIBVMAF_OPTIONS.split()]
        build = staging.configure_as_subproject(ROOT, FOLDER / "parent", options)
        targets = {target["name"] for target in meson.introspect(build, "targets")}
        self.assertEqual(targets, {"example", "vmaf", "vmaf_core"})
        quietly(["ninja", "-C", build, "example.p/example.c.o"])


class Manual(unittest.TestCase):
    def bash(self, *words):
        """The completions of the last word."""
        script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _vmaf "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
        page = SHARE / "bash-completion/completions/vmaf.bash"
        return quietly(["bash", "-c", script, "bash", page, INSTALLED.vmaf, *words]).split()

    @needs("groff")
    def test_the_man_page_has_every_flag_and_no_fault(self):
        page = SHARE / "man/man1/vmaf.1"
        self.assertEqual(quietly(["groff", "-man", "-ww", "-z", page]), "")
        text = quietly(["groff", "-man", "-Tascii", "-P-cbou", page])
        self.assertLessEqual(FLAGS | {"--reference"}, set(re.findall(r"--[\w-]+", text)))
        self.assertRegex(text, r"-m, --model MODEL\s+version=NAME or path=FILE")

    def test_bash_completes_flags_and_their_values(self):
        self.assertEqual(set(self.bash("--")), FLAGS)
        self.assertEqual(self.bash("--ref"), ["--reference"])
        self.assertEqual(self.bash("-p", "42"), ["420", "422"])
        self.assertEqual(self.bash("--bitdepth", "=", "1"), ["10", "12", "16"])
        self.assertEqual(self.bash("--feature", "psn"), ["psnr", "psnr_hvs"])
        self.assertEqual(self.bash("-m", "version", "=", "vmaf_a"), ["vmaf_approx"])
        self.assertEqual(self.bash("--threads", ""), [])

    def test_every_word_offered_is_accepted(self):
        script = (SHARE / "bash-completion/completions/vmaf.bash").read_text()
        offers = re.findall(r"(--[\w-]+)\) words='(.+)'", script)
        self.assertIn(("--backend", "auto cpu cuda"), offers)
        for flag, words in offers:
            for word in words.split():
                done = capture([INSTALLED.vmaf, flag, word, "--version"])
                self.assertEqual(done.returncode, 0, done.stdout)

    @needs("fish")
    def test_fish_completes_flags_and_their_values(self):
        def complete(line):
            script = 'source $argv[1]; complete -C "$argv[2]"'
            page = SHARE / "fish/vendor_completions.d/vmaf.fish"
            env = {"PATH": f"{INSTALLED.vmaf.parent}:{os.environ['PATH']}", "HOME": str(FOLDER)}
            printed = quietly(["fish", "--no-config", "-c", script, page, line], env=env)
            return {line.split("\t")[0] for line in printed.splitlines()}

        self.assertEqual(complete("vmaf --"), FLAGS)
        self.assertEqual(complete("vmaf --feature psn"), {"psnr", "psnr_hvs"})

    @needs("zsh")
    def test_zsh_is_given_every_flag(self):
        script = '_arguments() { print -rl -- "$@" }; completer() { source $1 }; completer $1'
        printed = quietly(["zsh", "-fc", script, "zsh", SHARE / "zsh/site-functions/_vmaf"])
        self.assertEqual(set(re.findall(r"(?m)^\*(--[\w-]+)=?\[", printed)), FLAGS)


if __name__ == "__main__":
    main()
