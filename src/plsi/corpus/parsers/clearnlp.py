"""Turn the ClearNLP trees of spaCy's English models into Universal Dependencies.

The two differ in shape as well as in names: ClearNLP puts a preposition above its noun and a copula
above its predicate, and chains conjuncts where UD hangs them all from the first.
"""

from plsi.corpus.parsers.sentence import Word

RENAMED = {
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
NOMINALS = {"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET"}
SUBJECTS = ("nsubj", "nsubjpass")
# Prepositions of two words, whose first ClearNLP hangs from the second.
FIXED = {("instead", "of"), ("such", "as"), ("rather", "than"), ("because", "of"), ("due", "to")}


class _Tree:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.children: list[list[Word]] = [[] for _ in words]
        for word in words:
            if word.head:
                self.children[word.head.index].append(word)

    def child(self, word: Word, *relations: str) -> Word | None:
        return next((one for one in self.children[word.index] if one.relation in relations), None)

    def attach(self, word: Word, head: Word | None, relation: str | None) -> None:
        if word.head:
            self.children[word.head.index].remove(word)
        if head:
            self.children[head.index].append(word)
        word.head, word.relation = head, relation

    def promote(self, word: Word, relation: str) -> None:
        """Put `word` in the place of its head, which becomes its dependent by `relation`."""
        old = word.head
        assert old
        self.attach(word, old.head, old.relation)
        for other in list(self.children[old.index]):
            if other.relation != "fixed":
                self.attach(other, word, other.relation)
        self.attach(old, word, relation)

    def bottom_up(self) -> list[Word]:
        order = [word for word in self.words if not word.head]
        for word in order:
            order.extend(self.children[word.index])
        return order[::-1]


def _demote_preposition(tree: _Tree, word: Word) -> None:
    for one in tree.children[word.index]:
        if one.relation == "pcomp" and one.upos == "ADP" and one.index == word.index + 1:
            one.relation = "fixed"  # because of
    noun = tree.child(word, "pobj", "pcomp")
    if not noun and (word.relation in ("prep", "agent") or (word.relation, word.upos) == ("pcomp", "ADP")):
        noun = tree.child(word, "prep")  # out of, from under: its noun has been promoted already
        noun = noun if noun and tree.child(noun, "case") else None
    if not noun:
        return
    clause = noun.relation == "pcomp" and noun.upos in ("VERB", "AUX")
    before = tree.words[word.index - 1]
    tree.promote(noun, "mark" if clause else "case")
    if before.head is noun and (before.form.lower(), word.form.lower()) in FIXED:
        before.relation = word.relation
        tree.attach(word, before, "fixed")
    if noun.relation == "agent" and not clause:
        noun.relation = "obl:agent"
    elif noun.relation in ("prep", "dative", "agent", "pcomp", "advmod", "prt"):
        noun.relation = "prep"
        if clause:
            noun.relation = "acl" if noun.head and noun.head.upos in NOMINALS else "advcl"


def _demote_copula(tree: _Tree, be: Word) -> None:
    if tree.child(be, "expl"):
        be.upos = "VERB"
        if subject := tree.child(be, "attr"):
            subject.relation = "nsubj"
        return
    places = (one for one in tree.children[be.index] if one.relation == "prep" and one.index > be.index)
    if predicate := tree.child(be, "attr", "acomp") or next(places, None):
        be.upos = "AUX"
        tree.promote(predicate, "cop")


def _raise_object(tree: _Tree, clause: Word) -> None:
    """In "want dogs to bark" and "let dogs bark", UD makes "dogs" the object of the first verb."""
    verb, subject = clause.head, tree.child(clause, *SUBJECTS)
    if not verb or not subject or verb.upos != "VERB" or subject.index < verb.index:
        return
    helpers = [one for one in tree.children[clause.index] if one.relation in ("aux", "auxpass", "cop")]
    first = min([*helpers, clause], key=lambda word: word.index)
    untensed = first.xpos in ("TO", "VB", "VBG", "JJ", "JJR")
    if untensed and not tree.child(clause, "mark") and not tree.child(verb, "dobj"):
        tree.attach(subject, verb, "dobj")
        clause.relation = "xcomp"


def _flatten_conjuncts(tree: _Tree) -> None:
    for word in tree.words:
        if word.relation == "cc" and word.head:
            later = (one for one in tree.children[word.head.index] if one.index > word.index)
            if conjunct := next((one for one in later if one.relation == "conj"), None):
                tree.attach(word, conjunct, "cc")
    for word in reversed(tree.bottom_up()):
        head = word.head
        if word.relation != "conj" or not head or head.relation != "conj":
            continue
        # "Cats purr, but dogs bark and bite" has two coordinations: "bite" stays with "bark".
        if tree.child(word, *SUBJECTS, "case") or not tree.child(head, *SUBJECTS, "case"):
            tree.attach(word, head.head, "conj")


def _rename(tree: _Tree, word: Word) -> None:
    head = word.head
    if not head or not word.relation:
        return
    if word.relation == "prep" and head.upos in NOMINALS:
        word.relation = "nmod"
    elif word.relation == "npadvmod" and head.upos in NOMINALS:
        word.relation = "nmod:unmarked"
    elif word.relation == "nmod" and word.index < head.index and not tree.child(word, "case"):
        word.relation = "compound"
    elif word.relation == "aux" and word.xpos == "TO":
        word.relation = "mark"
    else:
        word.relation = RENAMED.get(word.relation, word.relation)


def to_ud(words: list[Word]) -> None:
    """Convert one sentence in place."""
    tree = _Tree(words)
    for word in tree.bottom_up():
        if tree.children[word.index]:
            _demote_preposition(tree, word)
    for word in tree.bottom_up():
        if word.upos in ("AUX", "VERB") and tree.children[word.index]:
            if word.lemma == "be":
                _demote_copula(tree, word)
            elif word.lemma in ("have", "do") and tree.child(word, "dobj"):
                word.upos = "VERB"
    for word in words:
        if word.relation == "ccomp":
            _raise_object(tree, word)
    _flatten_conjuncts(tree)
    for word in words:
        _rename(tree, word)
