"""Topics in a set of documents, and the edits that were made to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from plsi.errors import InputError
from plsi.io.storage import Archive
from plsi.matrix.rows import Integers
from plsi.model.backend import Floats
from plsi.model.fitted import Model
from plsi.runtime.threads import resolve_threads
from plsi.topics.counting.evidence import Evidence, Features
from plsi.topics.fit.classifier import MIXTURE_BETA, NO_TOPIC, Classifier
from plsi.topics.fit.clustering import Labels

_TRACE = 0.01  # a smaller share of a topic that is split is divided as the topic is
_BLOCK = 1 << 12  # documents at a time
_BY_DOCUMENT = ("topic", "confidence", "typicality")


class Edit(NamedTuple):
    kind: str  # "merge", "drop" or "split"
    topics: list[int]  # as they were numbered then
    part: Classifier | None = None  # that divides a topic which is split


@dataclass(frozen=True, eq=False)
class Solution:
    """The `classifier`, and then each of the `edits`, give any documents their topics.

    Attributes:
        model: the topics' words, the documents' mixtures, and the shares among the documents with a topic.
        stability: for each topic, the share of its documents that another seed would put in the matching one.
        topic: of each document, or -1 if none fits.
        confidence: the chance that another seed would give the document the matching topic.
        typicality: how far the document's words are those of its topics, where the median has 1.
        evidence: of the documents, unless it was not saved.
        features: how other texts are read into evidence. Topics of release 0.2.0 have none.
    """

    model: Model
    stability: Floats
    topic: Labels
    confidence: Floats
    typicality: Floats
    evidence: Evidence | None
    classifier: Classifier
    edits: tuple[Edit, ...] = ()
    features: Features | None = None

    @classmethod
    def of(cls, classifier: Classifier, evidence: Evidence, like: Model, n_threads: int) -> "Solution":
        """Before any edit. The labels and the record of the fit are those of `like`."""
        mixtures, topic, confidence, typicality = classifier.predict(evidence, n_threads)
        model = replace(like, p_col_given_z=classifier.p_word_given_topic, p_z=classifier.p_topic)
        model = _with_documents(model, mixtures, topic)
        mixtures[evidence.is_blank] = model.p_z
        sizes = np.bincount(topic + 1, minlength=model.k + 1)[1:]
        stability = np.bincount(topic + 1, confidence, model.k + 1)[1:] / sizes.clip(1)
        return cls(model, stability.astype(np.float32), topic, confidence, typicality, evidence, classifier)

    @property
    def k(self) -> int:
        return self.model.k

    def apply(self, evidence: Evidence, n_threads: int | None = None) -> "Solution":
        """The same topics, edits included, in other documents."""
        n_threads = resolve_threads(n_threads)
        found = Solution.of(self.classifier, evidence, replace(self.model, row_labels=None), n_threads)
        for edit in self.edits:
            found = found.edited(edit, n_threads)
        model = replace(found.model, p_col_given_z=self.model.p_col_given_z)
        return replace(found, model=model, stability=self.stability, features=self.features)

    def in_order(self, order: Integers) -> "Solution":
        """Before any edit: the same topics, numbered anew."""
        classifier = self.classifier.in_order(order)
        mixtures = self.model.p_z_given_row
        for start in range(0, len(mixtures), _BLOCK):  # in place, because a copy may take gigabytes
            mixtures[start : start + _BLOCK] = mixtures[start : start + _BLOCK, order]
        model = replace(self.model, p_col_given_z=classifier.p_word_given_topic, p_z=self.model.p_z[order])
        topic = np.append(np.argsort(order), [NO_TOPIC]).astype(np.int32)[self.topic]
        return replace(self, model=model, stability=self.stability[order], topic=topic, classifier=classifier)

    def edited(self, edit: Edit, n_threads: int) -> "Solution":
        if edit.part:
            return self._split(edit.topics[0], edit.part, n_threads)
        return self.merge(edit.topics) if edit.kind == "merge" else self.drop(edit.topics)

    def merge(self, topics: Sequence[int]) -> "Solution":
        """The merged topic takes the lowest of the numbers, and the later topics move down."""
        topics = sorted(set(map(int, topics)))
        first, model = topics[0], self.model
        kept = np.setdiff1d(np.arange(self.k), topics[1:])
        number = np.append(np.searchsorted(kept, np.arange(self.k)), NO_TOPIC).astype(np.int32)
        number[topics] = first

        sizes = model.p_z[topics] + np.float32(1e-9)
        words, stability = model.p_col_given_z[kept], self.stability[kept]
        words[first] = np.average(model.p_col_given_z[topics], axis=0, weights=sizes)
        stability[first] = np.average(self.stability[topics], weights=sizes)
        mixtures = model.p_z_given_row.take(kept, axis=1)
        mixtures[:, first] = model.p_z_given_row[:, topics].sum(axis=1)

        # A doubt between two topics that are now one is no doubt.
        rows, confidence = np.flatnonzero(np.isin(self.topic, topics)), self.confidence.copy()
        rivals = model.p_z_given_row[rows]
        rivals[np.arange(len(rows)), self.topic[rows]] = 0
        inside = rivals[:, topics].sum(axis=1) / (rivals.sum(axis=1) + np.float32(1e-30))
        confidence[rows] += (1 - confidence[rows]) * inside.clip(max=1)
        edit = Edit("merge", topics)
        return self._after(edit, words, mixtures, stability, number[self.topic], confidence)

    def drop(self, topics: Sequence[int]) -> "Solution":
        """The documents of these topics have none, and the later topics move down."""
        topics = sorted(set(map(int, topics)))
        kept = np.setdiff1d(np.arange(self.k), topics)
        if not len(kept):
            raise InputError("at least one topic must be left")
        number = np.full(self.k + 1, NO_TOPIC, np.int32)
        number[kept] = np.arange(len(kept))
        mixtures = self.model.p_z_given_row.take(kept, axis=1) + np.float32(1e-30)
        mixtures /= mixtures.sum(axis=1, keepdims=True)
        topic = number[self.topic]
        confidence = self.confidence * (topic != NO_TOPIC)
        words, stability = self.model.p_col_given_z[kept], self.stability[kept]
        return self._after(Edit("drop", topics), words, mixtures, stability, topic, confidence)

    def split(self, z: int, part: "Solution", n_threads: int | None = None) -> "Solution":
        """Divide topic `z` as `part` does, whose first topic keeps the number. Its others go to the end."""
        return self._split(int(z), part.classifier, resolve_threads(n_threads))

    def _split(self, z: int, part: Classifier, n_threads: int) -> "Solution":
        assert self.evidence is not None
        share = self.model.p_z_given_row[:, z]
        rows = np.flatnonzero(((share > _TRACE) & ~self.evidence.is_blank) | (self.topic == z))
        found = part.predict(self.evidence.take(rows), n_threads)
        divided = np.tile(part.p_topic, (len(share), 1))
        divided[rows] = found.mixtures
        divided *= share[:, None]

        is_own = self.topic[rows] == z
        own_part, own_confidence = found.mixtures[is_own].argmax(axis=1), found.confidence[is_own]
        topic, confidence = self.topic.copy(), self.confidence.copy()
        topic[rows[is_own]] = np.where(own_part == 0, z, self.k - 1 + own_part)
        confidence[rows[is_own]] *= own_confidence
        sizes = np.bincount(own_part, minlength=part.k).clip(1)
        stability = self.stability[z] * np.bincount(own_part, own_confidence, part.k) / sizes

        def placed(old: Floats, new: Floats, axis: int = 0) -> Floats:
            whole = np.concatenate([old, np.delete(new, 0, axis)], axis, dtype=np.float32)
            whole.swapaxes(0, axis)[z] = new.take(0, axis)
            return whole

        return self._after(
            Edit("split", [z], part),
            placed(self.model.p_col_given_z, part.p_word_given_topic),
            placed(self.model.p_z_given_row, divided, axis=1),
            placed(self.stability, stability),
            topic,
            confidence,
        )

    def _after(
        self,
        edit: Edit,
        words: Floats,
        mixtures: Floats,
        stability: Floats,
        topic: Labels,
        confidence: Floats,
    ) -> "Solution":
        even = np.full(len(words), 1 / len(words), np.float32)
        model = _with_documents(replace(self.model, p_col_given_z=words, p_z=even), mixtures, topic)
        edits = (*self.edits, edit)
        return replace(
            self, model=model, stability=stability, topic=topic, confidence=confidence, edits=edits
        )

    def contents(self, prefix: str = "", *, evidence: bool = True) -> tuple[dict[str, Any], dict[str, Any]]:
        """The description and the members of a saved file. With a `prefix`, those of a second solution."""
        meta, members = replace(self.model, row_labels=None).contents()
        if prefix:
            members = {name: members[name] for name in ("p_z_given_row", "p_col_given_z")}
        members |= {name: getattr(self, name) for name in ("stability", *_BY_DOCUMENT)}
        members |= self.classifier.members("classifier/")
        members["edits"] = [[edit.kind, edit.topics] for edit in self.edits]
        for at, edit in enumerate(self.edits):
            members |= edit.part.members(f"edits/{at}/") if edit.part else {}
        if self.features and not prefix:
            members |= {f"features/{name}": value for name, value in self.features._asdict().items()}
        if evidence and self.evidence is not None and self.features:
            members |= self.evidence.members("evidence/")
        return meta, {prefix + name: value for name, value in members.items()}

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str = "", like: "Solution | None" = None) -> "Solution":
        """One that was saved with a `prefix` takes its labels and its evidence from the first, `like`."""
        model = like.model if like else Model.from_archive(archive)
        if f"{prefix}edits" not in archive:
            return _of_release_0_2(model)
        (n, n_words), evidence = model.shape, like.evidence if like else None
        if f"{prefix}evidence/vectors" in archive:
            evidence = Evidence.from_archive(archive, f"{prefix}evidence/")
        topic = archive.array(f"{prefix}topic", np.int32)
        if like:
            words = archive.array(f"{prefix}p_col_given_z", np.float32)
            model = replace(model, p_col_given_z=words, p_z=np.full(len(words), 1 / len(words), np.float32))
            model = _with_documents(
                model, archive.array(f"{prefix}p_z_given_row", np.float32), topic
            ).checked()

        edits = []
        for at, (kind, topics) in enumerate(archive.json(f"{prefix}edits", list[list])):
            part = (
                Classifier.from_archive(archive, f"{prefix}edits/{at}/", n_words) if kind == "split" else None
            )
            edits.append(Edit(kind, topics, part))
        stability, confidence, typicality = (
            archive.array(prefix + name, np.float32) for name in ("stability", "confidence", "typicality")
        )
        classifier = Classifier.from_archive(archive, f"{prefix}classifier/", n_words)
        features = _read_features(archive) if classifier.single else None
        by_document = topic, confidence, typicality
        solution = cls(model, stability, *by_document, evidence, classifier, tuple(edits), features)
        if model.shape != (n, n_words) or not solution._is_whole():
            raise ValueError("the parts of the topics do not fit together")
        return solution

    def _is_whole(self) -> bool:
        k = self.classifier.k
        for kind, topics, part in self.edits:
            if not topics or topics != sorted(set(topics) & set(range(k))):
                return False
            k += part.k - 1 if part else {"merge": 1, "drop": 0}[kind] - len(topics)
        singles = [self.classifier.single, *(edit.part.single for edit in self.edits if edit.part)]
        widths = {(len(one.weights), len(one.origin)) if one else None for one in singles}
        if self.features:
            dimensions = len(singles[0].origin) if singles[0] and self.features.encoder else 0
            widths.add((len(self.features.names), dimensions))
        if self.evidence is not None:
            widths.add((self.evidence.features.n_columns, self.evidence.vectors.shape[1]))
        by_document = [getattr(self, name) for name in _BY_DOCUMENT]
        return (
            self.stability.shape == (k,) == (self.k,)
            and len(widths) == 1
            and (self.evidence is None or self.evidence.words.shape == self.model.shape)
            and all(one.shape == self.model.shape[:1] and np.isfinite(one).all() for one in by_document)
            and NO_TOPIC <= self.topic.min() <= self.topic.max() < k
        )


def _with_documents(model: Model, mixtures: Floats, topic: Labels) -> Model:
    """Each document that has a topic counts the same towards the shares."""
    has_topic = topic != NO_TOPIC
    p_row = has_topic / max(1, np.count_nonzero(has_topic))
    p_z = np.einsum("d,dz->z", p_row, mixtures).astype(np.float32) if has_topic.any() else model.p_z
    return replace(model, p_z_given_row=mixtures, p_row=p_row, p_z=p_z)


def _read_features(archive: Archive) -> Features:
    encoder = archive.json("features/encoder")
    if not isinstance(encoder, str | None):
        raise ValueError("the encoder has no name")
    names = archive.json("features/names", list[str])
    return Features(names, archive.json("features/spellings", dict[str, str]), encoder)


def _of_release_0_2(model: Model) -> Solution:
    """Those topics came from one run, so their stability is unknown, and a share stands for a confidence."""
    has_words = model.p_row > 0
    topic = np.where(has_words, model.p_z_given_row.argmax(axis=1), NO_TOPIC).astype(np.int32)
    share = model.p_z_given_row.max(axis=1) * has_words
    classifier = Classifier(model.p_col_given_z, model.p_z, max(model.beta, MIXTURE_BETA))
    return Solution(model, np.full(model.k, np.nan, np.float32), topic, share, share, None, classifier)
