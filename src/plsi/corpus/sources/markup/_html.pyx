"""Go through the tags of a page once, and keep the text that they do not hide.

An element acts on its content only when its own end tag is met. So a stray tag loses no words, and the time
is linear at any depth. The tree that a browser builds has neither property.
"""

import re

from libc.string cimport memchr, memcpy, memmove

cpdef enum Kind:
    PLAIN
    HIDDEN
    ASIDE  # hidden, unless it lies in a SECTION or in the MAIN text
    SECTION
    MAIN  # where a page has any, the rest is left out
    HEADING
    LINK
    CODE
    RAISED  # the mark of a footnote, if it is a link
    END  # an end tag
    EMPTY  # a tag that closes itself
    N_KINDS

cdef enum:
    LINK_START = 1
    LINK_END = 2
    BLOCK_END = 3

# What these hold is not markup, so it is passed over without looking for tags.
RAW_ENDS = {
    b"!--": re.compile(rb"--!?>"),
    b"script": re.compile(rb"</script\s*>", re.IGNORECASE),
    b"style": re.compile(rb"</style\s*>", re.IGNORECASE),
}


cdef bint is_address(const char* value, const char* end) noexcept:
    cdef size_t size = end - value
    if memchr(value, c" ", size):
        return False
    return memchr(value, c"/", size) or memchr(value, c"#", size) or memchr(value, c".", size)


cdef bytes read_tag(const char** place, const char* end, char* copy):
    """What stands between the "<" before `place` and its ">", or None. Addresses are left out of it."""
    cdef const char* at = place[0]
    cdef const char* quote
    cdef Py_ssize_t n = 0
    cdef char last = 0
    if at[0] == c"!" and at[1] == c"-" and at[2] == c"-":
        return b"!--"
    if not (at[0] in b"!?" or c"a" <= at[at[0] == c"/"] | 0x20 <= c"z"):
        return None
    while at < end and at[0] not in b"<>":
        copy[n] = at[0]
        n += 1
        if last == c"=" and at[0] in b"\"'" and (quote := <const char*> memchr(at + 1, at[0], end - at - 1)):
            if is_address(at, quote):
                at = quote - 1
            memcpy(copy + n, at + 1, quote - at)
            n += quote - at
            at = quote
        last = at[0] if at[0] > c" " else last
        at += 1
    place[0] = at + (at[0] == c">")
    return copy[:n] if at[0] == c">" else None


cdef Py_ssize_t close(int kind, const Py_ssize_t* n_open, char* text, Py_ssize_t n, list mains, of_code):
    """Act on an element's `text`, in place, and return its new length."""
    cdef Py_ssize_t at
    cdef bytes code
    if kind == HIDDEN or (kind == ASIDE and not (n_open[<int> SECTION] or n_open[<int> MAIN])):
        return 0
    if kind == RAISED and (n_open[<int> LINK] or text[0] == LINK_START):
        return 0
    if n_open[kind]:  # The outermost acts for all, so that no text is read over and over.
        return n
    if kind == MAIN and text[:n].strip(b" \t\r\n\x03"):
        mains.append(text[:n])
        return 0
    if kind == LINK and not n_open[<int> HEADING]:
        for at in range(n):
            text[at] = c" " if text[at] == BLOCK_END else text[at]
        memmove(text + 1, text, n)
        text[0], text[n + 1] = LINK_START, LINK_END
        return n + 2
    if kind == CODE and memchr(text, c"(", n):
        code = of_code(text[:n].decode()).encode()[:n]
        memcpy(text, <char*> code, len(code))
        return len(code)
    return n


def visible_text(bytes html not None, element, of_code):
    """The text of a page in UTF-8. U+0003 parts its blocks, and U+0001 and U+0002 enclose each link.

    `element(tag)` gives the name and the Kind of a tag, and whether it is a block's. `of_code(text)` gives
    what stands for inline code, which is no longer.
    """
    cdef bytearray text = bytearray(len(html) + 1), copy = bytearray(len(html) + 1)
    cdef const char* page = html
    cdef const char* end = page + len(html)
    cdef const char* at = page
    cdef const char* done = page
    cdef const char* start
    cdef char* out = text  # Every mark is shorter than the tag that it stands for, so there is room.
    cdef list mains = [], stack = []
    cdef dict open_names = {}, raw_ends = dict(RAW_ENDS)
    cdef Py_ssize_t[<int> N_KINDS] n_open
    cdef Py_ssize_t n = 0, first
    cdef int kind
    for kind in range(<int> N_KINDS):
        n_open[kind] = 0
    while start := <const char*> memchr(at, c"<", end - at):
        at = start + 1
        if (tag := read_tag(&at, end, copy)) is None:
            continue
        memcpy(out + n, done, start - done)
        n += start - done
        name, kind, is_block = element(tag)
        if kind == END and open_names.get(name):
            closed = None
            while closed != name:
                closed, kind, first = stack.pop()
                open_names[closed] -= 1
                n_open[kind] -= 1
            n = first + close(kind, n_open, out + first, n - first, mains, of_code)
        elif kind < END and name in raw_ends:
            if raw_end := raw_ends[name].search(html, at - page):
                at = page + <Py_ssize_t> raw_end.end()
            else:
                del raw_ends[name]  # No later one has an end either.
        elif kind < END:
            stack.append((name, kind, n + <bint> is_block))
            open_names[name] = open_names.get(name, 0) + 1
            n_open[kind] += 1
        if is_block:
            out[n] = BLOCK_END
            n += 1
        done = at
    return b"\x03".join(mains or [out[:n] + done[: end - done]]).decode()
