"""Words and headwords of small texts: raw, or tagged as form/lemma/TAG."""

from plsi.corpus import Corpus
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.words.vocabulary import choose_headwords, parts_of_speech
from plsi.corpus.words.words import Words


def raw(text, lang="en"):
    return Words.of(read_tokens(Corpus([text], parser="none", lang=lang)), 2)


def tagged(folder, sentences, lang="en"):
    """A token may leave out its lemma, and then its tag, which is NOUN."""

    def line(number, token):
        form, *rest = token.split("/")
        lemma, tag = rest if len(rest) == 2 else (form, *(rest or ["NOUN"]))
        return "\t".join([str(number), form, lemma, tag, *"______"]) + "\n"

    blocks = ("".join(line(*token) for token in enumerate(one.split(), 1)) + "\n" for one in sentences)
    (folder / "tagged.conllu").write_text("".join(blocks), "utf-8")
    return Words.of(read_tokens(Corpus(folder / "tagged.conllu", lang=lang)), 2)


def headwords(words, least=1, **options):
    """Each with its count, summed over its parts of speech."""
    chosen = choose_headwords(words, least, 2, pos=parts_of_speech(words, least), **options)[0]
    counts = dict.fromkeys(chosen.spellings, 0)
    for spelling, count in zip(chosen.spellings, chosen.counts.tolist(), strict=True):
        counts[spelling] += count
    return counts
