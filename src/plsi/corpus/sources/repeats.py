"""Keep a text from being counted twice, where the names of files show that beyond doubt."""

import os
import warnings

from plsi.corpus.sources.listings import SHARD_NAME, check_finished, copies_in, path_key, shard_stem
from plsi.corpus.sources.source import RAW, Source
from plsi.errors import PlsiWarning
from plsi.io.text import unpacked_name


def _own_shards(sources: list[Source]) -> list[Source]:
    """The shards that `plsi parse` made of the texts among `sources`."""
    parsed = (source for source in sources if source.format == "conllu")
    names = {
        one: name
        for one in parsed
        if (name := SHARD_NAME.fullmatch(unpacked_name(os.path.basename(one.path))))
    }
    texts = [source for source in sources if source.format in RAW] if names else []
    keys = {path_key(text.path) for text in texts}
    # The key is that of the text's path, so in a folder that has been copied whole only the stem remains.
    stems = {(text.root, shard_stem(text.short_name)) for text in texts}
    return [one for one, name in names.items() if name["file"] in keys or (one.root, name["stem"]) in stems]


def _warn_of_namesakes(sources: list[Source]) -> None:
    seen: dict[str, Source] = {}
    for source in sources if len({source.format for source in sources}) > 1 else ():
        other = seen.setdefault(os.path.splitext(unpacked_name(source.name))[0], source)
        if other.format != source.format:
            message = (
                f"{other.name} and {source.name} are both read; if they hold one text, name only one kind"
            )
            warnings.warn(message, PlsiWarning, stacklevel=4)
            return


def without_repeats(sources: list[Source]) -> tuple[list[Source], list[Source]]:
    """The files to count, and the shards that are left out because their texts are among those."""
    paths = {source.path for source in sources}
    packed = [one for one in sources if (plain := unpacked_name(one.path)) != one.path and plain in paths]
    if packed:
        others = f", like {len(packed) - 1:,} more" if len(packed) > 1 else ""
        warnings.warn(
            f"{packed[0].name}: left out{others}, since it is there unpacked", PlsiWarning, stacklevel=3
        )
    shards = _own_shards(sources)
    repeats = {*packed, *shards}
    kept = [source for source in sources if source not in repeats] if repeats else sources
    _warn_of_namesakes(kept)
    return kept, shards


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
