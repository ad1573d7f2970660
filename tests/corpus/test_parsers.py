"""The real parsers, and their adapters to Universal Dependencies."""

import shutil
import subprocess
import sys

import pytest

import plsi
from plsi.corpus import Corpus, parse
from plsi.corpus.parsers.choice import ParserChoice
from plsi.errors import InputError, PlsiWarning
from tests.corpus.trees import CHASE_TRIPLES, GAVE_TEXT, GAVE_TRIPLES, write

# Trees as spaCy's English models draw them, each word as form[=lemma]/POS/head/label[/tag].
CLEARNLP = {
    "Jo/PROPN/2/nsubj gave=give/VERB/2/ROOT to/ADP/2/dative Ann/PROPN/3/pobj": "give subj Jo, give to Ann",
    "gave=give/VERB/1/ROOT Ann/PROPN/1/dative tea/NOUN/1/dobj": "give iobj Ann, give obj tea",
    "Tea/NOUN/3/nsubjpass was=be/AUX/3/auxpass made=make/VERB/3/ROOT by/ADP/3/agent Ann/PROPN/4/pobj": (
        "make obj Tea, make subj Ann"
    ),
    "pick/VERB/1/ROOT up/ADP/1/prt tea/NOUN/1/dobj": "pick_up obj tea",
    "leave/VERB/1/ROOT because/SCONJ/1/prep of/ADP/2/pcomp rain/NOUN/2/pobj": "leave because_of rain",
    "run/VERB/1/ROOT out/ADP/1/prep of/ADP/2/prep town/NOUN/3/pobj": "run out_of town",
    "pay/VERB/1/ROOT instead/ADV/3/advmod of/ADP/1/prep Ann/PROPN/3/pobj": "pay instead_of Ann",
    "go/VERB/1/ROOT to/ADP/1/prep Rome/PROPN/2/pobj and/CCONJ/2/cc from/ADP/2/conj Paris/PROPN/5/pobj": (
        "go to Rome, go from Paris"
    ),
    "buy/VERB/1/ROOT tea/NOUN/1/dobj milk/NOUN/2/conj and/CCONJ/3/cc jam/NOUN/3/conj": (
        "buy obj tea, buy obj milk, buy obj jam"
    ),
    "cat/NOUN/2/nsubj purr/VERB/2/ROOT dog/NOUN/4/nsubj bark/VERB/2/conj bite/VERB/4/conj": (
        "purr subj cat, bark subj dog, bite subj dog"
    ),
    "dog/NOUN/1/ROOT that/PRON/3/nsubj bark/VERB/1/relcl": "bark subj dog",
    "Ann/PROPN/2/nsubj is=be/AUX/2/ROOT able/ADJ/2/acomp to/PART/5/aux/TO sing/VERB/3/xcomp": "sing subj Ann",
    "let/VERB/1/ROOT dog/NOUN/3/nsubj bark/VERB/1/ccomp/VB": "let obj dog, bark subj dog",
    "say/VERB/1/ROOT dog/NOUN/3/nsubj bark/VERB/1/ccomp/VBP": "bark subj dog",
    "Ann/PROPN/2/nsubj is=be/AUX/2/ROOT in/ADP/2/prep Rome/PROPN/3/pobj": "",
    "There/PRON/2/expl is=be/VERB/2/ROOT tea/NOUN/2/attr": "",
    "sleep/VERB/1/ROOT on/ADP/3/case sofa/NOUN/1/obl": "sleep on sofa",  # UD already
}


def document(vocab, tree):
    from spacy.tokens import Doc

    spellings, pos, heads, deps, tags = zip(
        *([*word.split("/"), ""][:5] for word in tree.split()), strict=True
    )
    forms, lemmas = ([one.replace("+", "\n").split("=")[end] for one in spellings] for end in (0, -1))
    heads = [int(head) - 1 for head in heads]
    return Doc(vocab, forms, lemmas=lemmas, pos=list(pos), tags=list(tags), heads=heads, deps=list(deps))


@pytest.mark.parametrize("tree", CLEARNLP)
def test_clearnlp_becomes_ud(tree, nlp):
    assert ", ".join(map(" ".join, plsi.triples(document(nlp.vocab, tree)))) == CLEARNLP[tree]


def test_spacy_from_text_and_from_documents(nlp):
    assert list(plsi.triples([GAVE_TEXT], parser="spacy")) == GAVE_TRIPLES
    documents = nlp.pipe([GAVE_TEXT, "", f"{GAVE_TEXT}\n\n"])
    assert list(plsi.triples(documents)) == GAVE_TRIPLES * 2
    spaced = document(nlp.vocab, "chase/VERB/1/ROOT +/SPACE/1/dep cat/NOUN/2/dobj")
    assert list(plsi.triples(spaced)) == [("chase", "obj", "cat")]


