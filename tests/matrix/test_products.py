import numpy as np
import pytest
from scipy import sparse

from plsi.matrix.products import product


@pytest.mark.parametrize("shape", [(0, 3), (5, 1), (900, 400)])
@pytest.mark.parametrize("density", [0, 0.3])
def test_a_product_on_threads_is_scipys(shape, density):
    random = np.random.default_rng(0)
    matrix = sparse.csr_array(random.random(shape, np.float32) * (random.random(shape) < density))
    dense = random.random((shape[1], 7), np.float32)
    assert np.array_equal(product(matrix, dense, 2), matrix @ dense)
