"""Text vectors for gensim, commonest word first."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.export.formats import unprintable
from plsi.export.pairs import Pairs
from plsi.export.report import Report
from plsi.export.source import Source, commonest_first, kind_of
from plsi.io.text import write_text

Floats = NDArray[np.float32]

NETWORK_DIMENSIONS = 300
_NETWORK_NEIGHBOURS = 50
_SAMPLE = 1000  # headwords on which the cosine is compared with the source
_TOP = 10
_VALUES_AT_ONCE = 1 << 16


def keys_of(words: list[str]) -> list[str]:
    """A word without blanks is its own key. Blanks become "_", and more are added while that key is taken."""
    taken, keys = set(words), []
    for word in words:
        key = "".join("_" if letter.isspace() else letter for letter in word)
        while key != word and key in taken:
            key += "_"
        taken.add(key)
        keys.append(key)
    return keys


def unit_vectors(source: Any) -> Floats:
    """A network has no vectors of its own, so its words are placed by the neighbours that they share."""
    if kind_of(source) == "thesaurus":
        vectors = source.vectors()
    else:
        from scipy import sparse

        from plsi.thesaurus.svd import project

        ids, scores = source.neighbours(_NETWORK_NEIGHBOURS)
        pairs = Pairs.of(ids, scores / (1 + np.arange(_NETWORK_NEIGHBOURS, dtype=np.float32)) ** 0.5)
        links = sparse.csr_array((pairs.scores, (pairs.heads, pairs.tails)), (len(ids), len(ids)))
        links = links + sparse.diags_array(2 * scores[:, 0])
        vectors = project(links / np.maximum(scores[:, :1], 1e-30), NETWORK_DIMENSIONS)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)


def agreement(source: Any, vectors: Floats, sample: int = _SAMPLE) -> float:
    """The share of the source's top 10 that is in the top 10 by cosine, over a sample of the headwords."""
    rows = np.random.default_rng(0).permutation(len(vectors))[:sample]
    top, found, listed = min(_TOP, len(vectors)), 0, 0
    own = (
        source.neighbours(top, rows=rows)[0]
        if kind_of(source) == "thesaurus"
        else source.neighbours(top)[0][rows]
    )
    for at in range(0, len(rows), 256):
        some, wanted = rows[at : at + 256], own[at : at + 256]
        cosines = vectors[some] @ vectors.T
        cosines[np.arange(len(some)), some] = -2
        nearest = np.argpartition(cosines, -top, axis=1)[:, -top:]
        found += int((wanted[:, :, None] == nearest[:, None, :]).sum())
        listed += int((wanted >= 0).sum())
    return found / max(listed, 1)


@cache
def _digits() -> tuple[NDArray[Any], NDArray[Any]]:
    """A number is two table entries: its sign and first three decimals, then three more. NUL is padding."""
    heads = [f" {sign}{value / 1000:.3f}".encode() for sign in ("\0", "-") for value in range(1001)]
    return np.array(heads, "S7"), np.array([b"%03d" % value for value in range(1000)], "S3")


def _lines(vectors: Floats) -> list[str]:
    """Each row as " 0.123456 -0.000789": by look-up, since formatting each number is many times slower."""
    heads, tails = _digits()
    millionths = np.rint(vectors * 1e6).astype(np.int32)
    high, low = np.divmod(np.minimum(np.abs(millionths), 10**6), 1000)
    cells = np.empty(vectors.shape, [("head", heads.dtype), ("tail", tails.dtype)])
    cells["head"], cells["tail"] = heads[high + 1001 * (millionths < 0)], tails[low]
    return [row.tobytes().translate(None, b"\0").decode() for row in cells]


def write(source: Source, report: Report) -> None:
    words, vectors = source.lexicon.words, unit_vectors(source)
    keys = keys_of(words)
    # The cosine of a zero vector is undefined, and gensim would rank its NaN first.
    empty = np.count_nonzero(vectors, axis=1) == 0
    causes = [unprintable(word) or ("having no vector" if empty[i] else None) for i, word in enumerate(words)]
    order = [i for i in commonest_first(source).tolist() if not causes[i]]
    report.skipped = {word: cause for word, cause in zip(words, causes, strict=True) if cause}
    report.renamed = {words[i]: keys[i] for i in order if len(keys[i]) > len(words[i])}
    report.headwords, report.agreement = len(order), agreement(source, vectors)
    step = 1 + _VALUES_AT_ONCE // vectors.shape[1]
    with write_text(report.files[0]) as file:
        file.write(f"{len(order)} {vectors.shape[1]}\n")
        for at in range(0, len(order), step):
            rows = order[at : at + step]
            file.writelines(f"{keys[i]}{line}\n" for i, line in zip(rows, _lines(vectors[rows]), strict=True))
