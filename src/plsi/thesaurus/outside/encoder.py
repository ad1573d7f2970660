"""Encode the headwords with a sentence-transformers model, and never the same word twice."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from plsi.errors import InputError, import_extra
from plsi.io.cache import key_of, private_folder
from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.runtime.progress import progress_bar
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import pieces

ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A noun, a verb or an adjective is encoded as the sum of these. Other languages have only the word itself.
PHRASES = (
    ("{}", "the {}", "another word for {}"),
    ("{}", "to {}", "another word for {}"),
    ("{}", "it is {}", "another word for {}"),
)
_WORDS_AT_ONCE, _BATCH = 2048, 128


class Encoder:
    def __init__(self, name: StrPath | bool, language: str) -> None:
        """`name` is that of a model, its folder, or True for the default."""
        library = import_extra("sentence_transformers", "encoder")
        if isinstance(name, bool):
            name = ENGLISH_ENCODER if language == "en" else MULTILINGUAL_ENCODER
        import_extra("transformers", "encoder").logging.disable_progress_bar()
        try:
            self._model = library.SentenceTransformer(os.fspath(name))
        except Exception as error:  # the libraries under it raise many kinds
            raise InputError(
                f"the encoder {name} cannot be loaded: {' '.join(str(error).split())[:200]}"
            ) from error
        self._phrases = PHRASES if language == "en" else [("{}",)] * len(PHRASES)
        # A model is known by what it answers, since one in a folder can be trained further.
        signs = self._encoded(["plsi"])[0] > 0
        self._folder = private_folder("encodings", key_of(repr(self._phrases), signs.tobytes().hex()))

    def _encoded(self, phrases: list[str]) -> Floats:
        return self._model.encode(
            phrases, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
        )

    def _cached(self, wanted: set[str]) -> dict[str, Any]:
        found = {}
        for path in sorted(self._folder.glob("*.plsi")):
            with suppress(InputError):  # what is damaged is encoded again
                archive = Archive(path)
                rows = zip(archive.json("keys", list[str]), archive.array("vectors", np.float16), strict=True)
                found.update({key: row.copy() for key, row in rows if key in wanted})
        return found

    def vectors(self, words: Sequence[str], pos: Sequence[int], progress: bool | None) -> Floats:
        keys = [f"{tag}{word}" for word, tag in zip(words, pos, strict=True)]
        found = self._cached(set(keys))
        missing = [at for at, key in enumerate(keys) if key not in found]
        with progress_bar(progress, "encoding", len(missing), unit=" words") as bar:
            for part in (missing[piece] for piece in pieces(len(missing), _WORDS_AT_ONCE)):
                rows = self._encoded(
                    [phrase.format(words[at]) for at in part for phrase in self._phrases[pos[at]]]
                )
                vectors = rows.reshape(len(part), -1, rows.shape[1]).sum(axis=1).astype(np.float16)
                new = [keys[at] for at in part]
                write_archive(
                    self._folder / f"{key_of(*new)}.plsi",
                    "encodings",
                    {},
                    {"keys": new, "vectors": vectors},
                    force=True,
                )
                found.update(zip(new, vectors, strict=True))
                bar.update(len(part))
        return np.array([found[key] for key in keys], np.float32)
