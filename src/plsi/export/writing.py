"""Export a thesaurus or a network: check the options, choose the pairs, hand them to a format."""

import os
import warnings
from typing import Any

import numpy as np

from plsi.errors import InputError, PlsiWarning, real_number, whole_number
from plsi.export.formats import Format, Selection, graphml, mythes, skipped_words, skos, solr, tsv
from plsi.export.pairs import PLAIN, PRECISE, Filters, Pairs, Verdicts, filtered
from plsi.export.report import Report
from plsi.export.source import opened, paths_among
from plsi.io.files import StrPath, check_writable
from plsi.similarity.judgements import JudgementRows, Judgements
from plsi.similarity.words import SimilarWords

_LISTS = {
    "solr": solr.FORMAT,
    "tsv": tsv.FORMAT,
    "skos": skos.FORMAT,
    "mythes": mythes.FORMAT,
    "graphml": graphml.FORMAT,
}
FORMATS = (*_LISTS, "word2vec")
_APPLIES_TO = {"forms": ("solr", "skos"), "base": ("skos",)}


def write(
    source: SimilarWords | StrPath,
    path: StrPath,
    format: str,
    *,
    n: int | None = None,
    min_score: float | None = None,
    mutual: bool | None = None,
    screen: bool | None = None,
    judgements: JudgementRows | None = None,
    accepted_only: bool = False,
    forms: bool = False,
    base: str | None = None,
    encoding: str | None = None,
) -> Report:
    """Write a thesaurus or a network, or the one saved in a file, in one of `FORMATS`.

    A word gets its top `n` neighbours that score at least `min_score`; with `mutual`, only those that have it
    in their own top `n`. `screen` drops pairs that the corpus joins by "and", a term with a part of it, and
    the default recipe's rarest words. By default "solr" applies all of these, and the others only n=10.
    `judgements` is a file (in `encoding`) or rows of (headword, neighbour, 1 or 0.5 or 0): accepted pairs are
    written whatever the filters say, and rejected ones never. `accepted_only` writes nothing else.
    `forms` adds the inflected forms that the corpus showed. `base` is what the IRIs of "skos" begin with.
    Words that the format cannot hold are skipped, with a warning, and listed in the report.
    """
    if format not in FORMATS:
        raise InputError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    options: dict[str, Any] = {
        "n": n,
        "min_score": min_score,
        "mutual": mutual,
        "screen": screen,
        "base": base,
    }
    options |= {"judgements": judgements, "accepted_only": accepted_only or None, "forms": forms or None}
    for name, value in options.items():
        if value is not None and format not in (formats := _APPLIES_TO.get(name, tuple(_LISTS))):
            raise InputError(f"{name} applies to {', '.join(formats)}, not to {format}")
    if accepted_only and judgements is None:
        raise InputError("accepted_only needs judgements")
    usual = PRECISE if format == "solr" else PLAIN
    filters = Filters(
        usual.n if n is None else whole_number("n", n, 1),
        usual.min_score if min_score is None else real_number("min_score", min_score, 0, 1e30),
        usual.mutual if mutual is None else bool(mutual),
        usual.screen if screen is None else bool(screen),
    )
    files = _LISTS[format].files(path) if format in _LISTS else [os.fspath(path)]
    for file in files:
        check_writable(file, *paths_among(source, judgements))
    source = opened(source, "thesaurus", "network")
    judged = Judgements.of(judgements, source.lexicon, encoding)
    report = Report(files, len(source), unknown=judged.unknown_words())
    if format == "word2vec":
        from plsi.export.formats import word2vec  # it needs SciPy

        word2vec.write(source, report)
    else:
        pairs = _choose(
            source, filters, Verdicts.of(judged, len(source)), accepted_only, _LISTS[format], report
        )
        _LISTS[format].write(Selection(source, pairs, forms, base), *files)
    for problem in report.problems():
        warnings.warn(problem, PlsiWarning, stacklevel=2)
    return report


def _choose(
    source: SimilarWords,
    filters: Filters,
    verdicts: Verdicts,
    accepted_only: bool,
    format: Format,
    report: Report,
) -> Pairs:
    """The pairs to write. The report is filled in to match."""
    pairs, cut = filtered(source, *source.neighbours(min(filters.n, len(source))), filters)
    if accepted_only:
        pairs = pairs[np.isin(pairs.keys(), verdicts.accepted)]
    report.min_score = None if accepted_only else cut
    report.rejected = int(np.isin(pairs.keys(), verdicts.rejected).sum())
    pairs = verdicts.applied(source, pairs)

    skipped = skipped_words(source, pairs.members(), format)
    pairs = pairs[~(np.isin(pairs.heads, list(skipped)) | np.isin(pairs.tails, list(skipped)))]
    report.skipped = {source.lexicon.words[word]: cause for word, cause in skipped.items()}
    report.headwords, report.pairs = len(np.unique(pairs.heads)), len(pairs)
    report.accepted = int(np.isin(pairs.keys(), verdicts.accepted).sum())
    return pairs
