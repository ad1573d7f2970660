"""Read CoNLL-U as batches of integer arrays, and find its sentences again."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import annotation
from plsi.corpus._conllu import BadLine, Scanner, spelt_out
from plsi.corpus._strings import Vocabulary
from plsi.errors import InputError
from plsi.io.text import composed, read_blocks

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CONTINUED = "# continues the document of the previous shard\n"
MAX_SENTENCE_BYTES = 1 << 24
_END = b"\n\n"

_PLUS_HEADER = re.compile(r"^#[ \t]*global\.columns[ \t]*=(.*)", re.MULTILINE)
_TEXT_COMMENT = re.compile(rb"(?>(?:\n|#[^\n]*\n)*?# ?text ?= ?([^\n]+)\n)(?:#[^\n]*\n)*+1[\t-]")


class SentenceFile(Protocol):
    """Where the sentences of a batch can be read again."""

    @property
    def name(self) -> str: ...

    def sentences(self, offsets: Iterable[int]) -> Iterator[str]:
        """The text of the sentences at `offsets`, which ascend."""


class ConlluFile(NamedTuple):
    """A file of sentences: the user's own, or a parse in the cache."""

    path: str
    name: str  # for messages, and for documents without an id
    encoding: str | None = None
    document_ids: tuple[str, ...] = ()  # for a cached parse, which only numbers its documents
    owner: object = None  # a temporary folder, which lasts while its files are referred to
    document_positions: tuple[int, ...] = ()  # of a cached parse's documents, among those of the raw text

    def sentences(self, offsets: Iterable[int]) -> Iterator[str]:
        return _sentence_texts(self, offsets)


@dataclass(frozen=True, slots=True)
class Batch:
    """Whole sentences of one file, with an array entry for each word. Strings are ids of the vocabulary."""

    form: NDArray[np.int32]
    lemma: NDArray[np.int32]
    word: NDArray[np.int32]  # the lemma in lower case
    upos: NDArray[np.uint8]  # indices into UPOS
    flags: NDArray[np.int32]
    case: NDArray[np.int32]  # that which a word is inflected for, or that an adposition marks; often 0
    relation: NDArray[np.int32]
    head: NDArray[np.int32]  # a position in the batch; -1 for a root, and where there is no tree
    sentence_starts: NDArray[np.int32]  # with the end of the last one
    document_starts: NDArray[np.int32]  # words before the first belong to the previous batch's document
    document_ids: list[str]
    n_trees: int
    file: SentenceFile
    offsets: NDArray[np.int64]  # of each sentence in the file, with the end of the last
    document_positions: Sequence[int] = ()  # only from a parser, which leaves out documents without words

    @classmethod
    def without_trees(cls, form: NDArray[np.int32], **known: Any) -> "Batch":
        nothing, no_head = (np.broadcast_to(np.int32(value), form.shape) for value in (0, -1))
        return cls(form=form, flags=nothing, case=nothing, relation=nothing, head=no_head, n_trees=0, **known)


def _standard_columns(file: ConlluFile, blocks: Iterable[str]) -> Iterator[str]:
    """Rewrite CoNLL-U Plus, line for line, in the ten usual columns."""
    names = list(COLUMNS)
    rest, number = "", 0
    for block in chain(blocks, ["\n"]):
        *lines, rest = (rest + block).split("\n")
        for index, line in enumerate(lines):
            number += 1
            if header := _PLUS_HEADER.match(line):
                names = header[1].upper().split()
                if not {"ID", "FORM"} <= set(names):
                    raise InputError(f"{file.name}, line {number:,}: global.columns must have ID and FORM")
            elif line.strip() and not line.startswith("#"):
                cells = line.split("\t")
                if len(cells) != len(names):
                    raise InputError(
                        f"{file.name}, line {number:,}: {len(cells)} columns, but the header has {len(names)}"
                    )
                named = dict(zip(names, cells, strict=True))
                lines[index] = "\t".join(named.get(name, "_") for name in COLUMNS)
        if len(rest) > MAX_SENTENCE_BYTES:
            raise InputError(f"{file.name}, line {number + 1:,}: too long for a line of CoNLL-U")
        yield "\n".join([*lines, ""])


def _blocks(file: ConlluFile) -> Iterator[bytes]:
    blocks = read_blocks(file.path, file.encoding)
    first = next(blocks, "")
    blocks = chain([first], blocks)
    if _PLUS_HEADER.search(first, 0, 4096):
        blocks = _standard_columns(file, blocks)
    return chain(map(str.encode, blocks), [_END])


def _document_id(file: ConlluFile, comment: str) -> str:
    name = comment.partition("=")[2].strip()
    return file.document_ids[int(name)] if file.document_ids and name else name or file.name


class Reader:
    """Reads files into batches that share one vocabulary."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self._scanner = Scanner(self.vocabulary, annotation)

    def batches(self, file: ConlluFile, empty: list[str] | None = None) -> Iterator[Batch]:
        """A file that has none is added to `empty`."""
        unread, offset, line = b"", 0, 1
        for block in _blocks(file):
            data = unread + block
            try:
                words, starts, offsets, n_trees, documents, n_lines = self._scanner.scan(data)
            except BadLine as error:
                raise InputError(f"{file.name}, line {line + error.args[0]:,}: {error.args[1]}") from None
            unread = data[offsets[-1] :]
            line += n_lines
            if len(unread) > MAX_SENTENCE_BYTES:
                raise InputError(f"{file.name}, line {line:,}: no sentence ends in the next 16 MiB")
            if block is not _END:  # empty documents at the end of the file make a batch without words
                documents = [one for one in documents if one[0] < len(starts) - 1]
            if len(starts) == 1 and not documents:
                continue
            if not (offset or (documents and documents[0][0] == 0) or data.startswith(CONTINUED.encode())):
                documents.insert(0, (0, ""))
            form, lemma, upos, flags, case, relation, head = words
            yield Batch(
                form=form,
                lemma=lemma,
                word=self.vocabulary.lower.take(lemma),
                upos=upos.astype(np.uint8),
                flags=flags,
                case=case,
                relation=relation,
                head=head,
                sentence_starts=starts,
                document_starts=starts[[sentence for sentence, _ in documents]],
                document_ids=[_document_id(file, comment) for _, comment in documents],
                n_trees=n_trees,
                file=file,
                offsets=offsets + offset,
                document_positions=[
                    file.document_positions[int(comment.partition("=")[2])]
                    for _, comment in (documents if file.document_positions else ())
                ],
            )
            offset += int(offsets[-1])
        if not offset and empty is not None:
            empty.append(file.name)


def _sentence_texts(file: ConlluFile, offsets: Iterable[int]) -> Iterator[str]:
    blocks = _blocks(file)
    data, base = b"", 0
    for offset in offsets:
        while True:
            comment = _TEXT_COMMENT.match(data, offset - base)
            text = comment[1].decode().strip() if comment else spelt_out(data, offset - base)
            if text is not None:
                yield composed(text)
                break
            if (block := next(blocks, None)) is None:
                raise InputError(f"{file.name}: has changed since it was counted")
            used = min(offset - base, len(data))
            data, base = data[used:] + block, base + used
