#include "raster/kernels/glyphs.h"

#include "raster/page/mask.h"

INLINE void draw_glyph(const struct raster_glyph *glyph, int x, int y, const struct ink *ink) {
	struct area whole = area_move(glyph_area(glyph), -x, -y), area = area_intersect(whole, ink->area);
	if (area_is_empty(area)) {
		return;
	}
	ptrdiff_t pitch = glyph->mask->width, end = area.bottom * TILE_SIZE;
	const uint8_t *first_row = glyph->mask->coverage + (area.top - whole.top) * pitch;
	for (int left = area.left; left < area.right; left += LANES) {
		vf scale = vf_keep(vi_less(vi_lanes(), vi_splat(area.right - left)), vf_splat(ink->strength / 255));
		const uint8_t *levels = first_row + (left - whole.left);
		for (ptrdiff_t at = area.top * TILE_SIZE + left; at < end; at += TILE_SIZE, levels += pitch) {
			ink_vector(ink, at, vi_round(vf_from(vi_load_bytes(levels)) * scale));
		}
	}
}

INLINE void draw_as(const struct raster_glyph *glyph, const struct raster_glyph *end, int x, int y,
	struct ink ink, const int32_t *source) {
	ink.source = source;
	for (; glyph < end; glyph++) {
		draw_glyph(glyph, x, y, &ink);
	}
}

void glyphs_draw(
	const struct raster_glyph *glyphs, const struct raster_glyph *end, int x, int y, const struct ink *ink) {
	if (ink->source) {
		draw_as(glyphs, end, x, y, *ink, ink->source);
	} else {
		draw_as(glyphs, end, x, y, *ink, NULL);
	}
}
