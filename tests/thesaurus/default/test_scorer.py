import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.errors import InputError
from plsi.io.storage import write_archive
from tests.processes import python


@pytest.fixture(scope="module")
def table(planted):
    size = len(planted)
    return planted.similarities(*np.divmod(np.arange(size * size), size)).reshape(size, size)


def test_scores_are_symmetric_and_from_0_to_1(planted, table):
    assert (table == table.T).all()
    assert (table.diagonal() == 1).all()
    assert 0 < table.min() <= table.max() <= 1
    assert (planted.scorer.block(np.arange(len(planted)), 2) == table).all()
    assert planted.scorer.lists.nnz < table.size / 2  # so both kinds of pair were met


@given(st.sampled_from([1, 10, 100, 150, 500]), st.floats(0.01, 1), st.integers(0, 99))
def test_lists_are_those_of_exhaustive_search(planted, table, n, share, seed):
    random = np.random.default_rng(seed)
    rows, allowed = random.integers(len(table), size=30), random.random(len(table)) < share
    ids, scores = planted.neighbours(n, rows=rows, among=np.flatnonzero(allowed))
    pos = planted.entries.pos
    for row, found, values in zip(rows, ids, scores, strict=True):
        best = [
            i
            for i in np.argsort(-table[row], kind="stable")
            if allowed[i] and i != row and pos[i] == pos[row]
        ][:n]
        assert found[found >= 0].tolist() == best
        assert (values[found >= 0] == table[row, best]).all()


def test_a_saved_thesaurus_answers_alike_without_scipy(planted, tmp_path):
    planted.save(path := tmp_path / "planted.plsi")
    a, b = planted.words[:2]
    answers = python(
        f"import sys, plsi; t = plsi.load({str(path)!r}, mmap=True); t.explain({a!r}, {b!r}); "
        f"print([t.similar({a!r}, 300), t.similarity({a!r}, {b!r}), 'scipy' in sys.modules])"
    )
    assert answers == str([planted.similar(a, 300), planted.similarity(a, b), False])


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("scorer/floors", lambda floors: floors[1:]),
        ("scorer/floors", lambda floors: floors * np.nan),
        ("scorer/lists/indptr", lambda indptr: np.delete(indptr, 1)),
        ("scorer/lists/indices", lambda indices: indices + 1),
        ("scorer/distant/table", lambda table: table[1:]),
        ("scorer", lambda scorer: scorer | {"slope": "steep"}),
    ],
)
def test_a_damaged_file_is_refused_by_name(planted, tmp_path, name, damage):
    members = {**planted.lexicon.members(), **planted.scorer.members("scorer"), "forms": {}}
    write_archive(path := tmp_path / "damaged.plsi", "thesaurus", planted.meta, members)
    assert len(plsi.load(path)) == len(planted)
    write_archive(path, "thesaurus", planted.meta, members | {name: damage(members[name])})
    with pytest.raises(InputError, match=r"damaged\.plsi: the file is truncated or damaged"):
        plsi.load(path)
