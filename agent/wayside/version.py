"""Which Wayside this is."""

from importlib.metadata import version
from pathlib import Path

NUMBER = version("wayside")


def build() -> str:
    """Changes with every upgrade, also from a repository whose version number has not."""
    return f"{NUMBER} {max(file.stat().st_mtime_ns for file in Path(__file__).parent.rglob('*.py'))}"
