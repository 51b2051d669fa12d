from collections import deque

import pytest

from dpgen.holdout._custody import accounts


@pytest.fixture(autouse=True)
def process(request, monkeypatch):
    """Most tests use the same rows over and over, so each mechanism is as if in a new process.

    A test that is marked `one_process` starts with no rows spent, and forgets none.
    """
    if request.node.get_closest_marker("one_process"):
        monkeypatch.setattr(accounts, "_LATEST", deque(maxlen=accounts._LATEST.maxlen))
        monkeypatch.setattr(accounts, "_MARKED", bytearray(len(accounts._MARKED)))
    else:
        monkeypatch.setattr(accounts.Account, "_carry_on", lambda self: "")
        monkeypatch.setattr(accounts.Account, "_enter", lambda self: None)
