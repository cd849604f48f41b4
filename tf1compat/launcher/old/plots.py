"""Matplotlib as it was in version 2."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from matplotlib import pyplot, style
from matplotlib.figure import Figure

from tf1compat.launcher.old.methods import restore
from tf1compat.launcher.views import view

_current_axes = Figure.gca
cm = view("matplotlib.cm", False)
styles = view("matplotlib.style", False)


def _axes_of(figure: Figure, **options: Any) -> Any:
    """Given options, `gca` made axes unless the current ones had that projection."""
    if not options or (figure.axes and _current_axes(figure).name == options.get("projection")):
        return _current_axes(figure)
    return figure.add_subplot(**options)


def gca(**options: Any) -> Any:
    return _axes_of(pyplot.gcf(), **options)


def use(name: Any) -> None:
    style.use(re.sub("^seaborn(?!-v0_8)", "seaborn-v0_8", name) if isinstance(name, str) else name)


def normpdf(x: Any, mu: Any, sigma: Any) -> Any:
    return np.exp(-0.5 * ((x - mu) / sigma) ** 2) / (np.sqrt(2 * np.pi) * sigma)


def restore_methods() -> None:
    restore(Figure, gca=_axes_of)
