import os
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

# The tests start about a hundred kernels, which start faster with one thread and with compiled modules.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.path.insert(0, LEFT_OUT := str(Path(__file__).with_name("left_out")))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), LEFT_OUT]))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def short_recordings():
    """Make each site that a test builds record few stops of its sliders, and short films."""
    from stepwidgets.app.site import execution

    execution.SLIDER_SECONDS, execution.FILM_SECONDS = 0, 0.6


def group_of(item):
    """Return the name of the group of tests that one worker runs together.

    The tests that use a lesson's page in the app share one load of that page. Other tests are grouped by file.
    """
    lesson = item.callspec.params.get("tab") if hasattr(item, "callspec") else None
    return f"page-{lesson}" if lesson else item.nodeid.partition("::")[0]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Put long groups first, so that no worker is idle at the end."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")
    yield  # Other plugins deselect tests here.
    site, slow, browser = (
        Counter(group_of(item) for item in items if item.get_closest_marker(name))
        for name in ("site", "slow", "browser")
    )
    sizes, builder = Counter(map(group_of, items)), max(site, key=site.get, default=None)

    def place(item):
        # One group builds the site at once. The other groups that need the site wait until it is likely to exist.
        group = group_of(item)
        kind = 0 if group == builder else 2 if site[group] else 1 if slow[group] or browser[group] else 3
        return kind, -sizes[group], group, "first_visit" not in getattr(item, "fixturenames", ())

    items.sort(key=place)
