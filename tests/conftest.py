import hypothesis
import pytest

import tf1compat

tf1compat.install()
hypothesis.settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def fresh_graph(tmp_path, monkeypatch):
    tf1compat.reset_default_graph()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
