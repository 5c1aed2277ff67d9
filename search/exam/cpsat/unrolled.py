"""A CP-SAT model of a bounded question, with the unknowns as variables.

The game tree is unrolled on symbolic positions, whose slots are linear sums of variables. Each
claim about a position is a literal, and equal sums and claims are built once. Every variable is a
function of the unknowns, so the model has one solution for each qualifying value.
"""

from collections.abc import Iterable, Iterator, Mapping

from stonefield.models.exam.classes import After, Class, Junction, Play, Rank
from stonefield.models.exam.game import Game, reaches
from stonefield.models.exam.machine import Machine
from stonefield.models.exam.parsing.moves import AMOUNT
from stonefield.models.exam.steps import Step
from stonefield.models.linear import Linear
from stonefield.search.exam.cpsat.circuit import Circuit, Literal, Unsupported
from stonefield.search.exam.ranges.scan import Box
from stonefield.search.exam.tuning import CPSAT

Node = tuple[Linear, ...]


class Unrolled:
    """Raises `Unsupported` if the tree is too large or the rules leave CP-SAT's arithmetic."""

    def __init__(self, machine: Machine, game: Game, wanted: Class, box: Box) -> None:
        self.machine, self.game, self.circuit = machine, game, Circuit()
        self._successors: dict[Node, list[tuple[Literal, Node]]] = {}
        self._claims: dict[tuple[Node, int], Literal] = {}
        self._size = 0
        circuit = self.circuit
        unknowns = [circuit.variable(span.start, span.stop - 1) for span in box]
        self.unknowns = list(circuit.variables)
        names = dict(zip(machine.rules.unknowns, unknowns, strict=True))
        start = tuple(circuit.value(value, names) for value in machine.start.values())
        exists = [*map(circuit.nonnegative, start), circuit.negated(self._final(start))]
        if machine.rules.start_if:
            exists.append(circuit.truth(machine.rules.start_if, names))
        circuit.require(circuit.every([*exists, self._holds(start, wanted)]))

    def _holds(self, node: Node, wanted: Class) -> Literal:
        circuit = self.circuit
        if isinstance(wanted, Junction):
            return circuit.join(wanted.operator, [self._holds(node, p) for p in wanted.parts])
        if isinstance(wanted, Rank) and wanted.rank <= CPSAT.unrolled_depth:
            sooner = self._within(node, wanted.rank - 2)
            return circuit.every([self._within(node, wanted.rank), circuit.negated(sooner)])
        if isinstance(wanted, Play) and wanted.length <= CPSAT.unrolled_depth:
            return self._has_play(node, wanted.length)
        if isinstance(wanted, After):
            moves = []
            for legal, child in self._moves(node):
                gift = circuit.some(over for rank, over in self._endings(child) if rank)
                then = self._holds(child, wanted.then)
                moves.append(circuit.every([legal, circuit.negated(gift), then]))
            enough = circuit.one(moves) if wanted.only else circuit.some(moves)
            return self._unless_final(node, enough)
        raise Unsupported

    def _within(self, node: Node, bound: int) -> Literal:
        if bound < self.game.lowest_rank:
            return False
        if (node, bound) not in self._claims:
            circuit = self.circuit
            ended = circuit.some(over for rank, over in self._endings(node) if reaches(rank, bound))
            after = [(legal, self._within(child, bound - 1)) for legal, child in self._moves(node)]
            if bound % 2:
                forced = circuit.some(map(circuit.every, after))
            else:
                no_escape = [circuit.some([circuit.negated(legal), won]) for legal, won in after]
                forced = circuit.every([self._movable(node), *no_escape])
            self._claims[node, bound] = circuit.some([ended, self._unless_final(node, forced)])
        return self._claims[node, bound]

    def _has_play(self, node: Node, length: int) -> Literal:
        circuit = self.circuit
        if length == 0:
            return self._within(node, 0)
        after = [(legal, self._has_play(child, length - 1)) for legal, child in self._moves(node)]
        return self._unless_final(node, circuit.some(map(circuit.every, after)))

    def _endings(self, node: Node) -> Iterable[tuple[int, Literal]]:
        """The ways in which the game can be over at `node`, each with its rank."""
        circuit, game, window = self.circuit, self.game, self.machine.rules.win_if
        wins = not game.misere and (window is None or circuit.truth(window, self._names(node)))
        yield 0, circuit.every([self._final(node), wins])
        yield game.gift_rank, circuit.every([self._final(node), circuit.negated(wins)])
        yield game.stuck_rank, self._unless_final(node, circuit.negated(self._movable(node)))

    def _names(self, node: Node) -> dict[str, Linear]:
        return dict(zip(self.machine.slots, node, strict=True))

    def _final(self, node: Node) -> Literal:
        end = self.machine.rules.end
        return end is not None and self.circuit.truth(end, self._names(node))

    def _unless_final(self, node: Node, claim: Literal) -> Literal:
        return self.circuit.every([self.circuit.negated(self._final(node)), claim])

    def _movable(self, node: Node) -> Literal:
        return self.circuit.some(legal for legal, _ in self._moves(node))

    def _moves(self, node: Node) -> list[tuple[Literal, Node]]:
        if node not in self._successors:
            names = self._names(node)
            steps = [] if self._final(node) is True else self.machine.steps
            moves = [move for step in steps for move in self._step(step, names)]
            self._size += len(moves)
            if self._size > CPSAT.unrolled_moves:
                raise Unsupported
            self._successors[node] = [move for move in moves if move[0] is not False]
        return self._successors[node]

    def _step(self, step: Step, old: Mapping[str, Linear]) -> Iterator[tuple[Literal, Node]]:
        circuit = self.circuit
        low = high = Linear()
        if step.amounts:
            low, high = (circuit.value(end, old) for end in step.amounts)
        least, most = circuit.bounds(low)[0], circuit.bounds(high)[1]
        if most - least > CPSAT.unrolled_amounts:
            raise Unsupported
        for amount in map(Linear, range(least, most + 1)):
            names = {**old, AMOUNT: amount}
            new = {slot: circuit.value(value, names) for slot, value in step.changes + step.notes}
            heaps = [heap for heap, _ in step.changes]
            counts = [amount - low, high - amount, *(new[heap] for heap in heaps)]
            needs = [
                *map(circuit.nonnegative, counts),
                step.guard is None or circuit.truth(step.guard, names),
                not heaps or circuit.some(circuit.compare("!=", new[h] - old[h]) for h in heaps),
            ]
            yield circuit.every(needs), tuple({**old, **new}.values())
