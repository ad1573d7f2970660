"""Each row of the tables of languages in docs/method/triples.md."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from benchmarks.corpus.rule_coverage import coverage
from plsi.corpus import UPOS, Corpus, Tally, count
from plsi.corpus.sources.triples import as_rows
from plsi.lexicon import Lexicon
from plsi.scripts import lower_case
from tests.corpus.trees import GAVE, conllu, write

TRIPLES = {
    "case on the noun": (
        "Lapsi=lapsi/NOUN/2/nsubj/Case=Nom istuu=istua/VERB/0/root autossa=auto/NOUN/2/obl/Case=Ine",
        "istua subj lapsi, istua ine auto",
    ),
    "a marker before the case": (
        "живёт=жить/VERB/0/root в/ADP/3/case городе=город/NOUN/1/obl/Case=Loc "
        "и/CCONJ/5/cc селе=село/NOUN/3/conj/Case=Loc",
        "жить в город, жить в село",
    ),
    "a conjunct's own case": (
        "kulkea/VERB/0/root talosta=talo/NOUN/1/obl/Case=Ela ja/CCONJ/4/cc "
        "kouluun=koulu/NOUN/2/conj/Case=Ill",
        "kulkea ela talo, kulkea ill koulu",
    ),
    "case on the last conjunct alone": (
        "ev/NOUN/4/obl/Case=Nom ve/CCONJ/3/cc okulda=okul/NOUN/1/conj/Case=Loc çalıştı=çalış/VERB/0/root",
        "çalış loc ev, çalış loc okul",
    ),
    "an accusative of time": ("warten/VERB/0/root Stunde/NOUN/1/obl/Case=Acc", ""),
    "an instrumental as iobj": (
        "писал=писать/VERB/0/root другу=друг/NOUN/1/iobj/Case=Dat пером=перо/NOUN/1/iobj/Case=Ins",
        "писать iobj друг, писать ins перо",
    ),
    "a stranded preposition is no case": (
        "rolled=roll/VERB/0/root to/ADP/1/obl and/CCONJ/4/cc fro/NOUN/2/conj",
        "",
    ),
    "separable verb": (
        "Zug/NOUN/2/nsubj kommt=kommen/VERB/0/root an/ADP/2/compound:prt",
        "ankommen subj Zug",
    ),
    "separable verb, whole in the lemma": (
        "trein/NOUN/2/nsubj komt=aan_komen/VERB/0/root aan/ADP/2/compound:prt",
        "aankomen subj trein",
    ),
    "Dutch particle that English has too": (
        "voert=voeren/VERB/0/root wet/NOUN/1/obj in/ADP/1/compound:prt/_/VZ|fin",
        "invoeren obj wet",
    ),
    "English verb in -en": (
        "spy/NOUN/2/nsubj listen/VERB/0/root in/ADP/2/compound:prt",
        "listen_in subj spy",
    ),
    "Swedish particle": ("tar=ta/VERB/0/root upp/ADV/1/compound:prt fråga/NOUN/1/obj", "ta_upp obj fråga"),
    "Hungarian preverb": (
        "írta=ír/VERB/0/root meg/ADV/1/compound:preverb levelet=levél/NOUN/1/obj/Case=Acc",
        "megír obj levél",
    ),
    "elided marker": ("rêver/VERB/0/root D’=de/ADP/3/case or/NOUN/1/obl", "rêver de or"),
    "elided marker with no lemma": ("rêver/VERB/0/root d'=_/ADP/3/case or/NOUN/1/obl", "rêver de or"),
    "elided end of a marker": (
        "agir/VERB/0/root à/ADP/5/case cause/NOUN/2/fixed d'=de/ADP/2/fixed Anne/PROPN/1/obl",
        "agir à_cause_de Anne",
    ),
    "contracted marker": ("aller/VERB/0/root au/ADP/3/case marché/NOUN/1/obl", "aller à marché"),
    "marker by sound": (
        "mieszkać/VERB/0/root we=w/ADP/3/case Francji=Francja/PROPN/1/obl",
        "mieszkać w Francja",
    ),
    "marker with a verb's lemma": (
        "passer/VERB/0/root entre=entrer/ADP/3/case mur/NOUN/1/obl",
        "passer entre mur",
    ),
    "Korean, with no XPOS": (
        "학생들이=학생+들+이/NOUN/4/nsubj 집으로도=집+으로+도/NOUN/4/obl 책을=책+을/NOUN/4/obj "
        "운반했다=운반+하+였+다/VERB/0/root",
        "운반하다 subj 학생, 운반하다 로 집, 운반하다 obj 책",
    ),
    "Korean topic, and tags by the last morpheme": (
        "학생은=학생+은/NOUN/3/dislocated/_/ncn+jxt 학교에서=학교+에서/ADV/3/advcl/_/ncn+jca "
        "읽고=읽+고/CCONJ/0/root/_/pvg+ecc",
        "읽다 subj 학생, 읽다 에서 학교",
    ),
    "Korean coordination": (
        "산과=산+과/CCONJ/3/advcl/_/ncn+jcj 바다에=바다+에/ADV/1/conj/_/ncn+jca "
        "간다=가+ㄴ다/VERB/0/root/_/pvg+ef",
        "가다 에 산, 가다 에 바다",
    ),
    "Korean, with Sejong's tags": (
        "경기도에서=경기+도+에서/ADV/2/obl/_/NNP+NNG+JKB 일했다=일+하+았+다/VERB/0/root/_/NNG+XSV+EP+EF",
        "일하다 에서 경기도",
    ),
    "a dislocated noun elsewhere": ("chat/NOUN/2/dislocated dort=dormir/VERB/0/root", ""),
    "Chinese suffixes and prefix": (
        "副/PART/2/case/_/PFA 總統/NOUN/3/obl 參觀/VERB/0/root "
        "博物/NOUN/5/compound 館/PART/6/compound/_/SFN 區/PART/3/obj/_/SFN",
        "參觀 obj 博物館區",
    ),
    "Chinese object before the verb, and a marker on both sides": (
        "把/ADP/2/case 書/NOUN/6/obl:patient 在/ADP/4/case 桌子/NOUN/6/obl 上/ADP/4/case 打開/VERB/0/root",
        "打開 obj 書, 打開 在_上 桌子",
    ),
    "Chinese time with a marker": ("在/ADP/2/case 春天/NOUN/3/nmod:tmod 出生/VERB/0/root", "出生 在 春天"),
    "Japanese list": (
        "犬/NOUN/3/nmod 、/PUNCT/1/punct 猫/NOUN/5/obj を/ADP/3/case 飼う/VERB/0/root",
        "飼う obj 猫, 飼う obj 犬",
    ),
}
CONTEXTS = {
    "postposition": (
        "東京/PROPN/3/nmod の/ADP/1/case 駅/NOUN/0/root",
        {"東京 の _ (postposition)": "駅", "_ の 駅 (postposition)": "東京"},
    ),
    "postposition and adjective": (
        "鉄/NOUN/3/obl に/ADP/1/case 強い/ADJ/0/root",
        {"_ に 強い (postposition)": "鉄"},
    ),
    "Korean genitive and copula": (
        "개는=개+는/NOUN/3/dislocated/_/ncn+jxt 사람의=사람+의/NOUN/3/nmod/_/ncn+jcm "
        "친구이다=친구+이+다/VERB/0/root/_/ncn+jp+ef",
        {
            "사람 의 _ (postposition)": "친구",
            "_ 의 친구 (postposition)": "사람",
            "_ is 친구 (predicate)": "개",
        },
    ),
    "genitive after its head": (
        "крыша/NOUN/0/root дома=дом/NOUN/1/nmod/Case=Gen",
        {"крыша gen _ (preposition)": "дом", "_ gen дом (preposition)": "крыша"},
    ),
    "genitive before its head": (
        "talon=talo/NOUN/2/nmod:gobj/Case=Gen myynti/NOUN/0/root",
        {"talo's _ (possessive)": "myynti", "_'s myynti (possessive)": "talo"},
    ),
    "another case": (
        "matka/NOUN/0/root kuuhun=kuu/NOUN/1/nmod/Case=Ill",
        {"matka ill _ (preposition)": "kuu", "_ ill kuu (preposition)": "matka"},
    ),
    "a predicate of place": (
        "kissa/NOUN/3/nsubj:cop on=olla/AUX/3/cop katolla=katto/NOUN/0/root/Case=Ade",
        {"kissa ade _ (preposition)": "katto", "_ ade katto (preposition)": "kissa"},
    ),
    "a predicate in the instrumental": (
        "брат/NOUN/3/nsubj был=быть/AUX/3/cop врачом=врач/NOUN/0/root/Case=Ins",
        {"_ is врач (predicate)": "брат"},
    ),
    "no mark at all": (
        "香港/PROPN/2/nmod 政府/NOUN/0/root",
        {"香港 _ (compound)": "政府", "_ 政府 (compound)": "香港"},
    ),
    "a time is no compound": ("meeting/NOUN/0/root today/NOUN/1/nmod:unmarked", {}),
    "stem and suffix": ("台北/PROPN/2/compound 市/PART/0/root/_/SFN", {"_ 市 (compound)": "台北"}),
    "compound with its head first": (
        "rumah/NOUN/0/root batu/NOUN/1/compound",
        {"rumah _ (compound)": "batu", "_ batu (compound)": "rumah"},
    ),
    "adjectives on both sides": (
        "petit/ADJ/2/amod chat/NOUN/0/root noir/ADJ/2/amod",
        {"petit _ (adjective)": "chat", "_ noir (adjective)": "chat"},
    ),
}
LEMMAS = [
    ("teekupissa", "tee#kuppi", "teekuppi"),
    ("aamu-unta", "aamu#uni", "aamu-uni"),
    ("staatsschulden", "staat_schuld", "staatsschuld"),
    ("kohvitassi", "kohvi_tass", "kohvitass"),
    ("tegemise", "tege=mine", "tegemine"),
    ("Fallen", "Fall|Falle", "Fall"),
    ("farlo", "fare lo", "fare"),
    ("C++를", "C+++를", "C++"),
    ("C#", "C#", "C#"),
    ("max_sizes", "max_size", "max_size"),
    ("comics", "comic_strip", "comic_strip"),
    ("sinh viên", "sinh viên", "sinh viên"),
]


def cells(counts):
    return {counts.contexts[i]: counts.words[j] for i, j in zip(*counts.matrix.nonzero(), strict=True)}


def lemmas_of(path):
    corpus = Corpus(path)
    return [corpus.vocabulary.strings[one] for batch in corpus.batches(trees=True) for one in batch.lemma]


def line(form, lemma, upos="NOUN", xpos="_"):
    return f"1\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t0\troot\t_\t_\n\n"


@pytest.mark.parametrize("name", TRIPLES)
def test_triples(name, tmp_path):
    tree, expected = TRIPLES[name]
    found = list(plsi.triples(write(tmp_path / "a.conllu", conllu(GAVE, tree))))
    assert ", ".join(map(" ".join, found[3:])) == expected


@pytest.mark.parametrize("name", CONTEXTS)
def test_contexts(name, tmp_path):
    tree, expected = CONTEXTS[name]
    assert cells(count(write(tmp_path / "a.conllu", conllu(tree)))) == expected


def test_a_table_keeps_every_context(tmp_path):
    parsed = write(
        tmp_path / "a.conllu", conllu(*(tree for tree, _ in [*TRIPLES.values(), *CONTEXTS.values()]))
    )
    header, rows = as_rows(Tally(parsed, terms=False).entries(), relations=True)
    table = write(tmp_path / "a.tsv", "".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]))
    assert sorted(count(table).entries()) == sorted(count(parsed).entries())


@pytest.mark.parametrize(("form", "lemma", "expected"), LEMMAS)
def test_marks_in_a_lemma(form, lemma, expected, tmp_path):
    assert lemmas_of(write(tmp_path / "a.conllu", line(form, lemma))) == [expected]


def test_a_marker_without_its_article(tmp_path):
    text = conllu("parlare/VERB/0/root della=di~il/ADP/3/case legge/NOUN/1/obl").replace("~", " ")
    assert list(plsi.triples(write(tmp_path / "a.conllu", text))) == [("parlare", "di", "legge")]


@given(
    st.text("a하이들적에+#_| (", min_size=1, max_size=6),
    st.sampled_from(UPOS),
    st.lists(st.sampled_from(["ncn", "jca", "jp", "xsn", "pvg", "ef", ""]), max_size=4).map("+".join),
)
def test_any_lemma_gives_a_word(tmp_path, lemma, upos, xpos):
    (found,) = lemmas_of(write(tmp_path / "a.conllu", line("x", lemma, upos, xpos)))
    assert found


def test_a_german_noun_with_no_lemma_keeps_its_capital(tmp_path):
    tree = "Heute=_/ADV/2/advmod Essen=_/VERB/0/root Kinder=_/NOUN/2/nsubj"
    assert lemmas_of(write(tmp_path / "a.conllu", conllu(tree))) == ["heute", "essen", "Kinder"]


@pytest.mark.parametrize(
    ("word", "lower"),
    [
        ("İzmir", "izmir"),
        ("I\u0307L", "il"),
        ("IŞIK", "ışık"),
        ("Iaşi", "iaşi"),
        ("INDEX", "index"),
        ("Île", "île"),
    ],
)
def test_lower_case(word, lower):
    assert lower_case(word) == lower


def test_turkish_capitals_make_no_second_word(tmp_path):
    trees = [f"{noun}/NOUN/2/obj gör/VERB/0/root" for noun in ("ışık", "Işık", "insan", "İnsan", "ışık")]
    counts = count(write(tmp_path / "a.conllu", conllu(*trees)))
    assert list(map(lower_case, counts.words)) == ["ışık", "insan"]
    assert [Lexicon(counts.words).find(typed) for typed in ("IŞIK", "İNSAN")] == [0, 1]


@pytest.mark.parametrize("before", ["", "-/PUNCT/3/punct"])
def test_a_stop_or_a_bullet_does_not_join_a_term_to_the_sentence_before(before, tmp_path):
    n = bool(before)
    tree = (
        f"{before} oil/NOUN/{n + 2}/compound prices=price/NOUN/{n + 3}/nsubj fell=fall/VERB/0/root "
        f"./PUNCT/{n + 3}/punct"
    )
    assert count(write(tmp_path / "a.conllu", conllu(*[tree] * 9))).heads == {"oil price": "price"}


@pytest.mark.parametrize("name", "de_gsd en_ewt fi_tdt ja_gsd ko_kaist ru_gsd zh_gsd".split())
def test_most_nouns_of_a_treebank_give_a_context(name, reference_data):
    nouns, linked = coverage(str(reference_data / f"{name}-ud-dev.conllu.xz"))
    assert linked.total() >= 0.85 * nouns.total()
