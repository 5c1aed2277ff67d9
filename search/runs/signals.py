"""Turning Ctrl-C, SIGTERM and a closed terminal into a request to stop, and waiting under it."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from typing import Any, TypeVar

from stonefield.verify.runtime.workers import NAP_SECONDS, in_background

Value = TypeVar("Value")


class Stopped(Exception):
    """A signal came, or the time is up."""


class Signals:
    """A signal handler that only takes note, so that nothing is cut off half done."""

    caught = False

    def __call__(self, *_: object) -> None:
        self.caught = True

    def wait_for(
        self,
        function: Callable[[], Value],
        deadline: float = math.inf,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Value:
        """Call `function` on another thread. A signal or the deadline abandons it."""
        future = None
        while not self.caught and time.monotonic() < deadline:
            future = future or in_background(function)
            if not wait([future], NAP_SECONDS).done:
                meanwhile()
            elif not (future.exception() and self.caught):  # the signal may have hit workers too
                return future.result()
        raise Stopped


@contextmanager
def catching_signals() -> Iterator[Signals]:
    """Nested uses share what was caught. Only the main thread catches anything."""
    outer: Any = signal.getsignal(signal.SIGTERM)
    signals = outer if isinstance(outer, Signals) else Signals()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    before = {number: signal.signal(number, signals) for number in numbers}
    try:
        yield signals
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
