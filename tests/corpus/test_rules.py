"""Each row of the rule tables in docs/method/triples.md."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plsi
from plsi.corpus import Corpus, Tally, _rules, contexts, count
from plsi.corpus.annotation import RELATIONS
from tests.corpus.trees import CHASE, GAVE, GAVE_TRIPLES, conllu, write

DOGS = "Dogs=dog/NOUN/2/nsubj"
CHASED = "Cats=cat/NOUN/3/nsubj:pass were=be/AUX/3/aux:pass chased=chase/VERB/0/root"
RULES = {
    "subject and object": (CHASE, "chase subj dog, chase obj cat"),
    "oblique": ("slept=sleep/VERB/0/root On/ADP/3/case sofas=sofa/NOUN/1/obl:arg", "sleep on sofa"),
    "indirect object": (
        "gave=give/VERB/0/root nurses=nurse/NOUN/1/iobj flowers=flower/NOUN/1/obj",
        "give iobj nurse, give obj flower",
    ),
    "passive": (f"{CHASED} by/ADP/5/case dogs=dog/NOUN/3/obl:agent", "chase obj cat, chase subj dog"),
    "passive, plain obl": (f"{CHASED} by/ADP/5/case dogs=dog/NOUN/3/obl", "chase obj cat, chase subj dog"),
    "active by": ("sat=sit/VERB/0/root by/ADP/3/case rivers=river/NOUN/1/obl", "sit by river"),
    "particle": ("picked=pick/VERB/0/root phone/NOUN/1/obj up/ADP/1/compound:prt", "pick_up obj phone"),
    "fixed marker": (
        "left=leave/VERB/0/root Because/ADP/4/case of/ADP/2/fixed rain/NOUN/1/obl",
        "leave because_of rain",
    ),
    "marker from forms": (
        "vary/VERB/0/root according=accord/VERB/4/case to/ADP/2/fixed age/NOUN/1/obl",
        "vary according_to age",
    ),
    "stacked marker": (
        "crept=creep/VERB/0/root from/ADP/4/case under/ADP/4/case bed/NOUN/1/obl",
        "creep from_under bed",
    ),
    "conjoined nouns": (
        f"{CHASE} and/CCONJ/5/cc mice=mouse/NOUN/3/conj",
        "chase subj dog, chase obj cat, chase obj mouse",
    ),
    "conjunct of a pronoun": (
        "He/PRON/4/nsubj and/CCONJ/3/cc Ann/PROPN/1/conj left=leave/VERB/0/root",
        "leave subj Ann",
    ),
    "shared marker": (
        "went=go/VERB/0/root to/ADP/3/case Rome/PROPN/1/obl and/CCONJ/5/cc Paris/PROPN/3/conj",
        "go to Rome, go to Paris",
    ),
    "own marker": (
        "go/VERB/0/root to/ADP/3/case Rome/PROPN/1/obl and/CCONJ/6/cc from/ADP/6/case Paris/PROPN/3/conj",
        "go to Rome, go from Paris",
    ),
    "conjoined verbs": (
        f"{DOGS} bark/VERB/0/root and/CCONJ/4/cc bite/VERB/2/conj",
        "bark subj dog, bite subj dog",
    ),
    "own subject": (
        f"{DOGS} bark/VERB/0/root and/CCONJ/5/cc we/PRON/5/nsubj run/VERB/2/conj",
        "bark subj dog",
    ),
    "shared passive": (f"{CHASED} and/CCONJ/5/cc bitten=bite/VERB/3/conj", "chase obj cat, bite obj cat"),
    "passive, then active": (
        f"{CHASED} and/CCONJ/5/cc fled=flee/VERB/3/conj/VerbForm=Fin",
        "chase obj cat, flee subj cat",
    ),
    "active, then passive": (
        f"{DOGS} bite/VERB/0/root and/CCONJ/5/cc are=be/AUX/5/aux:pass punished=punish/VERB/2/conj",
        "bite subj dog, punish obj dog",
    ),
    "relative subject": ("dog/NOUN/0/root that/PRON/3/nsubj barked=bark/VERB/1/acl:relcl", "bark subj dog"),
    "relative object": (
        "book/NOUN/0/root which/PRON/4/obj Ann/PROPN/4/nsubj read/VERB/1/acl:relcl",
        "read subj Ann, read obj book",
    ),
    "relative oblique": (
        "sofa/NOUN/0/root on/ADP/3/case which/PRON/5/obl we/PRON/5/nsubj slept=sleep/VERB/1/acl:relcl",
        "sleep on sofa",
    ),
    "relative, by its feature": (
        "Hund/NOUN/0/root der/PRON/3/nsubj/PronType=Dem,Rel bellen/VERB/1/acl",
        "bellen subj Hund",
    ),
    "relative and conjoined": (
        "dog/NOUN/0/root that/PRON/3/nsubj barks=bark/VERB/1/acl:relcl and/CCONJ/5/cc bites=bite/VERB/3/conj",
        "bark subj dog, bite subj dog",
    ),
    "control": (
        "Nurses=nurse/NOUN/2/nsubj want/VERB/0/root to/PART/4/mark leave/VERB/2/xcomp",
        "want subj nurse, leave subj nurse",
    ),
    "object control": (
        "Ann/PROPN/2/nsubj ask/VERB/0/root nurse/NOUN/2/obj to/PART/5/mark leave/VERB/2/xcomp",
        "ask subj Ann, ask obj nurse, leave subj nurse",
    ),
    "promise": (
        "Ann/PROPN/2/nsubj promise/VERB/0/root nurse/NOUN/2/iobj to/PART/5/mark leave/VERB/2/xcomp",
        "promise subj Ann, promise iobj nurse, leave subj Ann",
    ),
    "copula": ("Paris/PROPN/4/nsubj is=be/AUX/4/cop a/DET/4/det city/NOUN/0/root", ""),
    "expletive": ("There/PRON/2/expl is=be/VERB/0/root rain/NOUN/2/nsubj", ""),
    "outer subject": ("plan/NOUN/4/nsubj:outer is=be/AUX/4/cop to/PART/4/mark leave/VERB/0/root", ""),
    "bare obliques": ("ran=run/VERB/0/root miles=mile/NOUN/1/obl:npmod yesterday/NOUN/1/obl:tmod", ""),
    "pronouns": ("She/PRON/2/nsubj saw=see/VERB/0/root it/PRON/2/obj", ""),
    "German dative": (
        "helfen/VERB/0/root dem/DET/3/det/Case=Dat Kind/NOUN/1/obl:arg Arzt/NOUN/1/obl:arg/Case=Dat",
        "helfen iobj Kind, helfen iobj Arzt",
    ),
    "German genitive": ("gedenken/VERB/0/root Opfer/NOUN/1/obl:arg/Case=Gen", "gedenken gen Opfer"),
    "Japanese particles and light verb": (
        "医者/NOUN/7/nsubj が/ADP/1/case 患者/NOUN/7/obl に/ADP/3/case 薬/NOUN/7/obj を/ADP/5/case "
        "投与/VERB/0/root し=為る/AUX/7/aux た/AUX/7/aux",
        "投与する subj 医者, 投与する に 患者, 投与する obj 薬",
    ),
    "Japanese topic and focus": (
        "今日/NOUN/8/obl は/ADP/1/case 犬/NOUN/8/nsubj も/ADP/3/case "
        "庭/NOUN/8/obl で/ADP/5/case は/ADP/5/case 走る/VERB/0/root",
        "走る subj 犬, 走る で 庭",
    ),
    "Japanese fixed": (
        "薬/NOUN/5/obl に/ADP/1/case つい=つく/VERB/2/fixed て/SCONJ/2/fixed 話し=話す/VERB/0/root "
        "て/SCONJ/5/mark いる/VERB/6/fixed 人/NOUN/7/nsubj",
        "話す について 薬",
    ),
    "Japanese passive": (
        "薬/NOUN/3/nsubj が/ADP/1/case 投与/VERB/0/root さ=する/AUX/3/aux れ=れる/AUX/3/aux",
        "投与する obj 薬",
    ),
    "Japanese coordination": (
        "犬/NOUN/3/nmod と/ADP/1/case 猫/NOUN/5/obj を/ADP/3/case 飼う/VERB/0/root",
        "飼う obj 猫, 飼う obj 犬",
    ),
}
CONTEXTS = {
    "adjective": (
        "old/ADJ/4/amod and/CCONJ/3/cc tired/ADJ/1/conj dogs=dog/NOUN/0/root",
        {"old _": "dog", "tired _": "dog"},
    ),
    "compound": ("sheep/NOUN/2/compound dogs=dog/NOUN/0/root", {"sheep _": "dog", "_ dog": "sheep"}),
    "possessive": (
        "dog/NOUN/3/nmod:poss 's/PART/1/case tail/NOUN/0/root",
        {"dog's _": "tail", "_'s tail": "dog"},
    ),
    "conjunct": (
        "tea/NOUN/0/root or/CCONJ/3/cc milk/NOUN/1/conj",
        {"_ and tea": "milk", "_ and milk": "tea"},
    ),
    "apposition": ("Ann/PROPN/0/root nurse/NOUN/1/appos", {"_, nurse": "Ann", "_, ann": "nurse"}),
    "preposition": (
        "cup/NOUN/0/root of/ADP/3/case tea/NOUN/1/nmod rich/ADJ/3/advcl in/ADP/6/case iron/NOUN/4/obl",
        {"cup of _": "tea", "_ of tea": "cup", "rich in _": "iron"},
    ),
    "predicate": (
        "Dogs=dog/NOUN/3/nsubj are=be/AUX/3/cop pets=pet/NOUN/0/root and/CCONJ/5/cc loyal/ADJ/3/conj",
        {"_ is pet": "dog", "_ is loyal": "dog"},
    ),
}


def test_the_papers_example(tmp_path):
    assert list(plsi.triples(write(tmp_path / "a.conllu", conllu(GAVE)))) == GAVE_TRIPLES


@pytest.mark.parametrize("name", RULES)
def test_rule(name, tmp_path):
    tree, expected = RULES[name]
    # After another sentence, so that positions in the batch are not those in the sentence.
    found = list(plsi.triples(write(tmp_path / "a.conllu", conllu(GAVE, tree))))
    assert ", ".join(map(" ".join, found[3:])) == expected


def test_pronouns_when_asked_for(tmp_path):
    path = write(tmp_path / "a.conllu", conllu(RULES["pronouns"][0], RULES["relative subject"][0]))
    found = list(plsi.triples(path, pronouns=True))
    assert found == [("see", "subj", "She"), ("see", "obj", "it"), ("bark", "subj", "dog")]


@pytest.mark.parametrize("kind", CONTEXTS)
def test_rich_context(kind, tmp_path):
    tree, expected = CONTEXTS[kind]
    alone = count(write(tmp_path / "a.conllu", conllu(tree)))
    selected = count(
        write(tmp_path / "b.conllu", conllu(*(tree for tree, _ in CONTEXTS.values()))), kinds=[kind]
    )
    for counts in alone, selected:
        found = {(counts.contexts[i], counts.words[j]) for i, j in zip(*counts.matrix.nonzero(), strict=True)}
        assert found == {(f"{context} ({kind})", word) for context, word in expected.items()}
        assert set(counts.kinds) == {kind}


def test_a_link_gives_the_positions_of_both_words(tmp_path):
    trees = [RULES[name][0] for name in ("conjoined verbs", "oblique", "relative subject")]
    corpus = Corpus(write(tmp_path / "a.conllu", conllu(*trees, *(tree for tree, _ in CONTEXTS.values()))))
    (batch,) = corpus.batches(trees=True)
    links = _rules.link(corpus.vocabulary, batch, -1, False)
    position, noun, link, word, _, word_position = links
    assert {contexts.RELATIONS[one].kind for one in link} == set(contexts.KINDS)
    assert batch.lemma[position].tolist() == noun.tolist()
    assert batch.word[word_position].tolist() == word.tolist()


def test_long_chains_give_links_in_proportion(tmp_path):
    n = 20_000
    verbs = " ".join(f"v{i}/VERB/{i + 1}/conj" for i in range(1, n))
    nouns = " ".join(f"n{i}/NOUN/1/conj" for i in range(n))
    path = write(tmp_path / "a.conllu", conllu(f"dog/NOUN/2/nsubj v0/VERB/0/root {verbs} {nouns}"))
    assert sum(1 for _ in plsi.triples(path)) == n * 64


@st.composite
def any_tree(draw):
    order = draw(st.permutations(range(1, draw(st.integers(2, 14)))))
    heads = {word: draw(st.sampled_from([0, *order[:place]])) for place, word in enumerate(order)}
    forms = st.sampled_from(
        ["a", "B", "that", "by", "と", "は", "する", "れる", "-", "밥을=밥+을", "집에=집+에"]
    )
    tags = st.sampled_from(["NOUN", "NOUN", "PROPN", "VERB", "ADJ", "PRON", "ADP"])
    relations = st.sampled_from([*RELATIONS, "advcl"])
    rest = st.sampled_from(["_", "_", "Case=Gen", "Case=Dat", "Case=Ade", "_/SFN"])
    words = (
        f"{draw(forms)}/{draw(tags)}/{heads[word]}/{draw(relations)}/{draw(rest)}" for word in sorted(heads)
    )
    return " ".join(words)


@given(st.lists(any_tree(), min_size=1, max_size=4))
def test_sentences_do_not_affect_each_other(tmp_path, trees):
    def links(*trees):
        entries = Tally(write(tmp_path / "a.conllu", conllu(*trees)), terms=False).entries()
        return [(word, case, noun, link) for word, case, noun, n, link in entries for _ in range(n)]

    assert sorted(links(*trees)) == sorted(link for tree in trees for link in links(tree))
    counts = count(write(tmp_path / "b.conllu", conllu(*trees * 6)))
    assert not any("\t" in word for word in counts.words)
    assert not (counts.matrix.data % 6).any()
