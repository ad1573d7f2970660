"""The rules that link nouns to their contexts, over Universal Dependencies (docs/triples.md).

The trees are those that the scanner has checked: heads are in range, and there are no cycles.
"""

import numpy as np

from plsi.corpus._strings cimport Vocabulary

cpdef enum Dep:  # the relations that some rule tells apart
    OTHER, NSUBJ, NSUBJ_PASS, OTHER_SUBJECT, OBJ, IOBJ, OBL, OBL_AGENT, OBL_ARG, CASE, FIXED, CONJ, XCOMP, \
    CCOMP, ACL, AUX, AUX_PASS, COP, PARTICLE, AMOD, COMPOUND, FLAT, NMOD, POSS, APPOS, DET

cpdef enum Flag:  # what the rules ask of a word; plsi.corpus.annotation knows the languages
    NOUN = 1
    NAME = 2
    PRONOUN = 4
    VERB = 8
    ADJECTIVE = 16
    RELATIVE = 32
    PASSIVE = 64
    ACTIVE = 128
    DATIVE = 256
    FOCUS = 512
    GENITIVE = 1024
    LIGHT_VERB = 2048
    PASSIVE_SUFFIX = 4096
    COORDINATOR = 8192
    SUBJECT_CONTROL = 16384
    HYPHEN = 32768
    CAPITAL = 65536
    UNSPACED = 131072
    COPULA = 262144

cpdef enum Link:  # what a context word is to the noun
    GOVERNING_VERB, MODIFYING_ADJECTIVE, COMPOUND_HEAD, COMPOUND_MODIFIER, POSSESSED, POSSESSOR, CONJUNCT, \
    APPOSITION, PREPOSITION_HEAD, PREPOSITION_OBJECT, PREDICATE

cdef enum:
    NONE = -1
    MAX_CONJUNCTS = 64  # bounds the links of one word, however long a list runs
    CONJUNCT_REACH = 8
    MAX_MARKER = 8
    MAX_TERM = 4

AGENT_MARKERS = frozenset(["by", "によって", "により"])
cdef int CLAUSE = 1 << NSUBJ | 1 << NSUBJ_PASS | 1 << COP | 1 << AUX | 1 << AUX_PASS
cdef int MODIFIER = (
    1 << AMOD | 1 << COMPOUND | 1 << FLAT | 1 << NMOD | 1 << POSS | 1 << APPOS | 1 << OBL | 1 << OBL_ARG
)


cdef class _Rows:
    """Rows of six integers, in an array that grows."""

    cdef int[:, ::1] rows
    cdef Py_ssize_t n

    def __cinit__(self, Py_ssize_t capacity):
        self.rows = np.empty((capacity + 1, 6), np.int32)

    cdef inline int add(self, int a, int b, int c, int d, int e, int f=0) except -1:
        if self.n == self.rows.shape[0]:
            self.rows = np.resize(self.rows.base, (2 * self.n, 6))
        cdef int* row = &self.rows[self.n, 0]
        row[0], row[1], row[2], row[3], row[4], row[5] = a, b, c, d, e, f
        self.n += 1
        return 0

    cdef columns(self):
        return self.rows.base[:self.n].T


