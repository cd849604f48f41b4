"""Matplotlib as it was in version 2."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from matplotlib import pyplot, style
from matplotlib.axes import Axes
from matplotlib.axis import Tick
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from mpl_toolkits import mplot3d

from tf1compat.launcher.old.keywords import Renaming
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


def _whole(args: tuple[Any, ...]) -> list[Any]:
    """A subplot's place could be given as "211" or as `n / 2, 2, 1`."""
    return [int(arg) if isinstance(arg, str | float | np.floating) else arg for arg in args]


def subplot(*args: Any, **options: Any) -> Any:
    return pyplot.subplot(*_whole(args), **options)


def _add_subplot(figure: Figure, *args: Any, **options: Any) -> Any:
    return figure.add_subplot(*_whole(args), **options)


def use(name: Any) -> None:
    style.use(re.sub("^seaborn(?!-v0_8)", "seaborn-v0_8", name) if isinstance(name, str) else name)


def normpdf(x: Any, mu: Any, sigma: Any) -> Any:
    return np.exp(-0.5 * ((x - mu) / sigma) ** 2) / (np.sqrt(2 * np.pi) * sigma)


def _set_window_title(canvas: Any, title: str) -> None:
    if canvas.manager:
        canvas.manager.set_window_title(title)


def _tostring_rgb(canvas: Any) -> bytes:
    return np.asarray(canvas.buffer_rgba())[..., :3].tobytes()


def _sequence(values: Any) -> Any:
    return values if np.iterable(values) else [values]


def _set_data(line: Line2D, *args: Any) -> None:
    line.set_data(*map(_sequence, args[0] if len(args) == 1 else args))


def _pop(artists: Any, index: int = -1) -> Any:
    artist = artists[index]
    artist.remove()
    return artist


def _axes_3d(fig: Any, *args: Any, auto_add_to_figure: bool = True, **options: Any) -> Any:
    """These axes added themselves to their figure. Without that, the plot is blank."""
    axes = mplot3d.Axes3D(fig, *args, **options)
    return fig.add_axes(axes) if auto_add_to_figure else axes


class Axes3D(Renaming):
    __call__ = staticmethod(_axes_3d)


axes_3d = Axes3D("mpl_toolkits.mplot3d:Axes3D", {})


def restore_methods() -> None:
    restore(Figure, gca=_axes_of, add_subplot=_add_subplot)
    restore(FigureCanvasBase, set_window_title=_set_window_title, tostring_rgb=_tostring_rgb)
    restore(Line2D, set_data=_set_data)
    restore(Line2D, set_xdata=lambda line, x: line.set_xdata(_sequence(x)))
    restore(Line2D, set_ydata=lambda line, y: line.set_ydata(_sequence(y)))
    restore(Axes.ArtistList, remove=lambda _, artist: artist.remove(), pop=_pop)
    restore(Legend, legendHandles=property(lambda legend: legend.legend_handles))
    restore(Tick, label=property(lambda tick: tick.label1))
