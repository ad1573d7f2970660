import collections
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.corpus import Counts, Tally, count
from plsi.corpus._counter import Counter
from plsi.errors import InputError
from tests.corpus.trees import CHASE, GAVE, conllu, write

RATES = "Banks=bank/NOUN/2/nsubj cut/VERB/0/root interest/NOUN/4/compound rates=rate/NOUN/2/obj"
YORK = "Ann/PROPN/2/nsubj left=leave/VERB/0/root New/ADJ/4/amod York/PROPN/2/obj"
FLAT = "Ann/PROPN/3/nsubj Lee/PROPN/1/flat sang=sing/VERB/0/root"
TOKYO = "東京/PROPN/2/compound 大学/NOUN/4/obl に/ADP/2/case 行く/VERB/0/root"
clauses = st.lists(
    st.tuples(st.sampled_from("uvwx"), st.sampled_from(["nsubj", "obj"]), st.sampled_from("abcdeAB")),
    min_size=1,
)


def trees_of(clauses):
    return [f"{verb}/VERB/0/root {noun}/NOUN/1/{relation}" for verb, relation, noun in clauses]


def cells(counts):
    found = counts.matrix.tocoo()
    return {
        (counts.contexts[i], counts.words[j]): n for i, j, n in zip(*found.coords, found.data, strict=True)
    }


@given(clauses, st.integers(0, 6), st.integers(0, 6))
def test_counts_and_threshold_agree_with_brute_force(tmp_path, clauses, min_word, min_context):
    pairs = collections.Counter((f"{verb} {case.lstrip('n')}", noun.lower()) for verb, case, noun in clauses)
    contexts, nouns = (collections.Counter(side) for side in zip(*pairs.elements(), strict=True))
    kept = {(c, w): n for (c, w), n in pairs.items() if contexts[c] >= min_context and nouns[w] >= min_word}
    counts = count(write(tmp_path / "a.conllu", conllu(*trees_of(clauses)))).threshold(min_word, min_context)
    assert {(context, word.lower()): n for (context, word), n in cells(counts).items()} == kept
    assert counts.matrix.shape == (len({c for c, _ in kept}), len({w for _, w in kept}))
    dropped = {word: n for word, n in nouns.items() if all(word != w for _, w in kept)}
    assert {word.lower(): n for word, n in counts.rare.items()} == dropped
    examples = counts.examples(*counts.matrix.nonzero())
    assert [one.lower() for one in examples] == [f"{c[0]} {w.lower()}" for c, w in cells(counts)]


@given(clauses, st.integers(0, 100))
def test_merged_shards_equal_the_whole(tmp_path, clauses, cut):
    trees = trees_of(clauses)
    # Neither part alone has the five occurrences that make a term.
    a = write(tmp_path / "a.conllu", conllu(*trees[:cut], *[RATES] * 3, *[GAVE] * 30))
    b = write(tmp_path / "b.conllu", conllu(*trees[cut:], *[RATES] * 3, YORK))
    merged = Counts(Tally(b).merge(pickle.loads(pickle.dumps(Tally(a)))))
    whole = count([a, b])
    assert merged.heads == {"interest rate": "rate"}
    assert (merged.words, merged.contexts, merged.forms()) == (whole.words, whole.contexts, whole.forms())
    assert (cells(merged), merged.n_tokens) == (cells(whole), whole.n_tokens)
    pairs = whole.matrix.nonzero()
    assert [one.lower() for one in merged.examples(*pairs)] == [one.lower() for one in whole.examples(*pairs)]


def test_unlike_tallies_are_not_merged(tmp_path):
    path = write(tmp_path / "a.conllu", conllu(GAVE))
    with pytest.raises(InputError, match="same kinds"):
        Tally(path).merge(Tally(path, kinds=["verb"]))


def test_terms(tmp_path):
    loose = "dog/NOUN/2/compound cats=cat/NOUN/3/nsubj sleep/VERB/0/root"  # as frequent, but so are its parts
    rare = "fever/NOUN/2/compound ward/NOUN/3/nsubj close/VERB/0/root"
    path = write(tmp_path / "a.conllu", conllu(*[RATES, YORK, FLAT, TOKYO, loose] * 5, rare, *[CHASE] * 200))
    counts = count(path)
    assert counts.heads == {"interest rate": "rate", "New York": "York", "Ann Lee": "Ann", "東京大学": "大学"}
    found = cells(counts)
    assert found["cut obj", "interest rate"] == found["cut obj", "rate"] == 5
    assert [context for context, word in found if word == "interest rate"] == ["cut obj"]
    assert counts.forms()["interest rate"] == ["interest rates"]
    plain = count(path, terms=False)
    assert cells(plain) == {pair: n for pair, n in found.items() if pair[1] not in counts.heads}


