"""The built-in reader: tokens, sentences and lemmas, with no model and no download."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus._strings import Vocabulary
from plsi.corpus.annotation import Pos
from plsi.corpus.conllu import Batch
from plsi.corpus.parsers import _tokens
from plsi.io.spool import Spool
from plsi.runtime.threads import in_parallel

Document = tuple[str, Iterable[str]]  # its id and its paragraphs

BLOCK_CHARACTERS = 1 << 20
_DOCUMENT = "\x1e"
_ELIDING = ("ca", "fr", "it")  # l'eau
# The Indonesian and Malay dictionaries give roots, which would make one word of "government" and "order".
_DICTIONARIES = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs", "id": "", "ms": ""}
_TAGS = Pos.X, Pos.NUM, Pos.PUNCT
_READ_BYTES = 1 << 16


class SpooledText:
    """The text that has been read, a sentence to a line, for quoting it later."""

    name = "the text"

    def __init__(self) -> None:
        self.bytes = Spool(np.uint8)

    def sentences(self, offsets: Iterable[int]) -> Iterator[str]:
        data, base = b"", 0
        for offset in offsets:
            size = _READ_BYTES
            while (end := data.find(b"\n", offset - base)) < 0:
                data, base, size = self.bytes.read(offset, offset + size).tobytes(), offset, 2 * size
            yield data[offset - base : end].decode(errors="ignore").strip()


class _Block(NamedTuple):
    text: bytes
    document_ids: list[str]


def _blocks(documents: Iterable[Document]) -> Iterator[_Block]:
    lines: list[str] = []
    ids: list[str] = []
    size = 0
    for name, paragraphs in documents:
        lines.append(_DOCUMENT)
        ids.append(name)
        for paragraph in paragraphs:
            lines.append(paragraph)
            size += len(paragraph)
            if size > BLOCK_CHARACTERS:
                yield _Block("\n".join([*lines, ""]).encode(errors="replace"), ids)
                lines, ids, size = [], [], 0
    if lines:
        yield _Block("\n".join([*lines, ""]).encode(errors="replace"), ids)


@lru_cache(maxsize=2)
def dictionary(lang: str) -> Callable[[str], str | None]:
    """From a form to its lemma. A language that simplemma lacks has none."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(_DICTIONARIES.get(lang, lang)).get
    except ValueError:
        return lambda form: None


class Reader:
    """Reads documents into batches without trees. The only tags are X, NUM and PUNCT."""

    def __init__(self, vocabulary: Vocabulary, lang: str) -> None:
        self._vocabulary, self._lang = vocabulary, lang.partition("-")[0]
        self._look_up = dictionary(self._lang)
        self._hashes = Counter()
        self._types = np.empty((3, 0), np.int32)  # the form, the lemma and the tag of each distinct token

    def _number(
        self, text: bytes, hashes: NDArray[np.int64], starts: NDArray[Any], ends: NDArray[Any]
    ) -> NDArray[Any]:
        known = len(self._hashes)
        numbers = self._hashes.number(hashes)
        if len(self._hashes) > self._types.shape[1]:
            self._types = np.pad(self._types, ((0, 0), (0, len(self._hashes))))
        unknown = np.flatnonzero(numbers >= known)
        at = np.empty(len(self._hashes) - known, np.int64)
        at[numbers[unknown] - known] = unknown
        self._types[:, known : len(self._hashes)] = _tokens.types(
            text, starts[at], ends[at], self._vocabulary, self._look_up, _TAGS
        )
        return numbers

    def batches(self, documents: Iterable[Document], n_threads: int) -> Iterator[Batch]:
        def scan(block: _Block) -> tuple[_Block, Any]:
            return block, _tokens.scan(block.text, self._lang in _ELIDING)

        spooled = SpooledText()
        for block, (hashes, starts, ends, sentences, first_words) in in_parallel(
            scan, _blocks(documents), n_threads
        ):
            numbers = self._number(block.text, hashes, starts, ends)
            form, lemma, upos = (column.take(numbers) for column in self._types)
            lines = np.frombuffer(block.text, np.uint8).copy()
            lines[starts[sentences[1:]] - 1] = ord("\n")
            offsets = np.append(starts[sentences], [len(lines)]) + len(spooled.bytes)
            spooled.bytes.append(lines)
            yield Batch.without_trees(
                form=form,
                lemma=lemma,
                word=self._vocabulary.lower.take(lemma),
                upos=upos.astype(np.uint8),
                sentence_starts=np.append(sentences, np.int32(len(form))),
                document_starts=first_words.copy(),
                document_ids=block.document_ids,
                file=spooled,
                offsets=offsets,
            )
