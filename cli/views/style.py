"""The look that all the pictures share."""

import io
import warnings
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from stonefield.models.io.files import write_atomically

_LONGEST_NAME = 48


def new_figure(xlabel: str, ylabel: str, size: tuple[float, float]) -> tuple[Figure, Axes]:
    figure = Figure(figsize=size, dpi=110, layout="constrained")
    axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel)
    whole_ticks(axes.xaxis)
    whole_ticks(axes.yaxis)
    return figure, axes


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axis.set_major_formatter("{x:,.0f}")


def paint(axes: Axes, values: NDArray[np.float64], colours: Colormap | str) -> AxesImage:
    """Draw `values[n - 1, m - 1]` in row n and column m. NaN is left clear."""
    rows, columns = values.shape
    extent = (0.5, columns + 0.5, rows + 0.5, 0.5)
    return axes.imshow(values, colours, extent=extent, aspect="auto", interpolation="nearest")


def add_scale(figure: Figure, image: AxesImage, label: str) -> None:
    """A colour bar in whole numbers."""
    low, high = image.get_clim()
    image.set_clim(low - 0.5, high + 0.5)
    whole_ticks(figure.colorbar(image, label=label, aspect=30).ax.yaxis)


def literal(name: str) -> str:
    """A user's text, made short and safe for a label: matplotlib reads `$` as mathematics."""
    name = "".join(c if c.isprintable() else "\ufffd" for c in name)
    if len(name) > _LONGEST_NAME:
        name = "…" + name[1 - _LONGEST_NAME :]
    return name.replace("$", r"\$")


def quiet_fonts() -> AbstractContextManager[None]:
    """A letter that the font lacks is drawn as a box, which says enough."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def encoded(figure: Figure, kind: str) -> bytes:
    """The bytes of a file of this `kind`, such as `png`."""
    file = io.BytesIO()
    with quiet_fonts():
        figure.savefig(file, format=kind)
    return file.getvalue()


def save(figure: Figure, path: str | PathLike[str]) -> None:
    write_atomically(path, encoded(figure, Path(path).suffix.lower().removeprefix(".")))
