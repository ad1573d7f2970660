"""From typed, wrapped or typeset text to paragraphs."""

import json
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.corpus import Corpus
from plsi.corpus.sources import paragraphs
from plsi.corpus.sources.paragraphs import Cleaner
from tests.corpus.trees import write

clean = Cleaner("en").paragraphs


def reference(text):
    text = re.sub("\r\n?", "\n", text.replace("\ufeff", ""))
    text = re.sub("\x1b\\[[0-9;]*m|[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)
    found = (" ".join(part.split()) for part in re.split(r"\n\s*\n|\u2029", text))
    return [unicodedata.normalize("NFC", part) for part in found if part]


@given(st.lists(st.text("ab.é\u0301я’😀\ud800 \t\n\n\r\xa0\0\x1b[m\x85\u2003\u2029\u3000"), max_size=8))
def test_the_kernel_against_regular_expressions(parts):
    assert clean("".join(parts)) == reference("".join(parts))


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("The sail-\n  ors read the dictio-\r\nnary.", "en", "The sailors read the dictionary."),
        ("A well-\nknown write-\nahead log", "en", "A well-known write-ahead log"),
        (
            "e-\nmail, non-\nEuropean, 1990-\n95, up-to-\ndate",
            "en",
            "e-mail, non-European, 1990-95, up-to-date",
        ),
        ("pre-\nand post-war -\nso", "en", "pre- and post-war - so"),
        ("soft\xad\nware and hard\xadware", "en", "software and hardware"),
        ("Wir war-\nten an der Haus-\ntür.", "de", "Wir warten an der Haustür."),
        ("<b>Good</b> &amp; a<b or c>d, AT&T<br />Next", "en", "Good & a<b or c>d, AT&T|Next"),
    ],
)
def test_hyphens_and_leftovers(text, lang, expected):
    assert "|".join(Cleaner(lang).paragraphs(text)) == expected


@given(st.lists(st.lists(st.sampled_from(["ab ", "c. ", "defghi ", "。", " "]), max_size=30).map("".join)))
def test_only_a_line_with_no_sentence_end_stays_long(monkeypatch, lines):
    monkeypatch.setattr(paragraphs, "MAX_PARAGRAPH", 30)
    found = clean("\n".join(lines))
    assert "".join("".join(found).split()) == "".join("".join(lines).split())
    for paragraph in found:
        assert paragraph == paragraph.strip() != ""
        assert len(paragraph) <= 30 or not re.search("[.。]", paragraph[:29])
        assert len(paragraph) <= 30 or any(paragraph in " ".join(line.split()) for line in lines)


def test_a_long_paragraph_is_cut_between_sentences():
    found = clean("wrapped. This sentence is\n" * 2000)
    assert len(found) == 6
    assert all(one.endswith("wrapped.") for one in found[:-1])


@given(st.integers(1, 50_000))
def test_blocks_may_be_cut_anywhere(size):
    text = "".join(f"Paragraph {at} has a hy-\nphen. It ends\nhere.\n \n" for at in range(1200))
    size += 500
    assert list(Cleaner("de").streamed(text[at : at + size] for at in range(0, len(text), size))) == clean(
        text
    )


def test_one_file_or_many(tmp_path):
    texts = ["Cafe\u0301s close\r\nearly.\n\nOwls &amp; ﬁnches.", "A tele-\nscope\ufeff.", "犬が\n走る。"]
    for number, text in enumerate(texts):
        write(tmp_path / "many" / f"{number}.txt", text.encode())
    one = write(tmp_path / "one.txt", "\n\n".join(texts).encode())
    records = write(tmp_path / "a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    table = write(tmp_path / "a.csv", "\n".join(["text", *(f'"{text}"' for text in texts)]).encode())
    for corpus in tmp_path / "many", one, records, table, texts:
        assert [paragraph for one in Corpus(corpus).documents() for paragraph in one.paragraphs] == [
            "Cafés close early.",
            "Owls & finches.",
            "A telescope.",
            "犬が走る。",
        ]
