"""Set-up for scripts/start and scripts/test: a virtual environment with the pinned dependencies."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def prepare(group: str) -> str:
    """Install requirements/GROUP.txt and Wayside, unless that is done. Gives the environment's Python."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip could say so
        sys.exit(f"Wayside needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    pins = ROOT / "requirements" / f"{group}.txt"
    wanted = hashlib.sha256(
        pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    ).hexdigest()
    stamp = VENV / f"{group}.installed"
    if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
        print(f"Installing into {VENV}. This happens once.", file=sys.stderr)
        install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
        try:
            if not PYTHON.exists() or not any(VENV.glob("*.installed")):
                venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
            subprocess.run([*install, "-r", pins], check=True, stdout=sys.stderr)
            subprocess.run([*install, "--no-build-isolation", "-e", ROOT], check=True, stdout=sys.stderr)
        except subprocess.CalledProcessError:
            sys.exit("The installation failed; see above. Run this again once that is mended.")
        stamp.write_text(wanted)
    return str(PYTHON)


def run(group: str, *arguments: str) -> None:
    """Become the environment's Python, so that signals and the exit status are its own."""
    python = prepare(group)
    if sys.platform == "win32":
        sys.exit(subprocess.call([python, *arguments]))
    os.execv(python, [python, *arguments])
