"""gensim's word2vec on the same lemmas as a thesaurus, for the default recipe's benchmarks."""

import re
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import Word2Vec

from plsi.corpus import UPOS, Corpus


class Setting(NamedTuple):
    skip_gram: int
    window: int
    epochs: int

    def __str__(self) -> str:
        return f"{'skip-gram' if self.skip_gram else 'CBOW'}, window {self.window}, {self.epochs} epochs"


_WORD = re.compile(r"\w+")
USUAL = Setting(0, 5, 10)


def train(corpus: Corpus, setting: Setting, workers: int) -> tuple[list[str], np.ndarray]:
    """By gensim's quickest route: a file of lower-cased lemmas without punctuation, a sentence to a line."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for batch in corpus.batches(trees=False):
            kept = np.flatnonzero(batch.upos != UPOS.index("PUNCT"))
            words = list(map(corpus.vocabulary.strings.__getitem__, batch.word[kept].tolist()))
            bounds = pairwise(np.searchsorted(kept, batch.sentence_starts).tolist())
            file.writelines(" ".join(words[start:end]) + "\n" for start, end in bounds)
        file.flush()
        return _train_on_file(file.name, setting, workers)


def train_on_text(corpus, setting: Setting, workers: int) -> tuple[list[str], np.ndarray]:
    """From raw text, as a user of gensim would: a paragraph to a line, in lower case, without punctuation."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for document in Corpus(corpus, parser="none").documents():
            file.writelines(
                " ".join(_WORD.findall(paragraph.lower())) + "\n" for paragraph in document.paragraphs
            )
        file.flush()
        return _train_on_file(file.name, setting, workers)


def _train_on_file(name: str, setting: Setting, workers: int) -> tuple[list[str], np.ndarray]:
    sg, window, epochs = setting
    model = Word2Vec(
        corpus_file=name, vector_size=200, sg=sg, window=window, epochs=epochs, workers=workers, seed=0
    )
    return model.wv.index_to_key, model.wv.vectors


def cached(corpus: Path, setting: Setting, folder: Path, **options) -> tuple[list[str], np.ndarray]:
    """One worker makes a run repeatable, and each takes minutes."""
    path = folder / f"{corpus.name}-{'-'.join(map(str, setting))}.npz"
    if not path.exists():
        words, vectors = train(Corpus(corpus, **options), setting, workers=1)
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, words=words, vectors=vectors)
    with np.load(path) as saved:
        return saved["words"].tolist(), saved["vectors"]
