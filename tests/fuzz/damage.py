"""Ways to damage a file."""

import io
import os
import zipfile

from hypothesis import settings
from hypothesis import strategies as st

# PLSI_FUZZ=N makes every test try N new random cases instead of the same few.
_CASES = int(os.environ.get("PLSI_FUZZ", 0))
fuzz = settings(max_examples=_CASES or 40, derandomize=not _CASES)

PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'#%,-.019;[\\]_{|}\x1b\x7f\x80\xff"),
    *(b"", b"\n\n", b"\xef\xbb\xbf", b"\\ud800", b"nan", b"1e999", b"-1", b"1-2", b"2147483648", b"9" * 5000),
    *(b"\xff\xff\xff\x7f", b"\xff" * 8, b"# newdoc id = 7\n", b"# global.columns = ID FORM\n"),
    *(text.encode() for text in ("²", "٣", "İ", "\u0301", "\u2028", "\xa0", "犬")),
]


@st.composite
def damaged(draw, content):
    """`content` with a few stretches replaced, by pieces that parsers trip on or by others of its own."""
    for _ in range(draw(st.integers(1, 3))):
        random = draw(st.randoms(use_true_random=True))  # evenly over the file, which integers() is not
        at, source = random.randint(0, len(content)), random.randint(0, len(content))
        own = content[source : source + random.randint(1, 60)]
        piece = random.choice([random.choice(PIECES)] * 4 + [own, random.randbytes(1)])
        gone = random.choice([0, 1, 2, 9, len(piece), len(piece), len(piece), len(content)])
        content = content[:at] + piece + content[at + gone :]
    return content


@st.composite
def damaged_inside(draw, archive):
    """A ZIP `archive` with one member damaged and packed again, since its checksum would hide the damage."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(packed, "w") as new:
        chosen = draw(st.sampled_from([name for name in old.namelist() if name.endswith(".xml")]))
        for name in old.namelist():
            new.writestr(name, draw(damaged(old.read(name))) if name == chosen else old.read(name))
    return packed.getvalue()
