"""Whole fits on the GPU, beside the CPU's and the dense reference. test_backends.py has single steps."""

import itertools
import signal
from functools import partial
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import plsi
from plsi.errors import InputError
from tests.model import reference
from tests.model.reference import assert_same_bits, topical
from tests.processes import PLSI, run

pytestmark = pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")


def assert_textbook(N, k, beta):
    start = reference.random_start(N.shape, k)
    rows, classes, history = reference.em(N, start, beta, 2)
    model = plsi.fit(N, k, beta, init=start, accelerate=False, tol=0, max_iter=2, device="cuda")
    used = N.sum(axis=1) > 0
    np.testing.assert_allclose(model.p_z_given_row[used], rows[used], rtol=1e-4, atol=1e-12)
    np.testing.assert_allclose(model.p_col_given_z, classes, rtol=1e-4, atol=1e-15)
    np.testing.assert_allclose(model.history, history, rtol=0, atol=5e-6)


def wide_counts():
    """Enough for factors of 16 bits, with long and empty rows and columns."""
    counts = topical(3000, 4000, k=40, tokens=400).tolil()
    counts[0], counts[:, 0], counts[1], counts[:, 1] = 1, 1, 0, 0
    return counts.tocsr()


@pytest.mark.parametrize("k", [1, 7, 33, 64, 200, 256, 700, 4096])
def test_the_textbook_iteration(gpu, k):
    assert_textbook(topical(30, 90).toarray(), k, 0.86)


@pytest.mark.parametrize("shape", [(3, 300_000), (300_000, 3)])
def test_long_rows_and_columns(gpu, shape):
    assert_textbook(np.random.default_rng(0).poisson(2, shape), 5, 1.0)


@given(st.integers(1, 12), st.integers(1, 400), st.integers(1, 32), st.floats(0.2, 1), st.floats(0, 1))
def test_any_shape_and_size_of_counts(gpu, n_rows, n_columns, k, beta, density):
    rng = np.random.default_rng(0)
    N = 10.0 ** rng.uniform(-9, 9, (n_rows, 1)) * (rng.random((n_rows, n_columns)) < density)
    N[-1, -1] = 1
    assert_textbook(N, k, beta)


@pytest.mark.parametrize(
    "options", [{}, {"beta": 0.9}, {"beta": 0.9, "init": "random"}, {"prior": np.eye(2, 4000)}]
)
def test_a_fit_agrees_with_the_cpus_and_repeats_itself(gpu, options):
    kept, held = plsi.split(wide_counts(), 0.1)
    on_cpu, on_gpu, again = (plsi.fit(kept, 40, device=device, **options) for device in ("cpu", gpu, gpu))
    assert on_gpu.beta == pytest.approx(on_cpu.beta, abs=0.003)
    assert on_gpu.perplexity(held) == pytest.approx(on_cpu.perplexity(held), rel=0.003)
    assert np.abs(on_gpu.p_col_given_z - on_cpu.p_col_given_z).sum(axis=1).mean() < 0.02
    assert_same_bits(on_gpu, again)


@pytest.mark.parametrize("devices", [["cuda"], ["cuda", "cpu"]])
def test_a_checkpoint_moves_between_devices_at_every_iteration(gpu, devices, tmp_path, caplog):
    counts, turns = wide_counts(), itertools.cycle(devices)
    caplog.set_level("INFO", "plsi")
    caplog.handler.addFilter(lambda record: "wrote" in record.msg and signal.raise_signal(signal.SIGUSR1))
    stops, model = 0, None
    while not model:
        try:
            model = plsi.fit(counts, 40, device=next(turns), checkpoint=tmp_path / "c", checkpoint_interval=0)
        except SystemExit:
            stops += 1
    caplog.handler.filters.clear()
    whole = plsi.fit(counts, 40, device=gpu)
    assert stops > 5
    assert model.history[-1] == pytest.approx(whole.history[-1], abs=1e-3 if "cpu" in devices else 0)


@pytest.mark.parametrize("init", [None, "random"])
def test_counts_are_refused_unless_they_have_room(gpu, init):
    import cupy

    from plsi.model.cuda.device import bytes_needed

    counts = sparse.random_array((20_000, 30_000), density=0.01, format="csr", rng=0)
    pool, needed = cupy.get_default_memory_pool(), bytes_needed(counts.shape, counts.nnz, 200)
    try:
        pool.free_all_blocks()
        pool.set_limit(needed - 1)
        with pytest.raises(InputError, match=r"needs .* on the GPU, but .* is free"):
            plsi.fit(counts, 200, device=gpu)
        pool.set_limit(needed + pool.used_bytes())
        assert plsi.fit(counts, 200, init=init, max_iter=5, device=gpu).k == 200
    finally:
        pool.set_limit(0)


def test_too_many_classes_are_refused(gpu):
    with pytest.raises(InputError, match="at most 4,096"):
        plsi.fit(topical(), 4097, device=gpu)


@pytest.mark.parametrize("command", ["fit", "build", "topics"])
def test_a_missing_extra_or_gpu_is_named_before_the_input_is_read(command, tmp_path):
    (tmp_path / "damaged.csv").write_bytes(b"\xff\x00")
    arguments = command, "damaged.csv", "-k", 2, "-o", "out.plsi", "--device", "cuda"
    result = run(*PLSI, *arguments, cwd=tmp_path, env={"CUDA_VISIBLE_DEVICES": ""})
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert ("an NVIDIA GPU and its driver" if find_spec("cupy") else '".[cuda]"') in result.stderr


def test_thesauri_and_topics_fit_on_the_device(gpu, tmp_path):
    import cupy

    plsi.demo.write_files(tmp_path)
    pool = cupy.get_default_memory_pool()

    def on_both(build):
        pool.free_all_blocks()
        on_cpu, before = build(device="cpu"), pool.total_bytes()
        on_gpu = build(device=gpu)
        assert pool.total_bytes() > before
        return on_cpu, on_gpu

    for thesaurus in on_both(partial(plsi.Thesaurus.build, tmp_path / "corpus", parser="none")):
        assert thesaurus.similar("parcel")[0][0] in ("package", "shipment")
    on_cpu, on_gpu = on_both(partial(plsi.Topics.build, tmp_path / "messages.csv", 8))
    assert (on_cpu.mixtures.argmax(axis=1) == on_gpu.mixtures.argmax(axis=1)).mean() > 0.9
