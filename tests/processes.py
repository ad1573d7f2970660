"""Real child processes."""

import os
import subprocess
import sys
from pathlib import Path

PLSI = [sys.executable, "-m", "plsi"]
ROOT = Path(__file__).parents[1]
TIMEOUT = 900  # only a hang takes this long


def start(*command, env=(), **options):
    environment = {**os.environ, **dict(env)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(list(map(str, command)), env=environment, **pipes, **options)


def finish(process):
    try:
        out, err = process.communicate(timeout=TIMEOUT)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def run(*command, **options):
    return finish(start(*command, **options))


def output_of(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def python(code, **options):
    return output_of(sys.executable, "-c", code, cwd=ROOT, **options).strip()


def wait_for(process, text):
    """Read standard error up to the first line that holds `text`."""
    assert any(text in line for line in process.stderr), f"the process ended without saying {text!r}"
