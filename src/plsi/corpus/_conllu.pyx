"""Scan CoNLL-U into integer arrays.

The five columns from FORM to FEATS repeat together, so they are looked up as one string: a word line
costs two hash probes, and strings are made only of what has not been met before.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

from unicodedata import normalize

import numpy as np

from plsi.corpus._rules cimport Dep, Flag
from plsi.corpus._strings cimport Vocabulary

cdef enum:
    SHORTEST_LINE = 11  # an ID, nine tabs and a line end
    ROOT = -1
    NO_HEAD = -2
    LARGE = 100000000
    LONGEST_STEM = 16  # letters; bounds a word, however long a chain of suffixes runs

cdef enum:  # the rows of the array that Scanner.scan fills
    FORM, LEMMA, UPOS, FLAGS, CASE, RELATION, HEAD, LINE, VISIT, N_ROWS

cdef enum:  # a word's entry has its values from FORM to CASE, and then:
    INNER_LEMMA = 5  # its lemma where it does not begin the sentence
    N_VALUES = 6

ctypedef const char* Text

cdef struct Entry:
    Text text  # NULL in a free slot
    uint32_t length
    uint32_t hash
    int values[N_VALUES]


class BadLine(Exception):
    """Its arguments are the index of a line within the scanned bytes, and what is wrong there."""


cdef inline uint32_t _hash(Text text, Py_ssize_t length) noexcept nogil:
    cdef uint64_t h = length, word = 0
    cdef Py_ssize_t i = 0
    while i + 8 < length:
        memcpy(&word, text + i, 8)
        h = (h ^ word) * 0x9E3779B97F4A7C15ULL
        h ^= h >> 29
        i += 8
    if length >= 8:
        memcpy(&word, text + length - 8, 8)
    else:
        for i in range(length):
            word = word << 8 | <unsigned char> text[i]
    return ((h ^ word) * 0xD6E8FEB86659FD93ULL) >> 32


cdef class _Memo:
    """Remember the integers that `function` makes of a piece of a line."""

    cdef object function, table
    cdef list texts  # owns what the entries point to
    cdef Entry* entries
    cdef uint32_t mask

    def __cinit__(self, function, *_):
        self.function = function
        self.texts = []
        self._allocate(256)

    cdef _allocate(self, Py_ssize_t size):
        cdef unsigned char[::1] view = np.zeros(size * sizeof(Entry), np.uint8)
        self.table = view.base
        self.entries = <Entry*> &view[0]
        self.mask = size - 1

    cdef Entry* _free_slot(self, uint32_t hash) noexcept:
        while self.entries[hash & self.mask].text:
            hash += 1
        return self.entries + (hash & self.mask)

    cdef int compute(self, Text text, Py_ssize_t length, int* values) except -1:
        for i, value in enumerate(self.function(text[:length].decode())[:N_VALUES]):
            values[i] = value
        return 0

    cdef Entry* _learn(self, Text text, Py_ssize_t length, uint32_t hash) except NULL:
        cdef bytes owned = text[:length]
        cdef Entry new
        new.text, new.length, new.hash = owned, length, hash
        self.compute(text, length, new.values)
        cdef Entry* old = self.entries
        cdef Py_ssize_t i, size = <Py_ssize_t> self.mask + 1
        if 2 * len(self.texts) > size:
            kept = self.table  # alive until its entries have moved
            self._allocate(2 * size)
            for i in range(size):
                if old[i].text:
                    self._free_slot(old[i].hash)[0] = old[i]
        self.texts.append(owned)
        cdef Entry* entry = self._free_slot(hash)
        entry[0] = new
        return entry

    cdef inline Entry* get(self, Text text, Py_ssize_t length) except NULL:
        cdef uint32_t hash = _hash(text, length), at = hash
        cdef Entry* entry = self.entries + (at & self.mask)
        while entry.text:
            if entry.hash == hash and entry.length == length and memcmp(entry.text, text, length) == 0:
                return entry
            at += 1
            entry = self.entries + (at & self.mask)
        return self._learn(text, length, hash)


cdef str _string(Text start, Text end):
    cdef Text at = start
    while at < end and <unsigned char> at[0] < 128:
        at += 1
    return start[:end - start].decode() if at == end else normalize("NFC", start[:end - start].decode())


cdef bint _adds_marks(str form, str lemma) noexcept:
    """Whether the lemma has more than its form of a sign that parts morphemes or lemmas."""
    cdef Py_UCS4 sign
    for sign in lemma:
        if sign in "#+=_| " and lemma.count(sign) > form.count(sign):
            return True
    return False


cdef class _Types(_Memo):
    """From the columns FORM to FEATS, the ids of the form and the lemma, the UPOS, the flags and the case."""

    cdef Vocabulary vocabulary
    cdef _Memo tags
    cdef object annotation
    cdef dict lemma_flags, initial_flags

    def __cinit__(self, annotation, Vocabulary vocabulary):
        def of_tags(columns):
            upos, flags, case = annotation.of_tags(columns)
            return upos, flags, vocabulary.add(case)

        self.annotation, self.vocabulary, self.tags = annotation, vocabulary, _Memo(of_tags)
        self.lemma_flags, self.initial_flags = annotation.LEMMA_FLAGS, {}

    cdef int compute(self, Text text, Py_ssize_t length, int* values) except -1:
        cdef Text end = text + length
        cdef Py_ssize_t i, n_tabs = 0
        for i in range(length):
            n_tabs += text[i] == b"\t"
        if n_tabs != 4:
            values[FORM] = 0  # the empty string, which the scanner refuses
            return 0
        cdef Text after_form = <Text> memchr(text, b"\t", length)
        cdef Text after_lemma = <Text> memchr(after_form + 1, b"\t", end - after_form - 1)
        cdef int* tags = self.tags.get(after_lemma + 1, end - after_lemma - 1).values
        cdef str form = _string(text, after_form), lemma = _string(after_form + 1, after_lemma)
        cdef bint no_lemma = lemma == "_" or not lemma
        values[FORM] = self.vocabulary.add(form)
        values[UPOS], values[FLAGS], values[CASE] = tags[0], tags[1], tags[2]
        if no_lemma:
            lemma = form
        if values[FLAGS] & Flag.ADPOSITION:
            values[CASE] = self.vocabulary.add(self.annotation.of_adposition(form, lemma))
        if _adds_marks(form, lemma):
            columns = _string(after_lemma + 1, end)
            lemma, values[UPOS], values[FLAGS], case = self.annotation.of_marked_lemma(form, lemma, columns)
            values[CASE] = self.vocabulary.add(case) or values[CASE]
        values[LEMMA] = values[INNER_LEMMA] = values[FORM] if lemma == form else self.vocabulary.add(lemma)
        cdef int lower = self.vocabulary._lower[values[LEMMA]]
        if no_lemma and not values[FLAGS] & Flag.NAME:
            values[LEMMA] = lower
            if not values[FLAGS] & Flag.NOUN:  # a German noun keeps its capital
                values[INNER_LEMMA] = lower
        initial = form[:1]
        if initial not in self.initial_flags:
            self.initial_flags[initial] = self.annotation.of_initial(initial)
        values[FLAGS] |= <int> self.initial_flags[initial]
        values[FLAGS] |= <int> self.lemma_flags.get(self.vocabulary.strings[lower], 0)
        return 0


cdef inline Text _tab_before(Text at, Text first) noexcept nogil:
    """The last tab before `at`; `first` is a tab, at which the search ends."""
    if at > first:
        at -= 1
    while at[0] != b"\t":
        at -= 1
    return at


cdef inline Text _digits(Text at, int* value) noexcept nogil:
    cdef int number = 0
    while b"0" <= at[0] <= b"9":
        number = 10 * min(number, LARGE) + (at[0] - 48)
        at += 1
    value[0] = number
    return at


cdef _bad_line(Text start, Text end, int line, str cause):
    """`cause`, unless the line has a more basic fault."""
    columns = start[:end - start].count(b"\t") + 1
    if columns != 10:
        cause = f"a CoNLL-U line has 10 columns with tabs between them, and this one has {columns}"
    return BadLine(line, cause)


cdef bint _link(int[:, ::1] words, int start, int end) except -1:
    """Check the heads of a sentence, make them indices into the batch, and say whether it has a tree."""
    cdef int* head = &words[HEAD, 0]
    cdef int* visit = &words[VISIT, 0]
    cdef bint tree = head[start] != NO_HEAD
    cdef int i, at
    for i in range(start, end):
        if (head[i] != NO_HEAD) != tree:
            at = i if tree else start
            raise BadLine(words[LINE, at], "this word has no HEAD, though others in its sentence have one")
        if head[i] > end - start:
            raise BadLine(words[LINE, i], f"HEAD is out of range: the sentence has {end - start} words")
        head[i] = start + head[i] - 1 if head[i] > 0 else ROOT
        visit[i] = -1
    for i in range(start, end):
        at = i
        while at != ROOT and visit[at] < 0:
            visit[at] = i
            at = head[at]
        if at != ROOT and visit[at] == i:
            raise BadLine(words[LINE, at], "the HEADs form a cycle through this word")
    return tree


cdef class Scanner:
    """Reads words into `vocabulary`, and gives them the codes and flags that `annotation` defines."""

    cdef Vocabulary vocabulary
    cdef _Memo types, relations

    def __cinit__(self, Vocabulary vocabulary, annotation):
        self.vocabulary = vocabulary
        self.types = _Types(annotation, vocabulary)
        self.relations = _Memo(annotation.of_relation)

    cdef int finish(self, int[:, ::1] words, int start, int end) except -1:
        """Mend what a word cannot tell by itself, in a sentence whose heads are checked."""
        cdef int i
        for i in range(start, end - 1):
            if words[FLAGS, i + 1] & Flag.SUFFIX and words[HEAD, i] == i + 1:
                self.join_suffix(words, i)
        return 0

    cdef int join_suffix(self, int[:, ::1] words, int stem) except -1:
        """Make the suffix after `stem` stand for the whole word."""
        cdef list strings = self.vocabulary.strings
        cdef int row
        if words[RELATION, stem] == Dep.COMPOUND and len(strings[words[FORM, stem]]) <= LONGEST_STEM:
            words[RELATION, stem] = Dep.STEM
            for row in FORM, LEMMA:
                whole = strings[words[row, stem]] + strings[words[row, stem + 1]]
                words[row, stem + 1] = self.vocabulary.add(whole)
        return 0

    def scan(self, bytes data):
        """Read the sentences of `data` that are complete.

        Returns their words as the rows (form, lemma, upos, flags, case, relation, head); the first word and
        the first byte of each sentence and of what is left unread; the number of sentences with a tree;
        (sentence, comment) for each comment that begins a document, in what is unread too; and
        the number of lines read.
        """
        cdef Py_ssize_t capacity = len(data) // SHORTEST_LINE + 2
        words_array = np.empty((N_ROWS, capacity), np.int32)
        starts_array = np.empty(capacity, np.int32)
        offsets_array = np.empty(capacity, np.int64)
        cdef int[:, ::1] words = words_array
        cdef int[::1] starts = starts_array
        cdef int64_t[::1] offsets = offsets_array
        cdef list documents = [], begun = []
        cdef Text base = data
        cdef Text stop = base + len(data)
        cdef Text start
        cdef Text end = base - 1
        cdef Text after_word = base
        cdef Text at, first, before_head, before_relation, before_deps
        cdef Entry* entry
        cdef int n = 0, n_sentences = 0, n_trees = 0, line = -1, lines_read = 0, number
        cdef bint blank
        starts[0] = offsets[0] = 0

        while True:
            start = end + 1
            end = <Text> memchr(start, b"\n", stop - start)
            if end == NULL:
                break
            line += 1
            at = start
            while at[0] == b" " or at[0] == b"\t":
                at += 1
            if at[0] == b"#":
                at += 1 + (at[1] == b" ")
                if end - at >= 6 and memcmp(at, b"newdoc", 6) == 0:
                    comment = at[6:end - at].decode()
                    if not begun or comment.strip(" _\t")[:2] in ("", "id"):  # not "newdoc_title"
                        begun.append(comment)
                continue
            first = _digits(at, &number)
            blank = first == at and (at == end or start[:end - start].decode().isspace())
            # Where `cat` has joined files, only the first word of the next sentence shows the end.
            if n > starts[n_sentences] and (blank or (number == 1 and first[0] != b".")):
                n_trees += _link(words, starts[n_sentences], n)
                self.finish(words, starts[n_sentences], n)
                n_sentences += 1
                starts[n_sentences] = n
                offsets[n_sentences] = after_word - base
                lines_read = words[LINE, n - 1] + 1
            if blank or (first > at and (first[0] == b"-" or first[0] == b".") and b"0" <= first[1] <= b"9"):
                continue  # the range of a multi-word token, or an empty node
            if first[0] != b"\t" or number != n - starts[n_sentences] + 1:
                raise _bad_line(start, end, line, f"the ID should be {n - starts[n_sentences] + 1}")
            if number == 1 and begun:  # all but the last are empty
                documents += [(n_sentences, comment) for comment in begun]
                begun = []

            before_deps = _tab_before(_tab_before(end, first), first)
            before_relation = _tab_before(before_deps, first)
            before_head = _tab_before(before_relation, first)
            entry = self.types.get(first + 1, max(before_head - first - 1, 0))
            if not entry.values[FORM]:
                raise _bad_line(start, end, line, "FORM is empty")
            words[FORM, n], words[UPOS, n] = entry.values[FORM], entry.values[UPOS]
            words[LEMMA, n] = entry.values[LEMMA if number == 1 else INNER_LEMMA]
            words[FLAGS, n], words[CASE, n] = entry.values[FLAGS], entry.values[CASE]
            entry = self.relations.get(before_relation + 1, before_deps - before_relation - 1)
            words[RELATION, n] = entry.values[0]
            if before_relation - before_head == 2 and before_head[1] == b"_":
                number = NO_HEAD
            elif _digits(before_head + 1, &number) != before_relation or before_relation - before_head < 2:
                raise BadLine(line, "HEAD must be the ID of a word, or 0 for the root")
            words[HEAD, n], words[LINE, n] = number, line
            after_word = end + 1
            n += 1

        return (
            words_array[:LINE, :starts[n_sentences]].copy(),
            starts_array[:n_sentences + 1].copy(),
            offsets_array[:n_sentences + 1].copy(),
            n_trees,
            documents + [(n_sentences, comment) for comment in begun],
            lines_read,
        )


def spelt_out(bytes data, Py_ssize_t offset):
    """The text of the sentence that the scanner found at `offset`, from its forms; None if `data` ends first."""
    cdef Text base = data
    cdef Text stop = base + len(data), start = min(base + offset, stop), end, at, form, last_column
    cdef bytearray text = bytearray()
    cdef int first, through, spelt = 0, last = 0  # the last ID that a token covers, and the last ID of a word
    while True:
        end = <Text> memchr(start, b"\n", stop - start)
        if end == NULL:
            return None
        while start[0] == b" " or start[0] == b"\t":
            start += 1
        at = _digits(start, &first)
        if last and (start == end or (first == 1 and at[0] != b".")):
            return text.decode(errors="replace").strip()
        through = first
        if at > start and at[0] == b"-":
            at = _digits(at + 1, &through)
        elif at > start and at[0] == b"\t":
            last = first
        form = <Text> memchr(at + 1, b"\t", end - at - 1) if start < at < end and at[0] == b"\t" else NULL
        if form != NULL and first > spelt:
            last_column = _tab_before(end, at)
            text += at[1:form - at]
            if end - last_column < 13 or b"SpaceAfter=No" not in last_column[:end - last_column]:
                text.append(32)
            spelt = through
        start = end + 1
