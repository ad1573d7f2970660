import pytest

import plsi


@pytest.mark.parametrize(
    ("lang", "text", "broader", "narrower"),
    [
        (
            "en",
            "It reads formats such as JSON, YAML and TOML, and Perl too.",
            "format",
            ["JSON", "YAML", "TOML"],
        ),
        ("en", "Mammals, such as the whale, are here.", "mammal", ["whale"]),
        ("en", "There are languages (e.g., Perl or Ruby).", "language", ["Perl", "Ruby"]),
        ("en", "There are tabs, spaces, and other characters.", "character", ["tab", "space"]),
        ("en", "A heap is a tree that is ordered.", "tree", ["heap"]),
        ("en", "A sloop is a kind of boat.", "boat", ["sloop"]),
        ("de", "Hier sind Serben und andere Minderheiten.", "Minderheit", ["Serbe"]),
        ("fr", "Un métal? Ce sont des métaux tels que le plomb et le zinc.", "métal", ["plomb", "zinc"]),
    ],
)
def test_a_cue_names_broader_terms(related, lang, text, broader, narrower):
    assert set(related(text, "broader", lang=lang)) == {(word, broader) for word in narrower}
    assert set(related(text, "narrower", lang=lang)) == {(broader, word) for word in narrower}


@pytest.mark.parametrize(
    "text",
    [
        "If the value is a string that is long, stop.",
        "It logs changes to tables, such as deletion.",
        "There are things such as apples.",
        "There are errors such as the loss of data.",
        "Apples and other",
        "such as apples, pears",
    ],
)
def test_what_only_looks_like_one_names_none(related, text):
    assert not related(f"Ships meet boats.\n\n{text}", "broader")


def test_a_pair_that_two_sentences_name_is_surer(related):
    found = related("There are cats, dogs and other pets. There are cats and other pets too.", "broader")
    assert found["cat", "pet"] > found["dog", "pet"]


def test_a_term_is_narrower_than_the_longest_headword_that_ends_it():
    terms = ["hash join", "parallel hash join", "point of view", "Ada Lovelace", "DROP TABLE"]
    text = " ".join(f"We saw the {term} there." for term in [*terms, "table", "table of it"])
    thesaurus = plsi.Thesaurus.build([text], parser="none", term_list=terms)
    found = {term: [word for word, _ in thesaurus.related(term, "broader")] for term in terms}
    assert found == {term: [] for term in terms} | {
        "hash join": ["join"],
        "parallel hash join": ["hash join"],
    }
    assert thesaurus.explain("join", "hash join").relations[0].reason == '"join" is the head of "hash join"'


def test_heads_in_other_languages(related):
    french = related("Voici la base juridique.", "broader", lang="fr", term_list=["base juridique"])
    assert set(french) == {("base juridique", "base")}
    text = (
        "Hier sind die Politik, der Wettbewerb und die Wettbewerbspolitik. Da sind die Legende und das Ende."
    )
    assert set(related(text, "broader", lang="de")) == {("Wettbewerbspolitik", "Politik")}
