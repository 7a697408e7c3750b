"""Small 3D scenes whose pictures are known exactly."""

import numpy as np

# In a 64x64 picture, x and y are pixels from the bottom left.
PLAN = {"type": "camera", "projection": "orthographic", "window": [0, 64, 0, 64], "near": -100, "far": 100}
RED, LIME, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


def corners(left, bottom, right, top, z=0):
    return [left, bottom, z, right, bottom, z, right, top, z, left, top, z]


def quad(*edges, **more):
    return {"primitive": "quads", "positions": corners(*edges), "uvs": [0, 1, 1, 1, 1, 0, 0, 0], **more}


def unlit(color="white", **more):
    return {"lighting": "none", "diffuse": color, **more}


def mesh(name="it", **properties):
    return {"type": "mesh", "mesh": name, **properties}


def group(*children, **properties):
    return {"type": "group", "children": list(children), **properties}


def world(*nodes, it=None, paint=None, camera=PLAN, view=None, **resources):
    """A view of `nodes`, or of the mesh "it", in the material "paint". The mesh "tile" is 8 pixels wide."""
    children = [*([camera] if camera else []), group(*(nodes or [mesh()]), id="all", material="paint")]
    return resources | {
        "meshes": {"it": it or quad(0, 0, 64, 64), "tile": quad(0, 0, 8, 8)} | resources.get("meshes", {}),
        "materials": {"paint": unlit() if paint is None else paint} | resources.get("materials", {}),
        "children": [
            {"type": "view3d", "id": "view", "samples": 1, "children": children, **(view or {})},
            *resources.get("children", []),
        ],
    }


def plan(*rectangles):
    """The picture of rectangles, each left, bottom, right, top and a colour that is white by default."""
    picture = np.zeros((64, 64, 3), int)
    for left, bottom, right, top, *color in rectangles:
        picture[64 - top : 64 - bottom, left:right] = color[0] if color else WHITE
    return picture
