"""The last stage: a close look at each word's few likeliest synonyms, by their spelling and wording too."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers
from plsi.similarity.lists import Floats
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.by_use import Measured
from plsi.thesaurus.ranker.perceptron import Label
from plsi.thesaurus.signals import affixes, passages, patterns, shortenings, spelling
from plsi.thesaurus.signals.signal import Signal, Space, Spaces, with_rivals
from plsi.thesaurus.signals.terms import Wording

# So many candidates for each word come from its use, its spelling, and the slots that it fills in terms.
BY_USE, BY_SPELLING, BY_SLOTS = 8, 5, 12

EntryPairs = tuple[Integers, Integers]


def _nearest(space: Space, among: Integers, n: int, n_threads: int) -> tuple[Integers, NDArray[Any]]:
    return among, space.search(among, n, among, n_threads).ids


def _candidates(
    indexed: IndexedText, likely: Pairs, letters: Space, wording: Wording, given: list[EntryPairs]
) -> Pairs:
    """These may cross parts of speech, as "renal" and "kidney" do, except that verbs keep to verbs."""
    is_verb, n_threads = indexed.pos == 1, indexed.n_threads
    found: list[tuple[NDArray[Any], NDArray[Any]]] = [
        (likely.first, likely.second[:, None]),
        _nearest(letters, np.flatnonzero(is_verb), BY_SPELLING, n_threads),
        _nearest(letters, np.flatnonzero(~is_verb), BY_SPELLING, n_threads),
        _nearest(wording.slots, np.flatnonzero(~is_verb), BY_SLOTS, n_threads),
    ]
    alike = Pairs.of(found, indexed.n_entries)
    more = [wording.substituted(alike), wording.reordered(), wording.shortened(), *given]
    pairs = Pairs.of([*found, *((first, second[:, None]) for first, second in more)], indexed.n_entries)
    word = indexed.word_of_entry
    return pairs.take(word.take(pairs.first) != word.take(pairs.second))


def examined(
    indexed: IndexedText,
    spaces: Spaces,
    screened: Measured,
    by_use: Floats,
    stated: dict[str, EntryPairs],
    judged: EntryPairs | None = None,
) -> Measured:
    """The candidates for synonyms, with all their signals.

    `by_use` has the chances of the `screened` pairs, and `stated` the pairs of each kind of statement.
    """
    n_threads, has_text = indexed.n_threads, indexed.in_text.any()
    letters, wording = spelling.space(indexed.headwords.spellings), Wording(indexed)
    # Opposites are looked at too, since they are reported.
    merits = by_use[Label.SYNONYM] + by_use[Label.OPPOSITE]
    likely = screened.pairs.take(screened.pairs.best(merits, BY_USE, n_threads))
    shortened = shortenings.find_shortenings(indexed.headwords.spellings)
    given = [*stated.values(), *shortened.values(), *filter(None, [judged])]
    pairs = _candidates(indexed, likely, letters, wording, given)

    def cosines(space: Space) -> Signal:
        return Signal(with_rivals("cosine", space.root_cosines(pairs, n_threads), pairs), {}, space.known)

    use = _use(screened.pairs, by_use, pairs)
    of_spaces = {name: cosines(space) if space else None for name, space in spaces.items()}
    likeness = np.zeros(len(pairs), np.float32)
    for signal in filter(None, [of_spaces["classes"], of_spaces["topics"]]):
        likeness += signal.of_pairs["cosine"]
    spelt, forms = cosines(letters), affixes.measure(indexed, pairs, likeness)
    joined = patterns.measure(indexed, pairs, stated) if has_text else None
    borrowed = {
        **{name: use.of_pairs[name] for name in ("synonym", "sibling", "opposite")},
        "likeness": likeness,
        "spelling": spelt.of_pairs["cosine"],
        **{name: forms.of_pairs[name] for name in ("negated", "derived", "clipped")},
        "coordinated": joined.of_pairs["coordinated share"] if joined else np.zeros(len(pairs)),
    }
    signals = {
        "words": screened.signals["words"],
        "use": use,
        **of_spaces,
        "spelling": spelt,
        "affixes": forms,
        "shortenings": shortenings.measure(shortened, pairs),
        "terms": wording.measure(pairs, likeness, borrowed),
        "passages": passages.measure(indexed, pairs) if has_text else None,
        "patterns": joined,
    }
    return Measured(pairs, signals)


def _use(screened: Pairs, by_use: Floats, pairs: Pairs) -> Signal:
    """The logarithms of the chances by use, raised so that a pair that was screened out has 0."""
    found, places = screened.places(pairs.first, pairs.second)
    logarithms = np.zeros((len(Label), len(pairs)), np.float32)
    logarithms[:, found] = np.log1p(1000 * by_use[:, places])
    features = {label.name.lower(): logarithms[label] for label in Label if label != Label.UNRELATED}
    return Signal(features | with_rivals("synonym", features["synonym"], pairs) | {"screened": found}, {})
