import sys

from plsi.runtime.processes import possible_workers


def test_windows_can_wait_for_61_workers(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert (possible_workers(128), possible_workers(8)) == (61, 8)
