"""Files of every format version that was ever released must open, and answer as they did."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import plsi
from plsi.io.storage import FORMAT_VERSION
from tests.formats.samples import COUNTS, FIT, answers

FOLDERS = [Path(__file__).with_name(f"v{version}") for version in range(1, FORMAT_VERSION + 1)]
EXPECTED = {
    folder / name: expected
    for folder in FOLDERS
    for name, expected in json.loads((folder / "answers.json").read_text()).items()
}


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("path", EXPECTED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_saved_file_answers_as_it_did(path, mmap):
    words, numbers = answers(plsi.load(path, mmap=mmap))
    assert words == EXPECTED[path][0]
    np.testing.assert_allclose(numbers, EXPECTED[path][1], rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_saved_checkpoint_resumes(folder, tmp_path, caplog):
    caplog.set_level("INFO", "plsi")
    model = plsi.fit(COUNTS, **FIT, checkpoint=shutil.copy(folder / "fit.checkpoint", tmp_path))
    assert "resuming" in caplog.text
    np.testing.assert_allclose(model.p_col_given_z, plsi.load(folder / "model.plsi").p_col_given_z, atol=1e-3)
