"""What gpu-check needs and a GPU machine may lack, gathered beforehand in one movable folder."""

import shlex
import shutil
from pathlib import Path

from devtools import models, packages
from devtools.project import CACHE, SHARED, quietly

FOLDER = CACHE / "gpu-kit"
LIBRARIES = {"jansson": ["jansson.h", "jansson_config.h"], "cmocka": ["cmocka.h"]}
# The machine may have no pkg-config either. This answers Meson's questions for the kit's libraries.
PKG_CONFIG = r"""#!/bin/sh
kit=$(printf %s "${0%/*}" | sed 's/[^[:alnum:]/]/\\&/g')
for name; do :; done
[ "$name" = --version ] && echo 1.0 && exit
[ -f "${0%/*}/$name.version" ] || exit
case "$*" in
*--modversion*) cat "${0%/*}/$name.version" ;;
*--cflags*) printf '%s\n' "-isystem$kit/include" ;;
*--libs*) printf '%s\n' "-L$kit/lib -l$name" ;;
esac
"""


def store(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, folder / source.name)


def store_library(name: str, headers: list[str]) -> None:
    def ask(question: str) -> str:
        env = {"PKG_CONFIG_ALLOW_SYSTEM_CFLAGS": "1", "PKG_CONFIG_ALLOW_SYSTEM_LIBS": "1"}
        return quietly(["pkg-config", question, name], env=env).strip()

    def folder(flag: str) -> Path:
        return Path(shlex.split(ask(flag))[0][len("-I") :])

    (FOLDER / f"{name}.version").write_text(ask("--modversion"))
    for header in headers:
        store(folder("--cflags-only-I") / header, FOLDER / "include")
    for library in folder("--libs-only-L").glob(f"lib{name}.so*"):
        store(library, FOLDER / "lib")


def prepare() -> int:
    """Makes the kit anew, and returns its size in bytes."""
    packages.ensure(packages.TEST)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    for name, headers in LIBRARIES.items():
        store_library(name, headers)
    if source := models.provide():
        for model in models.manifest():
            if path := model.find(source):
                store(path, model.file(FOLDER / "shared/models").parent)
    for pattern in ("bin/conform", "conformance/cases.jsonl", "clips/*.y4m"):
        for path in SHARED.glob(pattern):
            store(path, FOLDER / "shared" / path.parent.name)
    (FOLDER / "pkg-config").write_text(PKG_CONFIG)
    return sum(path.stat().st_size for path in FOLDER.rglob("*") if path.is_file())


def build_environment() -> dict[str, str]:
    """Makes a new build folder take its libraries from the kit, if there is one."""
    script = FOLDER / "pkg-config"
    if not script.exists():
        return {}
    script.chmod(0o755)  # here, since not every way of copying keeps modes
    return {"PKG_CONFIG": shlex.quote(str(script))}


def shared() -> Path:
    """The folder that may have the conformance cases and the models."""
    return SHARED if SHARED.is_dir() else FOLDER / "shared"
