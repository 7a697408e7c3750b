#include "text/item.h"

#include <hb-ot.h>

#include "base/util.h"

enum { SOFT_HYPHEN = 0xad, IDEOGRAPHIC_SPACE = 0x3000, MAX_MARKS = 64 };

struct item {
	struct shaping *shaping;
	const struct characters *characters;
	struct face *face;
	const struct cluster *model;
	bool is_cursive;
	const hb_glyph_info_t *glyphs; // from the left
	const hb_glyph_position_t *positions;
};

// Spacing would tear these scripts' letters apart.
static bool is_cursive(GUnicodeScript script) {
	return script == G_UNICODE_SCRIPT_ARABIC || script == G_UNICODE_SCRIPT_SYRIAC ||
		script == G_UNICODE_SCRIPT_NKO || script == G_UNICODE_SCRIPT_MONGOLIAN;
}

static bool has_separate_letters(const struct characters *characters, int start, int count) {
	for (int i = start; i < start + count; i++) {
		const struct text_span *span = &characters->spans[characters->owners[i]];
		if (span->style.letter_spacing != 0 || span->offset[0] != 0 || span->offset[1] != 0 ||
			span->rotation != 0) {
			return true;
		}
	}
	return false;
}

static hb_feature_t feature(const char *name, bool is_on) {
	return (hb_feature_t){ .tag = hb_tag_from_string(name, 4), .value = is_on, .end = HB_FEATURE_GLOBAL_END };
}

