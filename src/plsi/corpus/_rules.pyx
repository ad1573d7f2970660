"""The rules that link nouns to their contexts, over Universal Dependencies (docs/method/triples.md).

The trees are those that the scanner has checked: heads are in range, and there are no cycles.
"""

import numpy as np

from plsi.corpus._strings cimport Vocabulary

cpdef enum Link:  # what a context word is to the noun
    GOVERNING_VERB, MODIFYING_ADJECTIVE, COMPOUND_HEAD, COMPOUND_MODIFIER, POSSESSED, POSSESSOR, CONJUNCT, \
    APPOSITION, PREPOSITION_HEAD, PREPOSITION_OBJECT, PREDICATE, FOLLOWING_ADJECTIVE, POSTPOSITION_HEAD, \
    POSTPOSITION_OBJECT

cdef enum:
    NONE = -1
    MAX_CONJUNCTS = 64  # bounds the links of one word, however long a list runs
    CONJUNCT_REACH = 8
    MAX_MARKER = 8

AGENT_MARKERS = frozenset(["by", "によって", "により"])
INFINITIVE_ENDINGS = ("en", "ern", "eln", "tun", "sein", "aan", "zijn")  # German and Dutch
cdef int SHARES_CASE = 1 << DET | 1 << FLAT | 1 << CONJ
cdef int CLAUSE = 1 << NSUBJ | 1 << NSUBJ_PASS | 1 << COP | 1 << AUX | 1 << AUX_PASS
cdef int MODIFIER = (  # of a noun or an adjective; a verbal noun or a participle can have objects
    1 << COMPOUND | 1 << FLAT | 1 << NMOD | 1 << ADVERBIAL_NMOD | 1 << POSS | 1 << APPOS
    | 1 << OBL | 1 << OBL_ARG | 1 << OBJ | 1 << IOBJ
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
    cdef const int[::1] form, lemma, flags, case, head
    cdef int[::1] dep
    cdef int[::1] child, sibling  # each word's first dependent, and the next one of the same head
    cdef int[::1] has  # a bit for each Dep among the word's dependents
    cdef int[::1] subject, passive, antecedent
    cdef _Rows links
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

    # Case

    cdef int extend_marker(self, int marker, int i, bint across_noun) except -1:
        if self.flags[i] & FOCUS:
            return marker
        cdef str joint = "" if self.flags[i] & UNSPACED and not across_noun else "_"
        cdef int word = self.vocabulary._lower[self.form[i]]
        # An adposition has its usual spelling as its case. One that begins a set phrase stays as it is.
        if self.flags[i] & ADPOSITION and not self.has_dep(i, FIXED):
            word = self.case[i]
        return self.join(marker, joint, word)

    cdef int marker(self, int noun) except -1:
        """The id of the noun's case marker, such as "because_of"; 0, the empty string, for none."""
        cdef int marker = 0, length = 0, part, i = self.find(noun, CASE), previous = i
        while i != NONE and length < MAX_MARKER:
            if self.dep[i] == CASE:
                marker = self.extend_marker(marker, i, previous < noun < i)
                length += 1
                previous = i
                part = self.find(i, FIXED)
                while part != NONE and length < MAX_MARKER:
                    if self.dep[part] == FIXED:
                        marker = self.extend_marker(marker, part, False)
                        length += 1
                    part = self.sibling[part]
            i = self.sibling[i]
        return marker

    cdef bint has_postposition(self, int noun) noexcept:
        cdef int i = self.find(noun, CASE)
        while i != NONE and not (i > noun and self.dep[i] == CASE):
            i = self.sibling[i]
        return i != NONE

    cdef inline bint shows_case(self, int i) noexcept:
        return self.case[i] and not self.flags[i] & ADPOSITION

    cdef int inflected(self, int noun) noexcept:
        """The word that shows the noun's case: itself, its article, the end of its name or list, or NONE."""
        cdef int found = NONE, i = self.child[noun]
        if self.shows_case(noun):
            return noun
        while i != NONE:
            if 1 << self.dep[i] & SHARES_CASE and self.shows_case(i):
                found = i
            i = self.sibling[i]
        return found

    # Verbs of several words

    cdef int verb(self, int i) except -1:
        cdef int verb = self.word(i), part = self.find_flag(i, AUX, LIGHT_VERB), particle
        if part == i + 1 and self.form[i] == self.lemma[i]:
            verb = self.join(verb, "", self.vocabulary.add("する"))
        part = self.find(i, PREVERB if self.has_dep(i, PREVERB) else PARTICLE)
        if part == NONE:
            return verb
        particle = self.vocabulary._lower[self.form[part]]
        if not self.is_prefix(part, verb):
            return self.join(verb, "_", particle)
        if self.vocabulary.strings[verb].startswith(self.vocabulary.strings[particle]):
            return verb  # some lemmatizers have put it there
        return self.join(particle, "", verb)

    cdef bint is_prefix(self, int particle, int verb) except -1:
        """Whether the infinitive is one word that begins with the particle: teilnehmen, but pick up."""
        if self.dep[particle] == PREVERB or self.flags[particle] & SEPARABLE:
            return True
        if self.flags[particle] & (PHRASAL | VERB):
            return False
        return self.vocabulary.strings[verb].endswith(INFINITIVE_ENDINGS)

    # Output

    cdef int emit(self, int noun, int link, int word, int case, int source) except -1:
        if self.flags[noun] & self.nominal and self.wanted >> link & 1:
            self.links.add(noun, self.lemma[noun], link, word, case, source)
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
        """Link an oblique and its conjuncts. One that has no marker or case shares the one before it."""
        cdef int[MAX_CONJUNCTS] group
        cdef int k, i, marker, case = self.subj if self.dep[noun] == OBL_AGENT else 0
        cdef bint marked = self.dep[noun] == OBL_AGENT, passive = self.passive[head] or marked
        for k in range(self.conjuncts(noun, group)):
            i = group[k]
            marker = self.marker(i)
            if marker:
                marked = True
                case = self.subj if self.is_agent(i, marker, passive) else marker
            elif not marked:
                case = self.bare_case(i, self.dep[noun] == OBL_ARG) or case
            if case:
                self.emit(self.referent(i), GOVERNING_VERB, verb, case, head)
        return 0

    cdef bint is_agent(self, int noun, int marker, bint passive) except -1:
        return self.dep[noun] == OBL_AGENT or (passive and self.vocabulary.strings[marker] in AGENT_MARKERS)

    cdef int bare_case(self, int noun, bint is_argument) noexcept:
        cdef int inflected = self.inflected(noun)
        if inflected == NONE:
            return 0
        return self.iobj if is_argument and self.flags[inflected] & DATIVE else self.case[inflected]

    cdef void resolve(self, int i) noexcept:
        """Find the subject, the voice and the antecedent of a clause, given those of the clause above."""
        cdef int head = self.head[i], dep = self.dep[i]
        cdef int subject = self.find(i, NSUBJ_PASS)
        cdef bint passive = subject != NONE or self.has_dep(i, AUX_PASS) or self.flags[i] & PASSIVE
        if self.find_flag(i, AUX, PASSIVE_SUFFIX) != NONE and not self.has_dep(i, OBJ):
            passive = True
        if subject == NONE:
            subject = self.find(i, NSUBJ)
        if subject == NONE:  # a Korean topic
            subject = self.find_flag(i, DISLOCATED, WITH_PARTICLES)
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
            if dep == OBJ:
                self.argument(c, i, verb, self.obj)
            elif dep == IOBJ:  # in Russian treebanks also an instrumental
                self.argument(c, i, verb, self.bare_case(c, True) or self.iobj)
            elif dep == OBL or dep == OBL_AGENT or dep == OBL_ARG or dep == ADVERBIAL_NMOD:
                self.oblique(c, i, verb)
            c = self.sibling[c]
        return 0

    # Nouns and adjectives

    cdef int mutual(self, int i, int j, int link_of_i, int link_of_j, int case) except -1:
        if self.flags[i] & self.flags[j] & NOUN:
            self.emit(i, link_of_i, self.word(j), case, j)
            self.emit(j, link_of_j, self.word(i), case, i)
        return 0

    cdef int compound(self, int i, int j) except -1:
        return self.mutual(min(i, j), max(i, j), COMPOUND_HEAD, COMPOUND_MODIFIER, 0)

    cdef int link_by_case(self, int i, int head, int case, bint case_follows) except -1:
        cdef bint head_last = case_follows and i < head
        cdef int link = POSTPOSITION_HEAD if head_last else PREPOSITION_HEAD
        if self.flags[head] & ADJECTIVE:
            return self.emit(i, link, self.word(head), case, head)
        return self.mutual(i, head, link, POSTPOSITION_OBJECT if head_last else PREPOSITION_OBJECT, case)

    cdef int link_adjectives(self, int first, int noun) except -1:
        cdef int[MAX_CONJUNCTS] group
        cdef int k, i
        for k in range(self.conjuncts(first, group)):
            i = group[k]
            if self.flags[i] & (ADJECTIVE | VERB):
                self.emit(noun, MODIFYING_ADJECTIVE if i < noun else FOLLOWING_ADJECTIVE, self.word(i), 0, i)
        return 0

    cdef int link_modifier(self, int first, int head) except -1:
        """Link a noun, and its conjuncts, to the noun or adjective that it depends on."""
        cdef int[MAX_CONJUNCTS] group
        cdef int dep = self.dep[first], k, i, own, marker = 0, inflected = NONE
        cdef bint marker_follows = False, before_noun = first < head and self.flags[head] & NOUN
        if dep == APPOS:
            return self.mutual(first, head, APPOSITION, APPOSITION, 0)
        if dep == FLAT:
            return self.compound(head, first)
        for k in range(self.conjuncts(first, group)):
            i = group[k]
            own = 0 if dep == POSS and first < head else self.marker(i)  # the 's of a possessor is none
            if own:
                marker, marker_follows = own, self.has_postposition(i)
            own = self.inflected(i)
            if own != NONE:
                inflected = own
            if dep == COMPOUND:
                self.compound(i, head)
            elif marker:
                self.link_by_case(i, head, marker, marker_follows)
            elif before_noun and (dep == POSS or (inflected != NONE and self.flags[inflected] & GENITIVE)):
                self.mutual(i, head, POSSESSED, POSSESSOR, 0)
            elif inflected != NONE:
                self.link_by_case(i, head, self.case[inflected], True)
            elif dep == NMOD or dep == POSS:
                self.compound(i, head)
        return 0

    cdef int link_stem(self, int i) except -1:
        """The scanner has made one word of a stem and its suffix. The stem has the suffix as its context."""
        suffix = self.vocabulary.strings[self.form[i + 1]].removeprefix(self.vocabulary.strings[self.form[i]])
        return self.emit(i, COMPOUND_HEAD, self.vocabulary.add(suffix), 0, i + 1)

    cdef int link_conjuncts(self, int first) except -1:
        cdef int[MAX_CONJUNCTS] group
        cdef int n = self.conjuncts(first, group), a, b
        for a in range(n):
            for b in range(a + 1, min(n, a + 1 + CONJUNCT_REACH)):
                if self.word(group[a]) != self.word(group[b]):
                    self.mutual(group[a], group[b], CONJUNCT, CONJUNCT, 0)
        return 0

    cdef int link_predicate(self, int i) except -1:
        """A predicate in a local case says where the subject is, as a modifier would."""
        cdef int[MAX_CONJUNCTS] group
        cdef int k, subject
        for k in range(self.conjuncts(self.subject[i], group)):
            subject = self.referent(group[k])
            if self.flags[i] & (ADJECTIVE | PREDICATIVE) or not self.case[i]:
                self.emit(subject, PREDICATE, self.word(i), 0, i)
            else:
                self.link_by_case(i, subject, self.case[i], True)
        return 0

    cdef inline bint is_predicate(self, int i) noexcept:
        if self.flags[i] & (ADJECTIVE | WITH_COPULA):
            return True
        return self.flags[i] & NOUN and self.has_dep(i, COP) and not self.has_dep(i, CASE)

    # The whole batch

    cdef void relabel(self) noexcept:
        """Undo the conventions of Japanese and Korean treebanks that hide a conjunct or an oblique."""
        cdef int n = self.head.shape[0], i, head, dep
        for i in range(n):
            head, dep = self.head[i], self.dep[i]
            # The first of "A と B" and of "A 、 B" hangs from the second, as a modifier.
            if (
                self.flags[i] & COORDINATOR and head != NONE and head == i - 1 and self.dep[head] == NMOD
                and i + 1 < n and self.head[i + 1] != head and self.head[i + 1] != i
            ):
                self.dep[head], self.dep[i] = CONJ, OTHER
            # A noun with a case particle is an advcl or an advmod or, if it is the topic, dislocated.
            if self.flags[i] & WITH_PARTICLES and (dep == OTHER or (dep == DISLOCATED and self.case[i])):
                self.dep[i] = OBL

    cdef int[::1] top_down(self):
        """Fill `child`, `sibling` and `has`, and list the words so that each comes after its head."""
        cdef int n = self.head.shape[0], i, head, done = 0, size = 0
        cdef int[::1] order = np.empty(n, np.int32)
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

    cdef run(self):
        self.relabel()
        cdef int[::1] order = self.top_down()
        cdef int k, i, dep, flags
        for k in range(order.shape[0]):
            i = order[k]
            if self.flags[i] & (VERB | ADJECTIVE | WITH_COPULA) or self.has[i] & CLAUSE:
                self.resolve(i)
        for i in range(self.head.shape[0]):
            dep, flags = self.dep[i], self.flags[i]
            if flags & (VERB | COPULA) == VERB and dep != FIXED and dep != CASE:
                self.link_verb(i)
            if self.wanted == 1 << GOVERNING_VERB:
                continue
            if dep == AMOD and self.flags[self.head[i]] & (NOUN | ADJECTIVE):
                self.link_adjectives(i, self.head[i])
            elif 1 << dep & MODIFIER and self.flags[self.head[i]] & (NOUN | ADJECTIVE):
                self.link_modifier(i, self.head[i])
            elif dep == STEM:
                self.link_stem(i)
            if self.has_dep(i, CONJ) and dep != CONJ:
                self.link_conjuncts(i)
            if self.subject[i] != NONE and self.is_predicate(i):
                self.link_predicate(i)


def link(Vocabulary vocabulary, batch, int wanted, bint pronouns):
    """Apply the rules to the words of a batch. `wanted` has a bit for each Link to find.

    Returns the links as the rows (position of the noun, noun, Link, context word, case, position of the
    context word), in the order of the text.
    """
    cdef _Linker linker = _Linker()
    n = len(batch.head)
    linker.vocabulary = vocabulary
    linker.form, linker.lemma, linker.flags, linker.head = batch.form, batch.lemma, batch.flags, batch.head
    linker.case, linker.dep = batch.case, batch.relation.copy()
    linker.child, linker.sibling, linker.subject, linker.antecedent = np.full((4, n), NONE, np.int32)
    linker.has, linker.passive = np.zeros((2, n), np.int32)
    linker.links = _Rows(n)
    linker.wanted = wanted
    linker.nominal = NOUN | PRONOUN if pronouns else NOUN
    linker.subj, linker.obj, linker.iobj = [vocabulary.add(case) for case in ("subj", "obj", "iobj")]
    linker.run()
    return linker.links.columns()
