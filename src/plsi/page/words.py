"""The page's data about words, their entries, and the neighbours and relations of those."""

import numpy as np

from plsi.export.filters import stated
from plsi.page.packing import Part, narrow, rounded
from plsi.scripts import UNSPACED
from plsi.similarity.lists import Lists
from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords

SHOWN_CONFIDENCE = 0.2  # lower than an export's, since the page shows the figure


def word_part(source: SimilarWords, lists: Lists) -> Part:
    """`lists` are the neighbours of every entry."""
    lexicon, entries, counts = source.lexicon, source.entries, source.frequencies
    aliases = {
        form: at
        for form, word in lexicon.aliases.items()
        if (at := lexicon.find(word)) is not None and form != word
    }
    is_listed = lists.ids >= 0
    return {
        "words": lexicon.words,
        "unspaced": UNSPACED,
        "lang": source.language,
        "frequencies": None if counts is None else counts.astype(np.float64),
        "countsContexts": source.counts_contexts,
        "aliases": list(aliases),
        "aliasWords": narrow(list(aliases.values())),
        "sharedForms": [
            (at, form)
            for at, word in enumerate(lexicon.words)
            for form in source.forms.get(word, ())
            if form != word and aliases.get(form) != at
        ],
        "entryWords": narrow(entries.word),
        "entryPos": entries.pos,
        "entryCounts": None if entries.counts is None else entries.counts.astype(np.float64),
        "posNames": [name.lower() for name in source.pos_names],
        "listLengths": narrow(is_listed.sum(axis=1)),
        "neighbours": narrow(lists.ids[is_listed]),
        "scores": rounded(lists.scores[is_listed], 15),
        "relations": None if source.related_pairs is None else _relations(source, source.related_pairs),
    }


def _relations(source: SimilarWords, related: WordPairs) -> Part:
    return pair_columns(source, stated(related, SHOWN_CONFIDENCE, SHOWN_CONFIDENCE))


def pair_columns(source: SimilarWords, pairs: WordPairs) -> Part:
    """As entries. `pairsOf` in assets/lexicon.js makes rows of them."""
    first, second = (source.entries.nearest(words, pairs.pos) for words in (pairs.heads, pairs.tails))
    return {
        "first": first.tolist(),
        "second": second.tolist(),
        "relation": pairs.relation.tolist(),
        "confidence": pairs.confidence.astype(np.float64).round(5).tolist(),
        "reason": pairs.reason.tolist(),
    }
