"""Tests of the sandbox skip only where bubblewrap is missing. Where it is installed and does not work, they fail."""

import shutil

import pytest

needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
