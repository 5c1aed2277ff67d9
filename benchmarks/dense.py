"""The NumPy baseline: a dense grid for every field, all moved at once."""

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance, Table


def play_all_fields(table: Table, instance: Instance, s: int) -> NDArray[np.int64]:
    """The length of each game with `s` stones, for a winning table that moves right and down."""
    rights, downs = table.array(s).T[1:3].astype(np.int16)
    last_i, last_j = (axis.ravel() for axis in np.indices((instance.max_n, instance.max_m)))
    may_go_down = (np.arange(instance.max_n) < last_i[:, None])[:, :, None]
    may_go_right = (np.arange(instance.max_m) < last_j[:, None])[:, None, :]
    grids = np.zeros((len(last_i), instance.max_n, instance.max_m), np.int16)
    grids[:, 0, 0] = s
    lengths = np.zeros(len(grids), np.int64)
    while (away := grids[np.arange(len(grids)), last_i, last_j] < s).any():
        lengths += away
        right, down = rights[grids] * may_go_right, downs[grids] * may_go_down
        grids -= right + down
        grids[:, :, 1:] += right[:, :, :-1]
        grids[:, 1:] += down[:, :-1]
    return lengths
