import gc
import os
import tempfile

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # the tests already fill every core
    os.environ.setdefault(pool, "1")
HOMES = tempfile.TemporaryDirectory(prefix="cutline-tests-", ignore_cleanup_errors=True)
os.environ["CUTLINE_HOME"] = HOMES.name
gc.set_threshold(50_000)  # by default it looks for garbage after every 700 new objects
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_sessionstart():
    from cutline.ui.shell.startup import import_plainly

    import_plainly()


def pytest_collection_modifyitems(items):
    """A long test that started last would leave the other cores idle."""
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


def pytest_collection_finish():
    gc.freeze()  # or every collection of garbage walks all the libraries and tests


def pytest_unconfigure():
    HOMES.cleanup()


@pytest.fixture(autouse=True)
def own_home(monkeypatch):
    """No test sees another's settings, or the user's."""
    monkeypatch.setenv("CUTLINE_HOME", tempfile.mkdtemp(dir=HOMES.name))


def pytest_make_parametrize_id(val, argname):
    """A file's content is no name: workers must agree on names, and Windows limits their length."""
    is_content = isinstance(val, bytes) or (isinstance(val, str) and len(val) > 200)
    return argname if is_content else None
