"""From the name of a column in a log to what a model file needs for it."""

import re

from vmaf import _native
from vmaf._errors import VmafError

ADM, VIF, MOTION = "adm[23]|aim", "vif_scale[0-3]", "motion[23]?"
# A logged name, its extractor, and its raw name. Options add short forms after the logged name.
LOGGED = [
    (f"integer_({ADM})", "adm", "VMAF_integer_feature_{}_score"),
    ("(integer_adm_scale[0-3])", "adm", "{}"),
    (f"integer_({VIF})", "vif", "VMAF_integer_feature_{}_score"),
    (f"integer_({MOTION})", "motion", "VMAF_integer_feature_{}_score"),
    ("(VMAF_integer_feature_motion_sad_score)", "motion", "{}"),
    (f"({ADM}|adm_scale[0-3])", "float_adm", "VMAF_feature_{}_score"),
    (f"({VIF})", "float_vif", "VMAF_feature_{}_score"),
    (f"({MOTION})", "float_motion", "VMAF_feature_{}_score"),
    ("(cambi)", "cambi", "Cambi_feature_{}_score"),
    ("(speed_chroma_(?:uv|u|v))", "speed_chroma", "Speed_chroma_feature_{}_score"),
    ("(speed_temporal)", "speed_temporal", "Speed_temporal_feature_{}_score"),
]


def options_in(suffix: str, extractor: str, name: str) -> dict[str, object]:
    """A switch is `_SHORT`, any other option `_SHORT_VALUE`, in the order of their full names."""
    options: dict[str, object] = {}
    for option, short, default in sorted(_native.options(extractor), key=lambda row: row[0]):
        switch = default in ("true", "false")
        found = short and re.match(f"_{short}{'' if switch else '_([^_]+)'}(?=_|$)", suffix)
        if found:
            options[option] = default == "false" if switch else found[1]
            suffix = suffix[found.end() :]
    if suffix:
        raise VmafError(f'a model cannot read "{name}": {extractor} has no such output or option')
    return options


def model_feature(name: str) -> tuple[str, dict[str, object]]:
    """The raw name, and the extractor's options. Any other name is taken to be raw already."""
    for pattern, extractor, raw in LOGGED:
        if found := re.fullmatch(f"{pattern}(_.+)?", name):
            return raw.format(found[1]), options_in(found[2] or "", extractor, name)
    return name, {}
