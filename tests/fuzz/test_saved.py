"""A saved file may hold anything, even under right checksums: loading and using it still never crashes."""

import json
import shutil
from contextlib import nullcontext, suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi import export
from plsi.io.storage import write_archive
from plsi.lexicon import UnknownWord
from plsi.matrix.packed import pack
from plsi.model.checkpoint import Checkpoint
from tests.fuzz.damage import damaged, fuzz
from tests.network import toy as network_toy
from tests.thesaurus import toy
from tests.topics.toy import reviews

X = np.array([[3.0, 1, 0, 0], [2, 2, 0, 1], [0, 0, 1, 4]])
KINDS = ["model", "paper", "default", "hindle", "network", "topics", "matrix", "finished", "unfinished"]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    0.5,
    2**31 - 2,
    10**400,
    1e308,
    float("nan"),
    "",
    "a\nb",
    [],
    [[]],
    [1],
    {},
    {"a": 1},
]


def fit(path):
    return plsi.fit(X, 2, 1, max_iter=6, tol=0, checkpoint=path, checkpoint_interval=0, n_threads=1)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    corpus = toy.write_corpus(folder / "toy.conllu")
    plsi.fit(X, 2, row_labels=list("abc"), col_labels=list("wxyz")).save(folder / "model")
    plsi.Thesaurus.build(corpus, "paper", k=3, runs=2).save(folder / "paper")
    for recipe in "default", "hindle":
        plsi.Thesaurus.build(corpus, recipe).save(folder / recipe)
    plsi.Network.build(network_toy.write(folder / "n.conllu", network_toy.corpus())).save(folder / "network")
    plsi.Topics.build(reviews()[:40], 3, by=["date", "theme"], subtopics=True).save(folder / "topics")
    pack([X], folder / "matrix")
    fit(folder / "finished")
    save = Checkpoint.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save", save_and_stop)
        fit(folder / "unfinished")
    return folder


def finite(value):
    json.dumps(value, allow_nan=False, default=lambda array: array.tolist())


def unknown(loaded, word):
    with suppress(UnknownWord):
        loaded.similar(word)


def uses(loaded, folder):
    """Everything that a user may ask next."""
    yield lambda: repr(loaded)
    if hasattr(loaded, "indptr"):
        yield lambda: plsi.fit(loaded, 2, 1, max_iter=2)
        return
    yield loaded._repr_html_
    yield lambda: loaded.save(folder / "again")
    yield lambda: export.view(loaded, folder / "page.html")
    if isinstance(loaded, plsi.Topics):
        yield lambda: finite([str(loaded), loaded.top_words(0, relevance=0.5), loaded.top_documents(0)])
        yield lambda: [loaded.write_table(folder / "table.csv"), loaded.write_shares(folder / "shares.csv")]
        yield lambda: finite(loaded.transform(["A credit card and a taxi."]))
        yield lambda: [loaded.merge([0, 1]).split(0).drop([1]).summary(), loaded.trends()]
        yield lambda: plsi.Topics.build(reviews()[:20], init=loaded)
        return
    if hasattr(loaded, "p_z"):
        yield lambda: [loaded.top_columns(0), loaded.top_rows(0), loaded.p_z_given_col]
        yield lambda: [loaded.transform(X), loaded.perplexity(X)]
        yield lambda: plsi.fit(X, 2, init=loaded, max_iter=2)
        return
    for word in "doctor", "SHIPS", "nurse":
        yield lambda word=word: finite(loaded.similar(word))
    yield lambda: [unknown(loaded, word) for word in ("yacht", "docter")]
    yield lambda: finite(loaded.neighbours(3))
    yield lambda: export.write(loaded, folder / "out.tsv", "tsv")
    yield lambda: export.write(loaded, folder / "out.txt", "solr", min_score=0)
    if hasattr(loaded, "explain"):
        yield lambda: finite([(why := loaded.explain("doctor", "nurse")).to_dict(), str(why)])
        yield lambda: finite(loaded.vectors())
    else:
        yield lambda: finite([loaded.context("The doctors healed the ship."), loaded.associates("ship")])
        yield lambda: finite(loaded.cohesion(["ship", "nurse", "goat"]).scores)


