import json

from plsi import demo


def test_ship_brings_vessel_and_boat(cli, tmp_path):
    result = cli("demo", "-o", tmp_path / "demo.plsi")
    lines = {line.split()[0]: line for line in result.out.splitlines()}
    assert (result.status, tuple(lines)) == (0, demo.WORDS)
    assert " vessel " in lines["ship"]
    assert " boat " in lines["ship"]
    assert "vessel" in cli("similar", tmp_path / "demo.plsi", "ship").out


def test_words_of_ones_own(cli):
    result = cli("demo", "Week", "vessell", "-n", 6, "--json")
    assert result.status == 1
    assert "did you mean vessel" in result.err
    assert "month" in [item["word"] for item in json.loads(result.out)["Week"]]
