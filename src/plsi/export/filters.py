"""Choose the pairs to export, before anyone has judged them: synonyms, or each entry's neighbours."""

from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from plsi.export.screen import may_be_opposite, screened
from plsi.export.senses import sense_pairs
from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords
from plsi.thesaurus.relations.table import LIKELY

SYNONYM_CUT = LIKELY  # A synonym or a variant is written from this confidence on.
# Any other relation needs more, since a broader term that rests on one phrase of the text has about 0.5.
RELATION_CUT = 0.6

NEIGHBOURS = 10
OF_EACH_SENSE = 5
# Without relations, synonyms are mutual neighbours. Chosen on half of the reference corpus's headwords.
CLOSEST = 3
CONFIDENT_SHARE = 0.05
LEAST_HEADWORDS = 100


class Filters(NamedTuple):
    """As the user gave them. None leaves one to the format and the source."""

    n: int | None = None
    min_score: float | None = None
    mutual: bool | None = None
    screen: bool | None = None


class Chosen(NamedTuple):
    pairs: WordPairs  # ranked
    cut: float | None  # the one that was applied


def stated(related: WordPairs, synonym_cut: float = SYNONYM_CUT, cut: float = RELATION_CUT) -> WordPairs:
    """One relation for each pair of entries, of those that pass: a variant, or else the surest."""
    is_synonym = related.having("synonym")
    cuts = np.select([is_synonym, related.having("variant")], [synonym_cut, min(cut, LIKELY)], cut)
    passes = related.confidence >= cuts.astype(np.float32)
    related = related[passes & ~(is_synonym & may_be_opposite(related, related))]
    related = related[np.lexsort((-related.confidence, ~related.having("variant")))]
    return related.first_of_each(related.entry_keys()).ranked()


def synonyms(source: SimilarWords, filters: Filters) -> Chosen:
    """What a search may put in place of each word."""
    if source.related_pairs is None:
        return _closest(source, filters)
    cut = SYNONYM_CUT if filters.min_score is None else filters.min_score
    pairs = stated(source.related_pairs, cut)
    pairs = pairs[pairs.having("synonym", "variant")]
    if filters.screen is not False:
        pairs = screened(source, pairs)
    pairs = pairs.merged().top(filters.n or len(source))
    return Chosen(pairs.mutual() if filters.mutual else pairs, cut)


def first_synonyms(source: SimilarWords, n: int) -> WordPairs:
    """The `n` exported pairs that are surest and most used, of words that begin differently."""
    pairs, words = synonyms(source, Filters()).pairs, source.lexicon.words
    pairs = pairs[pairs.heads < pairs.tails]
    letters = {word: "".join(filter(str.isalnum, words[word].lower()))[:3] for word in pairs.members()}
    both = zip(pairs.heads.tolist(), pairs.tails.tolist(), strict=True)
    pairs = pairs[np.array([letters[head] != letters[tail] for head, tail in both], bool)]
    counts = np.ones(len(source)) if source.frequencies is None else source.frequencies
    uses = np.minimum(counts[pairs.heads], counts[pairs.tails])
    return pairs[np.argsort(-(pairs.scores**2) * np.log1p(uses), kind="stable")[:n]]


def neighbours(
    source: SimilarWords, filters: Filters, relations: tuple[str, ...] = (), senses: bool = False
) -> Chosen:
    """Each entry's neighbours, with their relations if they have any; and all its pairs in `relations`.

    With `senses`, each sense gets a few words, though the commonest sense may fill the top of the list.
    """
    n = filters.n or NEIGHBOURS
    pairs = source.neighbour_pairs(n)
    if senses and source.ambiguous:
        pairs += sense_pairs(source, min(n, OF_EACH_SENSE))[0]
        pairs = pairs.first_of_each(pairs.entry_keys())
    if filters.mutual:
        pairs = pairs.mutual()
    cut = filters.min_score or 0
    pairs = pairs[pairs.scores >= np.float32(cut)]
    if source.related_pairs is not None:
        related = stated(source.related_pairs)
        wanted = related[related.having(*relations)]
        is_listed = np.isin(wanted.entry_keys(), pairs.entry_keys(), assume_unique=True)
        pairs = pairs.labelled(related) + wanted[~is_listed]
    return Chosen((screened(source, pairs) if filters.screen else pairs).ranked(), cut)


def _closest(source: SimilarWords, filters: Filters) -> Chosen:
    strict = Filters(filters.n or CLOSEST, 0, filters.mutual is not False, filters.screen is not False)
    pairs = neighbours(source, strict).pairs
    cut = _confident_score(source, pairs) if filters.min_score is None else filters.min_score
    return Chosen(pairs[pairs.scores >= np.float32(cut)], cut)


def _confident_score(source: SimilarWords, pairs: WordPairs) -> float:
    """Scores have no common scale, so the cut-off is the one that leaves the surest words with a pair."""
    best = np.sort(pairs.top(1).scores)
    wanted = max(LEAST_HEADWORDS, round(CONFIDENT_SHARE * len(source)))
    if len(best) <= wanted:
        return 0
    # Rounded down to four digits, so that it can be typed again.
    return float(Context(4, ROUND_FLOOR).create_decimal(float(best[-wanted])))
