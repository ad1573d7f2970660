"""Keep the vectors of encoded texts in the user's cache. It holds a hash of each text, never the text."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.cache import key_of, private_folder
from plsi.io.storage import Archive, write_archive


def hashes_of(texts: Sequence[str]) -> NDArray[np.uint64]:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.fromiter(map(int.from_bytes, digests), np.uint64, len(texts))


class VectorCache:
    """One model's folder of batches. A batch is written once, so that several jobs can share the folder."""

    def __init__(self, model_key: str) -> None:
        self._folder = private_folder("encodings", model_key)

    def find(self, wanted: NDArray[np.uint64]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float16]]]:
        """Yield places in the sorted hashes `wanted`, with their vectors, a batch at a time."""
        for path in sorted(self._folder.glob("*.plsi")):
            with suppress(InputError):  # The texts of a damaged batch are encoded again.
                batch = Archive(path, mmap=True)
                hashes = batch.array("hashes", np.uint64, verify=True)
                places = np.searchsorted(wanted, hashes).clip(max=len(wanted) - 1)
                found = wanted[places] == hashes
                if found.any():
                    yield places[found], batch.array("vectors", np.float16, verify=True)[found]

    def add(self, hashes: NDArray[np.uint64], vectors: NDArray[np.float16]) -> None:
        path = self._folder / f"{key_of(hashes.tobytes().hex())}.plsi"
        write_archive(path, "encodings", {}, {"hashes": hashes, "vectors": vectors}, force=True)
