"""spaCy's tags and lemmas for the tokens of the built-in reader."""

from itertools import pairwise

from plsi.corpus import Corpus
from plsi.corpus.parsers.sentence import Word, to_conllu
from plsi.corpus.stream.reading import read_tokens


def sentences_of(source):
    """The forms of each distinct sentence, by its text."""
    tokens = read_tokens(Corpus(source, parser="none", lang="en"))
    forms = [tokens.strings[form] for form in tokens.form[tokens.stream].tolist()]
    texts = tokens.examples.texts(tokens.sentence_codes)
    bounds = pairwise(tokens.sentence_starts.tolist())
    return {
        text: list(filter(None, forms[start:end])) for text, (start, end) in zip(texts, bounds, strict=True)
    }


def write_tagged(source, path):
    """Write the distinct sentences of `source` as CoNLL-U, unless `path` is there already."""
    if path.exists():
        return path
    import spacy
    from spacy.tokens import Doc

    sentences = sentences_of(source)
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    documents = nlp.pipe(Doc(nlp.vocab, forms) for forms in sentences.values())
    blocks = [
        to_conllu(text, [Word(one.i, one.text, one.lemma_, one.pos_, None, None, None) for one in document])
        for text, document in zip(sentences, documents, strict=True)
    ]
    path.write_text("".join(blocks), "utf-8")
    return path
