import tracemalloc
import warnings
from contextlib import contextmanager

import pytest

from plsi.errors import InputError

MAX_BYTES = 200 << 20  # every file here is a few kilobytes


@pytest.fixture
def refused_or_fine():
    """What runs inside may finish, or raise a one-line InputError that names the file. Nothing else."""

    @contextmanager
    def check(path=None):
        tracemalloc.start()
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except InputError as error:
            message = str(error)
        else:
            message = None
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert peak < MAX_BYTES
        if message is not None:
            assert "\n" not in message
            assert len(message) < 1000
            assert path is None or path.name in message
            message.encode()

    return check
