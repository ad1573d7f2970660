"""The page's data for a review: the queue, what changed, and the decisions that were taken before."""

import hashlib
import json
import os

import numpy as np

from plsi.export.changes import spelt
from plsi.export.source import paths_among
from plsi.io.files import StrPath
from plsi.page.changes import exported_part, undecided_changes
from plsi.page.packing import Part
from plsi.page.queue import exported_pairs, review_queue
from plsi.page.words import pair_columns
from plsi.similarity.judgements import JudgementRows, Judgements
from plsi.similarity.words import SimilarWords


def review_parts(
    source: SimilarWords,
    judgements: JudgementRows | None,
    path: StrPath,
    since: StrPath | None,
    encoding: str | None,
) -> tuple[Part, Part]:
    """The data of the review, and the record of exported pairs for the next page at `path`.

    Earlier judgements are in the source's spellings. The browser keeps new ones under `identity`.
    """
    judged = Judgements.of(judgements, source.lexicon, encoding)
    files = [file for file in paths_among(judgements) if file != "-"]
    exported = exported_pairs(source)
    queue = review_queue(source, exported)
    in_solr = np.isin(queue.keys(), exported.keys())
    record = exported_part(source, spelt(queue[in_solr], source.lexicon.words), path, since, encoding)
    review = {
        "judgements": [
            (*pair, grade) for pair, grade in zip(judged.pairs, judged.grades.tolist(), strict=True)
        ],
        "judgedAt": 1000 * max(map(os.path.getmtime, files), default=0),
        # Browsers hold decisions under this name, so it must stay the same from release to release.
        "identity": hashlib.sha256(json.dumps([source.kind, source.lexicon.words]).encode()).hexdigest()[:12],
        "queue": pair_columns(source, queue) | {"inSolr": in_solr.tolist()},
        "changes": undecided_changes(source, record, judged),
        "opensOnQueue": source.finds_synonyms and len(queue) > 0,
    }
    return review, record
