"""The page's data about words and their neighbours, for a thesaurus or a network."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.export.formats import skipped_words, solr
from plsi.export.pairs import PRECISE, Pairs, filtered
from plsi.export.source import language
from plsi.page.packing import Part, narrow, rounded
from plsi.scripts import UNSPACED
from plsi.similarity.words import SimilarWords


def word_lists(source: SimilarWords, n: int) -> tuple[Part, NDArray[np.int32]]:
    """The data, and the positions of each word's neighbours."""
    ids, scores = source.neighbours(min(max(n, PRECISE.n), len(source)))
    pairs, synonyms = Pairs.of(ids[:, :n], scores[:, :n]), filtered(source, ids, scores, PRECISE)[0]
    skipped = list(skipped_words(source, synonyms.members(), solr.FORMAT))
    in_solr = np.isin(pairs.keys(), synonyms.keys()) & ~np.isin([pairs.heads, pairs.tails], skipped).any(
        axis=0
    )
    counts, lexicon = source.frequencies, source.lexicon
    aliases = {
        form: at
        for form, word in lexicon.aliases.items()
        if (at := lexicon.find(word)) is not None and form != word
    }
    part: dict[str, Any] = {
        "words": lexicon.words,
        "unspaced": UNSPACED,
        "lang": language(source),
        "frequencies": None if counts is None else counts.astype(np.float64),
        "aliases": list(aliases),
        "aliasWords": narrow(list(aliases.values())),
        "listLengths": narrow(np.bincount(pairs.heads, minlength=len(source))),
        "neighbours": narrow(pairs.tails),
        "scores": rounded(pairs.scores, 15),
        "inSolr": in_solr.astype(np.uint8),
    }
    return part, ids[:, :n]
