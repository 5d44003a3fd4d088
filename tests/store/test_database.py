import pytest

from wayside.errors import WaysideError
from wayside.store.database import SCHEMA_VERSION, connect


def test_a_newer_database_is_refused_untouched(tmp_path):
    path = tmp_path / "wayside.db"
    db = connect(path)
    db.pragma("user_version", SCHEMA_VERSION + 1)
    db.close()
    before = path.read_bytes()
    with pytest.raises(WaysideError, match="newer"):
        connect(path)
    assert path.read_bytes() == before
