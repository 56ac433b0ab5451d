import pytest

import endlab


@pytest.fixture(autouse=True)
def usual_settings():
    yield
    endlab.configure()
