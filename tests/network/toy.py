"""A seeded corpus on three subjects, with lemmas and parts of speech but no trees."""

import random

TOPICS = {
    "ward": ("doctor nurse ward fever patient bandage", "heal examine", "feverish pale"),
    "sea": ("ship sailor deck anchor harbour wave", "sail moor", "salty stormy"),
    "farm": ("farmer barn tractor meadow goat apple", "plough harvest", "muddy ripe"),
}
WORDS = {name: set(" ".join(parts).split()) for name, parts in TOPICS.items()}


def document(topic, sentences, rng):
    """Sentences of (form, lemma, tag)."""
    nouns, verbs, adjectives = (part.split() for part in TOPICS[topic])

    def noun():
        lemma = rng.choice([*nouns, "day"])
        return lemma + rng.choice(["", "s"]), lemma, "NOUN"

    def sentence():
        verb, adjective = rng.choice(verbs), rng.choice(adjectives)
        subject = [("The", "the", "DET"), (adjective, adjective, "ADJ"), noun()]
        return [
            *subject,
            (verb.removesuffix("e") + "ed", verb, "VERB"),
            ("the", "the", "DET"),
            noun(),
            (".", ".", "PUNCT"),
        ]

    return [sentence() for _ in range(sentences)]


def corpus(documents=90, sentences=4, seed=0):
    """No sentence comes twice."""
    rng = random.Random(seed)
    drawn = [document(list(TOPICS)[i % 3], rng.randint(1, 2 * sentences), rng) for i in range(documents)]
    seen = set()
    return [[one for one in each if not (tuple(one) in seen or seen.add(tuple(one)))] for each in drawn]


def news(texts=60):
    """Raw English on two subjects, with a term, a name and an acronym."""
    rng = random.Random(0)
    subjects = [
        (
            ["interest rates", "interest rate", "Bundesbank", "bonds", "dollar", "US", "loans", "meeting"],
            "raised cut",
        ),
        (["farmers", "wheat", "barley", "harvest", "tractors", "drought", "fields"], "watered ruined sold"),
    ]

    def sentence(nouns, verbs):
        first, second = rng.sample(nouns, 2)
        ending = rng.choice(["for us", "with interest", "at that rate", *["again"] * 12])
        return f"On day {rng.randrange(999)} the {first} {rng.choice(verbs.split())} the {second} {ending}."

    return [" ".join(sentence(*subjects[i % 2]) for _ in range(6)) for i in range(texts)]


def lemmas(sentences):
    return [lemma for sentence in sentences for _, lemma, _ in sentence]


def about(topic, sentences, seed=1):
    return document(topic, sentences, random.Random(seed))


def raw(sentences):
    return " ".join(form for sentence in sentences for form, _, _ in sentence).replace(" .", ".")


def nouns(*documents):
    """Documents of one sentence each, from lists of words."""
    return [[[(word, word, "NOUN") for word in words]] for words in documents]


def write(path, documents):
    with open(path, "w", encoding="utf-8") as file:
        for number, sentences in enumerate(documents):
            file.write(f"# newdoc id = d{number}\n")
            for sentence in sentences:
                file.writelines(
                    "\t".join([str(i), *token, *"______"]) + "\n" for i, token in enumerate(sentence, 1)
                )
                file.write("\n")
    return path
