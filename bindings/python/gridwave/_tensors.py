"""A map's weights that are still on their GPU, and fields that are made there."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays as arrays
from . import _native as native
from ._engines import Engine
from ._gpu import Gpu
from ._results import Field
from ._stacks import FieldArrays, Output, stack_on_gpu


def copy_on_gpu(gpu: Gpu, weights: Any, free: bool) -> Any:
    """Weights as bytes or floats that nothing else holds, or None if one is negative."""
    given = arrays.gpu_weights(gpu, weights, free)
    with gpu.scope():
        real = "float" in str(given.dtype)
        own = gpu.replace(given, given != given, 0) if real else given + 0  # noqa: PLR0124
        return None if own.min() < 0 else own


def stays_on_gpu(query: native.Query) -> bool:
    """Whether the library makes such a field from plain weights with no help from the host."""
    return not (
        query.flags & (native.EQUAL_DIAGONALS | native.MOVE_BLOCKED_START)
        or query.moves > native.MOVES_FOUR
        or query.agent_size > 1
        or query.radius
        or query.wrap
        or query.within
        or query.occupied_count
        or query.strategy not in (None, b"auto", b"tiles")
    )


class GpuField(Field):
    """A field that has only its costs and directions, which were written straight to a GPU.

    When anything else is asked of it, it is built again on the host, and becomes a plain Field.
    """

    def __init__(self, build: Callable[[], Field]) -> None:
        self._build = build

    def fill(
        self,
        engine: Engine,
        gpu: Gpu,
        weights: Any,
        query: native.Query,
        goals: NDArray[np.int32],
        *,
        directions: bool,
    ) -> NDArray[np.bool_]:
        """Writes its arrays, and says which of the goals it had to leave out."""
        self._shape = tuple(weights.shape)
        shape = 1, *self._shape
        outputs = FieldArrays(None, None, shape, gpu)
        if directions:
            outputs.directions = Output(None, "directions", shape, "uint8", gpu)
        stack = stack_on_gpu(engine, gpu, weights)
        vars(self)["costs"] = outputs.fill(stack, query, goals[None], 0)[0]
        if outputs.directions:
            vars(self)["directions"] = outputs.directions.array[0]
        return np.asarray(outputs.blocked(query, goals[None])[0])

    def complete(self) -> None:
        if build := vars(self).get("_build"):
            vars(self).update(vars(build()))
            self.__class__ = Field  # type: ignore[assignment]
            vars(self).pop("_build", None)

    def __getattribute__(self, name: str) -> Any:
        if name not in _NEED_NO_HOST and name not in vars(self):
            self.complete()
        return object.__getattribute__(self, name)


_NEED_NO_HOST = frozenset(("__dict__", "__class__", "complete", "fill"))
