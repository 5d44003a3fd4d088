"""The settings file: one table of name, default and meaning."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from wayside.errors import WaysideError

Eagerness = Literal["quiet", "normal", "eager"]
Recording = Literal["all", "titles", "chosen"]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    port: Annotated[int, Meta(ge=0, le=65535)] = 47615
    """Where the daemon listens on 127.0.0.1."""
    model: str = "Xenova/all-MiniLM-L6-v2"
    """The ONNX embedding model: a Hugging Face name, a folder, or "" to work on terms alone."""
    record: Recording | None = None
    """What is kept where the person has no rule. None until they have chosen, and then as for "all"."""
    nudges: Eagerness = "normal"
    """How sure Wayside must be to light the badge, and how often it may."""


def load(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Settings)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise WaysideError(f"{path}: {error}") from error


def save(path: Path, name: str, value: str | int) -> None:
    """Change one setting, and leave the rest of the file as its owner wrote it."""
    import tomlkit

    load(path)
    path.touch(mode=0o600)
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    document[name] = value
    path.write_text(tomlkit.dumps(document), encoding="utf-8")
