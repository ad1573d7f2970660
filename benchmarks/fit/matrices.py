"""Make a matrix that the benchmarks of the fit use: python -m benchmarks matrices window|tall FILE..."""

import gzip
import json
import os
import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse


def zipf(size: int, draws: int, seed: int = 0) -> sparse.csr_array:
    """Square counts whose rows and columns both have frequency 1 / rank, in random order."""
    rng = np.random.default_rng(seed)
    cumulative = np.cumsum(1 / np.arange(1, size + 1))
    orders = [rng.permutation(size).astype(np.int32) for _ in range(2)]
    total = sparse.csr_array((size, size), dtype=np.float32)
    for done in range(0, draws, 50_000_000):
        n = min(50_000_000, draws - done)
        rows, columns = (
            order[np.searchsorted(cumulative, rng.random(n) * cumulative[-1])] for order in orders
        )
        total += sparse.coo_array((np.ones(n, np.float32), (rows, columns)), total.shape).tocsr()
    return total


def windows(paths: list[str]) -> sparse.csr_array:
    """How often two words, each seen 5 times or more in these JSON Lines, stand within 5 of each other."""
    numbers: dict[str, int] = {}
    texts = (
        json.loads(line)["text"]
        for path in paths
        for line in Path(path).read_text("utf-8").split("\n")
        if line
    )
    ids = np.array(
        [
            numbers.setdefault(word, len(numbers))
            for text in texts
            for word in re.findall("[a-z]+", text.lower())
        ]
    )
    kept = np.bincount(ids) >= 5
    ids, size = (np.cumsum(kept, dtype=np.int32) - 1)[ids[kept[ids]]], int(kept.sum())
    ones = np.ones(len(ids), np.int32)
    after = sum(sparse.csr_array((ones[gap:], (ids[gap:], ids[:-gap])), (size, size)) for gap in range(1, 6))
    return sparse.csr_array(after + after.T)


def paragraphs(paths: list[str]) -> sparse.csr_array:
    """Paragraphs by words, of text files that may be gzipped, or of the texts in JSON Lines.

    Stop words are left out, as are words in under 5 paragraphs and paragraphs of under 10 words.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    found = []
    for path in paths:
        with (gzip.open if path.endswith((".gz", ".dz")) else open)(path, "rt", errors="replace") as file:
            texts = [json.loads(line)["text"] for line in file] if path.endswith(".jsonl") else [file.read()]
        found += [paragraph for text in texts for paragraph in re.split(r"\n\s*\n", text)]
    counts = CountVectorizer(token_pattern="[a-z]{2,}", stop_words="english").fit_transform(found)
    counts = sparse.csr_array(counts[np.diff(counts.indptr) >= 10])
    return counts[:, (counts > 0).sum(axis=0) >= 5].sorted_indices()


def path_of(name: str) -> Path:
    """triples, docterm, window or tall, in the folder PLSI_DATA."""
    return Path(os.environ.get("PLSI_DATA", "data"), f"{name}.npz")


@cache
def matrix(name: str) -> sparse.csr_array:
    return zipf(100_000, 22_000_000) if name == "zipf" else sparse.csr_array(sparse.load_npz(path_of(name)))


if __name__ == "__main__":
    name, *paths = sys.argv[1:]
    sparse.save_npz(path_of(name), {"window": windows, "tall": paragraphs}[name](paths))
