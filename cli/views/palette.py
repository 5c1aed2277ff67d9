"""The colours: Okabe and Ito's, which colour-blind readers can tell apart."""

from typing import NamedTuple

BLUE, SKY, GREEN = "#0072B2", "#56B4E9", "#009E73"
ORANGE, VERMILION, PURPLE = "#E69F00", "#D55E00", "#CC79A7"
GREY, BLACK = "#777777", "#000000"


class Shade(NamedTuple):
    """How piles of `least` stones and more are drawn."""

    least: int
    label: str
    fill: str
    ink: str


GOAL = GREEN
# The smallest piles are a strategy's building blocks, so each has a colour to itself.
SHADES = (
    Shade(1, "1", SKY, "black"),
    Shade(2, "2", ORANGE, "black"),
    Shade(3, "3", BLUE, "white"),
    Shade(4, "4 to 9", PURPLE, "black"),
    Shade(10, "10 to 99", "#555555", "white"),
    Shade(100, "100+", BLACK, "white"),
)
