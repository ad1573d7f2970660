"""What a folder of shards should hold, as a listing there names it.

Release 0.2.0 let corpora share a folder, and wrote a listing for each.
The folder is finished when its shards are just those that are listed. So jobs need no lock: one that fails
leaves shards unlisted, and one that has yet to run leaves shards missing.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from plsi.errors import InputError
from plsi.io.cache import key_of
from plsi.io.files import StrPath, atomic_write
from plsi.io.text import unpacked_name

LISTINGS = ".plsi-parse"
# NAME.ROOT-FILE.NUMBER.CONTENT.conllu, as `plsi parse` writes it.
SHARD_NAME = re.compile(
    r"(?P<stem>.*)\.(?P<root>\w{6})-(?P<file>\w{10})\.\d{6,}\.(?P<content>\w{16})\.conllu"
)
_EMPTY = ".empty"  # marks a piece that has no shard, since the parser skipped all of it

Origin = tuple[str, str]  # the keys of the file or folder that was named, and of the file


def path_key(path: str) -> str:
    return key_of(os.path.realpath(path))


def shard_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)[-40:]


def origin_of(name: str) -> Origin:
    root, file = name.split(".")[-4].split("-")
    return root, file


def content_of(name: str) -> str:
    return name.split(".")[-2]


def shards_in(folder: StrPath) -> dict[str, Path]:
    """The file of each shard, which the user may have compressed."""
    names = {unpacked_name(name): name for name in sorted(os.listdir(folder), reverse=True)}
    return {name: Path(folder, file) for name, file in names.items() if SHARD_NAME.fullmatch(name)}


def write_listing(folder: StrPath, names: Iterable[str]) -> None:
    """In place of any others."""
    shards = defaultdict(list)
    for name in names:
        shards["-".join(origin_of(name))].append(name)
    own = Path(folder, LISTINGS, "corpus.json")
    with atomic_write(own, "w") as file:
        json.dump({"shards": shards}, file, indent=0)
    for other in set(own.parent.glob("*.json")) - {own}:
        other.unlink(missing_ok=True)


def read_listings(folder: StrPath) -> list[list[list[str]]]:
    """For each listing, the shards of each file."""
    listings = []
    for path in sorted(Path(folder, LISTINGS).glob("*.json")):
        try:
            files = list(map(list, json.loads(path.read_bytes())["shards"].values()))
            if not all(SHARD_NAME.fullmatch(name) for names in files for name in names):
                raise ValueError("not a shard's name")
        except FileNotFoundError:  # another job has just removed it
            continue
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{path}: is damaged; delete it and run plsi parse again") from error
        listings.append(files)
    return listings


def empty_marks(folder: StrPath) -> dict[str, Path]:
    return {path.stem: path for path in Path(folder, LISTINGS).glob(f"*{_EMPTY}")}


def mark_empty(folder: StrPath, name: str) -> None:
    Path(folder, LISTINGS, name + _EMPTY).touch()


def check_finished(folder: str) -> None:
    """A folder with no listings, as 0.1.0 wrote them, is taken as it is."""
    if not os.path.isdir(os.path.join(folder, LISTINGS)):
        return
    listed = {name for listing in read_listings(folder) for names in listing for name in names}
    present = shards_in(folder).keys()
    if missing := listed - present - empty_marks(folder).keys():
        cause = f"{len(missing):,} of its {len(listed):,} shards are missing"
        remedy = "run plsi parse again, without --shard or for each I of --shard I/N"
    elif unlisted := present - listed:
        cause = f"a run that has not ended left {len(unlisted):,} shards, such as {min(unlisted)}"
        remedy = "run that plsi parse again"
    else:
        return
    as_it_is = f"to use it as it is, delete {os.path.join(folder, LISTINGS)}"
    raise InputError(f"{folder}: is unfinished: {cause}; {remedy}, or, {as_it_is}")


def copies_in(folder: str) -> set[str]:
    """The shards of a file that an earlier corpus of the folder has too, under the same name."""
    copies: set[str] = set()
    originals: dict[tuple[str, ...], list[str]] = {}
    for listing in read_listings(folder):
        texts = [(tuple(map(content_of, names)), names) for names in listing]
        copies.update(name for text, names in texts if originals.get(text, names) != names for name in names)
        originals = dict(texts) | originals
    return copies
