"""Keep a text from being counted twice: beside its parse, or beside a compressed copy of itself."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from plsi.corpus.conllu import ConlluFile, Reader
from plsi.corpus.sources.documents import documents
from plsi.corpus.sources.listings import SHARD_NAME, check_finished, copies_in, path_key, shard_stem
from plsi.corpus.sources.source import RAW, Source
from plsi.errors import InputError, PlsiWarning
from plsi.io.text import unpacked_name

_OPENING = 2000  # letters and digits
_FEW = 30
_OPENING_WORDS = 500
_SAME_WORDS = 0.7  # of the distinct ones; two texts on one subject share under half
_BEST_FIRST = ("jsonl", "table", "markdown", "rst", "html", "text", "lines", "pdf", "spooled")
_NO_LETTER = re.compile(r"[\W_]+")


def _texts(source: Source) -> Iterable[str]:
    if source.format in RAW:
        return (paragraph for document in documents([source]) for paragraph in document.paragraphs)
    file = ConlluFile(source.path, source.name, source.encoding)
    batch = next(Reader().batches(file), None)
    return file.sentences(batch.offsets[:-1].tolist()) if batch else ()


def _opening(source: Source) -> str:
    """How a file's text begins, in a form that tokenising does not change."""
    letters = ""
    with suppress(InputError):  # it is reported in its turn
        for text in _texts(source):
            letters += _NO_LETTER.sub("", text).lower()
            if len(letters) >= _OPENING:
                break
    return letters[:_OPENING]


def _stem(source: Source) -> str:
    """The same for a.txt, a.conllu.gz and a.txt.conllu."""
    stem = os.path.splitext(os.path.basename(unpacked_name(source.path)))[0]
    return re.sub(r"\.(txt|jsonl?|rst|md)$", "", stem.lower())


def _own_shards(texts: list[Source], sources: list[Source]) -> set[Source]:
    """The shards that `plsi parse` made of these texts."""
    groups = defaultdict(list)
    for source in sources:
        if name := source.format == "conllu" and SHARD_NAME.fullmatch(os.path.basename(source.path)):
            groups[name["file"], name["stem"]].append(source)
    keys = {path_key(text.path) for text in texts} if groups else set()
    found = {shard for (key, _), shards in groups.items() if key in keys for shard in shards}
    # A shard's name holds a key of its text's path, which changes when the corpus is moved or copied.
    if texts and (others := [(stem, shards) for (key, stem), shards in groups.items() if key not in keys]):
        names = defaultdict(list)
        for text in texts:
            names[_opening(text)].append(shard_stem(os.path.basename(text.path)))
        for stem, shards in others:
            if stem.endswith(tuple(names[_opening(shards[0])])):
                found.update(shards)
    return found


def _twins(texts: list[Source], sources: list[Source]) -> dict[Source, Source]:
    """The texts that a CoNLL-U file of the same name holds too, as treebanks ship them."""
    opening = cache(_opening)
    if all(source.format != "conllu" for source in sources):
        return {}
    stems = {_stem(text) for text in texts}
    parses = [one for one in sources if one.format == "conllu" and _stem(one) in stems]
    stems = {_stem(parse) for parse in parses}
    beside = {(_stem(parse), os.path.dirname(parse.path)): parse for parse in parses}
    elsewhere = {(_stem(parse), opening(parse)): parse for parse in parses}

    def parse_of(text: Source) -> Source | None:
        """A title may differ in the same folder. Elsewhere, a name such as 1.txt says little."""
        parse = beside.get((_stem(text), os.path.dirname(text.path)))
        if parse and opening(parse) and opening(parse)[:_FEW] in opening(text):
            return parse
        return elsewhere.get((_stem(text), opening(text))) if opening(text) else None

    return {text: parse for text in texts if _stem(text) in stems and (parse := parse_of(text))}


def _first_words(source: Source) -> set[str]:
    words: list[str] = []
    with suppress(InputError):
        for text in _texts(source):
            words += _NO_LETTER.split(text.lower())
            if len(words) >= _OPENING_WORDS:
                break
    return set(words[:_OPENING_WORDS]) - {""}


def _renderings(texts: list[Source]) -> dict[Source, Source]:
    """The files, such as a.html or a.json beside a.md, that show the same text in another format."""
    if len({text.format for text in texts}) == 1:
        return {}
    by_stem = defaultdict(list)
    for text in texts:
        by_stem[os.path.dirname(text.path), _stem(text)].append(text)
    found = {}
    for group in (group for group in by_stem.values() if len(group) > 1):
        original, *others = sorted(group, key=lambda text: _BEST_FIRST.index(text.format))
        words = _first_words(original)
        for other in others:
            own = _first_words(other)
            if other.format != original.format and len(words & own) > _SAME_WORDS * max(len(words), len(own)):
                found[other] = original
    return found


def without_repeats(sources: list[Source]) -> tuple[list[Source], list[Source]]:
    """The files to count, and the shards that are left out because their texts are among those."""
    by_path = {source.path: source for source in sources}
    repeats = {
        source: by_path[plain]
        for source in sources
        if (plain := unpacked_name(source.path)) != source.path and plain in by_path
    }
    texts = [source for source in sources if source.format in RAW and source not in repeats]
    shards = _own_shards(texts, sources)
    repeats |= _renderings(texts)
    repeats |= _twins(texts, [source for source in sources if source not in repeats])
    if repeats:
        first, original = next(iter(repeats.items()))
        others = f"; so are {len(repeats) - 1:,} more such files" if len(repeats) > 1 else ""
        message = f"{first.name}: left out, since {original.name} holds the same text{others}"
        warnings.warn(message, PlsiWarning, stacklevel=3)
    kept = [source for source in sources if source not in repeats and source not in shards]
    return kept, [source for source in sources if source in shards]


def to_read(sources: list[Source]) -> list[Source]:
    """Refuse a folder of shards that is unfinished, and leave out what it holds twice.

    A shard that is named by itself is the user's choice.
    """
    in_folders = [
        source.name for source in sources if source.name != source.root and source.format == "conllu"
    ]
    copies = set()
    for folder in sorted({os.path.dirname(path) for path in in_folders if SHARD_NAME.match(path)}):
        check_finished(folder)
        copies |= {os.path.join(folder, name) for name in copies_in(folder)}
    return [source for source in sources if unpacked_name(source.name) not in copies]
