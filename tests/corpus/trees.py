"""A short notation for the tests' trees: each word is form[=lemma]/UPOS/head/relation[/features[/XPOS]]."""

GAVE = (
    "John/PROPN/2/nsubj gave=give/VERB/0/root presents=present/NOUN/2/obj to/ADP/6/case "
    "his/PRON/6/nmod:poss colleagues=colleague/NOUN/2/obl ./PUNCT/2/punct"
)
GAVE_TEXT = "John gave presents to his colleagues."
GAVE_TRIPLES = [("give", "subj", "John"), ("give", "obj", "present"), ("give", "to", "colleague")]
CHASE = "Dogs=dog/NOUN/2/nsubj chase/VERB/0/root cats=cat/NOUN/2/obj"
CHASE_TRIPLES = [("chase", "subj", "dog"), ("chase", "obj", "cat")]


def conllu(*trees: str) -> str:
    lines = []
    for tree in trees:
        for number, word in enumerate(tree.split(), 1):
            spelling, upos, head, relation, feats, xpos = [*word.split("/"), "_", "_"][:6]
            form, _, lemma = spelling.partition("=")
            cells = number, form, lemma or form, upos, xpos, feats, head, relation, "_", "_"
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
