"""The speed of the network beside NumPy and SciPy versions, which must give the same results.

python -m benchmarks network_speed reference/parsed [activation] [building] [large]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import plsi
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.network.building import from_text
from plsi.network.naming import Naming
from plsi.network.options import NODES, WINDOW, Options
from plsi.network.text import NodeText
from plsi.runtime.threads import resolve_threads

PAPER_NODES, PAPER_LINKS = 1691, 827_812
TEXTS, LENGTH = 1000, 300
PEER_TEXTS = 10  # the loop costs the same for every text, so it is timed on these and scaled


def best(job: Callable[[], Any], rounds: int = 3) -> tuple[float, Any]:
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def of_the_papers_size(brown: Path) -> plsi.Network:
    full = plsi.Network.build(brown, nodes=PAPER_NODES, weights="sim", links=None, gain=None)
    links = full.links.toarray()
    links.ravel()[np.argsort(links, axis=None)[:-PAPER_LINKS]] = 0
    return plsi.Network.from_matrix(links, full.words)


def scipy_trace(links: Any, alpha: float, energy: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    states = np.zeros((len(nodes) + 1, len(energy)), np.float32)
    for t, node in enumerate(nodes):
        states[t + 1] = alpha * states[t] + links @ states[t]
        states[t + 1, node] += energy[node]
    return states[1:]


def activation_row(name: str, network: plsi.Network) -> list[str]:
    fed = np.random.default_rng(0).integers(len(network), size=(TEXTS, LENGTH))
    texts = np.array(network.words)[fed].tolist()
    fed = [network.read(text).nodes for text in texts[:PEER_TEXTS]]  # two words may make a term
    links = network.links
    links.indices, links.indptr = links.indices.astype(np.int32), links.indptr.astype(np.int32)  # its fastest
    loop, traces = best(lambda: [scipy_trace(links, network.alpha, network.energy, one) for one in fed], 2)
    steps, ours = best(lambda: [network.trace(text).activation for text in texts[:PEER_TEXTS]])
    np.testing.assert_allclose(np.vstack(ours), np.vstack(traces), rtol=1e-4, atol=1e-6)
    batch, vectors = best(lambda: network.context_vectors(texts), 2)
    np.testing.assert_allclose(vectors[:PEER_TEXTS], [one.mean(0) for one in traces], rtol=1e-4, atol=1e-7)
    words, _ = best(lambda: network.contexts(texts), 2)
    single, _ = best(lambda: network.context(texts[0]))
    per_step, whole = 1e6 / (PEER_TEXTS * LENGTH), loop * TEXTS / PEER_TEXTS
    return [
        f"{name}: {len(network):,} nodes, {network.n_links:,} links",
        f"{steps * per_step:.0f} µs ({loop / steps:.1f}x)",
        f"{batch:.2f} s ({whole / batch:.0f}x)",
        f"{words:.2f} s",
        f"{single * 1e3:.1f} ms",
    ]


def activation(parsed: Path) -> None:
    rows = [
        activation_row("the paper's size", of_the_papers_size(parsed / "brown")),
        activation_row("default", plsi.Network.build(parsed / "brown")),
    ]
    print_table(
        ["network", "a step", f"{TEXTS:,} context vectors", "their context words", "of one text"], rows
    )


def scipy_similarities(stream: np.ndarray, nodes: np.ndarray, window: int, cutoff: int, k: int) -> np.ndarray:
    """Each node's k best values of sim. Only pairs with a node in them are counted."""
    document, words = np.cumsum(stream < 0)[stream >= 0], stream[stream >= 0]
    totals = np.bincount(words).astype(float)
    node_of = np.full(len(totals), -1)
    node_of[nodes] = np.arange(len(nodes))
    at = np.flatnonzero(node_of[words] >= 0)
    sides = []
    for direction in (1, -1):
        others = at[:, None] + direction * np.arange(1, window)
        inside = (others == others.clip(0, len(words) - 1)) & (
            document.take(others, mode="clip") == document[at, None]
        )
        keys = node_of[words[at], None] * len(totals) + words.take(others, mode="clip")
        keys, together = np.unique(keys[inside], return_counts=True)
        (row, column), together = np.divmod(keys[together > cutoff], len(totals)), together[together > cutoff]
        values = np.log2(len(words) * together / ((window - 1) * totals[nodes[row]] * totals[column])).clip(0)
        sides.append(sparse.csr_array((values.astype(np.float32), (row, column)), (len(nodes), len(totals))))
    features = sparse.hstack(sides, "csr")
    features.eliminate_zeros()
    holders, sums, sizes = features.T.tocsr(), features.sum(1), np.diff(features.indptr)
    shared = np.empty((len(nodes), len(nodes)))
    for node in range(len(nodes)):
        own = slice(*features.indptr[node : node + 2])
        others = holders[features.indices[own]]
        least = np.minimum(others.data, np.repeat(features.data[own], np.diff(others.indptr)))
        shared[node] = np.bincount(others.indices, least, len(nodes))
    sim = 1000 * shared / np.maximum((sums[:, None] + sums - shared) * (sizes[:, None] + sizes), 1e-30)
    np.fill_diagonal(sim, 0)
    return -np.sort(np.partition(-sim, k)[:, :k])


def building(parsed: Path) -> None:
    brown, n_threads = parsed / "brown", resolve_threads()
    options = Options(weights="sim", links=50)
    text = NodeText.read(Corpus(brown), Naming(), options, n_threads)
    ours, network = best(lambda: from_text(text, options, n_threads))
    cutoff = network.meta["parameters"]["cutoff"]
    peer, scores = best(lambda: scipy_similarities(text.stream, np.arange(NODES), WINDOW, cutoff, 50), 2)
    np.testing.assert_allclose(network.neighbours(50).scores, scores, rtol=1e-4)
    print(f"Brown's sim from word ids: {ours:.2f} s, {peer / ours:.0f}x NumPy and SciPy\n")


def command(*arguments: object) -> tuple[float, str]:
    """The time and the peak memory of a command, in a process of its own."""
    code = (
        "import sys; from plsi.cli.main import main; from plsi.runtime.memory import peak_memory;"
        "status = main(sys.argv[1:]); print(f'{peak_memory() / 2**20:.0f} MiB'); sys.exit(status)"
    )
    argv = [sys.executable, "-c", code, *map(str, arguments)]
    seconds, result = best(lambda: subprocess.run(argv, capture_output=True, text=True, check=True), 2)
    return seconds, result.stdout.splitlines()[-1]


def large(parsed: Path) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.plsi")
        texts = sorted((parsed.parent / "text").glob("*.jsonl"))
        for name, corpus, nodes in [
            ("Brown, CoNLL-U", [parsed / "brown"], NODES),
            ("reference, CoNLL-U", [parsed], NODES),
            ("reference, raw", texts, NODES),
            ("reference, CoNLL-U", [parsed], 30_000),
        ]:
            built, memory = command("network", *corpus, "--parser", "none", "--nodes", nodes, "-o", path)
            asked, _ = command("context", path, "The nurse took his temperature.")
            size = f"{path.stat().st_size / 2**20:.0f} MiB"
            rows.append([name, f"{nodes:,}", f"{built:.1f} s", memory, size, f"{asked:.2f} s"])
    print_table(["corpus", "nodes", "`plsi network`", "peak memory", "file", "`plsi context`"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (activation, building, large)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parsed", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: {' '.join(parts)}")
    args = parser.parse_args()
    for name in args.parts or parts:
        parts[name](args.parsed)


if __name__ == "__main__":
    main()
