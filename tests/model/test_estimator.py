import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import plsi
from plsi.errors import InputError
from tests.model.reference import topical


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


@pytest.mark.filterwarnings("ignore::plsi.errors.PlsiWarning")
def test_a_grid_search_finds_the_planted_k():
    search = GridSearchCV(plsi.PLSI(beta=1), {"n_components": [2, 6, 40]}, cv=2).fit(topical(300))
    assert search.best_params_ == {"n_components": 6}


def test_what_a_mask_hides_is_not_counted():
    with pytest.raises(InputError, match="masked array"):
        plsi.PLSI(2).fit(np.ma.masked_greater([[1, 2], [99, 1]], 9))
