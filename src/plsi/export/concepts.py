"""From pairs of words to concepts that meet the integrity conditions of SKOS."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from plsi.export.formats import Selection
from plsi.similarity.word_pairs import WordPairs

_ABBREVIATED = 2  # a word is an abbreviation of a variant that is so many times as long


@dataclass
class Concept:
    """Concepts are known by the positions of their preferred words."""

    labels: dict[str, str]  # text: prefLabel, altLabel or hiddenLabel; so no text is two of them
    broader: list[int] = field(default_factory=list)
    narrower: list[int] = field(default_factory=list)
    related: list[int] = field(default_factory=list)


def _each(pairs: WordPairs) -> Iterable[tuple[int, int]]:
    return zip(pairs.heads.tolist(), pairs.tails.tolist(), strict=True)


def _concept_of_words(selection: Selection, variants: WordPairs) -> dict[int, int]:
    """Variants are one concept, named by a long form, and then by the commonest.

    A word joins only a concept that is named by a variant of its own, so an abbreviation of two terms does
    not make them one.
    """
    words, variants_of = selection.words, defaultdict(list)
    for head, tail in _each(variants.mutual()):
        variants_of[head].append(tail)

    def is_abbreviation(word: int) -> bool:
        return any(len(words[other]) >= _ABBREVIATED * len(words[word]) for other in variants_of[word])

    ordered = [word for word in selection.source.commonest_first().tolist() if word in variants_of]
    concept_of: dict[int, int] = {}
    for word in sorted(ordered, key=is_abbreviation):
        concept_of[word] = next(
            (other for other in variants_of[word] if concept_of.get(other) == other), word
        )
    return {word: concept_of.get(word, word) for word in selection.pairs.members()}


def _ancestors(concepts: Mapping[int, Concept], start: int) -> set[int]:
    """With `start` itself."""
    found, waiting = {start}, [start]
    while waiting:
        new = set(concepts[waiting.pop()].broader) - found
        found |= new
        waiting += new
    return found


def concepts_of(selection: Selection) -> dict[int, Concept]:
    pairs, words = selection.pairs, selection.words
    concept_of = _concept_of_words(selection, pairs[pairs.having("variant")])
    concepts = {word: Concept({words[word]: "prefLabel"}) for word, own in concept_of.items() if word == own}

    # A synonym holds in one sense only, so it also keeps its own concept.
    if selection.has_relations:
        variants = [(head, tail) for head, tail in _each(pairs[pairs.having("variant")]) if head in concepts]
        for head, tail in [*variants, *_each(pairs[pairs.having("synonym")])]:
            concepts[concept_of[head]].labels.setdefault(words[tail], "altLabel")
    for word, concept in concept_of.items():
        for form in selection.forms.get(word, ()):
            concepts[concept].labels.setdefault(form, "hiddenLabel")

    # Surest first, so that the link which would close a cycle is its weakest.
    upwards = pairs[pairs.having("broader")]
    for head, tail in _each(upwards[(-upwards.confidence).argsort(kind="stable")]):
        below, above = concept_of[head], concept_of[tail]
        if above not in concepts[below].broader and below not in _ancestors(concepts, above):
            concepts[below].broader.append(above)
            concepts[above].narrower.append(below)

    ancestors = {concept: _ancestors(concepts, concept) for concept in concepts}
    associated = _each(pairs[~pairs.having("broader", "narrower")])
    for one, other in dict.fromkeys((concept_of[head], concept_of[tail]) for head, tail in associated):
        if one not in ancestors[other] and other not in ancestors[one]:
            concepts[one].related.append(other)
    return concepts
