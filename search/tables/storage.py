"""Where machine code keeps a play's memory and lists, and a snapshot of the play at each level."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from llvmlite import ir

from stonefield.search.tables.program import Program, Read, Region
from stonefield.search.tables.search import NEEDS_ROOM
from stonefield.search.tables.tuning import TUNING
from stonefield.search.tables.workshop import BYTES, I64, Workshop, size_of, whole_lines

_BYTES_PER_STEP = 256  # of clearing or copying
_CHUNK = 16  # bytes that are copied at once


class _Strip(NamedTuple):
    """A region's numbers, or their cones."""

    offset: int  # in the play's area, and in a snapshot
    type: Any
    size: int  # in bytes


class Storage:
    """A snapshot is a copy of the area, then the number of its read, then what that read keeps."""

    def __init__(self, shop: Workshop, program: Program) -> None:
        self.shop, self.b = shop, shop.b
        self.numbers: dict[Region, _Strip] = {}
        self.cones: dict[Region, _Strip] = {}
        self.area = 0  # its size
        for region, bits in program.bits.items():
            self.numbers[region] = self._strip(region, ir.IntType(bits))
            if region in program.carriers:
                self.cones[region] = self._strip(region, shop.blame)
        self.lengths = {region: shop.local(I64) for region in program.bits if not region.is_memory}
        self.start = shop.reserve(self.area)
        most_kept = max((len(read.then.operands) for read in program.reads()), default=0) + 2
        kept_size = 8 * (len(self.lengths) + 1) + most_kept * (8 + size_of(shop.blame))
        self.stride = whole_lines(self.area + kept_size)
        self.snapshots = self.stride * shop.build.levels <= TUNING.most_snapshot_bytes
        self.first_snapshot = shop.reserve(self.stride * shop.build.levels if self.snapshots else 0)

    def _strip(self, region: Region, of: Any) -> _Strip:
        cells = self.shop.build.memory if region.is_memory else self.shop.build.room
        strip = _Strip(self.area, of, math.ceil(cells * size_of(of) / _CHUNK) * _CHUNK)
        self.area += strip.size
        return strip

    def _strips(self, region: Region) -> Iterator[_Strip]:
        return (strips[region] for strips in (self.numbers, self.cones) if region in strips)

    def _cell(self, strip: _Strip, place: Any) -> Any:
        return self.shop.pointer(self.shop.block, self.start + strip.offset, strip.type, place)

    @property
    def steps_to_fill(self) -> int:
        memory = (region for region in self.numbers if region.is_memory)
        return sum(strip.size for each in memory for strip in self._strips(each)) // _BYTES_PER_STEP

    def clear(self) -> None:
        for region in self.numbers:
            if region.is_memory:
                for strip in self._strips(region):
                    self.shop.clear(self.b.bitcast(self._cell(strip, None), BYTES), strip.size)

    def load(self, region: Region, place: Any) -> Any:
        if region.constants is None:
            return self.b.sext(self.b.load(self._cell(self.numbers[region], place)), I64)
        first = I64(region.constants.ctypes.data).inttoptr(I64.as_pointer())
        return self.b.load(self.b.gep(first, [place]))

    def cone(self, region: Region, place: Any) -> Any:
        return self.b.load(self._cell(self.cones[region], place), align=8)

    def store(self, region: Region, place: Any, value: Any, cone: Any) -> None:
        strip = self.numbers[region]
        self.b.store(self.b.trunc(value, strip.type), self._cell(strip, place))
        if region in self.cones:
            self.b.store(cone, self._cell(self.cones[region], place), align=8)

    def reserve(self, region: Region, length: Any, outcome: Callable[[int], Any]) -> None:
        too_long = self.b.icmp_signed(">", length, I64(self.shop.build.room))
        self.shop.leave_if(too_long, outcome(NEEDS_ROOM))
        self.b.store(length, self.lengths[region])

    # Snapshots

    def _snapshot(self, level: Any) -> Any:
        offset = self.b.add(self.b.mul(level, I64(self.stride)), I64(self.first_snapshot))
        return self.b.gep(self.shop.block, [offset])

    def _slots(self, snapshot: Any, types: list[Any]) -> Iterator[Any]:
        offset = self.area
        for each in types:
            yield self.shop.pointer(snapshot, offset, each)
            offset += size_of(each)

    def site_at(self, level: Any) -> Any:
        """The number of the read that saved this level's snapshot."""
        return self.b.load(next(self._slots(self._snapshot(level), [I64])))

    def save(self, level: Any, site: int, read: Read, kept: list[Any]) -> None:
        snapshot = self._snapshot(level)
        lengths = [self.b.load(self.lengths[each]) for each in self._lists(read)]
        values = [I64(site), *lengths, *kept]
        for value, slot in zip(
            values, self._slots(snapshot, [v.type for v in values]), strict=True
        ):
            self.b.store(value, slot, align=8)
        for own, saved, size in self._copies(snapshot, read):
            self.shop.copy(saved, own, size)

    def restore(self, level: Any, read: Read, types: list[Any]) -> list[Any]:
        """Put the area back, and give what was kept."""
        snapshot, lists = self._snapshot(level), self._lists(read)
        slots = self._slots(snapshot, [I64, *[I64] * len(lists), *types])
        _, *values = (self.b.load(slot, align=8) for slot in slots)
        for region in lists:
            self.b.store(values.pop(0), self.lengths[region])
        for own, saved, size in self._copies(snapshot, read):
            self.shop.copy(own, saved, size)
        return values

    def _lists(self, read: Read) -> list[Region]:
        return [region for region in read.regions if not region.is_memory]

    def _copies(self, snapshot: Any, read: Read) -> Iterator[tuple[Any, Any, Any]]:
        for region in read.regions:
            for strip in self._strips(region):
                size = I64(strip.size)
                if not region.is_memory:
                    size = self.b.mul(self.b.load(self.lengths[region]), I64(size_of(strip.type)))
                own = self.b.gep(self.shop.block, [I64(self.start + strip.offset)])
                yield own, self.b.gep(snapshot, [I64(strip.offset)]), size