cdef class _Linker:
    cdef Vocabulary vocabulary
    cdef const int[::1] form, lemma, flags, head
    cdef int[::1] dep
    cdef int[::1] child, sibling  # each word's first dependent, and the next one of the same head
    cdef int[::1] has  # a bit for each Dep among the word's dependents
    cdef int[::1] subject, passive, antecedent
    cdef int[::1] first_term, last_term  # the word's rows in `terms`
    cdef _Rows links, terms
    cdef int wanted, nominal, subj, obj, iobj

    # Words

    cdef inline bint has_dep(self, int i, int dep) noexcept:
        return self.has[i] >> dep & 1

    cdef inline int find(self, int i, int dep) noexcept:
        if not self.has_dep(i, dep):
            return NONE
        i = self.child[i]
        while i != NONE and self.dep[i] != dep:
            i = self.sibling[i]
        return i

    cdef inline int find_flag(self, int i, int dep, int flag) noexcept:
        i = self.find(i, dep)
        while i != NONE and not (self.dep[i] == dep and self.flags[i] & flag):
            i = self.sibling[i]
        return i

    cdef inline int word(self, int i) noexcept:
        return self.vocabulary._lower[self.lemma[i]]

    cdef int join(self, int left, str joint, int right) except -1:
        if not left:
            return right
        return self.vocabulary.add(f"{self.vocabulary.strings[left]}{joint}{self.vocabulary.strings[right]}")

    cdef int extend_marker(self, int marker, int i) except -1:
        if self.flags[i] & FOCUS:
            return marker
        return self.join(marker, "" if self.flags[i] & UNSPACED else "_", self.vocabulary._lower[self.form[i]])

    cdef int marker(self, int noun) except -1:
        """The id of the noun's case marker, such as "because_of"; 0, the empty string, for none."""
        cdef int marker = 0, length = 0, part, i = self.find(noun, CASE)
        while i != NONE and length < MAX_MARKER:
            if self.dep[i] == CASE:
                marker = self.extend_marker(marker, i)
                length += 1
                part = self.find(i, FIXED)
                while part != NONE and length < MAX_MARKER:
                    if self.dep[part] == FIXED:
                        marker = self.extend_marker(marker, part)
                        length += 1
                    part = self.sibling[part]
            i = self.sibling[i]
        return marker

    cdef int verb(self, int i) except -1:
        cdef int verb = self.word(i), part = self.find_flag(i, AUX, LIGHT_VERB)
        if part == i + 1 and self.form[i] == self.lemma[i]:
            verb = self.join(verb, "", self.vocabulary.add("する"))
        part = self.find(i, PARTICLE)
        if part != NONE:
            verb = self.join(verb, "_", self.vocabulary._lower[self.form[part]])
        return verb

    # Output

    cdef int emit(self, int noun, int link, int word, int case, int source) except -1:
        """Link the noun, and each term that it heads unless the context word, at `source`, is part of that."""
        cdef int t
        if not (self.flags[noun] & self.nominal and self.wanted >> link & 1):
            return 0
        self.links.add(noun, self.lemma[noun], link, word, case, source)
        for t in range(self.first_term[noun], self.last_term[noun]):
            if not self.terms.rows[t, 3] <= source <= self.terms.rows[t, 4]:
                self.links.add(noun, self.terms.rows[t, 1], link, word, case, source)
        return 0

    cdef int conjuncts(self, int first, int* found) noexcept:
        """Fill `found` with `first` and the words conjoined to it, but for clauses; return how many."""
        cdef int n = 1, done = 0, i
        found[0] = first
        while done < n:
            i = self.find(found[done], CONJ)
            while i != NONE and n < MAX_CONJUNCTS:
                if self.dep[i] == CONJ and not (self.has_dep(i, COP) or self.has_dep(i, NSUBJ)):
                    found[n] = i
                    n += 1
                i = self.sibling[i]
            done += 1
        return n

    # Verbs

    cdef int argument(self, int noun, int head, int verb, int case) except -1:
        """Link a subject or an object, and its conjuncts."""
        cdef int[MAX_CONJUNCTS] group
        cdef int k
        for k in range(self.conjuncts(noun, group)):
            self.emit(self.referent(group[k]), GOVERNING_VERB, verb, case, head)
        return 0

    cdef inline int referent(self, int i) noexcept:
        cdef int head = self.head[i]
        if self.flags[i] & RELATIVE and i < head and self.antecedent[head] != NONE:
            return self.antecedent[head]
        return i

    cdef int oblique(self, int noun, int head, int verb) except -1:
        cdef int[MAX_CONJUNCTS] group
        cdef int k, i, marker, case = 0
        cdef bint passive = self.passive[head]
        if self.dep[noun] == OBL_AGENT:
            case = self.subj
        elif self.dep[noun] == OBL_ARG and (
            self.flags[noun] & DATIVE or self.find_flag(noun, DET, DATIVE) != NONE
        ):
            case = self.iobj
        for k in range(self.conjuncts(noun, group)):
            i = group[k]
            marker = self.marker(i)
            if marker:
                case = self.subj if self.is_agent(i, marker, passive or self.dep[noun] == OBL_AGENT) else marker
            if case:
                self.emit(self.referent(i), GOVERNING_VERB, verb, case, head)
        return 0

    cdef bint is_agent(self, int noun, int marker, bint passive) except -1:
        return self.dep[noun] == OBL_AGENT or (passive and self.vocabulary.strings[marker] in AGENT_MARKERS)

    cdef void resolve(self, int i) noexcept:
        """Find the subject, the voice and the antecedent of a clause, given those of the clause above."""
        cdef int head = self.head[i], dep = self.dep[i]
        cdef int subject = self.find(i, NSUBJ_PASS)
        cdef bint passive = subject != NONE or self.has_dep(i, AUX_PASS) or self.flags[i] & PASSIVE
        if self.find_flag(i, AUX, PASSIVE_SUFFIX) != NONE and not self.has_dep(i, OBJ):
            passive = True
        if subject == NONE:
            subject = self.find(i, NSUBJ)
        if head != NONE and subject == NONE and not self.has_dep(i, OTHER_SUBJECT):
            if dep == CONJ:
                subject = self.subject[head]
                # "were chased and bitten" shares the auxiliary; "were chased and ran" does not.
                if self.passive[head] and not (
                    self.flags[i] & ACTIVE or self.has_dep(i, AUX) or self.has_dep(i, OBJ)
                ):
                    passive = True
            elif dep == XCOMP:
                if not self.flags[head] & SUBJECT_CONTROL:
                    subject = self.find(head, OBJ if self.has_dep(head, OBJ) else IOBJ)
                if subject == NONE:
                    subject = self.subject[head]
        self.subject[i], self.passive[i] = subject, passive
        if dep == ACL:
            self.antecedent[i] = head
        elif head != NONE and (dep == CONJ or dep == XCOMP or dep == CCOMP):
            self.antecedent[i] = self.antecedent[head]

    cdef int link_verb(self, int i) except -1:
        cdef int verb = self.verb(i), c = self.child[i], dep
        # In "the plan is to leave", older treebanks make the plan a plain subject of leaving.
        if self.subject[i] != NONE and not self.subject[i] < self.find(i, COP) < i:
            self.argument(self.subject[i], i, verb, self.obj if self.passive[i] else self.subj)
        while c != NONE:
            dep = self.dep[c]
            if dep == OBJ or dep == IOBJ:
                self.argument(c, i, verb, self.obj if dep == OBJ else self.iobj)
            elif dep == OBL or dep == OBL_AGENT or dep == OBL_ARG:
                self.oblique(c, i, verb)
            c = self.sibling[c]
        return 0

    # Nouns and adjectives

    cdef int mutual(self, int i, int j, int link_of_i, int link_of_j, int case) except -1:
        if self.flags[i] & self.flags[j] & NOUN:
            self.emit(i, link_of_i, self.word(j), case, j)
            self.emit(j, link_of_j, self.word(i), case, i)
        return 0

    cdef int link_modifier(self, int i, int head) except -1:
        """Link a word, and its conjuncts, to the noun or adjective that it depends on."""
        cdef int[MAX_CONJUNCTS] group
        cdef int dep = self.dep[i], k, marker = 0
        if dep == APPOS:
            return self.mutual(i, head, APPOSITION, APPOSITION, 0)
        if dep == FLAT:  # a name hangs from its first word, where a compound hangs from its last
            return self.mutual(head, i, COMPOUND_HEAD, COMPOUND_MODIFIER, 0)
        for k in range(self.conjuncts(i, group)):
            i = group[k]
            if dep == AMOD:
                if self.flags[i] & (ADJECTIVE | VERB):
                    self.emit(head, MODIFYING_ADJECTIVE, self.word(i), 0, i)
            elif dep == COMPOUND:
                self.mutual(i, head, COMPOUND_HEAD, COMPOUND_MODIFIER, 0)
            elif dep == POSS:
                self.mutual(i, head, POSSESSED, POSSESSOR, 0)
            else:
                marker = self.marker(i) or marker
                if marker and self.flags[head] & ADJECTIVE:
                    self.emit(i, PREPOSITION_HEAD, self.word(head), marker, head)
                elif marker:
                    self.mutual(i, head, PREPOSITION_HEAD, PREPOSITION_OBJECT, marker)
                elif dep == NMOD and self.find_flag(i, DET, GENITIVE) != NONE:
                    self.mutual(i, head, POSSESSED, POSSESSOR, 0)
        return 0

    cdef int link_conjuncts(self, int first) except -1:
        cdef int[MAX_CONJUNCTS] group
        cdef int n = self.conjuncts(first, group), a, b
        for a in range(n):
            for b in range(a + 1, min(n, a + 1 + CONJUNCT_REACH)):
                if self.word(group[a]) != self.word(group[b]):
                    self.mutual(group[a], group[b], CONJUNCT, CONJUNCT, 0)
        return 0

    cdef int link_predicate(self, int i) except -1:
        cdef int[MAX_CONJUNCTS] group
        cdef int k
        for k in range(self.conjuncts(self.subject[i], group)):
            self.emit(self.referent(group[k]), PREDICATE, self.word(i), 0, i)
        return 0

    # Terms

    cdef inline bint in_compound(self, int i) noexcept:
        if self.flags[i] & HYPHEN:
            return False
        if self.dep[i] == AMOD:  # the New of New York
            return self.flags[i] & CAPITAL and self.flags[self.head[i]] & NAME
        return (self.dep[i] == COMPOUND or self.dep[i] == FLAT) and self.flags[i] & (NOUN | ADJECTIVE)

    cdef int find_terms(self, int noun) except -1:
        """Each run of words around `noun` that hangs together by compounding is a candidate term.

        Tabs join its words, since no word can hold one.
        """
        cdef int start = noun, end = noun, i, n = self.head.shape[0]
        cdef str ending = "", before = ""
        cdef list strings = self.vocabulary.strings
        while end + 1 < n and noun <= self.head[end + 1] <= end and self.in_compound(end + 1):
            end += 1
            if end - noun == MAX_TERM:
                return 0
            ending = f"{ending}\t{strings[self.form[end]]}"
        while True:
            # Not the "trust law" of "anti-trust law", nor the "York Times" of "New York Times".
            if start < end and not (
                start and (self.flags[start - 1] & HYPHEN or (
                    start < noun and self.head[start - 1] == start and self.in_compound(start - 1)
                ))
            ):
                i = self.vocabulary.add(f"{before}{strings[self.form[noun]]}{ending}")
                if end == noun and self.form[noun] != self.lemma[noun] and not self.flags[noun] & NAME:
                    self.terms.add(noun, self.vocabulary.add(before + strings[self.lemma[noun]]), i, start, end)
                else:
                    self.terms.add(noun, i, i, start, end)
            start -= 1
            if start < 0 or end - start == MAX_TERM:
                return 0
            if not (start < self.head[start] <= noun and self.in_compound(start)):
                return 0
            before = f"{strings[self.form[start]]}\t{before}"

    # The whole batch

    cdef int[::1] top_down(self):
        """Fill `child`, `sibling` and `has`, and list the words so that each comes after its head."""
        cdef int n = self.head.shape[0], i, head, done = 0, size = 0
        cdef int[::1] order = np.empty(n, np.int32)
        for i in range(n):
            # Japanese treebanks hang the first of "A と B" from the second, as a modifier.
            head = self.head[i]
            if (
                self.flags[i] & COORDINATOR and self.dep[i] == CASE and head != NONE and head == i - 1
                and self.dep[head] == NMOD and i + 1 < n and self.head[i + 1] != head and self.head[i + 1] != i
            ):
                self.dep[head], self.dep[i] = CONJ, OTHER
        for i in range(n - 1, -1, -1):
            head = self.head[i]
            if head == NONE:
                self.dep[i] = OTHER
                order[size] = i
                size += 1
            else:
                self.sibling[i] = self.child[head]
                self.child[head] = i
                self.has[head] |= 1 << self.dep[i]
        while done < size:
            i = self.child[order[done]]
            while i != NONE:
                order[size] = i
                size += 1
                i = self.sibling[i]
            done += 1
        return order[:size]

    cdef run(self, bint terms):
        cdef int[::1] order = self.top_down()
        cdef int k, i, dep, flags
        for k in range(order.shape[0]):
            i = order[k]
            if self.flags[i] & (VERB | ADJECTIVE) or self.has[i] & CLAUSE:
                self.resolve(i)
        for i in range(self.head.shape[0]):
            if terms and self.flags[i] & NOUN and self.has[i] & (1 << COMPOUND | 1 << FLAT | 1 << AMOD):
                self.first_term[i] = self.terms.n
                self.find_terms(i)
                self.last_term[i] = self.terms.n
        for i in range(self.head.shape[0]):
            dep, flags = self.dep[i], self.flags[i]
            if flags & (VERB | COPULA) == VERB and dep != FIXED and dep != CASE:
                self.link_verb(i)
            if self.wanted == 1 << GOVERNING_VERB:
                continue
            if 1 << dep & MODIFIER and self.flags[self.head[i]] & (NOUN | ADJECTIVE):
                self.link_modifier(i, self.head[i])
            if self.has_dep(i, CONJ) and dep != CONJ:
                self.link_conjuncts(i)
            if self.subject[i] != NONE and (
                flags & ADJECTIVE or (flags & NOUN and self.has_dep(i, COP) and not self.has_dep(i, CASE))
            ):
                self.link_predicate(i)


def link(Vocabulary vocabulary, batch, int wanted, bint pronouns, bint terms):
    """Apply the rules to the words of a batch. `wanted` has a bit for each Link to find.

    Returns the links as the rows (position of the noun, noun, Link, context word, case, position of the context
    word), in the order of the text, and the candidate terms as (position of the head, lemma, form, first
    position, last position).
    """
    cdef _Linker linker = _Linker()
    n = len(batch.head)
    linker.vocabulary = vocabulary
    linker.form, linker.lemma, linker.flags, linker.head = batch.form, batch.lemma, batch.flags, batch.head
    linker.dep = batch.relation.copy()
    linker.child, linker.sibling, linker.subject, linker.antecedent = np.full((4, n), NONE, np.int32)
    linker.has, linker.passive, linker.first_term, linker.last_term = np.zeros((4, n), np.int32)
    linker.links, linker.terms = _Rows(n), _Rows(n // 8)
    linker.wanted = wanted
    linker.nominal = NOUN | PRONOUN if pronouns else NOUN
    linker.subj, linker.obj, linker.iobj = [vocabulary.add(case) for case in ("subj", "obj", "iobj")]
    linker.run(terms)
    return linker.links.columns(), linker.terms.columns()[:5]
