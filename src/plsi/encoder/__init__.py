"""Turn texts into vectors with a pretrained sentence encoder. It needs the `encoder` extra."""

from plsi.encoder.encoding import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Encoder

__all__ = ["ENGLISH_ENCODER", "MULTILINGUAL_ENCODER", "Encoder"]
