"""What the build asks of nvcc.

nvcc.py headers NVCC                               prints the folder that holds cuda.h
nvcc.py compile SOURCE OUT.c OUT.txt NVCC ARG...   embeds a fatbin, and keeps ptxas's report
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def headers(nvcc: str) -> int:
    """Ask the preprocessor, since distributions put the toolkit's folders anywhere."""
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.c")
        probe.write_text("#include <cuda.h>\n")
        rule = subprocess.run([nvcc, "-M", probe], check=True, stdout=subprocess.PIPE, text=True)
    print(Path(re.findall(r"(\S+)/cuda\.h\b", rule.stdout)[0]).resolve())
    return 0


def embed(source: str, c_file: str, report: str, *command: str) -> int:
    fatbin = Path(c_file).with_suffix("")
    flags = ["--fatbin", "--resource-usage", "-MD", "-MF", c_file + ".d", "-MT", c_file]
    done = subprocess.run(
        [*command, *flags, source, "-o", fatbin], check=False, capture_output=True, text=True
    )
    output = done.stdout + done.stderr
    Path(report).write_text(output)
    sys.stderr.write(re.sub(r"(?m)^(ptxas info|\s+\d+ bytes stack frame).*\n", "", output))
    if done.returncode:
        return done.returncode

    data = fatbin.read_bytes()
    words = memoryview(data + bytes(-len(data) % 8)).cast("Q")
    array = f"const unsigned long long vmaf_{Path(source).stem}_fatbin[]"
    Path(c_file).write_text(f"{array} = {{\n" + "".join(f"{word}U,\n" for word in words) + "};\n")
    return 0


if __name__ == "__main__":
    sys.exit(headers(sys.argv[2]) if sys.argv[1] == "headers" else embed(*sys.argv[2:]))
