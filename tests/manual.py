"""Run a page of the manual from top to bottom, as a reader would in an empty folder.

    python -m tests.manual PAGE...

writes into each page what its examples print. An example is a block marked sh or python, and a block marked
text right after it is its output. Blocks marked bash or py are only shown, as are lines that call pip.
"""

import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

from tests.processes import TIMEOUT

EXAMPLE = re.compile(
    r"^```(?P<language>sh|python)\n(?P<code>(?:(?!```).*\n)*)```$"
    r"(?:\n+```text\n(?P<output>(?:(?!```).*\n)*)```$)?",
    re.MULTILINE,
)
# This head reads its input to the end, so that no command before it fails of a broken pipe.
SHELL_START = f"""set -euo pipefail
python() {{ {shlex.quote(sys.executable)} "$@"; }}
plsi() {{ python -m plsi "$@"; }}
head() {{ command head "$@"; cat >/dev/null; }}
pip() {{ :; }}
pytest() {{ :; }}
"""


def needed_modules(page):
    """Those that a page names in a line such as <!-- needs: spacy en_core_web_sm -->."""
    return " ".join(re.findall(r"<!-- needs: (.*?) -->", page)).split()


def _run_shell(code):
    """What a terminal would show: results and messages together."""
    result = subprocess.run(
        ["bash", "-c", SHELL_START + code],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        timeout=TIMEOUT,
    )
    assert result.returncode == 0, f"{code}\nfailed with:\n{result.stdout}"
    return result.stdout


def _run_python(code, names):
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    return printed.getvalue()


def with_real_output(page):
    """Run the examples in the current folder, and return the page with what they print."""
    names = {"__name__": "__main__"}

    def run(example):
        code = example["code"]
        printed = _run_shell(code) if example["language"] == "sh" else _run_python(code, names)
        if example["output"] is None:
            return example[0]
        assert printed.strip(), f"{code}\nis shown with output, but prints nothing"
        lines = [line.rstrip() for line in printed.strip("\n").splitlines()]
        return page[example.start() : example.start("output")] + "\n".join([*lines, "```"])

    return EXAMPLE.sub(run, page)


if __name__ == "__main__":
    for path in [Path(name).resolve() for name in sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            path.write_text(with_real_output(path.read_text("utf-8")), "utf-8")
