import os

import hypothesis
import pytest

import tf1compat

os.environ["TF1COMPAT_CACHE"] = "0"
tf1compat.install()
hypothesis.settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def fresh_graph(tmp_path, monkeypatch):
    tf1compat.reset_default_graph()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def interpreted(monkeypatch):
    """Run every stage in NumPy, as happens for shapes that are too rare to compile."""
    monkeypatch.setattr("tf1compat.runtime.programs.Program.is_worth_compiling", lambda *_: False)
    monkeypatch.setattr("tf1compat.runtime.programs.Program.padded", lambda *_: None)


@pytest.fixture
def compiles(monkeypatch):
    from tf1compat.runtime import executable

    seen, compile_it = [], executable._compiled
    monkeypatch.setattr(executable, "_compiled", lambda x: seen.append(x) or compile_it(x))
    return seen
