import json
import subprocess
import sys

import plsi
from plsi.evaluation import WordNetTest


def test_wordnet_is_the_default(cli, wordnet, tmp_path):
    counts = [[9, 8, 1, 0], [7, 9, 0, 1], [0, 1, 9, 8], [1, 0, 8, 9]]
    thesaurus = plsi.Thesaurus.from_model(plsi.fit(counts, 2, 1), ["car", "auto", "error", "mistake"])
    thesaurus.save(tmp_path / "four.plsi")
    report = json.loads(cli("evaluate", tmp_path / "four.plsi", "--json").out)
    assert report == {"wordnet": WordNetTest(thesaurus.words).score(thesaurus)}
    assert [report["wordnet"][name] for name in ("disc", "P@1", "graded@20")] == [100, 100, 5]
    (tmp_path / "words.txt").write_text("car\nauto\naid\nhelp\n")
    lines = cli("evaluate", tmp_path / "four.plsi", "--candidates", tmp_path / "words.txt").out.splitlines()
    assert {"P@1 50.00", "candidates covered 2"} <= {" ".join(line.split()) for line in lines}


def test_words_that_wordnet_lacks_are_an_error(cli, wordnet, tmp_path):
    plsi.Thesaurus.from_model(plsi.fit([[3, 1], [1, 3]], 2, 1), ["医者", "看護師"]).save(tmp_path / "ja.plsi")
    result = cli("evaluate", tmp_path / "ja.plsi")
    assert result.status == 1
    assert "knows 0 of the 2 words" in result.err


def test_judgements_and_pairs(cli, saved, tmp_path):
    judged, rated, foreign = (tmp_path / name for name in ("judged.tsv", "rated.tsv", "foreign.tsv"))
    judged.write_text("ship\tboat\t1\n")
    rated.write_text("ship\tboat\t9\nship\tpear\t1\nship\tyacht\t8\n")
    foreign.write_text("navire\tbateau\t1\n")
    report = json.loads(
        cli("evaluate", saved, "--judgements", judged, "--pairs", rated, "--pairs", foreign, "--json").out
    )
    assert set(report) == {"judgements", "pairs"}
    assert (report["judgements"]["score"], report["judgements"]["disc"]) == (100, None)
    assert round(report["pairs"][str(rated)]["spearman"], 9) == 1
    assert report["pairs"][str(foreign)] == {"spearman": None, "pairs": 1, "pairs_covered": 0}
    assert "n/a" in cli("evaluate", saved, "--judgements", foreign).out


def test_a_missing_wordnet_says_how_to_get_it(saved, wordnet):
    script = "import nltk, sys; nltk.data.path.clear(); from plsi.cli.main import main; sys.exit(main())"
    result = subprocess.run([sys.executable, "-c", script, "evaluate", saved], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "nltk.downloader wordnet" in result.stderr


def test_a_network(cli, wordnet, tmp_path):
    links = [[0, 9, 1, 0], [9, 0, 0, 0], [1, 0, 0, 8], [0, 0, 8, 0]]
    network = plsi.Network.from_matrix(links, ["car", "auto", "error", "mistake"])
    network.save(tmp_path / "n.plsi")
    (tmp_path / "rated.tsv").write_text("auto\tcar\t9\nerror\tmistake\t7\nerror\tcar\t2\nauto\tmistake\t0\n")
    result = cli("evaluate", tmp_path / "n.plsi", "--wordnet", "--pairs", tmp_path / "rated.tsv", "--json")
    report = json.loads(result.out)
    assert [report["wordnet"][name] for name in ("disc", "P@1", "graded@20")] == [100, 100, 5]
    assert round(report["pairs"][str(tmp_path / "rated.tsv")]["spearman"], 9) == 1
    ids, _ = network.neighbours(2, rows=[0], among=[2, 3])
    assert ids.tolist() == [[2, -1]]
