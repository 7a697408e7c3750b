"""Frames of one scene file, which has one view that fills the page."""

import ctypes
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.classic import materials, nodes
from bench.classic.gl import GL, generate, gl, load, start, switch
from bench.classic.properties import Properties
from bench.classic.resources import Mesh, Texture, read_array
from bench.geometry import Array
from bench.scene import Json

# Pixels around the picture. OpenGL drops a point, or cuts a wide line, where its centre leaves the viewport.
MARGIN = 8
CLIP_PLANES = 6


@dataclass
class Draw:
    node: nodes.Placed
    mesh: Mesh
    material: Json
    texture: Texture | None
    factors: tuple[str, str] | None
    to_eye: Array

    def rank(self) -> tuple[int, float]:
        """Occluders, plain surfaces, those with other depth settings, then blended ones from the back."""
        if self.factors:
            return 3, float(self.to_eye[2] @ [*self.mesh.center, 1])
        if self.material.get("depth_test", "less") != "less" or not self.material.get("depth_write", True):
            return 2, 0
        return int(self.material.get("polygon_mode") != "hidden_line"), 0


def framebuffer(size: tuple[int, int], samples: int) -> int:
    name = generate("Framebuffers")
    gl.BindFramebuffer(GL.FRAMEBUFFER, name)
    for attachment, layout in ((GL.COLOR_ATTACHMENT0, GL.RGBA8), (GL.DEPTH_ATTACHMENT, GL.DEPTH_COMPONENT24)):
        gl.BindRenderbuffer(GL.RENDERBUFFER, storage := generate("Renderbuffers"))
        gl.RenderbufferStorageMultisample(GL.RENDERBUFFER, samples if samples > 1 else 0, layout, *size)
        gl.FramebufferRenderbuffer(GL.FRAMEBUFFER, attachment, GL.RENDERBUFFER, storage)
    return name


