"""A parsed sentence on its way from a parser to CoNLL-U."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Word:
    index: int  # from 0, within the sentence
    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: str | None
    relation: str | None  # None in a sentence that has no tree
    space_after: bool = True
    head: "Word | None" = None


def _field(value: str | None) -> str:
    return " ".join(value.split()) or "_" if value else "_"


def to_conllu(text: str, words: list[Word]) -> str:
    lines = [f"# text = {_field(text)}"]
    for word in words:
        head = "_" if word.relation is None else word.head.index + 1 if word.head else 0
        lines.append(
            f"{word.index + 1}\t{_field(word.form)}\t{_field(word.lemma)}\t{word.upos or '_'}\t"
            f"{word.xpos or '_'}\t{word.feats or '_'}\t{head}\t{word.relation or '_'}\t_\t"
            f"{'_' if word.space_after else 'SpaceAfter=No'}"
        )
    return "\n".join(lines) + "\n\n"
