import pytest

from support.browser import chromium
from support.pages import publish_everything


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    return publish_everything(tmp_path_factory.mktemp("pages"))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
