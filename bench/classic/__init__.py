"""Draws 3D scene files with llvmpipe's fixed-function pipeline, as a rival and as the tests' oracle.

Each property becomes the OpenGL 1.1 call that it stands for. One that has no such call is refused.
"""
