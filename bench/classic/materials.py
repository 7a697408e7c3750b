"""Materials, lights and fog as OpenGL state."""

import numpy as np

from bench.classic.gl import GL, floats, gl, switch
from bench.classic.properties import Properties
from bench.classic.resources import Mesh, Texture
from bench.scene import Json

BLENDS = {"alpha": ("src_alpha", "one_minus_src_alpha"), "add": ("src_alpha", "one")}
LIGHTS = 8
TEXTURE_TARGETS = (GL.TEXTURE_1D, GL.TEXTURE_2D, GL.TEXTURE_3D)


def set_colors(side: int, get: Properties) -> None:
    diffuse = get.color("diffuse", "white")
    gl.Materialfv(side, GL.DIFFUSE, diffuse)
    gl.Materialfv(side, GL.AMBIENT, get.color("ambient", diffuse))
    gl.Materialfv(side, GL.SPECULAR, get.color("specular"))
    gl.Materialfv(side, GL.EMISSION, get.color("emission"))
    gl.Materialf(side, GL.SHININESS, get.number("shininess", 32))


def set_lighting(get: Properties, mesh: Mesh, materials: Json) -> None:
    """OpenGL lights vertices only, so `pixel` is right only on meshes that are cut finely."""
    switch(GL.LIGHTING, get("lighting") != "none")
    gl.ShadeModel(GL[get("shading", "smooth")])
    gl.Disable(GL.COLOR_MATERIAL)
    set_colors(GL.FRONT_AND_BACK, get)
    gl.Color4fv(get.color("diffuse", "white"))
    gl.Normal3f(0.0, 0.0, 1.0)
    gl.LightModeli(GL.LIGHT_MODEL_TWO_SIDE, bool(get("two_sided") or get("back")))
    if get("back"):
        with Properties(materials[get("back")]) as back:
            set_colors(GL.BACK, back)
    if mesh.colors is not None:
        if get("diffuse") or get("ambient") or get("back"):
            raise ValueError("OpenGL 1.1 cannot multiply a material by vertex colours")
        gl.Enable(GL.COLOR_MATERIAL)


def set_texture(get: Properties, texture: Texture | None) -> None:
    for target in TEXTURE_TARGETS:
        switch(target, texture and texture.target == target)
    if texture:
        gl.BindTexture(texture.target, texture.name)
    gl.TexEnvi(GL.TEXTURE_ENV, GL.TEXTURE_ENV_MODE, GL[get("texture_mode", "modulate")])
    gl.TexEnvfv(GL.TEXTURE_ENV, GL.TEXTURE_ENV_COLOR, get.color("texture_color"))
    space = get("texture_coordinates")
    gl.PushMatrix()
    gl.LoadIdentity()
    for axis, plane in zip("str", np.eye(4), strict=False):
        switch(GL[f"texture_gen_{axis}"], space)
        if space:
            gl.TexGeni(GL[axis], GL.TEXTURE_GEN_MODE, GL[f"{space}_linear"])
            gl.TexGenfv(GL[axis], GL[f"{space}_plane"], floats(plane))
    gl.PopMatrix()
    gl.MatrixMode(GL.TEXTURE)
    gl.LoadMatrixf(floats(get("texture_matrix", np.eye(4))))
    gl.MatrixMode(GL.MODELVIEW)


def set_rasterization(get: Properties) -> None:
    switch(GL.CULL_FACE, get("cull") != "none")
    gl.CullFace(GL.FRONT if get("cull") == "front" else GL.BACK)
    gl.PolygonMode(GL.FRONT_AND_BACK, GL[get("polygon_mode", "fill").replace("hidden_", "")])
    gl.PointSize(get.number("point_size", 1))
    gl.LineWidth(get.number("line_width", 1))
    switch(GL.LINE_SMOOTH, get("line_smooth"))
    switch(GL.LINE_STIPPLE, get("line_stipple") is not None)
    gl.LineStipple(get("line_stipple_factor", 1), get("line_stipple", 0xFFFF))
    for kind in ("fill", "line", "point"):
        switch(GL[f"polygon_offset_{kind}"], get("polygon_offset"))
    gl.PolygonOffset(*map(float, get("polygon_offset", (0, 0))))


def blend_factors(material: Json, mesh: Mesh, texture: Texture | None) -> tuple[str, str] | None:
    get = Properties(material)
    is_translucent = (
        get.color("diffuse", "white")[3] < 1
        or (mesh.colors is not None and np.any(mesh.colors[:, 3] < 1))
        or (texture and texture.is_translucent and get("texture_mode") != "decal")
    )
    automatic = "alpha" if get("line_smooth") or (is_translucent and not get("alpha_cutoff")) else "none"
    factors: tuple[str, str] | None = get("blend_func", BLENDS.get(get("blend", automatic)))
    return factors


def set_tests(get: Properties, factors: tuple[str, str] | None) -> None:
    get("blend"), get("blend_func")
    switch(GL.BLEND, factors)
    if factors:
        gl.BlendFunc(*(GL[factor] for factor in factors))
    switch(GL.ALPHA_TEST, get("alpha_cutoff"))
    gl.AlphaFunc(GL.GEQUAL, get.number("alpha_cutoff", 0))
    gl.DepthFunc(GL[get("depth_test", "less")])
    gl.DepthMask(get("depth_write", not factors))


def set_light(number: int, get: Properties) -> None:
    """The current matrix is the light's."""
    light, kind = GL.LIGHT0 + number, get("kind", "directional")
    gl.Enable(light)
    color, intensity = get.color("color", "white"), get.number("intensity", 1)
    for name, default in (("ambient", "black"), ("diffuse", color), ("specular", color)):
        gl.Lightfv(light, GL[name], floats(get.color(name, default) * intensity))
    direction = floats(get("direction", (0, 0, -1)))
    gl.Lightfv(light, GL.POSITION, floats([*-direction, 0] if kind == "directional" else [0, 0, 0, 1]))
    gl.Lightfv(light, GL.SPOT_DIRECTION, direction)
    gl.Lightf(light, GL.SPOT_CUTOFF, get.number("cone", 45) if kind == "spot" else 180.0)
    gl.Lightf(light, GL.SPOT_EXPONENT, get.number("exponent", 0))
    for term, value in zip(("constant", "linear", "quadratic"), get("attenuation", (1, 0, 0)), strict=True):
        gl.Lightf(light, GL[f"{term}_attenuation"], float(value))


def set_atmosphere(view: Properties) -> bool:
    """Returns whether there is fog."""
    gl.LightModelfv(GL.LIGHT_MODEL_AMBIENT, view.color("ambient", (0.2, 0.2, 0.2)))
    gl.LightModeli(GL.LIGHT_MODEL_LOCAL_VIEWER, view("viewer") != "infinite")
    gl.Fogi(GL.FOG_MODE, GL[view("fog", "exp")])
    gl.Fogfv(GL.FOG_COLOR, view.color("fog_color"))
    for name, default in (("fog_start", 0), ("fog_end", 1), ("fog_density", 1)):
        gl.Fogf(GL[name], view.number(name, default))
    return bool(view("fog"))
