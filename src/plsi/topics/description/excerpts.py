"""Quote the typical documents of each topic, where they are most about it."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from plsi.addresses import masked
from plsi.corpus.counting.documents import ByDocument
from plsi.matrix.rows import Integers
from plsi.model.backend import Floats
from plsi.topics.counting.reading import Reading

_TOKENS, _CHARACTERS = 90, 480
_OPENING = 1.5  # times the weight of any other place, since a document is best understood from its beginning


def excerpts(
    read: Reading, counter: ByDocument, p_word_given_topic: Floats, rows: Sequence[Integers]
) -> list[list[str]]:
    """Of each topic's `rows`, without addresses."""
    tokens, columns_in = read.tokens, counter.reader(read.tokens)
    chosen: list[tuple[range, range]] = []  # the sentences of each excerpt, and those of its document
    for weights, own in zip(p_word_given_topic, rows, strict=True):
        roots = np.append(np.sqrt(weights), [0])
        for start, end in read.stretches(own):
            first, last = np.searchsorted(tokens.sentence_starts[:-1], [start, end]).tolist()
            places = tokens.sentence_starts[first:last] - start
            totals = roots.take(columns_in(start, end)).cumsum()
            scores = totals.take(places + _TOKENS, mode="clip") - totals[places]
            scores[0] *= _OPENING
            best = int(scores.argmax())
            after = int(np.searchsorted(places, places[best] + _TOKENS))
            chosen.append((range(first + best, first + after), range(first, last)))

    numbers = np.array([number for quoted, _ in chosen for number in quoted], np.int64)
    sentences = iter(tokens.examples.texts(tokens.sentence_codes[numbers]))

    def text_of(quoted: range, whole: range) -> str:
        text = masked(" ".join(filter(None, islice(sentences, len(quoted)))))
        shown = text if len(text) <= _CHARACTERS else text[:_CHARACTERS].rsplit(" ", 1)[0]
        return (
            "… " * (quoted.start > whole.start) + shown + " …" * (shown != text or quoted.stop < whole.stop)
        )

    texts = (text_of(*one) for one in chosen)
    return [list(islice(texts, len(own))) for own in rows]
