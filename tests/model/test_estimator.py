import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import plsi


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
@parametrize_with_checks([plsi.PLSI(3)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_after_count_vectorizer():
    texts = ["ship sail harbour", "harbour ship anchor", "nurse ward fever", "fever doctor ward"]
    pipeline = make_pipeline(CountVectorizer(), plsi.PLSI(n_components=2))
    sea, sea_too, ward, ward_too = pipeline.fit_transform(texts).argmax(axis=1)
    assert sea == sea_too != ward == ward_too
    assert pipeline.transform(["anchor and sail"])[0, sea] > 0.99
    assert list(pipeline.get_feature_names_out()) == ["plsi0", "plsi1"]
