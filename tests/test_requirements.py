"""What pyproject.toml lets pip choose. `scripts/test-lowest` runs the lowest of those versions."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
ALLOWED = {each.name: each.specifier for each in map(Requirement, PROJECT["dependencies"])}


@pytest.mark.parametrize(
    ("name", "version"),
    [("opencv-python-headless", "4.10.0.82"), ("pydantic", "2.10.0"), ("pydantic", "2.11.0")],
    ids=["does not import with NumPy 2", "2.10 cannot make the schema", "2.11 cannot make the schema"],
)
def test_a_version_that_is_known_to_fail_is_not_allowed(name, version):
    assert version not in ALLOWED[name]
