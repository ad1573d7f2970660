from importlib.util import find_spec

import numpy as np
import pytest

from plsi.encoder import Encoder
from plsi.errors import InputError

MINI = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [f"{count} ships {'sail away ' * (count % 7)}" for count in range(70)]


@pytest.fixture(scope="module")
def library(need):
    need(find_spec("sentence_transformers"), "sentence-transformers")
    import sentence_transformers

    return sentence_transformers


@pytest.fixture
def encoder(library, tmp_path, monkeypatch):
    monkeypatch.setenv("PLSI_CACHE", str(tmp_path))
    return Encoder(MINI)


def test_each_text_gets_the_models_vector(encoder, library):
    texts = [*TEXTS, "", TEXTS[3], "a long tale " * 5000]
    expected = library.SentenceTransformer(MINI, device="cpu").encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(encoder.encode(texts), expected, atol=1e-3)
    assert encoder.encode([]).shape == (0, 384)
    assert np.isfinite(encoder.encode(["half a pair: \ud800"])).all()


def test_the_cache_answers_the_same_and_survives_damage(encoder, tmp_path):
    first = encoder.encode(TEXTS)
    (batch,) = tmp_path.rglob("*.plsi")
    written = batch.stat().st_mtime_ns
    assert np.array_equal(encoder.encode(["new", *TEXTS[::-1]], dtype=np.float16)[1:], first[::-1])
    assert [path.stat().st_mtime_ns for path in tmp_path.rglob("*.plsi")] == [written]
    assert b"ships" not in batch.read_bytes()

    damaged = bytearray(batch.read_bytes())
    damaged[5000:5100] = bytes(100)
    batch.write_bytes(damaged)
    np.testing.assert_allclose(encoder.encode(TEXTS), first, atol=1e-3)


def test_e5_gets_its_prompt(library):
    name = "intfloat/e5-small-v2"
    expected = library.SentenceTransformer(name, device="cpu").encode(["query: a ship"])
    np.testing.assert_allclose(Encoder(name).encode(["a ship"]), expected, atol=1e-3)


def test_a_prompt_that_a_model_declares_is_used(library, tmp_path):
    model = library.SentenceTransformer(MINI, device="cpu", prompts={"query": "q: ", "Clustering": "c: "})
    model.save(str(tmp_path / "model"))
    assert Encoder(tmp_path / "model").prompt == "c: "


def test_only_a_download_is_announced(encoder, capsys, monkeypatch, tmp_path):
    capsys.readouterr()
    Encoder(MINI)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder("plsi-tests/not-on-this-disk")
    assert "downloading the encoder plsi-tests/not-on-this-disk" in capsys.readouterr().err


def test_the_gpu_is_taken_only_when_asked_for(encoder, library):
    assert encoder._model.device.type == "cpu"
    if library.util.get_device_name() == "cpu":
        with pytest.raises(InputError, match="no GPU"):
            Encoder(MINI, gpu=True)
