"""Turns the C library's failures into exceptions."""

import re

from ._native import library


class FileError(OSError, ValueError):
    """A map's file could not be read, understood or written."""


class DeviceError(RuntimeError):
    """A GPU was asked for and cannot be used, or has failed."""


_BAD_FILE = 2
_KINDS: dict[int, type[Exception]] = {
    1: ValueError,
    _BAD_FILE: FileError,
    3: ValueError,
    4: MemoryError,
    5: DeviceError,
    6: DeviceError,
    7: ValueError,
    9: DeviceError,
}
_KEYWORDS = {
    "GW_IMAGE_THRESHOLD": "`threshold`",
    "GW_IMAGE_WEIGHTS": "`weights`",
    "GW_IMAGE_LEGEND": "`legend`",
    "GW_LOAD_INVERT": "`invert`",
    "GW_LOAD_CROP": "`crop`",
}


def decode(message: bytes) -> str:
    """One of the library's messages, with our keywords in place of its names for options."""
    text = message.decode(errors="replace")
    return re.sub(r"GW_[A-Z_]+", lambda name: _KEYWORDS.get(name[0], name[0]), text)


def check(status: int, *, about_file: bool = False) -> None:
    """Raises the exception for a status. Call it on the thread that made the call."""
    if not status:
        return
    message = decode(library.gw_error_message())
    if not about_file:
        # The library gives x before y, and widths before heights.
        message = re.sub(r"(?<![\w,])(-?\d+),(-?\d+)\b", r"(\2, \1)", message)
        message = re.sub(r"\b(\d+)x(\d+)\b", r"\2x\1", message)
    raise _KINDS.get(status, RuntimeError)(message)
