"""Progress bars on standard error."""

import sys
from typing import Any


def progress_bar(progress: bool | None, description: str, total: float | None = None, **options: Any) -> Any:
    """A tqdm bar. `progress=None` shows it only on a terminal, and only once the work has taken a while."""
    from tqdm import tqdm

    shown = bool(sys.stderr and sys.stderr.isatty()) if progress is None else progress
    tqdm.monitor_interval = 0  # no helper thread: it would be in the way of fork
    delay = 0.0 if progress else 0.5
    return tqdm(desc=description, total=total, disable=not shown, leave=False, delay=delay, **options)
