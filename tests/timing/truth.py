"""What the code in tests/code costs, from its instructions and from plain loops."""

import functools
import subprocess
import tempfile

import pytest
from code_cases import CODE

# To hold a figure to 1%, its interval must be well within that.
PRECISE = ("--max-time", "30", "--precision", "0.5%")


def plain_loop(name):
    """The cycles of one iteration of a loop in plain_loops.c."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O2", "-falign-functions=64", CODE / "plain_loops.c", CODE / "figures.c",
                        "-pthread", "-o", f"{folder}/plain"], check=True)
        return float(subprocess.run([f"{folder}/plain", name], check=True, capture_output=True).stdout)


@functools.cache
def multiplications(count=1):
    """The cycles of a chain of them. Each takes a whole number."""
    return count * multiplications() if count != 1 else round(plain_loop("hundred_multiplications") / 100)


def within(share, cycles):
    return pytest.approx(cycles, rel=share)
