"""Each way of installing, into a fresh environment outside the checkout. Slow, so left to CI."""

import os
import runpy
import shutil
import sys
import sysconfig
import tarfile
from pathlib import Path

import pytest

from plsi.runtime.threads import usable_cpus
from tests.processes import ROOT, output_of, run

pytestmark = pytest.mark.skipif(not os.environ.get("PLSI_TEST_ALL"), reason="slow: set PLSI_TEST_ALL=1")

CLEAN = {"PYTHONPATH": "", "OMP_NUM_THREADS": "2"}
SHOW_THREADS = {"OMP_DISPLAY_AFFINITY": "true", "OMP_AFFINITY_FORMAT": "thread %n of %N"}
NO_OPENMP = "built without OpenMP"
SEVERAL_CPUS = usable_cpus() > 1


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """A folder with the sdist, and the wheel that was built from it. CI names one that it has made."""
    if "PLSI_DIST" in os.environ:
        return Path(os.environ["PLSI_DIST"])
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return folder


def install_and_run_the_demo(source, folder, **env):
    """Returns what the demo writes to standard error, where OpenMP names each thread that it starts."""
    output_of(sys.executable, "-m", "venv", folder / "venv")
    tools = folder / "venv" / "bin"
    env = CLEAN | env
    output_of(tools / "pip", "install", "--no-cache-dir", "--no-compile", source, cwd=folder, env=env)
    demo = run(tools / "plsi", "demo", cwd=folder, env=env | SHOW_THREADS)
    assert demo.returncode == 0, demo.stderr
    assert "vessel" in demo.stdout
    assert "boat" in demo.stdout
    output_of(tools / "python", "-c", "from plsi import *; import plsi; help(plsi)", cwd=folder, env=env)
    return demo.stderr


def assert_on_threads(messages):
    assert NO_OPENMP not in messages
    assert ("thread 1 of 2" in messages) == SEVERAL_CPUS


def compiler_that_refuses(patterns, folder):
    """It does not optimize, which would take most of the time."""
    compiler = folder / "cc"
    compiler.write_text(f'#!/bin/sh\ncase "$*" in {patterns}) exit 1;; esac\nexec cc "$@" -O0\n')
    compiler.chmod(0o755)
    return str(compiler)


def test_a_manylinux_wheel_needs_no_compiler(dist, tmp_path):
    output_of(sys.executable, "-m", "auditwheel", "repair", next(dist.glob("*.whl")), "-w", tmp_path)
    (wheel,) = tmp_path.glob("*manylinux*.whl")
    assert_on_threads(install_and_run_the_demo(wheel, tmp_path, PATH=str(tmp_path / "venv" / "bin"), CC=""))
    code = "import plsi._cpu; print(open('/proc/self/maps').read())"
    assert "plsi.libs/libgomp" in output_of(tmp_path / "venv" / "bin" / "python", "-c", code, env=CLEAN)


def test_the_sdist_with_a_compiler_that_has_no_openmp(dist, tmp_path):
    env = {"CC": compiler_that_refuses("*-fopenmp*", tmp_path), "PLSI_REQUIRE_OPENMP": ""}
    messages = install_and_run_the_demo(next(dist.glob("*.tar.gz")), tmp_path, **env)
    assert messages.count(NO_OPENMP) == SEVERAL_CPUS
    assert "thread 1" not in messages


def test_a_keg_only_libomp_is_found(tmp_path, monkeypatch):
    """As with Apple's Clang, only the preprocessor takes -fopenmp, and no search path has the library."""
    library = tmp_path / "opt" / "libomp" / "lib" / "libomp.so"
    library.parent.mkdir(parents=True)
    library.symlink_to(output_of("cc", "-print-file-name=libgomp.so").strip())
    monkeypatch.setenv("HOMEBREW_PREFIX", str(tmp_path))
    monkeypatch.setenv("CC", compiler_that_refuses('*.o" -fopenmp"|*probe" -lomp"', tmp_path))
    monkeypatch.chdir(ROOT)
    setup = runpy.run_path("setup.py")
    from distutils import ccompiler, dist, sysconfig  # setuptools provides them, once it is imported

    command = setup["BuildKernels"](dist.Distribution())
    command.compiler = ccompiler.new_compiler()
    sysconfig.customize_compiler(command.compiler)
    assert f"-L{library.parent}" in command.openmp_flags()[1]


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
            "-O0",
            "-fopenmp",
            "-Werror=implicit-function-declaration",
            "-I.",
            *includes,
            "kernel.c",
            cwd=tmp_path,
        )
        assert result.returncode == 0, result.stderr
