"""Which pairs a review lists, and in what order."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plsi.export.filters import CLOSEST, Filters, neighbours, synonyms
from plsi.export.formats import skipped_words, solr
from plsi.export.screen import may_be_opposite, without_function_words
from plsi.export.verdicts import first_spellings
from plsi.similarity.word_pairs import WordPairs, pair_keys
from plsi.similarity.words import SimilarWords

# benchmarks/packaged/general_english.py writes it.
_GENERAL_ENGLISH = Path(__file__).with_name("general_english.txt")
_HEADWORDS_PER_MILLION = 400_000  # The other words of a text are function words, or too rare.


def exported_pairs(source: SimilarWords) -> WordPairs:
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


def _share_of_field(source: SimilarWords, counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each word, its rate in this corpus as a share of that and its rate in general English together."""
    if (source.language or "en").partition("-")[0] != "en":
        return np.ones(len(source))
    _, *lines = _GENERAL_ENGLISH.read_text("utf-8").splitlines()
    rates = {form: int(rate) for form, rate in map(str.split, lines)}
    forms = source.forms
    general = [sum(rates.get(form, 0) for form in {word, *forms.get(word, ())}) for word in source.words]
    own = _HEADWORDS_PER_MILLION * counts / counts.sum()
    return own / (own + general)


def review_queue(source: SimilarWords, exported: WordPairs) -> WordPairs:
    """Each pair once and in one spelling: first those that are in doubt, much used, and the field's own.

    Possible opposites come last.
    """
    spelling = first_spellings(source.lexicon.words)
    pairs = exported + _candidates(source)
    pairs = pairs[pairs.heads < pairs.tails]
    counts = np.ones(len(source)) if source.frequencies is None else np.maximum(source.frequencies, 1.0)
    use = np.sqrt(counts[pairs.heads] * counts[pairs.tails])
    of_field = _share_of_field(source, counts)
    priority = pairs.scores * np.log1p(use) * of_field[pairs.heads] * of_field[pairs.tails]
    if source.related_pairs is not None:
        priority *= (1 - pairs.confidence) * ~may_be_opposite(pairs, source.related_pairs)
    pairs = pairs[np.argsort(-priority, kind="stable")]
    return pairs.first_of_each(pair_keys(*np.sort([spelling[pairs.heads], spelling[pairs.tails]], axis=0)))
