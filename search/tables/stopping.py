"""Ending the threads that a run leaves behind, even in a function that never returns."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from stonefield.verify.runtime.internals import end_thread


class Stop:
    """Machine code looks at `flag` in every loop. Plain Python is interrupted from outside."""

    def __init__(self) -> None:
        self.flag = ctypes.c_bool()
        self.threads: set[int] = set()
        self.lock = threading.Lock()

    def set(self) -> None:
        with self.lock:
            self.flag.value = True
            for thread in self.threads:
                end_thread(thread)

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """For a stretch that may call the user's function."""
        with self.lock:
            if self.flag:
                raise SystemExit
            self.threads.add(threading.get_ident())
        try:
            yield
        finally:
            with self.lock:
                self.threads.remove(threading.get_ident())
