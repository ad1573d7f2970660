"""Export a thesaurus or a network: check the options, choose the pairs, hand them to a format."""

import os
import warnings

from plsi.errors import InputError, PlsiWarning, real_number, whole_number
from plsi.export.changes import changes_since, spelt
from plsi.export.filters import Filters
from plsi.export.formats import Selection, graphml, mythes, own_forms, skos, solr, tsv
from plsi.export.report import Report
from plsi.export.selection import select
from plsi.export.source import opened, paths_among
from plsi.export.verdicts import Verdicts
from plsi.io.files import StrPath
from plsi.io.outputs import check_output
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
_APPLIES_TO = {"forms": ("solr", "skos"), "base": ("skos",), "weights": ("solr",), "since": ("solr",)}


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
    weights: bool = False,
    base: str | None = None,
    since: StrPath | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Report:
    """Write a thesaurus or a network as a file for another tool, and return a report of what was written.

    The format "solr" gets variants and synonyms. The others get each word's nearest neighbours.
    A word that the format cannot hold is skipped, with a warning, and listed in the report.

    Args:
        source: A thesaurus or a network, or the file in which it is saved.
        path: The file to write. A name that ends in .gz, .bz2 or .xz is compressed.
        format: "solr", "tsv", "skos", "mythes", "graphml" or "word2vec".
        n: The most neighbours that a word gets. The default is 10, and for "solr" all synonyms.
        min_score: The least similarity of a neighbour, or for "solr" the least confidence in a synonym.
        mutual: Whether to keep only words that are among each other's first `n`.
        screen: Whether to drop opposites and function words. The default is to do so for "solr".
        judgements: A file of decisions, or rows of (headword, neighbour, 1 or 0.5 or 0). An accepted pair is
            written whatever the other options say, and a rejected pair is never written.
        accepted_only: Whether to write no pair but the accepted ones.
        forms: Whether to add the inflected forms that the corpus showed, for "solr" and "skos".
        weights: Whether to write each synonym's confidence as its weight, for "solr".
        base: What the IRIs of "skos" begin with.
        since: An earlier Solr file, against which the report lists new and gone pairs. The default is the
            export that this one replaces.
        encoding: The encoding of the files that are read. The default is UTF-8.
        force: Whether to replace a file that plsi did not write, or that has been changed since.

    Example:
        >>> files = plsi.demo.write_files(".")
        >>> thesaurus = plsi.Thesaurus.build("corpus", parser="none")
        >>> print(plsi.export.write(thesaurus, "synonyms.txt", "solr"))
        synonyms.txt: ... pairs for ... words...
    """
    filters = Filters(
        None if n is None else whole_number("n", n, 1),
        None if min_score is None else real_number("min_score", min_score, 0, 1e30),
        None if mutual is None else bool(mutual),
        None if screen is None else bool(screen),
    )
    flags = {"accepted_only": accepted_only, "forms": forms, "weights": weights}
    values = {**filters._asdict(), "base": base, "judgements": judgements, "since": since}
    given = [name for name, value in values.items() if value is not None]
    _check_options(format, given + [name for name, flag in flags.items() if flag])
    files = _LISTS[format].files(path) if format in _LISTS else [os.fspath(path)]
    for file in files:
        check_output(file, *paths_among(source, judgements), force=force)
    before = None
    if format == "solr":
        before = solr.replaced_pairs(path) if since is None else solr.read_pairs(since, encoding)
    source = opened(source, "thesaurus", "network")
    judged = Judgements.of(judgements, source.lexicon, encoding)
    report = Report(files, len(source), unknown=judged.unknown_words())
    if format == "word2vec":
        from plsi.export.formats import word2vec  # it needs SciPy

        word2vec.write(source, report)
    else:
        writer, verdicts = solr.WEIGHTED if weights else _LISTS[format], Verdicts.of(judged, source)
        pairs = select(source, writer, filters, verdicts, accepted_only, report)
        writer.write(
            Selection(source, verdicts.words, pairs, own_forms(source) if forms else {}, base), *files
        )
        if before is not None:
            report.new, report.gone = changes_since(before, spelt(pairs, verdicts.words), source)
    for problem in report.problems():
        warnings.warn(problem, PlsiWarning, stacklevel=2)
    return report


def _check_options(format: str, given: list[str]) -> None:
    if format not in FORMATS:
        raise InputError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    for name in given:
        if format not in (formats := _APPLIES_TO.get(name, tuple(_LISTS))):
            raise InputError(f"{name} applies to {', '.join(formats)}, not to {format}")
    if "accepted_only" in given and "judgements" not in given:
        raise InputError("accepted_only needs judgements")
