"""Every public name and every option says what it is for, and the examples in docstrings are true."""

import argparse
import doctest
from importlib import import_module
from importlib.util import find_spec

import pytest

import plsi
from plsi.cli.main import COMMANDS
from tools.public import everything

PUBLIC = everything()
WITH_EXAMPLES = {public.value: public for public in PUBLIC if ">>>" in public.docstring}.values()


def test_every_public_name_has_a_docstring():
    assert {"plsi.fit", "Thesaurus.build", "Thesaurus.words", "Model.save"} <= {one.name for one in PUBLIC}
    assert [public.name for public in PUBLIC if not public.docstring] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_has_help(command):
    parser = argparse.ArgumentParser()
    import_module(f"plsi.cli.commands.{command}").configure(parser)
    assert [action.dest for action in parser._actions if not action.help] == []


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@pytest.mark.parametrize("public", WITH_EXAMPLES, ids=lambda public: public.name)
def test_the_example_of(public, need, tmp_path, monkeypatch):
    if ".plot_" in public.name:
        need(find_spec("matplotlib"), "matplotlib")
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(public.docstring, {"plsi": plsi}, public.name, None, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(example).failed == 0
