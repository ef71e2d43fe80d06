"""Turns the C library's failures into exceptions."""

from ctypes import c_bool, c_char_p

from . import _native as native
from ._native import library


class FileError(OSError, ValueError):
    """A map's file could not be read, understood or written."""


class DeviceError(RuntimeError):
    """A GPU was asked for and cannot be used, or has failed."""


_KINDS: dict[int, type[Exception]] = {
    native.BAD_ARGUMENT: ValueError,
    native.BAD_FILE: FileError,
    native.TOO_LARGE: ValueError,
    native.OUT_OF_MEMORY: MemoryError,
    native.NO_DEVICE: DeviceError,
    native.DEVICE_LOST: DeviceError,
    native.UNSUPPORTED: ValueError,
    native.DEVICE_FAILED: DeviceError,
}
_KEYWORDS = {
    "GW_ANY_ANGLE": "`any_angle`",
    "GW_IMAGE_THRESHOLD": "`threshold`",
    "GW_IMAGE_WEIGHTS": "`weights`",
    "GW_IMAGE_LEGEND": "`legend`",
    "GW_LOAD_INVERT": "`invert`",
    "GW_LOAD_CROP": "`crop`",
    "GW_LOAD_NO_LABELS": "`labels=False`",
    "GW_LOAD_FREE_ZERO": '`zero="free"`',
    "gw_load_options.symbols": "`symbols`",
}

# The library keeps this list, and words its messages by it.
_WORDS = (c_char_p * (2 * len(_KEYWORDS) + 1))(
    *(word.encode() for entry in _KEYWORDS.items() for word in entry)
)
library.gw_set_wording(c_bool(True), _WORDS)


def check(status: int) -> None:
    """Raises the exception for a status. Call it on the thread that made the call."""
    if status:
        raise _KINDS.get(status, RuntimeError)(library.gw_error_message().decode(errors="replace"))
