"""What a network keeps of the corpus's spellings, by which it finds its nodes in other texts."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import listable
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.headwords import Headwords
from plsi.lexicon import Lexicon
from plsi.matrix.rows import winners
from plsi.network.reading import NodeFinder

CASED_USES = 2  # for a spelling to be told from others by its letter case alone


def _usual_nodes(nodes: Headwords, group_of_type: NDArray[np.integer]) -> NDArray[np.int64]:
    """The node that each group of types mostly is, or -1. Groups are strings."""
    tokens = nodes.words.tokens
    has_node = np.bincount(group_of_type, nodes.of_type >= 0) > 0
    rivals = np.flatnonzero(has_node[group_of_type])
    won = winners(group_of_type[rivals], nodes.of_type[rivals] + 1, tokens.count[rivals], len(tokens.strings))
    return won.clip(0) - 1


def _aliases(nodes: Headwords, lower: NDArray[np.int32]) -> dict[str, str]:
    """Each form that mostly stands for a node, whatever its letter case; the commonest first."""
    tokens = nodes.words.tokens
    group = lower[tokens.form]
    usual = _usual_nodes(nodes, group)[group]
    types = np.flatnonzero((usual == nodes.of_type) & (usual >= 0))
    within_sentences = tokens.count - 0.9 * tokens.sentence_initial
    spelling = winners(group[types], tokens.form[types], within_sentences[types], len(tokens.strings))
    types = types[np.argsort(-np.bincount(group, tokens.count)[group[types]], kind="stable")]
    pairs = zip(spelling[group[types]].tolist(), usual[types].tolist(), strict=True)
    aliases = {tokens.strings[form]: nodes.spellings[node] for form, node in pairs}
    for node, forms in zip(nodes.of_term.tolist(), nodes.terms.forms, strict=True):
        distinct = {form.lower(): form for form in reversed(forms)}
        aliases |= {form: nodes.spellings[node] for form in forms if distinct[form.lower()] == form}
    return {form: word for form, word in aliases.items() if form.lower() != word.lower()}


def _cased(nodes: Headwords, lower: NDArray[np.int32]) -> dict[str, int]:
    """The node, or -1, of spellings that are different words by their letter case: US and us."""
    tokens = nodes.words.tokens
    forms = np.flatnonzero(np.bincount(tokens.form, tokens.count) >= CASED_USES)
    usual = _usual_nodes(nodes, tokens.form)[forms]
    # Capitals that are no node may be a heading's, which a tagger took for a name.
    telling = (usual >= 0) | (lower[forms] == forms)
    forms, usual = forms[telling], usual[telling]
    _, first, group = np.unique(lower[forms], return_index=True, return_inverse=True)
    is_mixed = np.bincount(group, usual != usual[first][group])[group] > 0
    pairs = zip(forms[is_mixed].tolist(), usual[is_mixed].tolist(), strict=True)
    return {tokens.strings[form]: node for form, node in pairs}


def _other_words(nodes: Headwords) -> dict[str, int]:
    words = nodes.words
    counts = words.counts.copy()
    counts[words.of_type[nodes.of_type >= 0]] = 0
    is_plain = ~words.strings.have(Has.DIGIT | Has.SIGN)[words.string]

    def counted(which: NDArray[np.bool_]) -> dict[str, int]:
        others = np.flatnonzero(which & (counts > 0))
        spellings = map(words.spellings.__getitem__, others.tolist())
        return dict(zip(spellings, counts[others].tolist(), strict=True))

    plain = counted(is_plain)
    plain.update(listable(counted(~is_plain)))
    return plain


def finder_of(nodes: Headwords, lower: NDArray[np.int32], mapped: Mapping[str, str]) -> NodeFinder:
    """`lower` has the lower case of each of the tokens' strings, and `mapped` the user's own aliases."""
    names = set(nodes.spellings)
    aliases = _aliases(nodes, lower) | {word: node for word, node in mapped.items() if node in names}
    terms = [
        [nodes.spellings[node], *(nodes.words.spellings[word] for word in phrase)]
        for node, phrase in zip(nodes.of_term.tolist(), nodes.terms.phrases, strict=True)
    ]
    lexicon = Lexicon(nodes.spellings, rare=_other_words(nodes), aliases=aliases)
    return NodeFinder(lexicon, _cased(nodes, lower), terms)
