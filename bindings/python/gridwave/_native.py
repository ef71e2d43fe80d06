"""The C library, and the parts of its headers that the package uses.

Each name is the headers' own, less its prefix, and tests/test_header.py holds them to each other.
A struct may leave out the fields at its end.
"""

import ctypes
import os
import sys
from ctypes import Structure, c_bool, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_uint64
from ctypes import c_void_p as pointer

BAD_ARGUMENT = 1
BAD_FILE = 2
TOO_LARGE = 3
OUT_OF_MEMORY = 4
NO_DEVICE = 5
DEVICE_LOST = 6
UNSUPPORTED = 7
DEVICE_FAILED = 9

DEVICE_CPU, DEVICE_GPU = 1, 2
MOVES_FOUR = 3
WRAP_NONE, WRAP_X, WRAP_Y, WRAP_XY = range(4)
EDGE_LINK, EDGE_BLOCKED_STEP, EDGE_THIN_WALL = range(3)

ALLOW_PARTIAL = 1 << 0
SMOOTH = 1 << 1
REPRODUCIBLE = 1 << 2
LIMIT_COST = 1 << 3
MOVE_BLOCKED_START = 1 << 4
WAYPOINTS = 1 << 5
OUTWARD = 1 << 6
FLOAT_COSTS = 1 << 7
NO_DIRECTIONS = 1 << 9
MEAN_STEP = 1 << 10
EQUAL_DIAGONALS = 1 << 11
ANY_ANGLE = 1 << 16
WALK_OUT = 1 << 12
NEAREST_GOALS = 1 << 13
CROP_FIELD = 1 << 15
IGNORE_STEP_COSTS = 1 << 18

STACK_REAL = 1 << 0
STACK_ON_DEVICE = 1 << 1
STACK_FIELDS_ON_DEVICE = 1 << 2

MAX_SIDE = 16384
FREE = 1e-36
LINK_DIRECTION = 8
NO_DIRECTION = 255

NO_UNIT = HOLD_FOREVER = 0xFFFFFFFF
UNIT_ARRIVED, UNIT_REMOVED = 2, 8


class Point(Structure):
    _fields_ = (("x", c_int32), ("y", c_int32))


class Rect(Structure):
    _fields_ = (("x", c_int32), ("y", c_int32), ("width", c_int32), ("height", c_int32))


class Cost(Structure):
    _fields_ = (("byte", c_int32), ("weight", ctypes.c_float))


class Edge(Structure):
    _fields_ = (("from", Point), ("to", Point), ("kind", c_int32), ("cost", ctypes.c_float))


class EngineOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("device", c_int32),
        ("gpu_index", c_int32),
        ("memory_budget", c_size_t),
        ("index_budget", c_size_t),
        ("max_launch_ms", c_double),
        ("allocate", pointer),
        ("release", pointer),
        ("log", pointer),
        ("context", pointer),
        ("threads", c_size_t),
    )


class EngineInfo(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("device", c_char_p),
        ("no_gpu_reason", c_char_p),
        ("gpu_index", c_int32),
        ("driver_version", c_int32),
        ("threads", c_size_t),
        ("memory_budget", c_size_t),
        ("host_bytes", c_size_t),
    )


class StrategyInfo(Structure):
    _fields_ = (("name", c_char_p), ("summary", c_char_p), ("needs_gpu", c_bool))


class Query(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("start", Point),
        ("goal", Point),
        ("goals", c_char_p),
        ("goal_count", c_size_t),
        ("strategy", c_char_p),
        ("moves", c_int32),
        ("agent_size", c_int32),
        ("flags", c_uint64),
        ("max_cost", c_double),
        ("wave_delta", c_double),
        ("costs", c_char_p),
        ("cost_count", c_size_t),
        ("wrap", c_int32),
        ("priority", c_int32),
        ("occupied", c_char_p),
        ("occupied_count", c_size_t),
        ("areas", c_char_p),
        ("area_count", c_size_t),
        ("within", c_double),
        ("goal_costs", c_char_p),
        ("stops", c_char_p),
        ("stop_count", c_size_t),
        ("radius", c_double),
    )


