"""Exact paths on grids, on the GPU or the CPU.

    >>> import numpy as np, gridwave as gw
    >>> gw.Map(np.ones((100, 100)), moves="four").path((0, 0), (99, 99)).cost
    198.0

A map is an array of weights: the cost of entering each cell. 0, False, infinity and NaN are
walls. Points are (row, column).
"""

from ._crowd import Crowd
from ._engines import strategies
from ._errors import DeviceError, FileError
from ._load import LoadedMap, load
from ._map import Map, path
from ._native import library
from ._options import Options
from ._results import LINK_DIRECTION, NO_DIRECTION, STEPS, Field, Path, Paths
from ._stacks import fields, paths
from ._steps import StepCosts, ground_steps

__all__ = [
    "LINK_DIRECTION",
    "NO_DIRECTION",
    "STEPS",
    "Crowd",
    "DeviceError",
    "Field",
    "FileError",
    "LoadedMap",
    "Map",
    "Options",
    "Path",
    "Paths",
    "StepCosts",
    "fields",
    "ground_steps",
    "load",
    "path",
    "paths",
    "strategies",
]

__version__: str = library.gw_version().decode()
del library
