"""Text vectors for gensim, commonest word first."""

import numpy as np

from plsi.errors import InputError
from plsi.export.formats import unprintable
from plsi.export.report import Report
from plsi.export.vectors import fitted_vectors
from plsi.io.outputs import write_text
from plsi.runtime import kernels
from plsi.similarity.words import SimilarWords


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
    decimals = kernels.vectors.decimals
    with write_text(report.files[0]) as file:
        file.write(f"{len(order)} {vectors.shape[1]}\n")
        file.writelines(f"{keys[i]}{decimals(vectors[i])}\n" for i in order)
