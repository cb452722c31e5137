from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of large real data sets, which is kept beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache, and colour out of captured output."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FUNCLASS_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in ("FUNCLASS_DB", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield
