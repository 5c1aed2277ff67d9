"""Machine code for the search and one user's program, as a single function.

It takes a fraction of a second to make. So it is never stored, and none can go stale.
"""

import atexit
import ctypes
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm

from stonefield.search.tables.choices import PlayEmitter
from stonefield.search.tables.emitter import SearchEmitter
from stonefield.search.tables.program import Program, Register
from stonefield.search.tables.programs import program_of_search
from stonefield.search.tables.search import choose, search
from stonefield.search.tables.values import BLAME, Number
from stonefield.search.tables.workshop import Build, Workshop

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3)
_MOST_KEPT = 16

_made: dict[tuple[str, Build], "Machine"] = {}
_making = threading.Lock()
atexit.register(_making.acquire)  # a run that was stopped may have left LLVM at work


@dataclass
class Machine:
    run: Callable[[int, int, int], int]  # `search`, with the addresses that Workshop names
    size: int  # of the block
    places: dict[str, slice]
    owners: tuple[Any, ...]  # of the code, and of the constants whose addresses are in it
    steps: int = 0  # that it has taken
    pace: float = 0.0  # seconds for a step, lately


def machine_for(program: Program, digest: str, build: Build) -> Machine:
    """`digest` stands for all that is in `program`."""
    with _making:
        if (digest, build) not in _made:
            if len(_made) >= _MOST_KEPT:
                del _made[next(iter(_made))]
            _made[digest, build] = _compile(program, build)
        return _made[digest, build]


def _compile(program: Program, build: Build) -> Machine:
    shop = Workshop(build)
    arguments = [*(Number(Register()) for _ in range(3)), Number(Register(True), BLAME)]
    play = PlayEmitter(shop, program, program_of_search(choose, build.settings, *arguments))
    result = SearchEmitter(shop, program_of_search(search, build.settings), play.call).call()
    engine = _engine(shop.finish(result))
    run = _SIGNATURE(engine.get_function_address("run"))  # it lets go of the GIL
    return Machine(run, shop.size, shop.places, (engine, program))


def _engine(text: str) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
        jit=True,
    )
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
    passes = llvm.create_pass_builder(target, options)
    passes.getModulePassManager().run(module, passes)
    engine = llvm.create_mcjit_compiler(module, target)
    engine.finalize_object()
    return engine
