#include "text/arrange.h"

#include <string.h>

#include "base/util.h"
#include "text/runs.h"

// A cluster in its line.
struct place {
	const struct cluster *cluster;
	uint8_t level;
	bool is_hidden;
	double gap; // that justifying adds on its left
	double left, right, baseline;
};

struct arranger {
	struct text_layout *layout;
	const struct shaping *shaping;
	const struct text_request *request;
	double scale;
	struct array places; // of the line at hand
};

static const struct cluster *cluster_at(const struct arranger *arranger, uint32_t index) {
	return (struct cluster *)arranger->shaping->clusters.items + index;
}

static bool list_places(struct arranger *arranger, const struct line *line) {
	size_t text_count = line->text.end - line->text.first;
	size_t count = text_count + line->ellipsis.end - line->ellipsis.first;
	if (!array_reserve(&arranger->places, count, sizeof(struct place))) {
		return false;
	}
	struct place *places = arranger->places.items;
	for (size_t i = 0; i < text_count; i++) {
		const struct cluster *cluster = cluster_at(arranger, line->text.first + i);
		bool is_hidden = cluster->hyphen > 0 && !(line->is_wrapped && i + 1 == count);
		places[i] = (struct place){ .cluster = cluster, .level = cluster->level, .is_hidden = is_hidden };
	}
	for (size_t i = text_count; i < count; i++) {
		places[i] = (struct place){
			.cluster = cluster_at(arranger, line->ellipsis.first + i - text_count),
			.level = cluster_at(arranger, line->text.first)->is_right_to_left,
		};
	}
	arranger->places.count = count;
	return true;
}

static void reverse(struct place *first, struct place *last) {
	for (; first < last; first++, last--) {
		struct place swapped = *first;
		*first = *last;
		*last = swapped;
	}
}

// Rule L2 of the Unicode Bidirectional Algorithm.
static void order_from_left(struct place *places, size_t count) {
	int highest = 0;
	for (size_t i = 0; i < count; i++) {
		highest = MAX(highest, places[i].level);
	}
	for (int level = highest; level > 0; level--) {
		for (size_t first = 0, end = 0; end <= count; end++) {
			if (end < count && places[end].level >= level) {
				continue;
			}
			if (end > first) {
				reverse(&places[first], &places[end - 1]);
			}
			first = end + 1;
		}
	}
}

// Widens the spaces or, in a script without them, the places where the line could have broken.
static bool justify(struct place *places, size_t count, double room) {
	size_t spaces = 0, breaks = 0;
	for (size_t i = 1; i < count; i++) {
		spaces += places[i].cluster->is_space;
		breaks += places[i].cluster->may_start_line && !places[i - 1].is_hidden;
	}
	for (size_t i = 1; i < count; i++) {
		if (places[i].cluster->is_space) {
			places[i].gap = room / spaces;
		} else if (spaces == 0 && places[i].cluster->may_start_line && !places[i - 1].is_hidden) {
			places[i].gap = room / breaks;
		}
	}
	return spaces + breaks > 0;
}

// How much of the spare room lies before the text.
static double share_on_left(enum text_align align, bool is_right_to_left) {
	switch (align) {
	case TEXT_LEFT:
		return 0;
	case TEXT_CENTER:
		return 0.5;
	case TEXT_RIGHT:
		return 1;
	case TEXT_END:
		return !is_right_to_left;
	default:
		return is_right_to_left;
	}
}

static void position_places(struct arranger *arranger, const struct line *line, double baseline) {
	struct place *places = arranger->places.items;
	size_t count = arranger->places.count;
	struct bounds box = arranger->layout->box;
	double scale = arranger->scale, room = (double)box.right - box.left - line->width * scale;
	enum text_align align = arranger->layout->run != 0 ? TEXT_START : arranger->request->align;
	if (align == TEXT_JUSTIFY && line->is_wrapped && room > 0 && justify(places, count, room)) {
		room = 0;
	}
	order_from_left(places, count);
	double x =
		box.left + room * share_on_left(align, cluster_at(arranger, line->text.first)->is_right_to_left);
	for (size_t i = 0; i < count; i++) {
		struct place *place = &places[i];
		const struct cluster *cluster = place->cluster;
		baseline += cluster->offset.y * scale;
		place->baseline = baseline;
		place->left = x + place->gap + cluster->offset.x * scale;
		place->right = place->left + (cluster->advance + (place->is_hidden ? 0 : cluster->hyphen)) * scale;
		x = place->right + cluster->spacing * scale;
	}
}

