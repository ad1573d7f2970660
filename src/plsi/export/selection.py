"""A format gets the pairs that the filters choose and people accept, if it can hold their words."""

import numpy as np

from plsi.errors import InputError
from plsi.export.filters import Filters, neighbours, synonyms
from plsi.export.formats import Format, skipped_words
from plsi.export.report import Report
from plsi.export.verdicts import Verdicts
from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords


def select(
    source: SimilarWords,
    format: Format,
    filters: Filters,
    verdicts: Verdicts,
    accepted_only: bool,
    report: Report,
) -> WordPairs:
    """Ranked. The report is filled in to match."""
    if format.for_search and not source.finds_synonyms and filters.min_score is None:
        if not (len(verdicts.accepted) or accepted_only):
            raise InputError(
                f"a {source.kind}'s neighbours share a topic, and are no synonyms: accept some pairs "
                "(--judgements), give a cut-off (--min-score), or export a thesaurus"
            )
        accepted_only = True
    pairs, cut = (
        synonyms(source, filters)
        if format.for_search
        else neighbours(source, filters, format.relations, format.by_sense)
    )
    if accepted_only:
        pairs = pairs[verdicts.accepts(pairs)]
    report.min_score = None if accepted_only else cut
    report.rejected = len(np.unique(pairs.keys()[verdicts.rejects(pairs)]))
    pairs = verdicts.applied(pairs)

    skipped = skipped_words(source, verdicts.words, pairs.members(), verdicts.accepted.members(), format)
    pairs = pairs[~pairs.touching(list(skipped))]
    report.skipped = {verdicts.words[word]: cause for word, cause in skipped.items()}
    report.headwords, report.pairs = int(np.count_nonzero(np.bincount(pairs.heads))), len(pairs)
    report.accepted = len(np.unique(pairs.keys()[verdicts.accepts(pairs)]))
    return pairs