class Painter:
    def __init__(self, path: Path, size: tuple[int, int]) -> None:
        self.renderer = start()
        self.size, self.folder = size, path.parent
        with Properties(json.loads(path.read_text())) as get:
            self.background = get.color("background")
            self.meshes = {name: Mesh(each, self.folder) for name, each in get("meshes").items()}
            self.textures = {name: Texture(each, self.folder) for name, each in get("textures").items()}
            self.materials: Json = get("materials")
            (self.view,) = get("children")
        self.originals = dict(nodes.by_id(self.view["children"]))
        self.instance_lists: dict[int, int] = {}
        # Two frames are in flight, so that one's geometry overlaps the other's pixels.
        samples = self.view.get("samples", 4)
        drawn = [framebuffer(size, samples) for _ in range(2)]
        self.targets = [(name, framebuffer(size, 1) if samples > 1 else name) for name in drawn]
        self.fences: list[ctypes.c_void_p] = []

    def place_camera(self, camera: nodes.Placed) -> Array:
        width, height = self.size
        gl.Viewport(-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN)
        gl.MatrixMode(GL.PROJECTION)
        # With the top in row 0, llvmpipe's fill rule is top-left and its sample positions the standard ones.
        load(np.diag([width / (width + 2 * MARGIN), -height / (height + 2 * MARGIN), 1, 1]))
        with Properties(camera.own) as get:
            nodes.project(get, width / height)
        gl.MatrixMode(GL.MODELVIEW)
        return np.linalg.inv(camera.matrix)

    def place_lights(self, lights: list[nodes.Placed], to_eye: Array) -> None:
        for number in range(materials.LIGHTS):
            gl.Disable(GL.LIGHT0 + number)
        for number, light in enumerate(lights):
            load(to_eye @ light.matrix)
            with Properties(light.own) as get:
                materials.set_light(number, get)

    def draw_instances(self, mesh: Mesh, instances: Json) -> None:
        """From a display list, so that Python's own time does not count."""
        if id(instances) not in self.instance_lists:
            with Properties(instances) as get:
                names = ("position", "rotation", "scale")
                arrays = {name: read_array(get(f"{name}s"), self.folder, 3) for name in names}
            shape = gl.GenLists(2)
            gl.NewList(shape, GL.COMPILE)
            mesh.draw()
            gl.EndList()
            gl.NewList(shape + 1, GL.COMPILE)
            for values in zip(*arrays.values(), strict=True):
                gl.PushMatrix()
                nodes.transform(Properties(dict(zip(arrays, values, strict=True))))
                gl.CallList(shape)
                gl.PopMatrix()
            gl.EndList()
            self.instance_lists[id(instances)] = shape + 1
        gl.CallList(self.instance_lists[id(instances)])

    def draw_mesh(self, draw: Draw) -> None:
        with Properties(draw.node.own) as get:
            get("mesh")
            if get("instances"):
                self.draw_instances(draw.mesh, get("instances"))
            else:
                draw.mesh.draw()

    def submit(self, draw: Draw, has_fog: bool) -> None:
        load(draw.to_eye)
        gl.FrontFace(GL.CCW if np.linalg.det(draw.to_eye) < 0 else GL.CW)  # the projection mirrors too
        with Properties(draw.material) as get:
            get("texture")
            materials.set_lighting(get, draw.mesh, self.materials)
            materials.set_texture(get, draw.texture)
            materials.set_rasterization(get)
            materials.set_tests(get, draw.factors)
            switch(GL.FOG, get("fog", True) and has_fog)
            edge_color = get.color("edge_color") if get("edge_color") else None
        hides_lines = get("polygon_mode") == "hidden_line"
        if hides_lines or edge_color is not None:
            gl.PolygonMode(GL.FRONT_AND_BACK, GL.FILL)
            gl.Enable(GL.POLYGON_OFFSET_FILL)
            gl.PolygonOffset(0.5 + 0.75 * get.number("line_width", 1), 2.0)
            gl.ColorMask(*[not hides_lines] * 4)
            self.draw_mesh(draw)
            gl.ColorMask(*[True] * 4)
            gl.PolygonMode(GL.FRONT_AND_BACK, GL.LINE)
        if edge_color is not None:
            for capability in (GL.LIGHTING, *materials.TEXTURE_TARGETS):
                gl.Disable(capability)
            gl.Color4fv(edge_color)
        self.draw_mesh(draw)

    def plan(self, node: nodes.Placed, to_eye: Array) -> Draw:
        mesh, material = self.meshes[node.own["mesh"]], self.materials[node.material] if node.material else {}
        texture = self.textures.get(material.get("texture", ""))
        factors = materials.blend_factors(material, mesh, texture)
        return Draw(node, mesh, material, texture, factors, to_eye @ node.matrix)

    def draw_view(self, view: Properties, time: float) -> None:
        view("type"), view("samples")
        placed = list(nodes.walk(view("children"), self.originals, time, np.eye(4)))
        to_eye = self.place_camera(next(node for node in placed if node.kind == "camera"))
        self.place_lights([node for node in placed if node.kind == "light"], to_eye)
        load(to_eye)
        planes = view("clip_planes", [])
        for number in range(CLIP_PLANES):
            switch(GL.CLIP_PLANE0 + number, number < len(planes))
        for number, plane in enumerate(planes):
            gl.ClipPlane(GL.CLIP_PLANE0 + number, np.array(plane, float))
        has_fog = materials.set_atmosphere(view)
        for draw in sorted(
            (self.plan(node, to_eye) for node in placed if node.kind == "mesh"), key=Draw.rank
        ):
            self.submit(draw, has_fog)

    def draw(self, time: float) -> None:
        if len(self.fences) == len(self.targets):
            gl.ClientWaitSync(self.fences.pop(0), 0, ctypes.c_int64(-1))
        self.targets.reverse()
        drawn, resolved = self.targets[0]
        gl.BindFramebuffer(GL.FRAMEBUFFER, drawn)
        gl.Enable(GL.DEPTH_TEST)
        gl.Enable(GL.NORMALIZE)
        gl.DepthMask(True)
        gl.ClearColor(*self.background.tolist())
        gl.Clear(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT)
        with Properties(self.view) as view:
            self.draw_view(view, time)
        if resolved != drawn:
            gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, resolved)
            gl.BlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, GL.COLOR_BUFFER_BIT, GL.NEAREST)
        self.fences.append(ctypes.c_void_p(gl.FenceSync(GL.SYNC_GPU_COMMANDS_COMPLETE, 0)))
        gl.Flush()

    def picture(self) -> Array:
        """Of the last frame."""
        pixels = np.zeros((*reversed(self.size), 4), np.uint8)
        gl.BindFramebuffer(GL.FRAMEBUFFER, self.targets[0][1])
        gl.ReadPixels(0, 0, *self.size, GL.RGBA, GL.UNSIGNED_BYTE, pixels)
        if error := gl.GetError():
            raise OSError(f"OpenGL error {error:#x}")
        return pixels[..., :3]
