"""Old idioms against what they gave on NumPy 1.18, pandas 1.3 and Python 2.7.

See idioms/harness.py. An idiom gives what it gave, or stops with advice.
"""

import json
from pathlib import Path

import pandas
import pytest
from idioms import harness

from tf1compat.errors import UnsupportedError
from tf1compat.launcher import sources, tracebacks

FOLDER = Path(harness.__file__).parent
FAMILIES = ("numpy", "pandas", "python2")
ANSWERS = {x: dict(json.loads((FOLDER / f"{x}.json").read_text("utf-8"))) for x in FAMILIES}
IDIOMS = {family: harness.idioms(FOLDER / f"{family}.txt") for family in FAMILIES}
STOPPED = {"np.array([300], np.uint8)", "np.uint8(-1)"}
if not pandas.__version__.startswith("2"):
    STOPPED |= {
        't.iloc[0]["b"] = 0 => t',
        'for _, row in t.iterrows(): row["b"] = 0 => t',
        "part = t[:2]; part.iloc[0, 1] = 0 => t",
        'w.loc[0, "n"] = 0.5 => w["n"]',
    }


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("family", "idiom"), [(x, y) for x in FAMILIES for y in IDIOMS[x][1]], ids=lambda x: x[:40]
)
def test_an_idiom_gives_what_it_gave(family, idiom, tmp_path, monkeypatch):
    def run(source, namespace):
        exec(sources.compiled(source, "idiom.py", python2=family == "python2"), namespace)

    monkeypatch.chdir(tmp_path)
    if idiom in STOPPED:
        with pytest.raises((OverflowError, TypeError, UnsupportedError)) as caught:
            harness.outcome(IDIOMS[family][0], idiom, run)
        assert tracebacks.advice(caught.value) or "tf1compat install pandas" in str(caught.value)
    else:
        assert harness.outcome(IDIOMS[family][0], idiom, run) == ANSWERS[family][idiom]
