"""As much of carom as the example needs, through ctypes. No array is copied on its way in or out.

The environment variable CAROM_LIBRARY names the shared library, unless it is installed where the system looks.
"""
from __future__ import annotations

import ctypes
import os
import weakref
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Structs that come in arrays are NumPy records: carom_ray and carom_hit.
RAY = np.dtype([("origin", np.float32, 3), ("direction", np.float32, 3), ("max_t", np.float32)])
HIT = np.dtype([("id", np.uint32), ("part", np.uint32), ("t", np.float32),
                ("point", np.float32, 3), ("normal", np.float32, 3)])


class _Spheres(ctypes.Structure):
    _fields_ = [("x", c_void_p), ("y", c_void_p), ("z", c_void_p), ("radius", c_void_p), ("count", c_uint32)]


class _Pairs(ctypes.Structure):
    _fields_ = [("items", c_void_p), ("count", c_size_t)]


class _Events(ctypes.Structure):
    _fields_ = [("enter", _Pairs), ("stay", _Pairs), ("exit", _Pairs)]


class _QueryFilter(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("layers", c_uint32), ("categories", c_uint64),
                ("accept", c_void_p), ("context", c_void_p), ("ignore", c_void_p)]


_library = ctypes.CDLL(os.environ.get("CAROM_LIBRARY", "libcarom.so.0"))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = _library["carom_" + name]
    function.restype, function.argtypes = result, arguments
    return function


_status_text = _declare("status_text", c_char_p, c_int)
_world_create = _declare("world_create", c_int, c_void_p, POINTER(c_void_p))
_world_destroy = _declare("world_destroy", None, c_void_p)
_world_put_spheres = _declare("world_put_spheres", c_int, c_void_p, c_void_p, POINTER(_Spheres))
_world_step = _declare("world_step", c_int, c_void_p, POINTER(_Events))
_world_bvh = _declare("world_bvh", c_void_p, c_void_p)
_query_filter_init = _declare("query_filter_init", None, POINTER(_QueryFilter), c_size_t)
_bvh_raycast_batch = _declare("bvh_raycast_batch", c_int, c_void_p, c_void_p, c_uint32, POINTER(_QueryFilter), c_void_p)


def _check(status: int) -> None:
    if status != 0:
        raise RuntimeError("carom: " + _status_text(status).decode())


def _address(array: NDArray[Any], dtype: DTypeLike, *shape: int) -> int:
    """An array of another type or layout is refused, since converting it would hide a copy."""
    flags = array.flags
    if array.dtype != dtype or array.shape != shape or not (flags.c_contiguous and flags.aligned):
        raise ValueError(f"expected a contiguous array of {np.dtype(dtype)} with the shape {shape}")
    return array.ctypes.data


class _Rows:
    """Shows NumPy the pairs where they lie. The array refers to this object, and so keeps the world alive."""

    def __init__(self, world: World, pairs: _Pairs) -> None:
        self.world = world
        is_read_only = True
        self.__array_interface__ = {"version": 3, "typestr": "=u4", "shape": (pairs.count, 2),
                                    "data": (pairs.items, is_read_only) if pairs.count else b""}


class Events(NamedTuple):
    """Rows of two ids, in the world's own memory. They are valid until the next step: copy() any that you keep."""

    enter: NDArray[np.uint32]
    stay: NDArray[np.uint32]
    exit: NDArray[np.uint32]


class World:
    def __init__(self) -> None:
        self._world = c_void_p()
        _check(_world_create(None, byref(self._world)))
        weakref.finalize(self, _world_destroy, self._world).atexit = False  # other handlers may still use the world

    def __reduce__(self) -> NoReturn:
        raise TypeError("a World cannot be copied or pickled, since it owns its memory")

    def put_spheres(self, ids: NDArray[np.uint32], spheres: NDArray[np.float32]) -> None:
        """spheres has four rows, x, y, z and radius, and a column for each id."""
        count = len(ids)
        x, row = _address(spheres, np.float32, 4, count), count * spheres.itemsize
        view = _Spheres(x, x + row, x + 2 * row, x + 3 * row, count)
        _check(_world_put_spheres(self._world, _address(ids, np.uint32, count), byref(view)))

    def step(self) -> Events:
        events = _Events()
        _check(_world_step(self._world, byref(events)))
        return Events(*(np.asarray(_Rows(self, pairs)) for pairs in (events.enter, events.stay, events.exit)))

    def raycast(self, rays: NDArray[np.void], hits: NDArray[np.void], ignore: NDArray[np.uint32] | None = None) -> None:
        """Writes the first hit of rays[i] to hits[i], whose t is infinite for a miss. Ray i does not see ignore[i]."""
        count = len(rays)
        if not hits.flags.writeable:
            raise ValueError("hits is read-only")
        sees = _QueryFilter()
        _query_filter_init(byref(sees), ctypes.sizeof(sees))  # a zeroed filter would see nothing
        if ignore is not None:
            sees.ignore = _address(ignore, np.uint32, count)
        _check(_bvh_raycast_batch(_world_bvh(self._world), _address(rays, RAY, count), count, byref(sees),
                                  _address(hits, HIT, count)))
