"""Run the manual: each page's Python blocks and plsi commands, in order, in a folder of sample files.

Left out are commands that install, download or benchmark, and blocks marked bash, py or console.
tests/export/test_guide.py runs the guide to Solr, which needs a browser.
"""

import re
import shlex
import shutil
from importlib.util import find_spec
from itertools import product

import pytest
from scipy import sparse

from tests.model.reference import topical
from tests.processes import PLSI, ROOT, output_of
from tests.thesaurus import toy
from tests.topics import toy as hotel

PAGES = {page.name: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
STORY = "The doctor thanked the nurse on the ship, and the sailors lowered a boat."
GERMAN = (
    ["Der Arzt", "Der Doktor", "Die Lehrerin"],
    ["sieht", "kauft", "sucht"],
    ["das große", "das kleine"],
    ["Schiff.", "Boot.", "Haus."],
)
PAIRS = "ship\tboat\t1\nship\tvessel\t0.5\ndoctor\tapple\t0\n"


def examples(text):
    for language, block in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            yield block
        else:
            lines = block.replace("\\\n", "").splitlines()
            yield from (
                shlex.split(line, comments=True)[1:]
                for line in lines
                if re.match(r"plsi (?!.*stanza-models)", line)
            )


@pytest.fixture(scope="module")
def samples(tmp_path_factory, need):
    need(all(map(find_spec, ["spacy", "en_core_web_sm", "de_core_news_sm"])), "spaCy and its models")
    folder = tmp_path_factory.mktemp("samples")
    for name in ("corpus", "parsed", "more-parsed", "texts", "korpus", "my-folder"):
        (folder / name).mkdir()
    words = [("interest", "compound", 2), ("rate", "nsubj", 3), ("rise", "root", 0)]
    term = "".join(
        f"{at}\t{word}\t{word}\t{'NOUN' if head else 'VERB'}\t_\t_\t{head}\t{link}\t_\t_\n"
        for at, (word, link, head) in enumerate(words, 1)
    )
    for name in ("corpus", "parsed", "more-parsed", "my-folder"):
        toy.write_corpus(folder / name / "toy.conllu")
    (folder / "corpus" / "more.conllu").write_text(
        "".join(f"{term}\n".replace("rise", verb) for verb in "rise fall stay vary jump slip".split()) * 7
        + toy.sentence("see", "road") * 40
    )
    sparse.save_npz(folder / "counts.npz", topical())
    for seed, name in enumerate(["reviews.csv", "new.csv"]):
        hotel.write(
            folder / name, [row | {"stars": 1 + at % 5} for at, row in enumerate(hotel.reviews(seed))]
        )
    files = {
        "korpus/a.txt": " ".join(map(" ".join, product(*GERMAN))),
        "seeds.txt": "billing: invoice, refund, credit card",
        "names.tsv": "topic\tname\n0\tFood\n",
        "words.txt": "\n".join(f"w{column}" for column in range(150)),
        **dict.fromkeys(["texts/a.txt", "letter.txt", "article.txt"], STORY),
        **dict.fromkeys(["judged.tsv", "SimLex-999.txt", "wordsim353.tsv"], PAIRS),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    everyday = [("see", noun) for noun in ("sailor", "wind", "deck", "tax", "letter", "missive")]
    (folder / "corpus" / "everyday.conllu").write_text("".join(toy.sentence(*pair) for pair in everyday) * 40)
    output_of(*PLSI, *"build corpus -o thesaurus.plsi".split(), cwd=folder)
    output_of(*PLSI, *"fit counts.npz -k 4 -o model.plsi".split(), cwd=folder)
    output_of(*PLSI, *"demo --network network.plsi".split(), cwd=folder)
    return folder


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@pytest.mark.parametrize(
    "page", [name for name, text in PAGES.items() if name != "solr.md" and any(examples(text))]
)
def test_the_examples_run(page, samples, cli, tmp_path, monkeypatch, request):
    if page == "evaluation.md":
        request.getfixturevalue("wordnet")
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "work"))
    names = {}
    for example in examples(PAGES[page]):
        if isinstance(example, str):
            exec(example, names)
        else:
            result = cli(*example)
            assert result.status == 0, (example, result.err)


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = folder / (target or page)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
