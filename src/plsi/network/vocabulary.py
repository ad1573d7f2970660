"""Choose the nodes: the commonest content words or the user's list, with some words folded into others."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from plsi.addresses import is_address, listable
from plsi.corpus import UPOS
from plsi.errors import InputError, PlsiWarning
from plsi.io.files import StrPath
from plsi.io.tables import Column, read_table
from plsi.lexicon import Lexicon, fold
from plsi.matrix.rows import Integers
from plsi.network.counting import count_passages
from plsi.network.stream import Lemmas

CONTENT_SHARE = 0.6  # of a word's uses; "have" and "do" are verbs less often than that
STRETCH = 2000  # tokens of one document
MOST_USES = 3  # that a word counts for, for each stretch that has it
_LETTER = re.compile(r"[^\W\d_]")


def read_mapping(mapping: StrPath | Mapping[str, str], encoding: str | None = None) -> dict[str, str]:
    """From each folded word to its node, through any chain of words that are themselves mapped."""
    if isinstance(mapping, str | os.PathLike):
        table = read_table(mapping, [Column("word", ("from",)), Column("node", ("to",))], encoding)
        rows = [(row["word"], row["node"], f"{mapping}, line {row.line:,}") for row in table]
    elif isinstance(mapping, Mapping) and all(isinstance(one, str) for one in (*mapping, *mapping.values())):
        rows = [(word, node, "the mapping") for word, node in mapping.items()]
    else:
        raise InputError("the mapping must be a file, or a dict from words to words")
    nodes: dict[str, str] = {}
    for word, node, place in rows:
        if fold(word) != fold(node) and fold(nodes.setdefault(fold(word), node)) != fold(node):
            raise InputError(f"{place}: {word!r} is mapped to both {nodes[fold(word)]!r} and {node!r}")
    for word, _, place in rows:
        chain, node = set(), word
        while fold(node) in nodes:
            if fold(node) in chain:
                raise InputError(f"{place}: {word!r} is mapped in a circle, through {node!r}")
            chain.add(fold(node))
            node = nodes[fold(node)]
        nodes.update(dict.fromkeys(chain, node))
    return nodes


def _merge(tokens: Lemmas, listed: list[str], mapping: Mapping[str, str]) -> tuple[Lemmas, dict[str, int]]:
    """Give each node that the user names a new id, which its words take; and those ids by folded word."""
    tokens = replace(tokens, strings=list(tokens.strings))
    ids: dict[str, int] = {}
    for name in [*(mapping.get(fold(word), word) for word in listed), *mapping.values()]:
        if ids.setdefault(fold(name), len(tokens.strings)) == len(tokens.strings):
            tokens.strings.append(name)
    ids |= {word: ids[fold(node)] for word, node in mapping.items()}
    folded = {word: fold(tokens.strings[word]) for word in np.unique(tokens.word).tolist()}
    if mapping and mapping.keys().isdisjoint(folded.values()):
        warnings.warn("no word of the mapping is a lemma of the corpus", PlsiWarning, stacklevel=2)
    new_id = np.arange(len(tokens.strings))
    new_id[list(folded)] = [ids.get(key, word) for word, key in folded.items()]
    return replace(tokens, word=new_id[tokens.word]), ids


def _aliases(tokens: Lemmas, nodes: Integers) -> dict[str, str]:
    """Each form whose commonest word is a node, commonest first."""
    keys, key_of_type = np.unique(
        tokens.tokens.lower[tokens.tokens.form].astype(np.int64) << 32 | tokens.word, return_inverse=True
    )
    counts = np.bincount(key_of_type, tokens.tokens.count)
    keys = keys[np.argsort(-counts, kind="stable")]
    winners = keys[np.sort(np.unique(keys >> 32, return_index=True)[1])]
    winners = winners[np.isin(winners & 0xFFFFFFFF, nodes)].tolist()
    pairs = ((tokens.strings[key >> 32], tokens.strings[key & 0xFFFFFFFF]) for key in winners)
    return {form: word for form, word in pairs if form != word}


def _widespread(tokens: Lemmas, words: Integers, n: int) -> Integers:
    """The `n` commonest of `words`, in their order. One text that repeats a name does not make it common."""
    counts = count_passages(tokens, words, STRETCH).counts
    stretches = np.bincount(counts.indices, minlength=len(words))
    uses = np.minimum(np.bincount(counts.indices, counts.data, len(words)), MOST_USES * stretches)
    return words[np.sort(np.argsort(-uses, kind="stable")[:n])]


def choose_nodes(
    tokens: Lemmas,
    content_tags: Sequence[str],
    n_nodes: int | None,
    listed: list[str] | None,
    mapping: Mapping[str, str],
) -> tuple[Lemmas, Integers, Lexicon]:
    """The tokens with the mapping applied, the ids of the nodes, commonest first, and their lexicon."""
    tokens, named = _merge(tokens, listed or [], mapping) if listed or mapping else (tokens, {})
    strings, totals = tokens.strings, tokens.totals()
    if listed is None:
        is_content = np.isin(UPOS, content_tags)[tokens.tokens.upos]
        content = np.flatnonzero(tokens.totals(is_content) > CONTENT_SHARE * totals)
        candidates: list[int] = []
        for word in content[np.argsort(-totals[content])].tolist():
            if n_nodes and len(candidates) >= 2 * n_nodes and totals[word] < totals[candidates[-1]]:
                break
            if _LETTER.search(strings[word]) and not is_address(strings[word]):
                candidates.append(word)
        if not candidates:
            raise InputError("the corpus has no word with a content tag in its UPOS column; give a word list")
    else:
        candidates = list({named[fold(word)] for word in listed if totals[named[fold(word)]]})
        missing = [word for word in listed if not totals[named[fold(word)]]]
        if not candidates:
            raise InputError("no word of the list is a lemma of the corpus")
        if missing:
            message = f"left out {len(missing):,} listed words that are no lemmas of the corpus"
            warnings.warn(f"{message}: {', '.join(missing[:5])}", PlsiWarning, stacklevel=2)
    by_name = np.array(sorted(candidates, key=strings.__getitem__))
    nodes = by_name[np.argsort(-totals[by_name], kind="stable")]
    if n_nodes and len(nodes) > n_nodes:
        nodes = _widespread(tokens, nodes, n_nodes)
    words = [strings[node] for node in nodes.tolist()]
    totals[nodes] = 0
    others = np.flatnonzero(totals)
    rare = dict(zip(map(strings.__getitem__, others.tolist()), totals[others].tolist(), strict=True))
    kept = set(words)
    folded = {word: strings[named[word]] for word in mapping if strings[named[word]] in kept}
    return tokens, nodes, Lexicon(words, rare=listable(rare), aliases=_aliases(tokens, nodes) | folded)