static struct run run_for(const struct arranger *arranger, const struct place *place) {
	const struct text_span *span = place->cluster->span;
	struct run run = {
		.baseline = place->baseline,
		.size = span->style.size * arranger->scale,
		.rotation = span->rotation,
		.has_color = span->style.has_color,
	};
	memcpy(run.color, span->style.color, sizeof(run.color));
	return run;
}

static bool add_glyphs(const struct arranger *arranger, const struct place *place) {
	const struct shaped_glyph *glyphs = arranger->shaping->glyphs.items;
	struct run model = run_for(arranger, place);
	for (uint32_t i = 0; i < place->cluster->glyph_count && !place->is_hidden; i++) {
		const struct shaped_glyph *shaped = &glyphs[place->cluster->first_glyph + i];
		struct point position = { place->left + shaped->position.x * arranger->scale,
			shaped->position.y * arranger->scale };
		if (!runs_add_glyph(arranger->layout, &model, (struct stamp){ shaped->glyph, position })) {
			return false;
		}
	}
	return true;
}

static bool add_stripe(
	const struct arranger *arranger, const struct place *first, double right, struct stripe stripe) {
	struct run model = run_for(arranger, first);
	float top = model.baseline + stripe.top * model.size;
	struct bounds bounds = { first->left, top, right, top + stripe.thickness * model.size };
	return runs_add_stripe(arranger->layout, &model, bounds);
}

// For neighbours of one span.
static bool add_places(const struct arranger *arranger, const struct place *first, const struct place *last) {
	for (const struct place *place = first; place <= last; place++) {
		if (!add_glyphs(arranger, place)) {
			return false;
		}
	}
	const struct text_style *style = &first->cluster->span->style;
	const struct face *face = first->cluster->first_face;
	return last->right <= first->left ||
		((!style->is_underlined || add_stripe(arranger, first, last->right, face->underline)) &&
			(!style->is_struck || add_stripe(arranger, first, last->right, face->strikethrough)));
}

static bool add_line(struct arranger *arranger, const struct line *line, double baseline) {
	if (!list_places(arranger, line)) {
		return false;
	}
	position_places(arranger, line, baseline);
	const struct place *places = arranger->places.items;
	for (size_t first = 0, end = 1; end <= arranger->places.count; end++) {
		if (end < arranger->places.count && places[end].cluster->span == places[first].cluster->span) {
			continue;
		}
		if (!add_places(arranger, &places[first], &places[end - 1])) {
			return false;
		}
		first = end;
	}
	return true;
}

// Sets the box, and returns the top of the first line.
static double align_box(struct bounds *box, const struct lines *lines, const struct text_request *request) {
	double width = lines->width * lines->scale, height = lines->height * lines->scale;
	box->left = request->width > 0 ? 0 : -width * share_on_left(request->align, false);
	box->right = box->left + (request->width > 0 ? request->width : width);
	double top = -((struct line *)lines->items.items)->ascent * lines->scale;
	if (request->vertical_align != TEXT_BASELINE) {
		static const double shares[] = { [TEXT_TOP] = 0, [TEXT_MIDDLE] = 0.5, [TEXT_BOTTOM] = 1 };
		top = (request->height - height) * shares[request->vertical_align];
	}
	box->top = request->height > 0 && request->vertical_align != TEXT_BASELINE ? 0 : top;
	box->bottom = box->top + (request->height > 0 ? request->height : height);
	return top;
}

bool arrange_lines(struct text_layout *layout, const struct lines *lines, const struct shaping *shaping,
	const struct text_request *request) {
	struct arranger arranger = {
		.layout = layout, .shaping = shaping, .request = request, .scale = lines->scale
	};
	const struct line *all = lines->items.items;
	double top = align_box(&layout->box, lines, request);
	layout->first_baseline = top + all[0].ascent * lines->scale;
	// A hundredth of a pixel is rounding, as when the box is a width that was measured.
	if (request->overflow == TEXT_MARQUEE && request->width > 0 && lines->width > request->width + 0.01) {
		layout->run = cluster_at(&arranger, all->text.first)->is_right_to_left ? -lines->width : lines->width;
	}
	bool is_done = array_reserve(&layout->stamps, shaping->glyphs.count, sizeof(struct stamp));
	for (size_t i = 0; is_done && i < lines->items.count; i++) {
		is_done = add_line(&arranger, &all[i], top + all[i].ascent * lines->scale);
		top += (all[i].ascent + all[i].descent) * lines->scale;
	}
	array_finish(&arranger.places);
	return is_done;
}
