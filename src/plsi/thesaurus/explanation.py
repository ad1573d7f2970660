"""Why two words are similar: what they share, and what sets them apart."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.similarity.entries import Entries
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.evidence import Evidence
from plsi.thesaurus.relations.table import RELATIONS, Relations

_NOTABLE = 0.02  # of a word's probability: a smaller part in a class explains nothing

Pair = tuple[int, int]


@dataclass(frozen=True)
class ContextUse:
    """A context, with its count and an example for each of the two words."""

    context: str
    counts: tuple[float, ...]
    examples: tuple[str | None, ...]

    def __str__(self) -> str:
        return f"{self.context}  ({self.counts[0]:,.10g} | {self.counts[1]:,.10g})"


@dataclass(frozen=True)
class ClassUse:
    """A latent class, with each word's P(z|word), and an example for a word that has a part in it."""

    z: int
    probabilities: tuple[float, ...]
    words: list[str]
    contexts: list[str]
    examples: tuple[str | None, ...]

    def __str__(self) -> str:
        contexts = f"; seen in {', '.join(self.contexts[:3])}" if self.contexts else ""
        shares = " | ".join(f"{p:.0%}" for p in self.probabilities)
        return f"class {self.z}  ({shares})  {', '.join(self.words[:5])}{contexts}"


@dataclass(frozen=True)
class Relation:
    """What the second word is to the first, the chance of that, and the evidence."""

    relation: str
    confidence: float
    reason: str

    def __str__(self) -> str:
        return f"{self.relation}  ({self.confidence:.0%})  {self.reason}".rstrip()


@dataclass(frozen=True, repr=False)
class Explanation:
    """Every list has its most telling item first. It prints as a report."""

    first: str
    second: str
    similarity: float
    relations: list[Relation]
    shared_contexts: list[ContextUse]
    first_contexts: list[ContextUse]
    second_contexts: list[ContextUse]
    shared_classes: list[ClassUse]
    first_classes: list[ClassUse]
    second_classes: list[ClassUse]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _lines(self) -> Iterator[str]:
        yield f"{self.first} | {self.second}: similarity {self.similarity:.3f}"
        if self.relations:
            yield f"\nWhat {self.second} is to {self.first}"
            yield from (f"  {relation}" for relation in self.relations)
        sections: list[tuple[str, list[ContextUse] | list[ClassUse]]] = [
            ("Shared contexts", self.shared_contexts),
            ("Shared classes", self.shared_classes),
            (f"Contexts of {self.first} alone", self.first_contexts),
            (f"Contexts of {self.second} alone", self.second_contexts),
            (f"Classes mostly of {self.first}", self.first_classes),
            (f"Classes mostly of {self.second}", self.second_classes),
        ]
        if not self.shared_contexts and (self.first_contexts or self.second_contexts):
            yield "\nThey were never seen in the same context."
        for title, uses in sections:
            if uses:
                yield f"\n{title}"
            for use in uses:
                yield f"  {use}"
                yield from (f"      {example}" for example in dict.fromkeys(use.examples) if example)

    def __repr__(self) -> str:
        return "\n".join(self._lines())


def _best(weights: NDArray[Any], n: int, least: float = 0) -> list[int]:
    return [i for i in np.argsort(-weights, kind="stable")[:n].tolist() if weights[i] > least]


def relations_of(table: Relations | None, entries: Entries, pair: Pair, in_any_pos: bool) -> list[Relation]:
    """Surest first, and each relation once."""
    if table is None:
        return []
    own, other = (entries.table[entries.word[entry]] if in_any_pos else np.array([entry]) for entry in pair)
    rows = np.concatenate([table.rows_of(entry) for entry in own[own >= 0]])
    rows = rows[np.isin(table.second[rows], other)]
    found: dict[str, Relation] = {}
    for row in rows[np.argsort(-table.confidence[rows], kind="stable")]:
        name = RELATIONS[table.relation[row]]
        found.setdefault(name, Relation(name, float(table.confidence[row]), table.reasons[table.reason[row]]))
    return list(found.values())


def compare_contexts(evidence: Evidence | None, pair: Pair, n: int) -> list[Any]:
    """The contexts of both words, of only the first, and of only the second."""
    if evidence is None:
        return [[], [], []]
    counts, strengths = np.zeros((2, 2, len(evidence.contexts)))
    for side, word in enumerate(pair):
        contexts, *values = evidence.profile(word)
        counts[side, contexts], strengths[side, contexts] = values
    return [
        [
            ContextUse(
                evidence.contexts[context],
                tuple(int(count) if count.is_integer() else count for count in counts[:, context].tolist()),
                tuple(evidence.example(word, context) for word in pair),
            )
            for context in _best(weights, n)
        ]
        for weights in (strengths.min(axis=0), *(strengths * (counts[::-1] == 0)))
    ]


def _class_example(evidence: Evidence | None, word: int, contexts: list[str]) -> str | None:
    """The word in the likeliest of a class's contexts that it was seen in."""
    if evidence is None:
        return None
    own = {evidence.contexts[context]: context for context in evidence.profile(word)[0].tolist()}
    return next((evidence.example(word, own[context]) for context in contexts if context in own), None)


def compare_classes(
    classes: LatentClasses | None, evidence: Evidence | None, pair: Pair, n: int
) -> list[Any]:
    """The classes of both words, and those in which one has over three times the other's part."""
    if classes is None:
        return [[], [], []]
    p = classes.p_z_given_word[list(pair)]
    shared = _best(p.min(axis=0), n, _NOTABLE)
    apart = (p - p[::-1]) * (p > 3 * p[::-1])
    return [
        [
            ClassUse(
                z,
                tuple(p[:, z].tolist()),
                list(classes.words[z]),
                list(classes.contexts[z]),
                tuple(
                    _class_example(evidence, word, classes.contexts[z]) if share > _NOTABLE else None
                    for word, share in zip(pair, p[:, z], strict=True)
                ),
            )
            for z in chosen
        ]
        for chosen in (shared, *(_best(weights, n, _NOTABLE) for weights in apart))
    ]
