"""LibreOffice's thesaurus: a .dat file of entries, and an .idx file of their byte offsets."""

import os
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from plsi.errors import InputError
from plsi.export.formats import Format, Selection, oxt
from plsi.export.senses import senses_of
from plsi.io.files import StrPath, is_stream
from plsi.io.outputs import write_bytes

# libmythes reads an index line into 200 bytes, and a line of synonyms into 16,384.
_WORD_BYTES = 180
_WORDS_PER_LINE = 80
# As LibreOffice's own thesaurus has them. It leaves what is in brackets out of the text.
_NOTES = {"broader": " (generic term)", "narrower": " (narrower term)", "opposite": " (antonym)"}
_ORDER = ("variant", "synonym", "", *_NOTES)


def files(path: StrPath) -> list[str]:
    name = os.fspath(path)
    if os.path.isdir(name) or name.endswith(("/", os.sep)):
        raise InputError(f"{name}: is a folder; name a file to write")
    if is_stream(name):
        raise InputError(f"{name}: mythes is two files, OUT.dat and OUT.idx; name a file to write")
    if name.lower().endswith(".oxt"):
        return [name]
    stem = name[:-4] if name.lower().endswith((".dat", ".idx")) else name
    return [f"{stem}.dat", f"{stem}.idx"]


def refusal(word: str) -> str | None:
    if "|" in word:
        return "a |, which MyThes cannot escape"
    too_long = max(len(word.encode()), len(word.lower().encode())) > _WORD_BYTES
    return f"being over {_WORD_BYTES} bytes long" if too_long else None


def _meanings(selection: Selection) -> Iterator[tuple[str, list[str]]]:
    """Each word with its lines: one for each sense, those of its commonest part of speech first."""
    pairs, senses = selection.pairs, senses_of(selection.source, selection.pairs)
    if selection.has_relations:
        place = np.select([pairs.having(relation) for relation in _ORDER], range(len(_ORDER)))
        is_rarer_use = pairs.pos != selection.source.entries.pos.take(pairs.heads, mode="clip")
        order = np.lexsort((place, senses, pairs.pos, is_rarer_use, pairs.heads))
        pairs, senses = pairs[order], senses[order]
    labels = selection.parts_of_speech(pairs, lambda pos: f"({pos.lower()})" if pos else "-")
    items = np.array(selection.words, object)[pairs.tails]
    for relation, note in _NOTES.items():
        items[pairs.having(relation)] += note
    listed = list(zip(labels.tolist(), senses.tolist(), items.tolist(), strict=True))
    for head, own in pairs.by_head():
        meanings = defaultdict(list)
        for label, sense, item in listed[own]:
            meanings[label, sense].append(item)
        lines = [
            "|".join([label, *others[at : at + _WORDS_PER_LINE]])
            for (label, _), others in meanings.items()
            for at in range(0, len(others), _WORDS_PER_LINE)
        ]
        yield selection.words[head], lines


def _contents(selection: Selection) -> tuple[bytes, bytes]:
    offsets, known, dat = {}, set(selection.words), bytearray(b"UTF-8\n")
    for word, lines in _meanings(selection):
        offsets[word.encode()] = len(dat)
        if word.lower() not in known:  # LibreOffice looks words up in lower case
            offsets.setdefault(word.lower().encode(), len(dat))
        dat += "\n".join([f"{word}|{len(lines)}", *lines, ""]).encode()
    index = b"".join(b"%s|%d\n" % entry for entry in sorted(offsets.items()))  # searched by strcmp
    return bytes(dat), b"UTF-8\n%d\n" % len(offsets) + index


def write(selection: Selection, path: str, idx_path: str | None = None) -> None:
    entries, index = _contents(selection)
    if idx_path is None:
        return oxt.write(path, entries, index, selection.source.language)
    # Neither file is replaced until both are written.
    with write_bytes(idx_path) as idx, write_bytes(path) as dat:
        dat.write(entries)
        idx.write(index)
        idx.flush()


FORMAT = Format(write, files, refusal, relations=("synonym", "variant", "broader", "opposite"), by_sense=True)
