"""The real parsers, and their adapters to Universal Dependencies."""

import hashlib
import json
import shutil
import subprocess
import sys
import threading
import warnings
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.corpus import UPOS, Corpus, parse
from plsi.corpus.parsers import cache as parsing
from plsi.corpus.parsers import spacy as spacy_adapter
from plsi.corpus.parsers.choice import ParserChoice
from plsi.corpus.sources import pieces
from plsi.errors import InputError, PlsiWarning
from tests.corpus.trees import CHASE_TRIPLES, GAVE_TEXT, GAVE_TRIPLES, write
from tests.processes import output_of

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


def test_hyphenated_words_stay_whole(nlp):
    text = "The judge sent an e-mail to the co-owners."
    for corpus in Corpus([text], parser="spacy"), Corpus(nlp(text)):
        assert list(plsi.triples(corpus))[1:] == [("send", "obj", "e-mail"), ("send", "to", "co-owner")]


def test_a_model_whose_trees_are_not_ud_gives_lemmas(need, tmp_path, cli, cache):
    need(find_spec("de_core_news_sm"), "de_core_news_sm")
    import spacy

    text = write(tmp_path / "a.txt", "Die Hunde jagen die Katzen. Die Kinder spielen im Garten.")
    refused = cli("triples", text, "--parser", "spacy", "--lang", "de").err
    assert 'pip install ".[stanza]"' in refused
    assert not list(cache.rglob("*.conllu"))
    with pytest.warns(PlsiWarning, match="gives no trees"):
        parse(text, tmp_path / "parsed", parser="spacy", lang="de")
    for corpus in Corpus(tmp_path / "parsed"), Corpus(spacy.load("de_core_news_sm")(text.read_text())):
        (batch,) = corpus.batches(trees=True)
        nouns = [corpus.vocabulary.strings[at] for at in batch.lemma[batch.upos == UPOS.index("NOUN")]]
        assert (nouns, batch.n_trees) == (["Hund", "Katze", "Kind", "Garten"], 0)
        with pytest.raises(InputError, match=r'pip install ".\[stanza\]"'):
            list(plsi.triples(corpus))


@given(st.lists(st.sampled_from(["薬", "東京、", "会社 " * 40, "走る。", "。」", "あ" * 200])).map("".join))
def test_no_japanese_sentence_is_overlong(text):
    spans = spacy_adapter._JAPANESE_SPAN.findall(text)
    assert "".join(spans) == text
    assert all(len(sentence) <= 302 for span in spans for sentence in span.split("。"))
    assert len(spans) <= 1 or max(map(len, text.split("。"))) > 300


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


def test_workers_are_as_many_as_memory_allows(stanza_model, monkeypatch):
    monkeypatch.setattr(parsing, "free_memory", lambda: 2 << 30)
    monkeypatch.setattr(parsing, "PIECE_SIZE", 8)
    monkeypatch.setattr(pieces, "PIECE_SIZE", 8)
    monkeypatch.setattr(parsing, "process_pool", None)
    with pytest.warns(PlsiWarning, match="parsing in 1 of 64 processes"):
        assert list(plsi.triples([GAVE_TEXT] * 3, model=stanza_model, n_processes=64)) == GAVE_TRIPLES * 3


def test_spawned_workers_need_no_guard_in_the_script(nlp, tmp_path):
    for number in range(3):
        write(tmp_path / "texts" / f"{number}.md", f"{GAVE_TEXT}\n\n" * (number + 1))
    script = """
import plsi.runtime.processes
plsi.runtime.processes.FORKS = False
from plsi.corpus.parsers import cache
from plsi.corpus.sources import markup, pieces
cache.PIECE_SIZE = markup._TASK_BYTES = markup._POOL_BYTES = 8
print(len(list(plsi.triples("texts", parser="spacy", n_processes=2))))
"""
    assert output_of(sys.executable, write(tmp_path / "script.py", script), cwd=tmp_path) == "18\n"


@pytest.fixture
def stanza_server(stanza_model, tmp_path, monkeypatch):
    """Serves the tiny models from this machine, to an empty folder of stanza's."""
    from stanza.resources import common

    served = shutil.copytree(stanza_model, tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        resources = json.loads((served / "resources.json").read_text()) | {"url": url + "/{lang}/{filename}"}
        for path in served.glob("en/*/tiny.pt"):
            resources["en"][path.parent.name]["tiny"]["md5"] = hashlib.md5(path.read_bytes()).hexdigest()
        write(served / f"resources_{common.DEFAULT_RESOURCES_VERSION}.json", json.dumps(resources))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(common, "DEFAULT_RESOURCES_URL", url)
        monkeypatch.setattr(common, "DEFAULT_MODEL_DIR", str(tmp_path / "downloaded"))
        threading.Thread(target=server.serve_forever).start()
        yield
        server.shutdown()


@pytest.mark.usefixtures("stanza_server")
def test_stanza_announces_its_download_and_names_a_slip():
    for options, message in [
        ({"lang": "englsh"}, "no language 'englsh'; it has english"),
        ({"model": "defualt"}, "no folder or en package 'defualt'; it has default"),
        ({"lang": "fi"}, "no language 'fi'; it has en"),
    ]:
        with pytest.raises(InputError, match=message):
            list(plsi.triples([GAVE_TEXT], parser="stanza", **options))
    with pytest.warns(PlsiWarning, match="downloading stanza's default models for en to .*downloaded"):
        assert list(plsi.triples([GAVE_TEXT], parser="stanza")) == GAVE_TRIPLES
    with warnings.catch_warnings(action="error", category=PlsiWarning):
        assert list(plsi.triples(["Dogs chase cats."], parser="stanza")) == CHASE_TRIPLES


@pytest.mark.usefixtures("stanza_server")
def test_stanza_is_the_default_only_of_a_job_that_needs_a_parser(tmp_path):
    assert not next(Corpus([GAVE_TEXT]).batches()).n_trees
    with pytest.warns(PlsiWarning, match="downloading"):
        assert list(plsi.triples([GAVE_TEXT])) == GAVE_TRIPLES
    parse(write(tmp_path / "a.txt", GAVE_TEXT), tmp_path / "parsed")
    assert Corpus(tmp_path / "parsed").description["parser"] == "stanza"
    with pytest.raises(InputError, match="stanza has no language 'ja'"):
        plsi.Thesaurus.build(["犬と猫を飼っている。毎朝、公園まで散歩に行くのが楽しみです。" * 9])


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


def test_a_short_paragraph_is_not_skipped_for_its_neighbours(nlp):
    german = "Der Hund jagt die Katze, und die Kinder spielen im Garten.\n\nWir gehen heute nicht nach Hause."
    with pytest.warns(PlsiWarning, match="looks like de"):
        assert list(plsi.triples([f"{german}\n\n{GAVE_TEXT}"], parser="spacy")) == GAVE_TRIPLES


def test_importing_loads_neither_a_parser_nor_scipy():
    code = "import sys; from plsi.corpus import Corpus; print({'scipy', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
