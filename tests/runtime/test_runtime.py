import os
import signal
import sys

import pytest
from threadpoolctl import threadpool_limits

from plsi import _cpu
from plsi.runtime import cgroups, kernels
from plsi.runtime.threads import resolve_threads
from tests.processes import finish, python, run, start, wait_for

THREADS = "from plsi.runtime.threads import resolve_threads; print(resolve_threads())"


def test_openmp_was_built(need):
    need(_cpu.HAS_OPENMP, "a compiler with OpenMP")
    assert resolve_threads(3) == 3


def test_the_default_follows_omp_num_threads_and_threadpoolctl():
    assert python(THREADS, env={"OMP_NUM_THREADS": "1"}) == "1"
    with threadpool_limits(1):
        assert resolve_threads() == 1


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no CPU affinity here")
def test_the_default_follows_affinity():
    assert (
        python(f"import os, plsi._cpu; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); {THREADS}")
        == "1"
    )


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (
            "0::/job/step",
            {"job/step/cpu.max": "max 100000", "job/cpu.max": "150000 100000", "job/memory.max": "4096"},
        ),
        (
            "3:cpu,cpuacct:/job\n4:memory:/job",
            {
                "cpu/job/cpu.cfs_quota_us": "150000",
                "cpu/job/cpu.cfs_period_us": "100000",
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100000",
                "memory/job/memory.limit_in_bytes": "4096",
            },
        ),
    ],
)
def test_cgroup_limits(tmp_path, monkeypatch, membership, files):
    for name, text in {**files, "self": membership}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "self")
    assert (cgroups.cpu_quota(), cgroups.memory_left()) == (1.5, 4096)
    for name in files:
        stat = "anon 1000\nfile 3000\ntotal_rss 1000\ntotal_cache 3000\n"
        (tmp_path / name).with_name("memory.stat").write_text(stat)
    assert cgroups.memory_left() == 3096


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_free_memory_allows_for_a_limit_on_addresses():
    code = """
import resource, psutil
from plsi.runtime.memory import free_memory
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**27, -1))
print(free_memory())"""
    assert 2**26 < float(python(code)) <= 2**27


@pytest.mark.parametrize("name", kernels.available())
def test_the_environment_picks_the_variant(name):
    module = python("from plsi.runtime import kernels; print(kernels.em.__name__)", env={"PLSI_KERNEL": name})
    assert module == f"plsi._em_{name}".removesuffix("_baseline")


def test_an_unknown_variant_is_one_line():
    result = run(sys.executable, "-m", "plsi", "fit", "-h", env={"PLSI_KERNEL": "mmx"})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "PLSI_KERNEL=mmx" in result.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
def test_a_forked_child_can_fit():
    code = """
import multiprocessing, plsi
from tests.model.reference import topical
def objective():
    return plsi.fit(topical(600, 500, tokens=300), 64, 0.9, max_iter=3, n_threads=2).history[-1]
first = objective()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(first == pool.apply(objective) == objective())
"""
    assert python(code) == "True"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_an_endless_fit(tmp_path):
    (tmp_path / "x.mtx").write_text("%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n1\n")
    command = "fit x.mtx -k 2 --tol 0 --max-iter 1000000000 -o m.plsi --log".split()
    process = start(
        sys.executable,
        "-m",
        "plsi",
        *command,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(process, "iteration")
    process.send_signal(signal.SIGINT)
    result = finish(process)
    assert (result.returncode, result.stderr.splitlines()[-1]) == (130, "plsi: interrupted")
    assert os.listdir(tmp_path) == ["x.mtx"]


def test_a_fit_imports_no_extra():
    code = "import sys, plsi; plsi.fit([[1, 2]], 1); print({'sklearn', 'mpi4py', 'torch'} & {*sys.modules})"
    assert python(code) == "set()"
