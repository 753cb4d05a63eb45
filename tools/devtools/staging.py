"""An installation of a build folder in a place of its own, for programs to be built against."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from devtools import meson
from devtools.project import quietly

PARENT_PROJECT = """project('parent', 'c')
libvmaf = dependency('libvmaf', fallback: ['libvmaf', 'libvmaf_dep'])
executable('example', 'example.c', dependencies: libvmaf)
"""


@dataclass(frozen=True)
class Installation:
    prefix: Path

    @property
    def vmaf(self) -> Path:
        return self.prefix / "bin/vmaf"

    @property
    def pc_file(self) -> Path:
        return next(self.prefix.rglob("libvmaf.pc"))

    @property
    def libdir(self) -> Path:
        return self.pc_file.parents[1]

    @property
    def env(self) -> dict[str, str]:
        return {"PKG_CONFIG_PATH": str(self.pc_file.parent), "LD_LIBRARY_PATH": str(self.libdir)}

    def static_only(self, prefix: Path) -> "Installation":
        """A copy without the shared library, which a linker would prefer."""
        shutil.rmtree(prefix, ignore_errors=True)
        shutil.copytree(self.prefix, prefix, ignore=shutil.ignore_patterns("libvmaf.so*"))
        return moved_to(prefix)

    def compile(self, source: Path, program: Path, *pkg_config_flags: str) -> Path:
        query = ["pkg-config", *pkg_config_flags, "--cflags", "--libs", "libvmaf"]
        flags = quietly(query, env=self.env).split()
        quietly(["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", source, *flags, "-o", program])
        return program


def moved_to(prefix: Path) -> Installation:
    installation = Installation(prefix)
    text = installation.pc_file.read_text()
    installation.pc_file.write_text(re.sub(r"(?m)^prefix=.*", lambda _: f"prefix={prefix}", text))
    return installation


def installed_targets(build: Path) -> list[str]:
    targets = [target for target in meson.introspect(build, "targets") if target["installed"]]
    return [str(Path(name).relative_to(build)) for target in targets for name in target["filename"]]


def stage(build: Path, folder: Path) -> Installation:
    """Installs what `build` has compiled under `folder`, which is emptied first."""
    shutil.rmtree(folder, ignore_errors=True)
    quietly(["meson", "install", "-C", build, "--no-rebuild", "--destdir", folder])
    options = {row["name"]: row["value"] for row in meson.introspect(build, "buildoptions")}
    return moved_to(folder / options["prefix"].lstrip("/"))


def configure_as_subproject(source: Path, parent: Path, options: list[str]) -> Path:
    """Makes a project that builds the example on `source`, and returns its build folder."""
    (parent / "subprojects").mkdir(parents=True)
    (parent / "subprojects/libvmaf").symlink_to(source)
    shutil.copy(source / "doc/example.c", parent)
    (parent / "meson.build").write_text(PARENT_PROJECT)
    flags = [f"-Dlibvmaf:{option}" for option in options]
    quietly(["meson", "setup", "build", "--wrap-mode=forcefallback", *flags], parent)
    return parent / "build"


def links_libvmaf(program: Path) -> bool:
    return "[libvmaf.so.3]" in quietly(["readelf", "--dynamic", program])