def test_documents_that_cannot_serve(nlp):
    with pytest.raises(InputError, match=r"item 1 of the corpus: .*no parts of speech"):
        Corpus([nlp.make_doc(GAVE_TEXT)])
    with pytest.raises(InputError, match="German models do not give Universal Dependencies"):
        Corpus([document(nlp.vocab, "Hund/NOUN/2/sb bellt/VERB/2/ROOT")])


def test_stanza_from_text_and_from_documents(stanza_model):
    import stanza

    texts = [GAVE_TEXT, "Dogs chase cats."]
    assert list(plsi.triples(texts, model=stanza_model)) == GAVE_TRIPLES + CHASE_TRIPLES
    pipeline = stanza.Pipeline("en", dir=str(stanza_model), download_method=None, verbose=False)
    assert list(plsi.triples(pipeline.bulk_process(texts))) == GAVE_TRIPLES + CHASE_TRIPLES


def test_stanza_on_two_processes(stanza_model, tmp_path):
    texts = [f"{GAVE_TEXT}\n\n" * 1000, "Dogs chase cats."]
    for number, text in enumerate(texts):
        write(tmp_path / "texts" / f"{number}.txt", text)
    parse(tmp_path / "texts", tmp_path / "parsed", model=stanza_model, n_processes=2)
    assert list(plsi.triples(tmp_path / "parsed")) == GAVE_TRIPLES * 1000 + CHASE_TRIPLES


def test_stanza_skips_an_overlong_sentence(stanza_model):
    endless = " ".join(["presents to his"] * 200)
    with pytest.warns(PlsiWarning, match=f"skipped {len(endless):,} characters.* over 250 words"):
        assert list(plsi.triples([f"{endless}\n\n{GAVE_TEXT}"], model=stanza_model)) == GAVE_TRIPLES


@pytest.mark.parametrize("parser", ["stanza", "spacy"])
def test_lemmas_need_no_trees_and_reuse_them(parser, nlp, stanza_model, cache):
    def read(text, trees):
        corpus = Corpus([text], parser=parser, model=stanza_model if parser == "stanza" else None)
        (batch,) = corpus.batches(trees=trees)
        return corpus.vocabulary.strings[batch.lemma[1]], batch.n_trees

    assert read(GAVE_TEXT, trees=False) == ("give", 0)
    assert read(GAVE_TEXT, trees=True) == read(GAVE_TEXT, trees=False) == ("give", 1)
    assert sorted(path.name.split("-")[-1] for path in cache.glob("parses/*")) == ["lemmas", "trees"]


def test_the_cache_key_follows_the_models_content(stanza_model, tmp_path):
    def key(model, lang="en"):
        return ParserChoice.of("stanza", lang, str(model), False, True).key(trees=True)

    copy = shutil.copytree(stanza_model, tmp_path / "copy")
    assert key(copy) == key(stanza_model) != key("default") != key("default", "de")
    (copy / "en" / "pos" / "tiny.pt").write_bytes(b"retrained")
    assert key(copy) != key(stanza_model)


def test_a_missing_model_gets_its_command(nlp, stanza_model, tmp_path, cli):
    text = write(tmp_path / "a.txt", GAVE_TEXT)
    assert (
        "python -m spacy download xx_none"
        in cli("triples", text, "--parser", "spacy", "--model", "xx_none").err
    )
    assert "stanza.download('fr'" in cli("triples", text, "--model", stanza_model, "--lang", "fr").err
    assert "needs --parser spacy" in cli("triples", text, "--model", "en_core_web_sm").err
    wrong = cli("triples", text, "--parser", "spacy", "--model", "en_core_web_sm", "--lang", "ja")
    assert "is for --lang en, not ja" in wrong.err


@pytest.mark.parametrize("parser", ["stanza", "spacy"])
def test_a_missing_extra_gets_its_command(parser, tmp_path, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, parser, None)
    result = cli("triples", write(tmp_path / "a.txt", GAVE_TEXT), "--parser", parser)
    assert (result.status, f'pip install ".[{parser}]"' in result.err) == (1, True)


def test_another_language_is_reported(nlp, tmp_path):
    german = write(tmp_path / "de.txt", "Der Hund jagt die Katze, und die Kinder spielen im Garten.")
    japanese = write(tmp_path / "ja.txt", "医者が患者に薬を投与した。")
    english = write(tmp_path / "en.txt", GAVE_TEXT)
    for _ in "parsed", "cached":
        with pytest.warns(PlsiWarning, match="de.txt: skipped 58 characters.* looks like de, not en"):
            assert list(plsi.triples([german, english], parser="spacy")) == GAVE_TRIPLES
    with pytest.raises(InputError, match=r"ja.txt: .*looks like ja.*nothing is left"):
        list(plsi.triples(japanese, parser="spacy"))
    assert list(Corpus(german, parser="spacy", check_language=False).batches())


def test_importing_loads_neither_a_parser_nor_scipy():
    code = "import sys; from plsi.corpus import Corpus; print({'scipy', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
