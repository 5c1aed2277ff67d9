"""Searching once more, on one core and with every split written down, for a certificate."""

import numpy as np

from stonefield.models.tables import LOST, UNSET
from stonefield.search.tables.explorer import Explorer
from stonefield.search.tables.interpreted import MAX_LEVELS
from stonefield.search.tables.question import TableQuestion
from stonefield.search.tables.results import FoundTable
from stonefield.search.tables.stopping import Stop
from stonefield.search.tables.subtrees import Subtree
from stonefield.search.tables.tuning import TUNING
from stonefield.verify.tables.certificates import Certificate


def certificate_of(question: TableQuestion, result: FoundTable, stop: Stop) -> Certificate | None:
    """For an `impossible` or an `optimal` result. None if its proof is too long."""
    bound = LOST if result.cost is None else result.cost
    budget = TUNING.opening_steps * TUNING.plain_weight
    # A step writes at most one leaf, and a proof has fewer splits than leaves.
    spare = 2 * max(budget, TUNING.first_steps) + MAX_LEVELS
    proof = np.zeros(TUNING.most_proof_nodes + spare, np.int32)
    subtree, opening = Subtree(), budget > 0
    while subtree.ending is None:
        if subtree.written > TUNING.most_proof_nodes:
            return None
        explorer = Explorer(question, bound, stop, proof)
        made = explorer.explore([subtree], budget if opening else TUNING.first_steps, [], opening)
        if made.solution is not None:
            raise RuntimeError(
                f"a second search contradicts the first: {made.solution} does better"
            )
        [subtree], opening = made.subtrees, False
    table = np.full(result.shape, UNSET) if result.solution is None else result.solution
    return Certificate(question.costs, bound, table, proof[: subtree.written][::-1])
