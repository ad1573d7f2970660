import gzip

import numpy as np
import pytest

from plsi.errors import InputError
from plsi.thesaurus.outside.vectors import read_vectors


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.vec", {}),
        ("v.txt.gz", {"write_header": False}),
        ("v.bin", {"binary": True}),
        ("v.w2v.gz", {"binary": True}),
        ("text.bin", {}),
    ],
)
def test_vectors_are_read_as_gensim_writes_them(tmp_path, name, options):
    saved = pytest.importorskip("gensim.models").KeyedVectors(3)
    saved.add_vectors(["café", "new_york", "Ship", "ship"], np.arange(12).reshape(4, 3) + 0.5)
    saved.save_word2vec_format(str(tmp_path / name), **options)
    found = read_vectors(tmp_path / name, ["ship", "oar", "New York", "café"])
    np.testing.assert_array_equal(found, [saved["ship"], [0, 0, 0], saved["new_york"], saved["café"]])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.vec", b"ship 1 2 3\noar 1 2\n", "line 2: has 2 numbers, but a vector has 3"),
        ("v.vec", b"ship one two\n", "line 1: is not a word followed by numbers"),
        ("v.vec", b"ship nan 2\n", "no finite numbers"),
        ("v.vec", b"Schiff 1 2\n", "none of the 2 headwords"),
        ("v.bin", b"2 3\nship 1234", "truncated"),
        ("v.vec.gz", gzip.compress(b"ship 1 2\n")[:-9], "truncated"),
        ("v.bin", b"\xba\x16\x4f\x2f", "of fastText's files, give the .vec"),
    ],
)
def test_bad_vectors_are_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / name, ["ship", "oar"])


@pytest.mark.parametrize("header", [b"", b"3 2\r\n", b"\xef\xbb\xbf3 2\n"])
@pytest.mark.parametrize("key", [b"caf\xc3", b"ship ahoy", b"\x00", b"\xc2\x85", b"12"])
def test_a_broken_key_spoils_no_other(tmp_path, header, key):
    (tmp_path / "v.vec").write_bytes(header + key + b" 9 9\nship 1 2 \r\n\noar\t3\t4")
    assert read_vectors(tmp_path / "v.vec", ["ship", "oar"]).tolist() == [[1, 2], [3, 4]]
