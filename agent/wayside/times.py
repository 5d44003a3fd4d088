"""Times as every answer gives them."""

from datetime import UTC, datetime

DAY = 86_400


def iso(time: float) -> str:
    """
    >>> iso(86_400.5)
    '1970-01-02T00:00:00Z'
    """
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
