"""These tests are for what is installed; tools/test-packages installs it outside the checkout."""

import os
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def checkout():
    return CHECKOUT


@pytest.fixture
def lta():
    return CHECKOUT / "structures" / "LTA.cif"


@pytest.fixture
def run(tmp_path):
    def output_of(*command, **variables):
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return output_of
