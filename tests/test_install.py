"""Each way of installing, into a fresh environment outside the checkout. Slow, so left to CI."""

import os
import shutil
import sys
import sysconfig
import tarfile

import pytest

from tests.processes import ROOT, output_of, run

pytestmark = pytest.mark.skipif(not os.environ.get("PLSI_TEST_ALL"), reason="slow: set PLSI_TEST_ALL=1")

CLEAN = {"PYTHONPATH": ""}
HAS_OPENMP = "from plsi import _cpu; print(_cpu.HAS_OPENMP)"


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return folder


def install_and_run_the_demo(source, folder, **env):
    output_of(sys.executable, "-m", "venv", folder / "venv")
    tools = folder / "venv" / "bin"
    output_of(tools / "pip", "install", "--no-cache-dir", "--no-compile", source, cwd=folder, env=CLEAN | env)
    shown = output_of(tools / "plsi", "demo", "ship", cwd=folder, env=CLEAN)
    assert "vessel" in shown
    assert "boat" in shown
    output_of(tools / "python", "-c", "from plsi import *; import plsi; help(plsi)", cwd=folder, env=CLEAN)
    return output_of(tools / "python", "-c", HAS_OPENMP, cwd=folder, env=CLEAN).strip()


def test_a_wheel(dist, tmp_path):
    assert install_and_run_the_demo(next(dist.glob("*.whl")), tmp_path) == "True"


def test_a_git_url(tmp_path):
    assert install_and_run_the_demo(f"git+{ROOT.as_uri()}", tmp_path) == "True"


def test_the_sdist_with_a_compiler_that_has_no_openmp(dist, tmp_path):
    compiler = tmp_path / "cc"
    compiler.write_text('#!/bin/sh\ncase "$*" in *-fopenmp*) exit 1;; esac\nexec cc "$@"\n')
    compiler.chmod(0o755)
    env = {"CC": str(compiler), "PLSI_REQUIRE_OPENMP": ""}
    assert install_and_run_the_demo(next(dist.glob("*.tar.gz")), tmp_path, **env) == "False"


def test_the_vector_kernels_compile_for_arm(dist, tmp_path, need):
    compiler = need(shutil.which("aarch64-linux-gnu-gcc"), "gcc-aarch64-linux-gnu")
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        sdist.extractall(tmp_path, filter="data")
    source = next(tmp_path.glob("*/src"))
    # Python's own headers only have to parse. Debian keeps one of them in a folder for each architecture.
    includes = [f"-I{source / 'plsi'}", f"-I{sysconfig.get_path('include')}"]
    (tmp_path / "aarch64-linux-gnu").symlink_to(f"/usr/include/{sysconfig.get_config_var('MULTIARCH')}")
    kernels = [path for path in source.rglob("*.pyx") if "plsi._simd cimport" in path.read_text()]
    assert source / "plsi" / "_em.pyx" in kernels
    for kernel in kernels:
        output_of(
            sys.executable,
            "-m",
            "cython",
            "-3",
            "-Xcdivision=True",
            "-I",
            source,
            kernel,
            "-o",
            tmp_path / "kernel.c",
        )
        result = run(
            compiler,
            "-c",
            "-O1",
            "-fopenmp",
            "-Werror=implicit-function-declaration",
            "-I.",
            *includes,
            "kernel.c",
            cwd=tmp_path,
        )
        assert result.returncode == 0, result.stderr
