"""The page's data for a review: the queue of pairs, and the decisions that were taken before."""

import hashlib
import json
import os

import numpy as np

from plsi.export.changes import spelt
from plsi.export.filters import CLOSEST, Filters, neighbours, synonyms
from plsi.export.formats import skipped_words, solr
from plsi.export.screen import may_be_opposite, without_function_words
from plsi.export.source import paths_among
from plsi.export.verdicts import first_spellings
from plsi.io.files import StrPath
from plsi.page.changes import exported_part, undecided_changes
from plsi.page.packing import Part
from plsi.page.words import pair_columns
from plsi.similarity.judgements import JudgementRows, Judgements
from plsi.similarity.word_pairs import WordPairs, pair_keys
from plsi.similarity.words import SimilarWords


def review_parts(
    source: SimilarWords,
    judgements: JudgementRows | None,
    path: StrPath,
    since: StrPath | None,
    encoding: str | None,
) -> tuple[Part, Part]:
    """The data of the review, and the record of exported pairs for the next page at `path`.

    Earlier judgements are in the source's spellings. The browser keeps new ones under `identity`.
    """
    judged = Judgements.of(judgements, source.lexicon, encoding)
    files = [file for file in paths_among(judgements) if file != "-"]
    exported = _exported(source)
    queue = _in_order(source, exported + _candidates(source))
    in_solr = np.isin(queue.keys(), exported.keys())
    record = exported_part(source, spelt(queue[in_solr], source.lexicon.words), path, since, encoding)
    review = {
        "judgements": [
            (*pair, grade) for pair, grade in zip(judged.pairs, judged.grades.tolist(), strict=True)
        ],
        "judgedAt": 1000 * max(map(os.path.getmtime, files), default=0),
        # Browsers hold decisions under this name, so it must stay the same from release to release.
        "identity": hashlib.sha256(json.dumps([source.kind, source.lexicon.words]).encode()).hexdigest()[:12],
        "queue": pair_columns(source, queue) | {"inSolr": in_solr.tolist()},
        "changes": undecided_changes(source, record, judged),
        "opensOnQueue": source.finds_synonyms and len(queue) > 0,
    }
    return review, record


def _exported(source: SimilarWords) -> WordPairs:
    """What the Solr export has by default."""
    if not source.finds_synonyms:
        return WordPairs.of([], [], [], np.zeros(0, np.float32))
    pairs = synonyms(source, Filters()).pairs
    return pairs[~pairs.touching(list(skipped_words(source, source.words, pairs.members(), [], solr.FORMAT)))]


def _candidates(source: SimilarWords) -> WordPairs:
    """Whatever is likelier to be a synonym or a variant than anything else; or else, mutual neighbours."""
    if source.related_pairs is None:
        return neighbours(source, Filters(CLOSEST, mutual=True)).pairs
    related = source.related_pairs.ranked()
    related = related.first_of_each(related.entry_keys())
    return without_function_words(source, related[related.having("synonym", "variant")])


def _in_order(source: SimilarWords, pairs: WordPairs) -> WordPairs:
    """Each pair once, in one spelling, by its score times the logarithm of its use.

    Words that differ only in hyphens are many and need no thought, so they come last, with possible
    opposites.
    """
    words, spelling = source.lexicon.words, first_spellings(source.lexicon.words)
    pairs = pairs[pairs.heads < pairs.tails]
    counts = np.ones(len(source)) if source.frequencies is None else source.frequencies.astype(np.float64)
    use = np.sqrt(counts[pairs.heads] * counts[pairs.tails])
    closed_up = np.array([word.replace("-", "") for word in words], object)
    is_trivial = closed_up[pairs.heads] == closed_up[pairs.tails]
    is_trivial |= spelling[pairs.heads] == spelling[pairs.tails]
    is_last = is_trivial
    if source.related_pairs is not None:
        is_last |= may_be_opposite(pairs, source.related_pairs)
    pairs = pairs[np.lexsort((-pairs.scores * np.log1p(use), is_last))]
    return pairs.first_of_each(pair_keys(*np.sort([spelling[pairs.heads], spelling[pairs.tails]], axis=0)))
