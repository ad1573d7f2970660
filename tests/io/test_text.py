import bz2
import gzip
import lzma
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.errors import InputError
from plsi.io import text
from plsi.io.outputs import write_text
from plsi.io.text import read_lines, read_text

PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".XZ": lzma.compress}


def saved(tmp_path, content, name="a.txt"):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


@given(
    st.lists(st.text("aé犬 \u2028\x0c", min_size=1)),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(2, 9),
)
def test_lines_do_not_depend_on_how_they_were_saved(tmp_path, monkeypatch, lines, end, encoding, block):
    monkeypatch.setattr(text, "BLOCK_BYTES", block)
    path = saved(tmp_path, unicodedata.normalize("NFD", end.join(lines)).encode(encoding))
    assert list(read_lines(path, encoding.removesuffix("-sig"))) == list(enumerate(lines, 1))


@pytest.mark.parametrize("suffix", PACKERS)
def test_compression(suffix, tmp_path):
    content = "".join(f"line {number * number}\n" for number in range(5000))
    with write_text(tmp_path / f"a{suffix}") as file:
        file.write(content)
    assert (tmp_path / f"a{suffix}").stat().st_size < len(content) / 2
    assert read_text(tmp_path / f"a{suffix}") == content
    packed = PACKERS[suffix](content.encode())
    for damaged in packed[: len(packed) // 2], b"never packed at all":
        with pytest.raises(
            InputError, match=rf"b{suffix}, after [\d,]+ unpacked bytes: .*truncated or damaged"
        ):
            read_text(saved(tmp_path, damaged, f"b{suffix}"))


@pytest.mark.parametrize("block", [3, 1 << 20])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"one\r\ntwo\r\ncaf\xe9 au lait\r\n", "line 3: the bytes are not UTF-8.*--encoding"),
        ("\ufffd\n犬\n犬".encode()[:-1], "line 3: the bytes are not UTF-8"),
        (b"one\n\0\x01\x02", "line 2: .*binary file"),
        (b"\0\xff\xfe", "line 1: .*binary file"),
        ("text".encode("utf-16"), "line 1: .*--encoding"),
    ],
)
def test_what_is_not_text_is_placed(content, message, block, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", block)
    with pytest.raises(InputError, match=f"a.txt, {message}"):
        read_text(saved(tmp_path, content))


def test_encodings(tmp_path):
    assert read_text(saved(tmp_path, "犬が走る".encode("shift_jis")), "shift_jis") == "犬が走る"
    for unknown in "klingon", "base64":
        with pytest.raises(InputError, match="unknown encoding"):
            read_text(tmp_path / "a.txt", unknown)


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 100)
    with pytest.raises(InputError, match="line 2: longer than 100"):
        list(read_lines(saved(tmp_path, b"a\n" + b"b" * 101)))
