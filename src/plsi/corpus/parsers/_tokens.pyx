"""Cut UTF-8 text into tokens and sentences, without the interpreter's lock.

A line is a paragraph, and a record separator (0x1E) begins a document. The bytes are valid UTF-8.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, strncmp

from unicodedata import category

import numpy as np

from plsi.corpus._strings cimport Vocabulary

from plsi.scripts import plain_form

cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISALNUM(uint32_t)
    bint Py_UNICODE_ISSPACE(uint32_t)
    bint Py_UNICODE_ISUPPER(uint32_t)
    bint Py_UNICODE_ISLOWER(uint32_t)
    bint Py_UNICODE_ISDIGIT(uint32_t)

cdef enum:
    # What a character is.
    WORD = 1
    UPPER = 2
    LOWER = 4
    DIGIT = 8
    SPACE = 16
    HYPHEN = 32
    APOSTROPHE = 64
    STOP = 128
    CLOSING = 256
    VOWEL = 512
    TABLED = 0x2100  # code points; the combining marks of the scripts in use lie below
    DOCUMENT = 0x1E
    MAX_SENTENCE = 1000  # tokens; text without full stops is cut here

ctypedef const uint8_t* Text

cdef struct Character:
    int kind
    int size  # in bytes

cdef int[TABLED] KINDS


cdef inline int _plain_kind(uint32_t code) noexcept nogil:
    return (
        WORD * (Py_UNICODE_ISALNUM(code) != 0)
        | UPPER * (Py_UNICODE_ISUPPER(code) != 0)
        | LOWER * (Py_UNICODE_ISLOWER(code) != 0)
        | DIGIT * (Py_UNICODE_ISDIGIT(code) != 0)
        | SPACE * (Py_UNICODE_ISSPACE(code) != 0)
    )


cdef _fill_table():
    for code in range(TABLED):
        KINDS[code] = WORD if 0x300 <= code and category(chr(code))[0] == "M" else _plain_kind(code)
        KINDS[code] |= VOWEL if code > 127 else 0  # so only Latin letters can make an abbreviation
    for kind, characters in (
        (WORD, "_\u200c\u200d"),
        (SPACE, "\0\u200b\u200e\u200f"),
        (HYPHEN, "-‐‑·"),
        (APOSTROPHE, "'’"),
        (STOP, ".!?…।؟۔።։"),
        (CLOSING, "\"')]”’»«“"),
        (VOWEL, "aeiouyAEIOUY"),
    ):
        for character in characters:
            KINDS[ord(character)] |= kind


_fill_table()


cdef inline Character _at(Text at) noexcept nogil:
    cdef uint32_t code = at[0]
    if code < 0x80:
        return Character(KINDS[code], 1)
    cdef int i, size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> size
    for i in range(1, size):
        code = code << 6 | at[i] & 0x3F
    return Character(KINDS[code] if code < TABLED else _plain_kind(code) | VOWEL, size)


cdef inline Text _past(Text at, int kind) noexcept nogil:
    cdef Character character = _at(at)
    while character.kind & kind:
        at += character.size
        character = _at(at)
    return at


cdef Text _address_end(Text at) noexcept nogil:
    """Up to the next blank, less any punctuation at the end."""
    cdef Text end = at
    cdef Character character = _at(at)
    while not character.kind & SPACE:
        at += character.size
        end = at if character.kind & WORD else end
        character = _at(at)
    return end


cdef inline bint _is_home(Text at) noexcept nogil:
    """Whether a path with a user's name begins here. Cut at its slashes, it would make a word of that."""
    return not (strncmp(<const char*> at, b"/home/", 6) and strncmp(<const char*> at, b"/Users/", 7))


cdef inline bint _is_domain(Text start, Text end) noexcept nogil:
    """Whether a host's name may end so, as in "example.com/kim". Most names that end in js are of programs."""
    return 2 <= end - start <= 4 and _past(start, LOWER) == end and memcmp(start, b"js/", 3) != 0


cdef inline Text _word_end(Text start, bint elides) noexcept nogil:
    """Hyphens and dots join the parts of a word. An apostrophe parts "l'|eau", "John|'s" and "do|n't"."""
    cdef Text part = start, end = _past(start, WORD), after
    cdef Character joint, following
    while end[0] != b" ":
        joint = _at(end)
        if joint.kind & SPACE:
            break
        following = _at(end + joint.size)
        if end[0] == b":" and end[1] == b"\\" and end - start == 1:  # a drive
            return max(end, _address_end(end))
        if end[0] == b":" and end[1] == b"/" or end[0] == b"." and end - start == 3 and not memcmp(start, b"www", 3):
            return max(end, _address_end(end))
        if end[0] == b"/" and part > start and (part - 1)[0] == b"." and _is_domain(part, end):
            return max(end, _address_end(end))
        if not following.kind & WORD:
            if end[0] == b"." and part > start and (part - 1)[0] == b"." and end - part == 1 and not _at(part).kind & DIGIT:
                return end + 1  # U.S.
            if end[0] == b"#" and end - start == 1 and _at(start).kind & (UPPER | LOWER):
                return end + 1  # C#
            return end + 2 if end[0] == b"+" and end[1] == b"+" else end
        after = _past(end + joint.size, WORD)
        if joint.kind & APOSTROPHE:
            if elides and (end - start <= 2 or (end - 1)[0] == b"u" and (end - 2)[0] == b"q"):
                return end + joint.size
            if not elides and after - end - joint.size <= 2:
                if (end - 1)[0] != b"n" or end[joint.size] != b"t":
                    break
                if end - start > 1:
                    return end - 1
        elif end[0] == b"," or end[0] == b":":
            if not (b"0" <= (end - 1)[0] <= b"9" and following.kind & DIGIT):
                break
        elif end[0] == b"/" or end[0] == b"&":
            if not _at(part).kind & following.kind & (UPPER | DIGIT) or b"a" <= (end - 1)[0] <= b"z":  # I/O, AT&T
                break
        elif not (joint.kind & HYPHEN or end[0] == b"." or end[0] == b"@" or end[0] == b"+"):
            break
        part, end = end + joint.size, after
    return end


