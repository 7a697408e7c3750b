"""OpenGL on llvmpipe, through ctypes. `gl.Enable(GL.FOG)` is `glEnable(GL_FOG)`."""

import ctypes
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bench.geometry import Array

EGL_PLATFORM_SURFACELESS = 0x31DD
EGL_OPENGL_API = 0x30A2


def floats(values: ArrayLike) -> Array:
    return np.ascontiguousarray(values, np.float32)


def argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.ctypes.data_as(ctypes.c_void_p)
    return ctypes.c_float(value) if isinstance(value, float) else value


class Functions:
    library = ctypes.CDLL("libOpenGL.so.0")

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = self.library[f"gl{name}"]
        function.restype = {"GetString": ctypes.c_char_p, "FenceSync": ctypes.c_void_p}.get(
            name, ctypes.c_int
        )
        setattr(self, name, lambda *values: function(*map(argument, values)))
        return getattr(self, name)  # type: ignore[no-any-return]


class Constants:
    def __init__(self) -> None:
        headers = "".join(Path("/usr/include/GL", name).read_text() for name in ("gl.h", "glext.h"))
        found = re.findall(r"#define GL_(\w+)\s+(0x[0-9A-Fa-f]+|\d+)\b", headers)
        self.values = {name: int(value, 0) for name, value in found}

    def __getattr__(self, name: str) -> int:
        return self.values[name]

    def __getitem__(self, name: str) -> int:
        """Takes the words of scene files, which are OpenGL's in lower case."""
        return self.values[name.upper()]


gl, GL = Functions(), Constants()


@cache
def start() -> str:
    """Makes a context current, once, and returns the renderer's name."""
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe")
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
    if not egl.eglInitialize(display, None, None) or not egl.eglBindAPI(EGL_OPENGL_API):
        raise OSError("no surfaceless EGL; install libegl-mesa0 and libgl1-mesa-dri")
    egl.eglMakeCurrent(display, None, None, ctypes.c_void_p(egl.eglCreateContext(display, None, None, None)))
    renderer = str((gl.GetString(GL.RENDERER) or b"nothing").decode())
    if "llvmpipe" not in renderer:
        raise OSError(f"the renderer is {renderer}, not llvmpipe")
    return renderer


def generate(kind: str) -> int:
    name = np.zeros(1, np.uint32)
    getattr(gl, f"Gen{kind}")(1, name)
    return int(name[0])


def switch(capability: int, on: object) -> None:
    (gl.Enable if on else gl.Disable)(capability)


def current_matrix() -> Array:
    columns = np.zeros((4, 4), np.float32)
    gl.GetFloatv(GL.MODELVIEW_MATRIX, columns)
    return columns.T


def multiply(matrix: ArrayLike) -> None:
    gl.MultMatrixf(floats(np.transpose(matrix)))


def load(matrix: ArrayLike) -> None:
    gl.LoadMatrixf(floats(np.transpose(matrix)))
