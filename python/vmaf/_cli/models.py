import argparse

from vmaf import _native, models
from vmaf._cli import say
from vmaf._errors import VmafError


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--download",
        nargs="*",
        metavar="NAME",
        help=f"fetch these from Netflix/vmaf into {models.user_folder()}".replace("%", "%%")
        + "; with no name, all that are missing",
    )


def download(names: list[str]) -> None:
    official = {model.name: model for model in models.manifest()}
    if unknown := [name for name in names if name not in official]:
        raise VmafError(f'there is no official model "{unknown[0]}"')
    missing = [name for name, _, _, available in _native.models() if not available]
    wanted = [official[name] for name in names or missing]
    if lacking := models.download(wanted, models.user_folder(), say):
        cause = "VMAF_OFFLINE forbids downloading" if models.offline() else "could not download"
        raise VmafError(f"{cause} {', '.join(model.name for model in lacking)}")


def run(arguments: argparse.Namespace) -> int:
    if arguments.download is not None:
        download(arguments.download)
    rows = _native.models()
    width = max(len(name) for name, *_ in rows)
    for name, summary, embedded, available in rows:
        state = "built in" if embedded else "installed" if available else "missing"
        print(f"{name:{width}}  {state:9}  {summary}")
    if arguments.download is None and not all(available for *_, available in rows):
        say("`python -m vmaf models --download` fetches the missing ones")
    return 0
