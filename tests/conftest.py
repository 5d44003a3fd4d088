import pytest

from product import Product
from wayside.engine import Engine
from wayside.settings import Settings
from wayside.store.database import connect


@pytest.fixture
def engine():
    return Engine(connect(), Settings(model=""))


@pytest.fixture
def product(tmp_path):
    """The real command line on a new profile. The daemon runs once a test starts it."""
    product = Product(tmp_path / "profile")
    yield product
    product.kill()