class Ground(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("cell_width", c_double),
        ("cell_height", c_double),
        ("in_degrees", c_bool),
        ("north", c_double),
        ("heights", pointer),
        ("max_slope", c_double),
        ("weights", pointer),
    )


class Report(Structure):
    _fields_ = (("strategy", c_char_p), ("device", c_char_p))


class Path(Structure):
    _fields_ = (
        ("outcome", c_int32),
        ("cost", c_double),
        ("cells", pointer),
        ("cell_count", c_size_t),
        ("waypoints", pointer),
        ("waypoint_count", c_size_t),
        ("goal_index", c_size_t),
        ("report", pointer),
        ("jumps", pointer),
    )


class Batch(Structure):
    _fields_ = (
        ("count", c_size_t),
        ("outcomes", pointer),
        ("costs", pointer),
        ("offsets", pointer),
        ("waypoints", pointer),
        ("report", pointer),
        ("jumps", pointer),
    )


class Field(Structure):
    _fields_ = (
        ("width", c_int32),
        ("height", c_int32),
        ("costs", pointer),
        ("directions", pointer),
        ("report", pointer),
        ("float_costs", pointer),
        ("nearest", pointer),
        ("cells", pointer),
        ("cell_count", c_size_t),
        ("window", Rect),
    )


class Stack(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("map", pointer),
        ("engine", pointer),
        ("weights", c_char_p),
        ("width", c_int32),
        ("height", c_int32),
        ("flags", c_uint64),
        ("stream", pointer),
        ("cancel", pointer),
    )


class CrowdOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("max_paths", c_size_t),
        ("max_fields", c_size_t),
        ("max_shared_goals", c_size_t),
        ("ignore_congestion", c_bool),
    )


class CrowdView(Structure):
    _fields_ = (
        ("count", c_size_t),
        ("cells", pointer),
        ("goals", pointer),
        ("states", pointer),
        ("steps", c_uint64),
        ("moved", c_size_t),
        ("under_way", c_size_t),
    )


class Symbol(Structure):
    _fields_ = (("text", c_char_p), ("weight", ctypes.c_float))


class LoadOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("mode", c_int32),
        ("threshold", c_int32),
        ("legend", c_char_p),
        ("legend_count", c_size_t),
        ("max_weight", c_int32),
        ("flags", c_uint32),
        ("symbols", ctypes.POINTER(Symbol)),
        ("symbol_count", c_size_t),
    )


class Frame(Structure):
    _fields_ = (
        ("resolution", c_double),
        ("x", c_double),
        ("y", c_double),
        ("yaw", c_double),
        ("height", c_int32),
    )


class Grid(Structure):
    _fields_ = (
        ("width", c_int32),
        ("height", c_int32),
        ("weights", pointer),
        ("starts", pointer),
        ("goals", pointer),
        ("start_count", c_size_t),
        ("goal_count", c_size_t),
        ("openings", pointer),
        ("opening_count", c_size_t),
        ("colours", pointer),
        ("colour_count", c_size_t),
        ("warnings", ctypes.POINTER(c_char_p)),
        ("warning_count", c_size_t),
        ("origin", Point),
        ("real_weights", pointer),
        ("edges", pointer),
        ("edge_count", c_size_t),
        ("frame", Frame),
    )


def _open() -> ctypes.CDLL:
    names = {"win32": "gridwave.dll", "darwin": "libgridwave.dylib"}
    name = names.get(sys.platform, "libgridwave.so")
    opened = ctypes.CDLL(os.path.join(os.path.dirname(__file__), name))
    for function in ("version", "error_message", "outcome_name", "moves_name", "unit_state_name"):
        getattr(opened, f"gw_{function}").restype = c_char_p
    opened.gw_engine_strategy.restype = ctypes.POINTER(StrategyInfo)
    opened.gw_map_is_real.restype = opened.gw_job_poll.restype = c_bool
    opened.gw_map_has_steps.restype = c_bool
    opened.gw_path_free.restype = None
    opened.gw_field_next.restype = Point
    opened.gw_crowd_units.restype = ctypes.POINTER(CrowdView)
    opened.gw_crowd_unit_at.restype = c_uint32
    return opened


# Every call releases the GIL. No function lists its arguments' types, since checking them takes as
# long as a small search does. So a plain int is a C int, and all else must be given as its C type.
library = _open()
