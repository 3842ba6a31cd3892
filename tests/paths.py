"""Where the tests' input files are."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
PUBLIC_DATA = ROOT.parent / "shared" / "data"

needs_public_data = pytest.mark.skipif(not PUBLIC_DATA.is_dir(), reason="the public data files are absent")