def use(kind, path, mmap, refused_or_fine):
    if kind.endswith("finished"):
        with refused_or_fine(path):
            fit(path).top_columns(0)
        return
    loaded = None
    with refused_or_fine(path):
        loaded = plsi.load(path, mmap=mmap)
    for query in () if loaded is None else uses(loaded, path.parent):
        with refused_or_fine():
            query()


@pytest.mark.parametrize("kind", KINDS)
def test_the_undamaged_file_answers_everything(kind, files, tmp_path):
    use(kind, shutil.copy(files / kind, tmp_path / "x.plsi"), True, nullcontext)


def changed_array(array, random):
    if not array.size:
        return np.ones(2, array.dtype)

    def with_value(value):
        changed = array.copy()
        changed.flat[random.choice([0, -1, random.randrange(array.size), slice(None)])] = value
        return changed

    whole = array.dtype.kind in "iu"
    values = [0, 1, 100, np.iinfo(array.dtype).max, np.iinfo(array.dtype).min] if whole else []
    values = values or [0, -1, 1e-45, 3e38, np.inf, np.nan]
    shapes = [
        array[:0],
        array[1:],
        array[..., :-1],
        array[None],
        array.T,
        array[::-1],
        np.asfortranarray(array),
    ]
    shapes += [np.concatenate([array, array]), np.array(array.flat[0])]
    with np.errstate(all="ignore"):
        types = [array.astype(one) for one in ("?", "i1", "i4", "u8", "f2", "f8", ">f4", "c8", "U3")]
    return random.choice(random.choice([shapes, types, *[list(map(with_value, values))] * 2]))


def changed_json(value, random):
    if not (value and isinstance(value, list | dict)) or random.random() < 0.15:
        return random.choice(ODD_VALUES)
    value = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.2:
        del value[key]
    else:
        value[key] = changed_json(value[key], random)
    return value


@pytest.mark.parametrize("kind", KINDS)
@fuzz
@given(st.data(), st.booleans())
def test_damaged_bytes(kind, files, tmp_path, refused_or_fine, data, mmap):
    (tmp_path / "x.plsi").unlink(missing_ok=True)  # it may still be mapped
    (tmp_path / "x.plsi").write_bytes(data.draw(damaged((files / kind).read_bytes())))
    use(kind, tmp_path / "x.plsi", mmap, refused_or_fine)


@pytest.mark.parametrize("kind", KINDS)
@fuzz
@given(st.randoms(use_true_random=True), st.booleans())
def test_parts_that_do_not_fit_together(kind, files, tmp_path, refused_or_fine, random, mmap):
    with np.load(files / kind) as saved:
        members = {
            name.removesuffix(".json"): json.loads(value) if isinstance(value, bytes) else value
            for name, value in saved.items()
        }
    description = members.pop("plsi")
    members["meta"] = description["meta"]
    name = random.choice([*members, "meta"])
    change = changed_array if isinstance(members[name], np.ndarray) else changed_json
    members[name] = change(members[name], random)
    print(name, repr(members[name])[:300])
    meta = members.pop("meta")
    if random.random() < 0.05:
        members.pop(name, None)
    write_archive(tmp_path / "x.plsi", description["kind"], meta, members)
    use(kind, tmp_path / "x.plsi", mmap, refused_or_fine)


def test_lists_that_repeat_a_neighbour(files, tmp_path, refused_or_fine):
    thesaurus = plsi.load(files / "default", mmap=False)
    thesaurus.scorer.lists.indices[:] = 1
    thesaurus.save(tmp_path / "x.plsi")
    use("default", tmp_path / "x.plsi", False, refused_or_fine)