def test_spellings_forms_and_unlinked_nouns(tmp_path):
    shouted = "Dog/PROPN/2/nsubj sees=see/VERB/0/root john/NOUN/2/obj"
    counts = count(
        write(tmp_path / "a.conllu", conllu(CHASE, CHASE, GAVE, GAVE, shouted, "Silence=silence/NOUN/0/root"))
    )
    assert counts.words[:2] == ["John", "dog"]
    assert counts.forms()["dog"] == ["Dogs", "Dog"]
    assert counts.rare == {"silence": 0}


def test_the_example_is_the_most_readable_sentence(tmp_path):
    def sentence(text, n_more):
        return f"# text = {text}\n" + conllu(CHASE + " x/X/2/dep" * n_more)

    source = sentence("short", 0) + sentence("long", 90) + sentence("Just right.", 9) + sentence("later", 9)
    counts = count([write(tmp_path / "a.conllu", conllu(GAVE)), write(tmp_path / "b.conllu", source)])
    rows = [counts.contexts.index(one) for one in ("chase obj", "give to", "give to")]
    columns = [counts.words.index(one) for one in ("cat", "cat", "colleague")]
    assert counts.examples(rows, columns) == ["Just right.", None, "John gave presents to his colleagues ."]


def test_rows_select_by_kind(tmp_path):
    counts = count(write(tmp_path / "a.conllu", conllu(RATES)))
    assert sorted(counts.of_kinds("compound").relations) == ["compound_head", "compound_modifier"]
    assert cells(counts.of_kinds("verb")) == {("cut subj", "bank"): 1, ("cut obj", "rate"): 1}
    with pytest.raises(InputError, match="kinds must be some of verb, adjective"):
        counts.of_kinds("adverb")


@pytest.mark.parametrize("name", ["out.tsv", "out.tsv.xz"])
def test_the_table_reads_back(name, tmp_path, cli):
    odd = 'type/VERB/0/root null/NOUN/1/obj "/NOUN/1/obj -ism/NOUN/1/obj a,b/NOUN/1/obj'
    path = write(tmp_path / "a.conllu", conllu(GAVE, GAVE, RATES, TOKYO, odd))
    assert cli("triples", path, "-o", tmp_path / name).status == 0
    assert sorted(plsi.triples(tmp_path / name)) == sorted(plsi.triples(path))
    assert cli("triples", path, "--kinds", "all", "-o", tmp_path / name).status == 0
    table = count(tmp_path / name)
    assert cells(table) == cells(count(path))
    assert table.examples([0], [0]) == [None]
    assert sorted(table.entries()) == Tally(path, terms=False).entries()


def test_the_command_prints_the_table(tmp_path, cli):
    path = write(tmp_path / "a.conllu", conllu(CHASE, CHASE))
    assert cli("triples", path).out == "verb\tcase\tnoun\tcount\nchase\tobj\tcat\t2\nchase\tsubj\tdog\t2\n"
    assert '{"verb": "chase", "case": "obj", "noun": "cat", "count": 2}' in cli("triples", path, "--json").out
    assert "is also an input" in cli("triples", path, "-o", path).err
    assert (
        "no triples were found in 1 words"
        in cli("triples", write(tmp_path / "b.conllu", conllu("a/X/0/root"))).err
    )


def test_a_users_own_triples(tmp_path):
    path = write(tmp_path / "own.csv", "Noun;Verb;Case\r\ncat;Chase;OBJ\r\nCat;chase;obj\r\n")
    assert cells(count(path)) == {("chase obj", "cat"): 2}
    with pytest.raises(InputError, match="line 1: the header must name verb, case, noun"):
        count(write(tmp_path / "own.tsv", "verb\tcase\tcount\nchase\tobj\t2\n"))
    with pytest.raises(InputError, match="line 2: some rows have a count"):
        count(write(tmp_path / "own.tsv", "chase\tobj\tcat\t2\nchase\tobj\tdog\n"))


def test_the_counter_grows():
    keys = np.random.default_rng(0).integers(-30_000, 30_000, 100_000) << 40
    counter = Counter()
    numbers = np.concatenate([counter.number(part) for part in np.array_split(keys, 50)])
    unique, first, counts = np.unique(keys, return_index=True, return_counts=True)
    np.testing.assert_array_equal(counter.items(), np.array([unique, counts])[:, np.argsort(first)])
    np.testing.assert_array_equal(counter.find(np.append(keys, 1)), np.append(numbers, -1))
