"""Encode texts, and never the same text twice."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from plsi.encoder.cache import VectorCache, hashes_of
from plsi.encoder.models import load_model, prompt_of
from plsi.io.cache import key_of
from plsi.io.files import StrPath
from plsi.runtime.progress import progress_bar

ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TEXTS_PER_FILE = 4096
_TEXTS_PER_STEP = 64
# A model reads some hundreds of tokens, but its tokenizer would go through all of a long text first.
_MOST_CHARACTERS_PER_TOKEN = 20


class Encoder:
    """A sentence-transformers model, with a cache on disk of what it has encoded.

    Args:
        name: A model's name on Hugging Face, or its folder. True is the default model for `language`.
        language: The code of the texts' language, such as "en".
        gpu: Whether to run on the GPU.

    Attributes:
        name: The model's name or folder, which loads it again.
        prompt: What is put before each text, for a model that needs it, such as E5's "query: ".
        dimensions: The length of a vector.
    """

    def __init__(self, name: StrPath | bool = True, language: str = "en", *, gpu: bool = False) -> None:
        if isinstance(name, bool):
            name = ENGLISH_ENCODER if language == "en" else MULTILINGUAL_ENCODER
        self.name = os.fspath(name)
        self._model = load_model(self.name, gpu=gpu)
        self.prompt = prompt_of(self.name, self._model)
        # The cache knows a model by what it answers, since one in a folder can be trained further.
        answer = self._vectors(["plsi"])[0]
        self.dimensions = len(answer)
        self._cache = VectorCache(key_of(self.prompt, (answer > 0).tobytes().hex()))

    def _vectors(self, texts: list[str]) -> NDArray[np.float16]:
        """They are rounded as the cache rounds them, so that a second run gives the first one's result."""
        longest = _MOST_CHARACTERS_PER_TOKEN * (self._model.max_seq_length or 512)
        vectors = self._model.encode(
            [text[:longest].encode(errors="replace").decode() for text in texts],
            prompt=self.prompt,
            batch_size=_TEXTS_PER_STEP,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        return vectors.astype(np.float16)

    def encode(
        self, texts: Sequence[str], progress: bool | None = None, dtype: DTypeLike = np.float32
    ) -> NDArray[Any]:
        """One vector of length 1 for each text. Of a long text, the model reads only the start.

        Args:
            texts: The texts. One that is repeated, or was encoded in an earlier run, costs no time.
            progress: Whether to show a progress bar. None shows it on a terminal.
            dtype: The type of the result. `np.float16` takes half the memory and loses nothing.
        """
        hashes, firsts, place_of_text = np.unique(hashes_of(texts), return_index=True, return_inverse=True)
        result = np.empty((len(texts), self.dimensions), dtype)
        missing = np.ones(len(hashes), bool)
        if len(texts):
            for places, vectors in self._cache.find(hashes):
                result[firsts[places]] = vectors
                missing[places] = False

        # Texts of like length share a step, since each is padded to the longest.
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))[firsts]
        queue = np.flatnonzero(missing)
        queue = queue[np.argsort(-lengths[queue], kind="stable")]
        with progress_bar(progress, "encoding", len(queue), unit=" texts") as bar:
            for places in _runs(queue, _TEXTS_PER_FILE):
                for rows in _runs(firsts[places], _TEXTS_PER_STEP):
                    result[rows] = self._vectors([texts[row] for row in rows])
                    bar.update(len(rows))
                # A program that encodes a few texts at a time must not leave a file for each call.
                if len(queue) >= _TEXTS_PER_STEP:
                    self._cache.add(hashes[places], result[firsts[places]].astype(np.float16))

        first_of_text = firsts[place_of_text]
        for rows in _runs(np.flatnonzero(first_of_text != np.arange(len(texts))), _TEXTS_PER_FILE):
            result[rows] = result[first_of_text[rows]]
        return result


def _runs(values: NDArray[np.intp], size: int) -> list[NDArray[np.intp]]:
    return [values[start : start + size] for start in range(0, len(values), size)]
