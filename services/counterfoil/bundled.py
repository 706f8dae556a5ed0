"""The folders that the wheel carries beside the code: migrations, contracts, skills and the demo."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]
"""Inside the package when it is installed; the repository's root in a checkout."""
