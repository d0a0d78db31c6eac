import contextlib
import os
import signal

import pytest
from harness import Spar, processes_in, wait_for


@pytest.fixture
def spar(tmp_path):
    """Also proves, after every test, that no process outlived its command."""
    yield Spar(tmp_path)
    try:
        wait_for(lambda: not processes_in(tmp_path), "spar's processes to end", seconds=10)
    finally:
        for process in processes_in(tmp_path):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
