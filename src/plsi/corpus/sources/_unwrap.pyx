"""Unwrap lines into paragraphs, with single spaces and no control characters."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_FromKindAndData, PyUnicode_KIND
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

ctypedef fused char_t:
    uint8_t
    uint16_t
    uint32_t

cpdef enum Joint:  # what stands for a line break
    SPACE
    NOTHING
    NO_HYPHEN  # nothing, and the hyphen before it goes too

cdef enum:
    LINE_FEED = 0x0A
    RETURN = 0x0D
    ESCAPE = 0x1B
    BLANK = 0x20
    HYPHEN = 0x2D
    DELETE = 0x7F
    SOFT_HYPHEN = 0xAD
    FIRST_ACCENT = 0x300
    FIRST_UNSPACED = 0xE00
    PARAGRAPH_END = 0x2029
    BYTE_ORDER_MARK = 0xFEFF
    RUN = 16
    CONTEXT = 40  # characters that are shown on each side of a line break


cdef inline bint is_visible(uint32_t c) noexcept:
    if c < 0x2000:
        return ((c > BLANK) & (c < DELETE)) | ((c > 0xA0) & (c != SOFT_HYPHEN) & (c != 0x1680))
    if c <= 0x205F:
        return not (c <= 0x200A or c == 0x2028 or c == PARAGRAPH_END or c == 0x202F or c == 0x205F)
    return not (c == 0x3000 or c == BYTE_ORDER_MARK or 0xD800 <= c <= 0xDFFF)


cdef inline bint may_compose(uint32_t c) noexcept:
    return c >= FIRST_ACCENT and not 0x2010 <= c <= 0x205E  # dashes and quotes never do


cdef inline bint is_plain_run(const char_t* text) noexcept:
    """Whether the next RUN characters are ASCII words with single spaces. The compiler tests all at once."""
    cdef char_t odd = 0
    cdef int at
    for at in range(RUN):
        odd |= <char_t> (text[at] - BLANK) > DELETE - 1 - BLANK
        odd |= (text[at] == BLANK) & (<char_t> (text[at + 1] - BLANK - 1) > DELETE - 2 - BLANK)
    return not odd


cdef inline bint belongs_to_run(const char_t* text) noexcept:
    return is_visible(text[text[0] == BLANK])


cdef inline Py_ssize_t after_escape(const char_t* text, Py_ssize_t at) noexcept:
    """Skip a terminal's colour code, such as ESC[32m."""
    cdef Py_ssize_t end = at + 2
    if text[at + 1] != ord("["):
        return at + 1
    while ord("0") <= text[end] <= ord("9") or text[end] == ord(";"):
        end += 1
    return end + 1 if text[end] == ord("m") else at + 1


cdef inline str string(const char_t* start, Py_ssize_t size):
    return PyUnicode_FromKindAndData(sizeof(char_t), start, size)


cdef list scan(
    const char_t* text, Py_ssize_t size, char_t* out, bint blank_lines, Py_ssize_t limit, joint, finish
):
    # A str ends in NUL, which is not visible, so text[size] may be read and stops every run.
    cdef list paragraphs = [], breaks = []
    cdef Py_ssize_t at = 0, n = 0, start, n_lines
    cdef bint spaced, soft, ended, accented = False
    cdef uint32_t c
    cdef Joint how
    while True:
        n_lines, spaced, soft, ended = 0, False, False, False
        while at < size and not is_visible(text[at]):
            c = text[at]
            n_lines += c == LINE_FEED or (c == RETURN and text[at + 1] != LINE_FEED)
            ended |= c == PARAGRAPH_END
            soft |= c == SOFT_HYPHEN and not spaced
            spaced |= c != SOFT_HYPHEN and c != BYTE_ORDER_MARK
            at = after_escape(text, at) if c == ESCAPE else at + 1

        if n and (ended or at == size or (blank_lines and n_lines > 1)):
            if accented or n > limit:
                paragraphs += finish(string(out, n), breaks)
            else:
                paragraphs.append(string(out, n))
            n, accented = 0, False
            del breaks[:]
        if at == size:
            return paragraphs

        how = SPACE if n and spaced and not (soft and n_lines) else NOTHING
        if n and n_lines and how == SPACE:
            c = out[n - 1]
            if c == HYPHEN or c == 0x2010 or min(c, <uint32_t> text[at]) >= FIRST_UNSPACED:
                before = string(out + max(0, n - CONTEXT), min(n, CONTEXT))
                how = joint(before, string(text + at, min(size - at, CONTEXT)))
            if size > limit and how != NO_HYPHEN:
                breaks.append(n)
        if how == SPACE:
            out[n] = BLANK
        n += (how == SPACE) - (how == NO_HYPHEN)

        while True:
            while size - at > RUN and is_plain_run(text + at):
                memcpy(out + n, text + at, RUN * sizeof(char_t))
                n += RUN
                at += RUN
            start = at
            while at < start + RUN and belongs_to_run(text + at):
                accented |= may_compose(text[at])
                out[n] = text[at]
                n += 1
                at += 1
            if at < start + RUN:
                break


def unwrap(str text not None, bint blank_lines, Py_ssize_t limit, joint, finish):
    """The paragraphs of `text`. U+2029 ends one, and with `blank_lines` so does a blank line.

    `joint(before, after)` decides a line break that follows a hyphen or may be in an unspaced script.
    `finish(paragraph, line_breaks)` returns what stands for a paragraph that is over `limit` or has accents.
    """
    cdef Py_ssize_t size = len(text)
    cdef int width = PyUnicode_KIND(text)
    cdef void* data = PyUnicode_DATA(text)
    cdef void* out = PyMem_Malloc(width * size)
    if out == NULL:
        raise MemoryError()
    try:
        if width == 1:
            return scan(<uint8_t*> data, size, <uint8_t*> out, blank_lines, limit, joint, finish)
        if width == 2:
            return scan(<uint16_t*> data, size, <uint16_t*> out, blank_lines, limit, joint, finish)
        return scan(<uint32_t*> data, size, <uint32_t*> out, blank_lines, limit, joint, finish)
    finally:
        PyMem_Free(out)
