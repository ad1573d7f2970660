"""The page's data for showing which exported pairs are new or gone after a rebuild."""

import os
import re
import zlib

from plsi.errors import InputError
from plsi.export.changes import Pair, changes_since, pair_key
from plsi.export.formats import solr
from plsi.export.verdicts import NEAR
from plsi.io.files import StrPath, is_stream
from plsi.io.text import read_bytes
from plsi.page.packing import Part, unpacked_values
from plsi.similarity.judgements import Judgements
from plsi.similarity.words import SimilarWords

_PART = re.compile(rb'id="part-exported">([^<]*)<')


def _replaced_page(path: StrPath) -> Part | None:
    """What `exported_part` put into the page at `path`, if that is such a page."""
    if not os.path.isfile(path) or is_stream(path):
        return None
    try:
        found = _PART.search(read_bytes(path))
        return unpacked_values(found[1]) if found else None
    except (InputError, ValueError, zlib.error):
        return None


def _pairs_before(source: SimilarWords, exported: list[Pair], path: StrPath) -> list[Pair] | None:
    """The export of the last build that the page at `path` showed."""
    if (page := _replaced_page(path)) is None:
        return None
    # A page that is only written again, as to go on with a review, keeps its marks.
    if set(map(pair_key, page["now"])) == set(map(pair_key, exported)):
        return page["before"]
    # A page of another corpus is no earlier version, and its words must not get into this one.
    words = {word for pair in page["now"] for word in pair}
    return page["now"] if 2 * sum(word in source for word in words) > len(words) else None


def exported_part(
    source: SimilarWords, exported: list[Pair], path: StrPath, since: StrPath | None, encoding: str | None
) -> Part:
    """The pairs of the default Solr export, now and before. The next page at `path` reads them."""
    before = _pairs_before(source, exported, path) if since is None else solr.read_pairs(since, encoding)
    return {"now": exported, "before": before}


def undecided_changes(source: SimilarWords, exported: Part, judged: Judgements) -> Part | None:
    """A pair that is accepted or rejected is left out, since a rebuild cannot change what becomes of it."""
    if exported["before"] is None:
        return None
    decided = {
        pair_key(pair) for pair, grade in zip(judged.pairs, judged.grades, strict=True) if grade != NEAR
    }
    changes = changes_since(exported["before"], exported["now"], source)
    return {
        name: [pair for pair in pairs if pair_key(pair) not in decided]
        for name, pairs in changes._asdict().items()
    }
