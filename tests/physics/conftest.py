import pytest

import bristle


@pytest.fixture(scope="session")
def street():
    return bristle.load_tyre("sports-street")