cdef inline bint _is_dotted(Text at) noexcept nogil:
    """Whether ".NET" or ".profile" begins here, and not a sentence whose last stop has strayed: ".Then"."""
    if at[0] != b"." or not _at(at + 1).kind & (UPPER | LOWER):
        return False
    cdef Character first = _at(at + 1), second = _at(at + 1 + first.size)
    return first.kind & second.kind & (UPPER | LOWER) or _past(at + 1, WORD) == at + 4 and not memcmp(at, b".Net", 4)


cdef bint _is_abbreviation(Text start, Text end) noexcept nogil:
    """An initial, a short title such as Dr, or letters with no vowel such as Mrs."""
    cdef Character first = _at(start)
    cdef Text at = start
    if not first.kind & (UPPER | LOWER) or end - start > 4:
        return False
    if end - start == first.size:
        return first.kind & UPPER
    while at < end and not _at(at).kind & (VOWEL | DIGIT):
        at += 1
    return at == end and _at(start + first.size).kind & LOWER


cdef inline int64_t _hash(Text at, Text end) noexcept nogil:
    cdef uint64_t mixed = 0xCBF29CE484222325ULL
    while at < end:
        mixed = (mixed ^ at[0]) * 0x9E3779B97F4A7C15ULL
        mixed ^= mixed >> 32
        at += 1
    return <int64_t> mixed


def scan(const uint8_t[::1] text, bint elides):
    """The hash, the first byte and the end of each token; the first token of each sentence, and of each document.

    `text` ends with a line end. `elides` is for languages that write "l'eau".
    """
    cdef int64_t[::1] hashes = np.empty(len(text), np.int64)
    cdef int32_t[:, ::1] found = np.empty((4, len(text)), np.int32)
    cdef int32_t[::1] starts = found[0], ends = found[1], sentences = found[2], documents = found[3]
    cdef Py_ssize_t n = 0, n_sentences = 0, n_documents = 0
    cdef Text base = &text[0], at = base, end, stop = base + len(text)
    cdef Character character
    cdef bint ended = True, stopped = False, spaced = True, capitalised = False
    with nogil:
        while at < stop:
            character = _at(at)
            if character.kind & SPACE:
                if at[0] == DOCUMENT:
                    documents[n_documents] = n
                    n_documents += 1
                ended |= at[0] == b"\n" or at[0] == DOCUMENT
                spaced = True
                at += character.size
                continue
            # Where sentences begin with capitals, a lower-case word after a stop goes on with the same one.
            ended |= spaced and stopped and not (capitalised and character.kind & LOWER)
            if ended or spaced and n - sentences[n_sentences - 1] >= MAX_SENTENCE:
                sentences[n_sentences] = n
                n_sentences += 1
                capitalised = not character.kind & LOWER
            end = at + character.size
            if character.kind & WORD:
                end = _word_end(at, elides)
            elif not spaced and character.kind & APOSTROPHE and _at(base + starts[n - 1]).kind & WORD:
                end = _past(end, WORD)  # 's
            elif spaced and at[0] == b"@" and _at(end).kind & WORD:
                end = _word_end(end, elides)
            elif _is_dotted(at) and (spaced or (at - 1)[0] in b"(/#"):
                end, character.kind = _word_end(end, elides), WORD
            elif at[0] == b"/" and _is_home(at) and (spaced or not _at(base + starts[n - 1]).kind & WORD):
                end = _address_end(at)
            else:
                while end[0] == at[0] and at[0] < 0x80:  # ... or --
                    end += 1
            if character.kind & STOP:
                stopped = ended or at[0] != b"." or not _is_abbreviation(base + starts[n - 1], base + ends[n - 1])
            elif spaced or not character.kind & CLOSING:
                stopped = False
            hashes[n], starts[n], ends[n] = _hash(at, end), at - base, end - base
            n += 1
            at, ended, spaced = end, False, False
    arrays = found.base
    return hashes.base[:n], arrays[0, :n], arrays[1, :n], arrays[2, :n_sentences], arrays[3, :n_documents]


def types(bytes text, const int32_t[::1] starts, const int32_t[::1] ends, Vocabulary vocabulary, look_up, tuple tags):
    """Three rows: the form, the lemma and the tag of those tokens. `tags` are for a word, a number and a sign."""
    cdef int32_t[:, ::1] found = np.empty((3, len(starts)), np.int32)
    cdef const char* data = text
    cdef Py_ssize_t i
    cdef Py_UCS4 character
    cdef bint has_letter, has_digit
    cdef str form, plain
    for i in range(len(starts)):
        form = data[starts[i]:ends[i]].decode()
        if not form.isascii():
            form = plain_form(form)
        has_letter = has_digit = False
        for character in form:
            has_letter |= character.isalpha()
            has_digit |= character.isdigit()
        found[0, i] = found[1, i] = vocabulary.add(form)
        found[2, i] = tags[0 if has_letter else 1 if has_digit else 2]
        if has_letter:
            plain = form.replace("’", "'")
            lemma = look_up(plain) or (not plain.islower() and look_up(plain.lower())) or plain
            if lemma != form:
                found[1, i] = vocabulary.add(lemma)
    return found.base
