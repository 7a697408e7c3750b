"""The benchmark's scenes, by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from numpy.random import Generator

from bench.page import Page
from bench.pictures import Likeness
from bench.scene import SAMPLES, Scene
from bench.scenes import features, kiosks, maps, objects, places
from bench.textures import painting, tiles

# How like llvmpipe's a picture must be. Where a whole pixel hangs on a rounding, as at the end of a line
# or the edge of a cut-out leaf, correct renderers differ more.
SURFACES = Likeness(psnr=49, off_percent=0.03)
FINE_DETAIL = Likeness(psnr=40, off_percent=0.15)
LINES = Likeness(psnr=38, off_percent=0.15)
STIPPLE = Likeness(psnr=25, off_percent=1)  # a dash may start a pixel earlier or later


@dataclass(frozen=True)
class Case:
    build: Callable[[Generator], Scene]
    least: Likeness = SURFACES
    size: tuple[int, int] = (1920, 1080)
    samples: tuple[int, ...] = SAMPLES
    rival: str = "llvmpipe"
    needs_sorting: bool = False  # which the rival is spared while it is timed


CASES = {
    "product": Case(objects.product),
    "product-480": Case(objects.product, size=(800, 480)),
    "product-4k": Case(objects.product, size=(3840, 2160)),
    "scan": Case(objects.scan),
    "warehouse": Case(places.warehouse),
    "landscape": Case(places.landscape),
    "swarm": Case(places.swarm),
    "swatches": Case(places.swatches),
    "hierarchy": Case(places.hierarchy),
    "panes": Case(places.panes),
    "smoke": Case(places.smoke, needs_sorting=True),
    "xray": Case(objects.xray, needs_sorting=True),
    "foliage": Case(places.foliage, FINE_DETAIL),
    "soup": Case(objects.soup),
    "shuffled": Case(objects.shuffled),
    "no-normals": Case(objects.no_normals),
    "slivers": Case(objects.slivers),
    "fan": Case(objects.fan),
    "subpixel": Case(objects.subpixel),
    "cutaway": Case(objects.cutaway),
    "wireframe": Case(objects.wireframe, FINE_DETAIL),
    "long-lines": Case(objects.long_lines, FINE_DETAIL),
    "point-cloud": Case(objects.point_cloud, FINE_DETAIL),
    "large-points": Case(objects.large_points),
    "lights-8": Case(lambda rng: places.lights(rng, 8, "pixel")),
    "lights-32": Case(lambda rng: places.lights(rng, 32, "pixel")),
    "lights-8-vertex": Case(lambda rng: places.lights(rng, 8, "vertex")),
    "lights-32-vertex": Case(lambda rng: places.lights(rng, 32, "vertex")),
    "nearest-4-repeat": Case(lambda rng: places.room(painting(rng, 4, 4), 9, filter="nearest")),
    "linear-npot-mirror": Case(
        lambda rng: places.room(tiles(rng, 500, 333), 3, filter="linear", wrap="mirror")
    ),
    "trilinear-npot-repeat": Case(lambda rng: places.room(tiles(rng, 1000, 750), 4)),
    "trilinear-4096-clamp": Case(lambda rng: places.room(painting(rng, 4096, 4096), 1.1, wrap="clamp")),
}


def classic(build: Callable[[Generator], Scene], least: Likeness = SURFACES) -> Case:
    return Case(build, least, rival="classic")


TURNED = [0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, 0, 1, 0, 0.3, 0, 0, 1]
FEATURES = {
    "spots": classic(features.spots),
    "fog": classic(features.fog),
    "oblique": classic(features.oblique),
    "clipped-two-sided": classic(features.two_sided),
    "flat-quads": classic(features.quads),
    "instances": classic(features.instances, FINE_DETAIL),
    "wide-lines": classic(partial(features.trails, line_width=4), LINES),
    "stipple": classic(features.dashes, STIPPLE),
    # With multisampling, OpenGL does not smooth lines.
    "smooth-lines": replace(
        classic(partial(features.trails, line_smooth=True, line_width=2), LINES), samples=(1,)
    ),
    "hidden-line": classic(partial(features.part, steps=160, polygon_mode="hidden_line"), LINES),
    "edges": classic(partial(features.part, steps=160, edge_color="black"), LINES),
    "additive": classic(partial(features.panes, blend_func=("src_alpha", "one"))),
    "multiplied": classic(partial(features.panes, blend_func=("dst_color", "zero"))),
    "depth-test": classic(partial(features.panes, blend="none", depth_test="lequal")),
    "texture-1d": classic(lambda rng: features.solid_texture(rng, 256)),
    "texture-3d": classic(lambda rng: features.solid_texture(rng, 64, 64, 64)),
    "nearest-mip": classic(
        partial(features.sampled, texture={"min_filter": "linear_mipmap_nearest"}), FINE_DETAIL
    ),
    "decal-matrix": classic(
        partial(features.sampled, texture={}, texture_mode="decal", texture_matrix=TURNED)
    ),
}


@dataclass(frozen=True)
class Extra:
    build: Callable[[Generator], Scene]
    without: Case


def smoother(**view: object) -> Extra:
    return Extra(
        lambda rng: features.viewed(objects.product(rng), **view), Case(objects.product, samples=(4,))
    )


EXTRAS = {
    "spots-per-pixel": Extra(partial(features.spots, lighting="pixel"), FEATURES["spots"]),
    "shadows": Extra(features.shadows, classic(partial(features.shadows, shadow=False))),
    "physical": Extra(features.physical, CASES["product"]),
    "2-samples": smoother(samples=2),
    "8-samples": smoother(samples=8),
    "supersampled": smoother(supersample=True),
    "tent": smoother(resolve="tent"),
}


# How like Cairo's a page must be.
SHAPES = Likeness(psnr=46, off_percent=0.15)  # Cairo flattens curves to 0.1 pixel
COASTS = Likeness(psnr=41, off_percent=0.5)  # a stroke that overlaps itself within a pixel is darker
PHOTOS = Likeness(psnr=41, off_percent=0.05)  # the filters differ
SMALL_TEXT = Likeness(psnr=33, off_percent=4)  # cached glyphs are placed to a quarter of a pixel


@dataclass(frozen=True)
class PageCase:
    build: Callable[[Generator], Page]
    least: Likeness = SHAPES


PAGES = {
    "map": PageCase(maps.world, COASTS),
    "article": PageCase(kiosks.article, SMALL_TEXT),
    "crossfade": PageCase(kiosks.crossfade, PHOTOS),
    "dashboard": PageCase(kiosks.dashboard),
    "charts": PageCase(kiosks.charts),
    "icons": PageCase(kiosks.icons),
    "table": PageCase(kiosks.table, SMALL_TEXT),
    "turning-text": PageCase(kiosks.turning_text, SHAPES),
}
