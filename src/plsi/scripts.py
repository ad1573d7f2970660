"""What the package needs to know of writing systems."""

# Scripts that put no space between words, for a regular expression's [...]: Thai and Lao, Burmese, Khmer,
# kana, ideographs, and their punctuation and wide forms.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f"
    "\U00020000-\U0003ffff"
)
