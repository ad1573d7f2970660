"""Get the headwords' vectors from a sentence encoder."""

from collections.abc import Sequence

from plsi.encoder import Encoder
from plsi.similarity.lists import Floats

# An English noun, verb or adjective is the sum of these phrases, which tell its part of speech.
PHRASES = (
    ("{}", "the {}", "another word for {}"),
    ("{}", "to {}", "another word for {}"),
    ("{}", "it is {}", "another word for {}"),
)


def encode_words(
    encoder: Encoder, words: Sequence[str], pos: Sequence[int], language: str, progress: bool | None = None
) -> Floats:
    if language != "en":
        return encoder.encode(words, progress)
    phrases = [phrase.format(word) for word, tag in zip(words, pos, strict=True) for phrase in PHRASES[tag]]
    vectors = encoder.encode(phrases, progress)
    return vectors.reshape(len(words), len(PHRASES[0]), encoder.dimensions).sum(axis=1)
