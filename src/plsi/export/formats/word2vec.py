"""Text vectors for gensim, commonest word first."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.export.formats import unprintable
from plsi.export.report import Report
from plsi.export.vectors import Floats, fitted_vectors
from plsi.io.outputs import write_text
from plsi.similarity.words import SimilarWords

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


def write(source: SimilarWords, report: Report) -> None:
    words, (vectors, report.agreement) = source.lexicon.words, fitted_vectors(source)
    keys = keys_of(words)
    # The cosine of a zero vector is undefined, and gensim would rank its NaN first.
    empty = np.count_nonzero(vectors, axis=1) == 0
    causes = [unprintable(word) or ("having no vector" if empty[i] else None) for i, word in enumerate(words)]
    order = [i for i in source.commonest_first().tolist() if not causes[i]]
    if not order:
        raise InputError("no word has a vector to write, as when all have the same contexts; give more text")
    report.skipped = {word: cause for word, cause in zip(words, causes, strict=True) if cause}
    report.renamed = {words[i]: keys[i] for i in order if len(keys[i]) > len(words[i])}
    report.headwords = len(order)
    step = 1 + _VALUES_AT_ONCE // vectors.shape[1]
    with write_text(report.files[0]) as file:
        file.write(f"{len(order)} {vectors.shape[1]}\n")
        for at in range(0, len(order), step):
            rows = order[at : at + step]
            file.writelines(f"{keys[i]}{line}\n" for i, line in zip(rows, _lines(vectors[rows]), strict=True))
