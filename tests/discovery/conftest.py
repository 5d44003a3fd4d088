from contextlib import closing

import pytest

from outside import Outside


@pytest.fixture
def outside():
    with closing(Outside()) as server:
        yield server