// Not pango_shape(), which measures missing glyphs with a FreeType face that warns about bitmap fonts.
static bool run_harfbuzz(
	const struct item *item, const PangoAnalysis *analysis, int start, int length, hb_buffer_t *buffer) {
	const struct characters *characters = item->characters;
	hb_buffer_clear_contents(buffer);
	hb_buffer_add_codepoints(buffer, characters->codes, characters->count, start, length);
	hb_buffer_set_direction(buffer, analysis->level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
	hb_buffer_set_script(buffer, hb_script_from_iso15924_tag(g_unicode_script_to_iso15924(analysis->script)));
	hb_buffer_set_language(buffer, hb_language_from_string(pango_language_to_string(analysis->language), -1));
	hb_feature_t features[3];
	unsigned count = 0;
	if (characters->spans[characters->owners[start]].style.has_tabular_digits) {
		features[count++] = feature("tnum", true);
	}
	if (!item->is_cursive && has_separate_letters(characters, start, length)) {
		features[count++] = feature("liga", false);
		features[count++] = feature("clig", false);
	}
	hb_shape(item->face->font, buffer, features, count);
	return hb_buffer_allocation_successful(buffer);
}

static bool add_glyph(
	const struct item *item, struct cluster *cluster, unsigned index, struct point position) {
	const struct glyph *glyph = face_glyph(item->face, index);
	struct shaped_glyph *shaped = glyph ? array_push(&item->shaping->glyphs, sizeof(*shaped)) : NULL;
	if (shaped) {
		*shaped = (struct shaped_glyph){ glyph, position };
		cluster->glyph_count++;
	}
	return shaped;
}

static bool add_glyphs(const struct item *item, struct cluster *cluster, unsigned first, unsigned end) {
	float size = cluster->span->style.size, unit = size * item->face->unit;
	for (unsigned i = first; i < end; i++) {
		const hb_glyph_position_t *position = &item->positions[i];
		struct point at = { cluster->advance + position->x_offset * unit, -position->y_offset * unit };
		unsigned index = item->glyphs[i].codepoint;
		if (!add_glyph(item, cluster, index, at)) {
			return false;
		}
		cluster->advance += index == 0 ? MISSING_GLYPH_ADVANCE * size : position->x_advance * unit;
	}
	bool takes_spacing = cluster->advance != 0 && !item->is_cursive;
	cluster->spacing = takes_spacing ? cluster->span->style.letter_spacing : 0;
	return true;
}

static bool add_soft_hyphen(const struct item *item, struct cluster *cluster) {
	const struct face *face = item->face;
	hb_codepoint_t index;
	if (!hb_font_get_nominal_glyph(face->font, '-', &index)) {
		return true;
	}
	cluster->hyphen = hb_font_get_glyph_h_advance(face->font, index) * face->unit * cluster->span->style.size;
	return add_glyph(item, cluster, index, (struct point){ 0 });
}

// The paints of COLR version 1 are not drawn, and a box is better than a gap.
static void replace_painted_glyph(const struct item *item, const struct cluster *cluster) {
	struct shaped_glyph *first = (struct shaped_glyph *)item->shaping->glyphs.items + cluster->first_glyph;
	if (cluster->advance > 0 && bounds_is_empty(first->glyph->bounds) && first->glyph->layers.count == 0 &&
		hb_ot_color_has_palettes(hb_font_get_face(item->face->font))) {
		first->glyph = item->face->glyphs[0];
	}
}

static bool add_cluster(const struct item *item, unsigned first, unsigned end) {
	struct cluster *cluster = array_push(&item->shaping->clusters, sizeof(*cluster));
	if (!cluster) {
		return false;
	}
	const struct characters *characters = item->characters;
	unsigned at = MIN(item->glyphs[first].cluster, item->glyphs[end - 1].cluster);
	gunichar code = characters->codes[at];
	*cluster = *item->model;
	cluster->span = &characters->spans[characters->owners[at]];
	cluster->first_glyph = item->shaping->glyphs.count;
	cluster->may_start_line = characters->breaks[at].is_line_break;
	cluster->is_tab = code == '\t';
	cluster->is_space = end - first == 1 && (code == ' ' || code == '\t' || code == IDEOGRAPHIC_SPACE);
	if (at == 0 || characters->owners[at - 1] != characters->owners[at]) {
		cluster->offset = (struct point){ cluster->span->offset[0], cluster->span->offset[1] };
	}
	if (code == SOFT_HYPHEN) {
		return add_soft_hyphen(item, cluster);
	}
	if (!g_unichar_iscntrl(code) && !add_glyphs(item, cluster, first, end)) {
		return false;
	}
	if (g_unichar_isgraph(code)) {
		replace_painted_glyph(item, cluster);
	}
	return true;
}

static bool starts_cluster(const struct item *item, unsigned glyph) {
	unsigned left = item->glyphs[glyph - 1].cluster, right = item->glyphs[glyph].cluster;
	return left != right && item->characters->breaks[MAX(left, right)].is_cursor_position;
}

static void reverse(struct cluster *clusters, size_t count) {
	for (size_t i = 0; i < count / 2; i++) {
		struct cluster swapped = clusters[i];
		clusters[i] = clusters[count - 1 - i];
		clusters[count - 1 - i] = swapped;
	}
}

static bool add_clusters(struct item *item, hb_buffer_t *buffer) {
	struct array *clusters = &item->shaping->clusters;
	size_t before = clusters->count;
	unsigned count;
	item->glyphs = hb_buffer_get_glyph_infos(buffer, &count);
	item->positions = hb_buffer_get_glyph_positions(buffer, NULL);
	for (unsigned first = 0, end = 1; end <= count; end++) {
		if (end < count && !starts_cluster(item, end)) {
			continue;
		}
		if (!add_cluster(item, first, end)) {
			return false;
		}
		first = end;
	}
	if (count > 0 && item->model->level % 2) {
		reverse((struct cluster *)clusters->items + before, clusters->count - before);
	}
	return true;
}

// HarfBuzz takes quadratic time over the marks on one letter, so a pile of them is shaped in pieces.
static int measure_piece(const PangoLogAttr *breaks, int length) {
	for (int i = 0, marks = 0; i < length; i++) {
		marks = breaks[i].is_cursor_position ? 0 : marks + 1;
		if (marks > MAX_MARKS) {
			return i;
		}
	}
	return length;
}

bool item_shape(struct shaping *shaping, const struct characters *characters, const PangoItem *item,
	int start, struct face *face, const struct cluster *model) {
	struct item own = {
		.shaping = shaping,
		.characters = characters,
		.face = face,
		.model = model,
		.is_cursive = is_cursive(item->analysis.script),
	};
	hb_buffer_t *buffer = hb_buffer_create();
	bool is_done = true;
	for (int end = start + item->num_chars, length; is_done && start < end; start += length) {
		length = measure_piece(characters->breaks + start, end - start);
		is_done = run_harfbuzz(&own, &item->analysis, start, length, buffer) && add_clusters(&own, buffer);
	}
	hb_buffer_destroy(buffer);
	return is_done;
}
