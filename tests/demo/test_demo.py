import json

from plsi import demo


def test_ship_brings_vessel_and_boat(cli, tmp_path):
    result = cli("demo", "-o", tmp_path / "demo.plsi")
    lines = {line.split()[0]: line for line in result.out.partition("\n\n")[0].splitlines()}
    assert (result.status, tuple(lines)) == (0, demo.WORDS)
    assert " vessel " in lines["ship"]
    assert " boat " in lines["ship"]
    assert "vessel" in cli("similar", tmp_path / "demo.plsi", "ship").out


def test_words_of_ones_own(cli):
    result = cli("demo", "Week", "vessell", "-n", 6, "--json")
    assert result.status == 1
    assert "did you mean vessel" in result.err
    assert "month" in json.loads(result.out)["similar"]["Week"]


def test_the_network_finds_what_a_sentence_is_about(cli, tmp_path):
    result = json.loads(cli("demo", "--network", tmp_path / "network.plsi", "--json").out)
    assert {"vessel", "sea"} <= set(result["associates"]["ship"])
    assert {"ship", "sea"} <= set(result["context"])
    other = cli("context", tmp_path / "network.plsi", "Prices keep rising, and wages do not.", "--absent")
    assert "\tinflation\t" in other.out
    assert "\tship\t" not in other.out


def test_the_example_files_have_what_the_manual_needs(cli, tmp_path):
    assert cli("demo", "--files", tmp_path / "new").status == 0
    lines = (tmp_path / "new" / "messages.csv").read_text().splitlines()
    assert (lines[0], len(lines)) == ("id,date,channel,text", 4005)
    assert lines[-1].startswith("T4004,2025-07-06,")
    assert "locker" in (tmp_path / "new" / "next-week.csv").read_text()
    assert not any("locker" in line or "{" in line or "<" in line for line in lines)
    assert cli("fit", tmp_path / "new" / "counts.tsv", "-k", 3, "-o", tmp_path / "model.plsi").status == 0


def test_the_example_files_replace_only_themselves(cli, tmp_path):
    assert [cli("demo", "--files", tmp_path).status for _ in range(2)] == [0, 0]
    (tmp_path / "messages.csv").write_text("mine")
    assert "--force" in cli("demo", "--files", tmp_path).err
    assert (tmp_path / "messages.csv").read_text() == "mine"
