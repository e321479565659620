"""Makes a corpus read-only, also for root, who ignores a file's mode."""

import ctypes
import os

import pytest

_PR_CAPBSET_DROP = 24
_CAP_DAC_OVERRIDE, _CAP_FOWNER = 1, 3


def _obey_modes():
    # Another user might not be able to read the interpreter, so root gives up what sets it apart.
    if os.geteuid() == 0:
        prctl = ctypes.CDLL(None).prctl
        assert not any(prctl(_PR_CAPBSET_DROP, each, 0, 0, 0) for each in (_CAP_DAC_OVERRIDE, _CAP_FOWNER))


def make_read_only(folder):
    """Gives the options for a command that must not be able to write there."""
    if os.name != "posix":
        pytest.skip("a mode does not make a folder read-only here")
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    return {"preexec_fn": _obey_modes, "env": {"XDG_CACHE_HOME": ""}}
