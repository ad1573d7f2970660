import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import plsi
from plsi.errors import InputError
from plsi.io import storage
from plsi.io.files import atomic_write, check_writable
from plsi.io.storage import Archive, write_archive


@pytest.fixture
def saved(tmp_path):
    plsi.fit([[3, 1, 0], [0, 1, 4]], 2).save(tmp_path / "m.plsi")
    return tmp_path / "m.plsi"


@given(
    arrays.arrays(arrays.integer_dtypes() | arrays.floating_dtypes(), arrays.array_shapes(min_side=0)),
    st.lists(st.text()),
    st.booleans(),
)
def test_round_trip(tmp_path, array, words, mmap):
    write_archive(tmp_path / "a", "thing", {"n": np.int64(1)}, {"words": words, "a": array, "t": array.T})
    archive = Archive(tmp_path / "a", mmap=mmap)
    assert (archive.kind, archive.meta, archive.json("words")) == ("thing", {"n": 1}, words)
    np.testing.assert_array_equal(archive.array("a"), array, strict=True)
    np.testing.assert_array_equal(archive.array("t"), array.T, strict=True)
    assert not (mmap and array.size and archive.array("a").ctypes.data % 64)


def test_every_truncation_is_refused_by_name(saved):
    whole = saved.read_bytes()
    for size in range(0, len(whole), 7):
        saved.write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"m\.plsi: (not a file saved by plsi|the file is truncated)"):
            plsi.load(saved)


def test_a_changed_number_is_noticed(saved):
    number = plsi.load(saved).p_z.tobytes()
    saved.write_bytes(saved.read_bytes().replace(number, number[::-1]))
    with pytest.raises(InputError, match="wrong checksum for p_z"):
        plsi.load(saved)


def test_foreign_newer_and_other_files(saved, monkeypatch):
    with pytest.raises(InputError, match="holds a model, but a thesaurus is needed"):
        plsi.load(saved, kinds=("thesaurus",))
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 99)
        write_archive(saved, "model", {}, {})
    with pytest.raises(InputError, match=r"format 99.*upgrade"):
        plsi.load(saved)
    np.savez(saved.with_suffix(".npz"), a=np.ones(3))
    with pytest.raises(InputError, match="not a file saved by plsi"):
        plsi.load(saved.with_suffix(".npz"))


def test_a_failed_write_leaves_the_previous_file(saved):
    before = saved.read_bytes()
    with pytest.raises(ValueError, match="pickle"):
        write_archive(saved, "model", {}, {"a": np.ones(9), "b": np.array([None])})
    assert saved.read_bytes() == before
    assert os.listdir(saved.parent) == ["m.plsi"]


def test_replacing_keeps_permissions_and_links(saved):
    saved.chmod(0o600)
    link = saved.with_name("link")
    link.symlink_to(saved)
    with atomic_write(link, "w") as file:
        file.write("new")
    assert (link.is_symlink(), saved.read_text(), saved.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_outputs_that_cannot_work(saved):
    for path, cause in [
        (saved, "also an input"),
        (saved.parent, "a folder"),
        (saved / "x", "cannot be written"),
    ]:
        with pytest.raises(InputError, match=cause):
            check_writable(path, saved)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="no descriptors by name here")
def test_a_redirected_output_is_appended_to(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log, atomic_write(f"/dev/fd/{log.fileno()}", "w") as file:
        file.write("later\n")
    assert (tmp_path / "log").read_text() == "earlier\nlater\n"


def test_a_dash_is_standard_output(capfd):
    check_writable("-")
    with atomic_write("-", "w") as file:
        file.write("café")
    assert (capfd.readouterr().out, os.path.exists("-")) == ("café", False)
