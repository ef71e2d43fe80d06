"""The process's engines, which are made when first needed, and the handles that they give out."""

from __future__ import annotations

import ctypes
import operator
import os
import re
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from . import _native as native
from ._errors import DeviceError, check
from ._native import library

# Work is counted in cells. Starting a GPU takes some tenths of a second, so small work never does.
# Once it has started, it is worth using for less.
WORK_THAT_STARTS_GPU = 1 << 21
WORK_THAT_USES_GPU = 1 << 18


class _Process:
    """A forked child has none of its parent's threads, so it starts afresh."""

    def __init__(self, *, forked: bool) -> None:
        self.forked = forked
        self.lock = threading.RLock()
        self.engines: dict[tuple[int | None, int], Engine] = {}
        self.no_gpu = False  # One was looked for in vain.
        self.is_ours = True  # Until a child inherits it.


process = _Process(forked=False)


def _begin_child() -> None:
    global process
    process.is_ours = False
    process = _Process(forked=True)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_begin_child)


def lock() -> threading.RLock:
    """Guards the making of engines, and changes to maps."""
    return process.lock


class Handle:
    """Owns something that the library has made, and frees it."""

    __slots__ = ("_free", "_process", "pointer")

    def __init__(self, free: Callable[[ctypes.c_void_p], Any]) -> None:
        self.pointer = ctypes.c_void_p()
        self._free = free
        self._process = process

    @property
    def address(self) -> int:
        return self.pointer.value or 0

    @property
    def inherited(self) -> bool:
        """Whether a parent made it, before forking this process."""
        return not self._process.is_ours

    def __del__(self) -> None:
        # A parent's threads may have held the library's locks when it forked.
        if self._process is process:
            self._free(self.pointer)


class Engine:
    """A gw_engine. It lasts as long as the process."""

    def __init__(self, device: int, gpu: int, threads: int) -> None:
        options = native.EngineOptions(ctypes.sizeof(native.EngineOptions), device, gpu)
        options.threads = threads
        self.pointer = ctypes.c_void_p()
        check(library.gw_engine_create(ctypes.byref(options), ctypes.byref(self.pointer)))
        info = native.EngineInfo(ctypes.sizeof(native.EngineInfo))
        check(library.gw_engine_get_info(self.pointer, ctypes.byref(info)))
        self.has_gpu = info.no_gpu_reason is None
        self.process = process


def _engine(gpu: int | None, threads: int) -> Engine:
    engines = process.engines
    if engine := engines.get((gpu, threads)):
        return engine
    with process.lock:
        if (gpu, threads) not in engines:
            device = native.DEVICE_CPU if gpu is None else native.DEVICE_GPU
            engines[gpu, threads] = Engine(device, gpu or 0, threads)
        return engines[gpu, threads]


def _read_gpu(device: object) -> int:
    match = re.fullmatch(r"(?:gpu|cuda)(?::(\d{1,4}))?|(\d{1,4})", str(device))
    if not match:
        raise ValueError(f"device must be 'auto', 'cpu', 'gpu' or a GPU's number, not {device!r}")
    return int(match[1] or match[2] or 0)


class Placement:
    """Where the caller lets work run."""

    __slots__ = ("automatic", "gpu", "process", "threads")

    def __init__(self, device: object, threads: int | None, arrays_gpu: int | None) -> None:
        self.threads = 0 if threads is None else operator.index(threads)
        if threads is not None and not 1 <= self.threads <= 1024:
            raise ValueError(f"threads must be from 1 to 1024, not {threads}")
        self.process = process
        self.automatic = device == "auto" and arrays_gpu is None
        unnumbered = device in ("auto", "gpu", "cuda")
        if unnumbered and arrays_gpu is not None:
            self.gpu: int | None = arrays_gpu
        else:
            self.gpu = None if self.automatic or str(device) == "cpu" else _read_gpu(device)

    @property
    def inherited(self) -> bool:
        """Whether it is a parent's, whose GPU a forked child cannot use."""
        return self.process is not process

    def engine(self, work: int, strategy: bytes | None = None, now: Engine | None = None) -> Engine:
        """The engine for some work. A map that is `now` on a GPU stays there."""
        if self.automatic and not (work or strategy or now):
            return _engine(None, self.threads)
        if not self.automatic:
            return _engine(None if self.inherited else self.gpu, self.threads)
        if now and now.has_gpu and now.process is process:
            return now
        if strategy and strategy != b"auto":
            return _engine(0 if strategy in _gpu_strategies() else None, self.threads)
        started = (0, self.threads) in process.engines
        if work >= (WORK_THAT_USES_GPU if started else WORK_THAT_STARTS_GPU):
            return self._gpu_if_any()
        return _engine(None, self.threads)

    def is_settled(self, engine: Engine, most_work: int) -> bool:
        """Whether a map that is on that engine will stay there, with no strategy named."""
        return (
            not self.automatic or engine.has_gpu or process.no_gpu or most_work < WORK_THAT_USES_GPU
        )

    def _gpu_if_any(self) -> Engine:
        if not process.no_gpu and not process.forked:
            try:
                return _engine(0, self.threads)
            except DeviceError:
                process.no_gpu = True
        return _engine(None, self.threads)


ANYWHERE = Placement("auto", None, None)


def _strategy_infos() -> list[native.StrategyInfo]:
    engine = _engine(None, 0).pointer
    infos: list[native.StrategyInfo] = []
    while info := library.gw_engine_strategy(engine, ctypes.c_size_t(len(infos))):
        infos.append(info.contents)
    return infos


@cache
def _gpu_strategies() -> frozenset[bytes]:
    return frozenset(info.name for info in _strategy_infos() if info.needs_gpu)


def strategies() -> dict[str, str]:
    """The names that the option `strategy` takes, each with a line about it."""
    return {info.name.decode(): info.summary.decode() for info in _strategy_infos()}
