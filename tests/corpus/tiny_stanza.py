"""Train a stanza model of a few sentences. It exercises the real pipeline and says nothing of accuracy."""

import json
import logging
from importlib import import_module
from pathlib import Path

from tests.corpus.trees import CHASE, GAVE, conllu

TREES = [
    GAVE,
    GAVE.replace("John", "Mary").replace("presents=present", "books=book").replace("his", "her"),
    CHASE + " ./PUNCT/2/punct",
    "Nurses=nurse/NOUN/2/nsubj slept=sleep/VERB/0/root on/ADP/4/case sofas=sofa/NOUN/2/obl ./PUNCT/2/punct",
]
SMALL = (
    "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --word_emb_dim 32 --word_cutoff 1 "
    "--tag_emb_dim 16 --deep_biaff_hidden_dim 32 --optim adam --lr 0.01 --no_second_optim "
    "--dropout 0 --word_dropout 0 --rec_dropout 0"
)


def _annotated(tree: str) -> tuple[str, str]:
    text = " ".join(word.split("/")[0].partition("=")[0] for word in tree.split()).replace(" .", ".")
    lines = conllu(tree).split("\n")
    lines[-4] = lines[-4].removesuffix("_") + "SpaceAfter=No"
    return text, f"# text = {text}\n" + "\n".join(lines)


def train(folder: Path) -> Path:
    from stanza.utils.datasets import prepare_tokenizer_data

    orders = [TREES[shift:] + TREES[:shift] for shift in range(len(TREES))] + [[tree] for tree in TREES * 2]
    paragraphs = [[_annotated(tree) for tree in order] for order in orders]
    gold, text, labels, mwt = (folder / name for name in ("gold.conllu", "text.txt", "labels", "mwt.json"))
    gold.write_text("".join(sentence for paragraph in paragraphs for _, sentence in paragraph))
    text.write_text("\n\n".join(" ".join(one for one, _ in paragraph) for paragraph in paragraphs) + "\n\n")
    prepare_tokenizer_data.main([str(text), str(gold), "-o", str(labels), "-m", str(mwt)])

    tokens = ["--txt_file", text, "--label_file", labels, "--dev_txt_file", text, "--dev_label_file", labels]
    tokens += ["--dev_conll_gold", gold, "--mwt_json_file", mwt, "--conll_file", folder / "out.conllu"]
    trees = ["--train_file", gold, "--eval_file", gold, "--output_file", folder / "out.conllu"]
    recipes = {
        "tokenize": (
            "tokenizer",
            tokens,
            "--lang en --emb_dim 16 --hidden_dim 16 --steps 150 --eval_steps 150 --batch_size 8 --lr0 0.02 "
            "--max_seqlen 100",
        ),
        "lemma": ("lemmatizer", trees, "--dict_only"),
        "pos": ("tagger", trees, f"{SMALL} --max_steps 60 --eval_interval 60"),
        "depparse": ("parser", trees, f"{SMALL} --max_steps 100 --eval_interval 100 --no_checkpoint"),
    }
    models = folder / "models"
    logging.disable(logging.INFO)
    try:
        for processor, (module, files, options) in recipes.items():
            saving = [
                "--shorthand",
                "en_tiny",
                "--save_dir",
                models / "en" / processor,
                "--save_name",
                "tiny.pt",
            ]
            import_module(f"stanza.models.{module}").main(
                [*map(str, files + saving), *options.split(), "--cpu"]
            )
    finally:
        logging.disable(logging.NOTSET)
    english = {"lang_name": "English", "packages": {"default": dict.fromkeys(recipes, "tiny")}}
    english |= {processor: {"tiny": {}} for processor in recipes}
    (models / "resources.json").write_text(json.dumps({"en": english}))
    return models
