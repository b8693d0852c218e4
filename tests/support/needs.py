import os

import pytest


def need(present, what):
    """Skip for the lack of something, except in CI, where everything must run."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
