"""The back end on an NVIDIA GPU, through CuPy. The kernels are the .cu files, compiled when first used."""

from plsi.model.cuda.device import require_room
from plsi.model.cuda.side import Side

__all__ = ["Side", "require_room"]
