"""The commands of tools/dev. They need only the standard library, and some of python/vmaf/."""

import sys
from pathlib import Path

if "vmaf" not in sys.modules:
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))
