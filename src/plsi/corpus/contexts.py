"""The kinds of context that a noun can have, and the names by which people read them."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from plsi.corpus._rules import Link
from plsi.errors import InputError


class Relation(NamedTuple):
    name: str
    kind: str
    label: str  # "_" stands for the noun


RELATIONS = {
    Link.GOVERNING_VERB: Relation("verb", "verb", "{0} {1}"),
    Link.MODIFYING_ADJECTIVE: Relation("adjective", "adjective", "{0} _ (adjective)"),
    Link.COMPOUND_HEAD: Relation("compound_head", "compound", "_ {0} (compound)"),
    Link.COMPOUND_MODIFIER: Relation("compound_modifier", "compound", "{0} _ (compound)"),
    Link.POSSESSED: Relation("possessed", "possessive", "_'s {0} (possessive)"),
    Link.POSSESSOR: Relation("possessor", "possessive", "{0}'s _ (possessive)"),
    Link.CONJUNCT: Relation("conjunct", "conjunct", "_ and {0} (conjunct)"),
    Link.APPOSITION: Relation("apposition", "apposition", "_, {0} (apposition)"),
    Link.PREPOSITION_HEAD: Relation("preposition_head", "preposition", "{0} {1} _ (preposition)"),
    Link.PREPOSITION_OBJECT: Relation("preposition_object", "preposition", "_ {1} {0} (preposition)"),
    Link.PREDICATE: Relation("predicate", "predicate", "_ is {0} (predicate)"),
    Link.FOLLOWING_ADJECTIVE: Relation("following_adjective", "adjective", "_ {0} (adjective)"),
    Link.POSTPOSITION_HEAD: Relation("postposition_head", "preposition", "_ {1} {0} (postposition)"),
    Link.POSTPOSITION_OBJECT: Relation("postposition_object", "preposition", "{0} {1} _ (postposition)"),
}
KINDS = tuple(dict.fromkeys(relation.kind for relation in RELATIONS.values()))


def _reversed(relation: Relation) -> Relation:
    """As the verb or the adjective sees it: "_ obj cat" for "chase obj"."""
    swapped = re.sub(r"_|\{0\}", lambda found: "{0}" if found[0] == "_" else "_", relation.label)
    return Relation(f"{relation.name}_of", relation.kind, swapped if "{0}" in swapped else f"{swapped} {{0}}")


REVERSED = len(RELATIONS)


class Position(IntEnum):
    """Relations that need no parser."""

    MODIFIER, HEAD, GOVERNOR, COMPLEMENT, VERB_BEFORE, VERB_AFTER = range(2 * REVERSED, 2 * REVERSED + 6)


_POSITIONS = ("{0} _ (phrase)", "_ {0} (phrase)", "{0} {1} _", "_ {1} {0}", "{0} … _", "_ … {0}")
# Every relation of a context to its headword, by number.
ALL_RELATIONS = (
    *RELATIONS.values(),
    *map(_reversed, RELATIONS.values()),
    *(Relation(one.name.lower(), "position", label) for one, label in zip(Position, _POSITIONS, strict=True)),
)


def kinds_of(kinds: str | Iterable[str]) -> list[str]:
    """One kind or several, checked."""
    chosen = list(kinds) if isinstance(kinds, Iterable) and not isinstance(kinds, str) else [kinds]
    if not chosen or not all(isinstance(kind, str) and kind.lower() in KINDS for kind in chosen):
        raise InputError(f"kinds must be some of {', '.join(KINDS)}, not {kinds!r}")
    return [kind.lower() for kind in chosen]


def links_of(kinds: str | Iterable[str]) -> list[int]:
    """The links that make up `kinds`."""
    chosen = kinds_of(kinds)
    return [link for link, relation in RELATIONS.items() if relation.kind in chosen]
