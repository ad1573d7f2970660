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
    assert {"boat", "sea"} <= set(result["associates"]["ship"])
    assert {"ship", "sea"} <= set(result["context"])
    other = cli("context", tmp_path / "network.plsi", "Prices keep rising, and wages do not.", "--absent")
    assert "\tinflation\t" in other.out
    assert "\tship\t" not in other.out
