"""Fit the packaged tagger of English.

    python -m benchmarks tagger MASC PYTHON DJANGO --work FOLDER

MASC is NLTK's masc_tagged, the Manually Annotated Sub-Corpus of the American National Corpus. PYTHON and
DJANGO are the manuals of Python 3.11 and Django 3.2. spaCy tags all three, and FOLDER keeps those tags. Their
terms allow commercial use (see NOTICE). The model holds weights and hashes, and none of their text.
"""

import argparse
import re
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from benchmarks.common.spacy_tags import write_tagged
from plsi.corpus import Corpus
from plsi.corpus.annotation import Pos
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.stream.tokens import MARKERS
from plsi.corpus.stream.writing import joined
from plsi.corpus.words._tagger import REACH
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagger import CLASSES, PATH, features_of

LEAST_USES = 3  # of a feature, for it to have weights
LEAST_BESIDE = 150  # and for it to have a say about its neighbours
LEVELS = 24  # integers stand for the weights from 0 to 1
MOST = 110  # so that a token's 36 weights, times 8, fit the kernel's 16 bits


def masc_texts(folder):
    """Without their tags, which mistake many a rare word for a noun."""
    texts = (file.read_text("utf-8") for file in sorted(folder.glob("*/*.txt")))
    texts = (re.sub(r"_[^\s_]*(?=\s)", "", text) for text in texts)
    return [re.sub(r" (?=n't |['’][a-z])", "", text).replace("\n", "\n\n") for text in texts]


def classes_of(tokens):
    """Of each type."""
    upos = np.where(tokens.tagged(Pos.X), Pos.NOUN, tokens.upos)
    upos[~np.isin(upos, CLASSES)] = Pos.PART
    classes = (upos[:, None] == CLASSES).argmax(axis=1)
    classes[:MARKERS] = len(CLASSES)
    return classes


def fit(tokens):
    strings = Strings(tokens.strings, tokens.lower)
    features, of_type = np.unique(features_of(tokens, strings), return_inverse=True)
    uses = np.bincount(of_type.ravel(), np.tile(np.bincount(tokens.stream), len(of_type)))
    by_type = sparse.csr_array(
        (
            np.ones(of_type.size, np.float32),
            (np.tile(np.arange(len(tokens.form)), len(of_type)), of_type.ravel()),
        )
    )
    kept = np.flatnonzero(uses >= LEAST_USES)
    kept = kept[np.argsort(-uses[kept], kind="stable")]
    n_common = np.count_nonzero(uses >= LEAST_BESIDE)

    # Neighbours, as the kernel sees them.
    stream, at = tokens.stream, np.flatnonzero(tokens.stream >= MARKERS)
    before, own, after = stream[at - 1], stream[at], stream[at + 1]
    far_before = np.where(before < MARKERS, before, stream[at - 2])
    far_after = np.where(after < MARKERS, after, stream.take(at + 2, mode="clip"))
    sizes = [len(kept) if offset == REACH else n_common for offset in range(2 * REACH + 1)]
    around = zip((far_before, before, own, after, far_after), sizes, strict=True)
    blocks = [by_type[:, kept[:size]][types] for types, size in around]

    classes, shape = classes_of(tokens), (2, len(CLASSES) + 1, len(CLASSES) + 1)
    has_capital = (tokens.form != tokens.lower[tokens.form]).astype(int)
    states = np.ravel_multi_index((has_capital[own], classes[far_before], classes[before]), shape)
    blocks.append(sparse.eye_array(np.prod(shape), format="csr", dtype=np.float32)[states])
    examples = sparse.hstack(blocks, "csr")
    examples.indices, examples.indptr = examples.indices.astype(np.int32), examples.indptr.astype(np.int32)

    model = SGDClassifier(
        alpha=1e-6,
        learning_rate="constant",
        eta0=0.02,
        max_iter=5,
        tol=None,
        fit_intercept=False,
        average=True,
    )
    model.set_params(random_state=0).fit(examples, classes[own])
    *parts, history = np.split(np.rint(LEVELS * model.coef_).clip(-MOST, MOST), np.cumsum(sizes), axis=1)
    weights = np.stack([np.pad(part, ((0, 0), (0, len(kept) - part.shape[1]))) for part in parts], axis=1)
    return {
        "features": features[kept].astype(np.uint32),
        "weights": weights.astype(np.int8),
        "history": np.ascontiguousarray(history.T.reshape(*shape, -1), np.int16),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("masc", "python", "django"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    files = [
        write_tagged(masc_texts(args.masc), args.work / "masc.conllu"),
        write_tagged(args.python, args.work / "python.conllu"),
        write_tagged(args.django, args.work / "django.conllu"),
    ]
    np.savez_compressed(PATH, **fit(joined([read_tokens(Corpus(file, lang="en")) for file in files])))
    print(f"{PATH}: {PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
