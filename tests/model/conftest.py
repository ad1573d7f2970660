import pytest

from plsi.errors import InputError, MissingExtra
from plsi.model.backend import BACKENDS, backend_for


def usable(device):
    try:
        backend_for(device, 1)
    except (InputError, MissingExtra) as error:
        pytest.skip(str(error))
    return device


@pytest.fixture(params=BACKENDS, scope="session")
def device(request):
    return usable(request.param)


@pytest.fixture(scope="session")
def gpu():
    return usable("cuda")
