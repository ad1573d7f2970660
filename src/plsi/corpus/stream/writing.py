"""Write the stream of tokens: from batches, tables and other streams."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import _rules
from plsi.corpus._counter import Counter
from plsi.corpus._rules import Link
from plsi.corpus._strings import Vocabulary
from plsi.corpus.annotation import Pos
from plsi.corpus.conllu import Batch
from plsi.corpus.corpus import Corpus
from plsi.corpus.extraction import TreeCount, refuse_other_schemes
from plsi.corpus.stream.examples import Examples
from plsi.corpus.stream.tokens import CHUNK, DOCUMENT, LINK, MARKERS, SENTENCE, Tokens
from plsi.errors import InputError
from plsi.io.spool import Spool

Ids = NDArray[Any]
_ID_BITS, _TAG_BITS = 29, 5


class Share(NamedTuple):
    """What another process has read of a corpus."""

    tokens: Tokens
    trees: TreeCount
    empty: list[str]  # files


class TokenWriter:
    def __init__(self, vocabulary: Vocabulary, wanted_links: int = 0, pronouns: bool = False) -> None:
        """`wanted_links` has a bit for each `Link`."""
        self._vocabulary, self.wanted_links, self.pronouns = vocabulary, wanted_links, pronouns
        self.trees, self.empty = TreeCount(), list[str]()
        self._types = Counter()
        self._types.number(np.arange(MARKERS))
        self._stream, self._links = Spool(np.int32), Spool(LINK)
        self._sentence_starts, self._sentence_codes = Spool(np.int64), Spool(np.int64)
        self._examples, self._n_trees = Examples(), 0

    def _number(self, form: Ids, lemma: Ids, upos: Ids | int, counts: Ids | None = None) -> NDArray[np.int32]:
        if len(self._vocabulary) >> _ID_BITS:
            raise InputError(f"the corpus has over {1 << _ID_BITS:,} distinct strings")
        strings = form.astype(np.int64) << _ID_BITS | lemma
        return self._types.number(strings << _TAG_BITS | upos, counts).astype(np.int32)

    def add_batches(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            self.add_batch(batch)

    def add_batch(self, batch: Batch) -> None:
        types, firsts = self._number(batch.form, batch.lemma, batch.upos), batch.sentence_starts[:-1]
        # A document's marker comes before that of its first sentence.
        places = np.concatenate([batch.document_starts, firsts])
        markers = np.repeat([DOCUMENT, SENTENCE], [len(batch.document_starts), len(firsts)])
        stream = np.insert(types, places, markers)
        positions = np.flatnonzero(stream >= MARKERS) + len(self._stream)
        self._stream.append(stream)
        self._sentence_starts.append(positions[firsts] - 1)
        self._sentence_codes.append(self._examples.codes(batch))
        self._n_trees += batch.n_trees
        if self.wanted_links:
            refuse_other_schemes(batch)
            self.trees.add(len(firsts), batch.n_trees, batch.file.name)
        if self.wanted_links and batch.n_trees:
            noun, _, link, word, case, other = _rules.link(
                self._vocabulary, batch, self.wanted_links, self.pronouns
            )
            offsets = (other - noun).clip(-127, 127)
            self._add_links(positions[noun], types[noun], types[other], word, case, offsets, link)

    def _add_links(self, *columns: Ids | int) -> None:
        links = np.empty(np.size(columns[-1]), LINK)
        for name, column in zip(LINK.names or (), columns, strict=True):
            links[name] = column
        self._links.append(links)

    def add_entries(self, entries: Sequence[Sequence[Any]]) -> None:
        """Rows of a triples table. Their words count as types, though they stand nowhere in the stream."""
        word, case, noun = (np.fromiter(map(self._vocabulary.add, one), np.int64) for one in entries[:3])
        counts, link = np.array(entries[3]), np.array(entries[4])
        kept = (counts > 0) & (self.wanted_links >> link & 1 > 0)
        word, case, noun, counts, link = (column[kept] for column in (word, case, noun, counts, link))
        tags = np.select(
            [link == Link.GOVERNING_VERB, link == Link.MODIFYING_ADJECTIVE], [Pos.VERB, Pos.ADJ], Pos.X
        )
        others = self._number(word, word, tags, np.where(tags == Pos.X, 0, counts))
        self._add_links(-counts, self._number(noun, noun, Pos.NOUN, counts), others, word, case, 0, link)

    def add_tokens(self, part: Tokens) -> None:
        ids = np.fromiter(map(self._vocabulary.add, part.strings), np.int64)
        types = self._number(ids[part.form], ids[part.lemma], part.upos, part.count)
        types[:MARKERS] = DOCUMENT, SENTENCE
        start, stream = len(self._stream), part.stream[:-1]
        for at in range(0, len(stream), CHUNK):
            self._stream.append(types.take(stream[at : at + CHUNK]))
        self._sentence_starts.append(part.sentence_starts[:-1] + start)
        self._sentence_codes.append(self._examples.merge(part.examples, part.sentence_codes))
        self._n_trees += part.n_trees
        for at in range(0, len(part.links), CHUNK):
            links = part.links.read(at, at + CHUNK)
            links["position"][links["position"] >= 0] += start
            for name, table in (("noun", types), ("other", types), ("word", ids), ("case", ids)):
                links[name] = table.take(links[name])
            self._links.append(links)

    def share(self) -> Share:
        return Share(self.finish(None), self.trees, self.empty)

    def add_share(self, share: Share) -> None:
        self.add_tokens(share.tokens)
        self.trees.add(share.trees.n_sentences, share.trees.n_trees, share.trees.first_without)
        self.empty += share.empty

    def finish_corpus(self, corpus: Corpus) -> Tokens:
        """`finish`, and note in the corpus how much of it cannot be read."""
        tokens = self.finish(corpus.description["lang"])
        corpus.left_out["sentences that cannot be read"] = tokens.n_unread
        return tokens

    def finish(self, lang: str | None) -> Tokens:
        self._sentence_starts.append(np.array([len(self._stream)]))
        self._stream.append(np.array([SENTENCE]))
        keys, counts = self._types.items()
        strings, upos = np.divmod(keys, 1 << _TAG_BITS)
        form, lemma = np.divmod(strings, 1 << _ID_BITS)
        counts[:MARKERS] = upos[:MARKERS] = 0
        return Tokens(
            strings=list(self._vocabulary.strings),
            lower=self._vocabulary.lower.copy(),
            stream=self._stream.mapped(),
            form=form,
            lemma=lemma,
            upos=upos,
            count=counts,
            sentence_starts=self._sentence_starts.mapped(),
            sentence_codes=self._sentence_codes.mapped(),
            examples=self._examples,
            links=self._links,
            n_trees=self._n_trees,
            lang=lang,
        )


def joined(parts: Sequence[Tokens]) -> Tokens:
    """The same as if the parts had been read one after the other."""
    if len(parts) == 1:
        return parts[0]
    writer = TokenWriter(Vocabulary())
    for part in parts:
        writer.add_tokens(part)
    return writer.finish(parts[0].lang)
