"""People's own triples, and files that only look like what the rules need."""

import pytest

import plsi
from plsi.corpus import Tally
from plsi.errors import InputError
from tests.corpus.trees import CHASE, conllu, write

CLEAN = "verb\tcase\tnoun\tcount\neat\tobj\tcafé\t3\nsee\tin\tNew York\t1200\n"
SAME = {
    "clean": CLEAN,
    "typed": CLEAN.replace("eat\tobj", " Eat\tＯＢＪ ").replace("New York", "New\xa0 York\u200b"),
    "commented": CLEAN.replace("see", "# seen, or not\nsee"),
    "with an index": ",verb,case,noun,Occurrences\n0,eat,obj,café,3\n1,see,in,New York,1200\n",
    "Markdown": "|verb|case|noun|n|\n|---|:--|--:|---|\n|eat|obj|café|3|\n|see|in|New York|1200|\n",
}


@pytest.mark.parametrize("name", SAME)
def test_as_people_save_it(name, tmp_path):
    entries = Tally(write(tmp_path / "a.csv", SAME[name])).entries()
    assert [entry[:4] for entry in entries] == [("eat", "obj", "café", 3), ("see", "in", "New York", 1200)]


def test_numbers_may_be_words(tmp_path):
    assert len(list(plsi.triples(write(tmp_path / "a.tsv", "1\tobj\t2\n3\tin\t4\n")))) == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "Subject,Verb,Object\nowl,hunt,mouse\nfox,dig,den\n",
            "'Subject', 'Verb', 'Object'. Triples need verb, case .* and noun",
        ),
        ("a.tsv", "ship\tboat\t0.5\nship\tcar\t0.1\n", "no table of texts or of triples"),
        ("a.tsv", CLEAN.replace("count", "Anzahl"), "line 1: if the column 'Anzahl' is the count"),
        ("a.tsv", CLEAN.partition("\n")[0], "has a header, but no triples"),
        ("a.tsv", f"eat\tobj\tpie\t{10**15 - 1}\n" * 2, "line 2: .*add up to more than"),
        (
            "a.conllu",
            conllu(CHASE, CHASE.replace("obj", "dobj")),
            "'Dogs chase cats': .*not those of Universal",
        ),
        ("a.conllu", conllu(*["dogs/NNS/2/nsubj bark/VBP/0/root"] * 60), "UPOS column has no tags"),
    ],
    ids=["subject first", "scores", "unknown count", "header", "total", "not UD", "no UPOS"],
)
def test_what_would_give_nonsense_is_refused(name, content, message, tmp_path):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        Tally(write(tmp_path / name, content))
