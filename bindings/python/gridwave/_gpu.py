"""Arrays on a GPU. DLPack gives their memory, and their own library makes and converts them."""

from __future__ import annotations

import contextlib
import ctypes
import math
import sys
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

# DLPack's kinds of device.
_HOST_DEVICE_TYPES = (1, 3, 11)  # Ordinary memory, and that which CUDA or ROCm has pinned.
_CUDA_DEVICE_TYPES = (2, 13)  # Ordinary and managed memory.
_TYPE_NAMES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL_CODE = 6

# DLPack's number for CUDA's legacy default stream. The producer makes it wait for the work that
# writes the array, on whichever stream that is, and the C library then waits for it.
_DEFAULT_STREAM = 1


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _unusable(device_type: int) -> ValueError:
    return ValueError(
        "an array that is to be filled must be on the host or on a CUDA device, but this one's "
        f"DLPack device type is {int(device_type)}"
    )


class Memory:
    """An array's memory, which lasts as long as this does."""

    def __init__(self, array: Any, *, on_gpu: bool) -> None:
        if not on_gpu and hasattr(array, "__dlpack_device__"):
            kind, _ = array.__dlpack_device__()
            if kind not in _HOST_DEVICE_TYPES:
                raise _unusable(kind)
        self._capsule = array.__dlpack__(stream=_DEFAULT_STREAM) if on_gpu else array.__dlpack__()
        tensor = _Tensor.from_address(_capsule_pointer(self._capsule, b"dltensor"))
        if tensor.device_type not in (_CUDA_DEVICE_TYPES if on_gpu else _HOST_DEVICE_TYPES):
            raise _unusable(tensor.device_type)
        self.address: int = (tensor.data or 0) + tensor.byte_offset
        self.shape = tuple(tensor.shape[i] for i in range(tensor.ndim))
        kind = _TYPE_NAMES.get(tensor.code, "float")
        self.dtype = "bool" if tensor.code == _BOOL_CODE else f"{kind}{tensor.bits}"
        self.contiguous = (
            not tensor.strides
            or 0 in self.shape
            or all(
                side == 1 or tensor.strides[i] == math.prod(self.shape[i + 1 :])
                for i, side in enumerate(self.shape)
            )
        )


class Gpu:
    """One GPU, as a library with the array API sees it. JAX is one."""

    def __init__(self, index: int, module: Any, device: Any) -> None:
        self.index = index
        self.module = module
        self.device = device

    def scope(self) -> Any:
        """A context in which this GPU is the library's current one."""
        return contextlib.nullcontext()

    def adopt(self, array: Any) -> Any:
        """The array as one of this library's."""
        return array

    def memory(self, array: Any) -> Memory:
        with self.scope():
            return Memory(self.adopt(array), on_gpu=True)

    def convert(self, array: Any, dtype: str) -> Any:
        """The array with that type and no gaps. It is not copied if it is so already."""
        return self.module.astype(array, getattr(self.module, dtype), copy=False)

    def replace(self, floats: Any, where: Any, value: float) -> Any:
        """A copy of a float32 array, with one value in some of its places."""
        with self.scope():
            return self.convert(self.module.where(where, value, floats), "float32")

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.module.empty(shape, dtype=getattr(self.module, dtype), device=self.device)

    def upload(self, array: NDArray[Any]) -> Any:
        return self.module.asarray(array, device=self.device)

    def download(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)


class _TorchGpu(Gpu):
    def scope(self) -> Any:
        return self.module.cuda.device(self.index)

    def adopt(self, array: Any) -> Any:
        own = isinstance(array, self.module.Tensor)
        return array.detach() if own else self.module.from_dlpack(array)

    def convert(self, array: Any, dtype: str) -> Any:
        if array.dtype == self.module.bool and dtype == "uint8":
            array = array.view(self.module.uint8)
        return array.to(getattr(self.module, dtype)).contiguous()

    def upload(self, array: NDArray[Any]) -> Any:
        return self.module.tensor(array, device=self.device)

    def download(self, array: Any) -> NDArray[Any]:
        return torch_to_numpy(self.adopt(array))


class _CupyGpu(Gpu):
    def scope(self) -> Any:
        return self.device

    def adopt(self, array: Any) -> Any:
        return array if isinstance(array, self.module.ndarray) else self.module.from_dlpack(array)

    def convert(self, array: Any, dtype: str) -> Any:
        with self.scope():
            return self.module.ascontiguousarray(array, dtype)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        with self.scope():
            return self.module.empty(shape, dtype)

    def upload(self, array: NDArray[Any]) -> Any:
        with self.scope():
            return self.module.asarray(array)

    def download(self, array: Any) -> NDArray[Any]:
        return np.asarray(self.module.asnumpy(self.adopt(array)))


def is_torch(array: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(array, torch.Tensor)


def torch_to_numpy(tensor: Any) -> NDArray[Any]:
    # NumPy lacks most of the short floats.
    short = tensor.is_floating_point() and tensor.element_size() < 4
    return np.asarray((tensor.float() if short else tensor).detach().cpu())


def gpu_of(array: Any) -> Gpu | None:
    """The GPU that an array is on, or None for anything on the host."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = array.__dlpack_device__()
    if kind not in _CUDA_DEVICE_TYPES:
        return None
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if cupy and isinstance(array, cupy.ndarray):
        return _CupyGpu(index, cupy, array.device)
    if hasattr(array, "__array_namespace__") and not is_torch(array):
        return Gpu(index, array.__array_namespace__(), array.device)
    if torch:
        return _TorchGpu(index, torch, torch.device("cuda", index))
    if cupy:
        return _CupyGpu(index, cupy, cupy.cuda.Device(index))
    raise TypeError(
        f"a {type(array).__name__} on the GPU cannot hold results: import torch or cupy, "
        "and they will be its arrays"
    )
