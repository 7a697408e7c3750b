#include "text/lines.h"

#include <math.h>

#include "base/util.h"
#include "text/shape.h"

enum { TAB_SPACES = 8, SHRINK_OCTAVES = 16, SHRINK_STEPS = 14 };
// Text fits a box of the size that it was measured to have, in spite of rounding.
static const double SLACK = 1 + 1e-5;

struct filler {
	struct lines *lines;
	struct shaping *shaping;
	const struct text_request *request;
	uint32_t cluster_count; // of the text itself, which ellipses follow
	double width, height; // of the box, at the spans' own sizes
	bool is_cut, has_broken_word;
	const struct text_span *ellipsis_span; // whose style the last ellipsis has
	struct cluster_range ellipsis;
};

static struct cluster *cluster_at(const struct filler *filler, uint32_t index) {
	return (struct cluster *)filler->shaping->clusters.items + index;
}

// Returns where a cluster that follows `x` ends. This is what gives a tab its advance.
static double advance_over(struct cluster *cluster, double x) {
	x += cluster->offset.x;
	if (cluster->is_tab) {
		double stop = TAB_SPACES * cluster->first_face->space * cluster->span->style.size;
		cluster->advance = stop > 0 ? stop * (floor(x / stop + 0.01) + 1) - x : 0;
	}
	return x + cluster->advance;
}

// Where a line from `first` ends at the latest, and at its last place to break; that is `first` if it has
// none.
struct ends {
	uint32_t latest, best;
};

static struct ends find_ends(const struct filler *filler, uint32_t first, double width) {
	uint32_t best = first;
	double x = 0;
	for (uint32_t i = first;; i++) {
		struct cluster *cluster = cluster_at(filler, i);
		if (i > first && cluster->may_start_line &&
			(cluster[-1].hyphen == 0 || x + cluster[-1].hyphen <= width)) {
			best = i;
		}
		x = advance_over(cluster, x);
		if (x > width && !cluster->is_space && cluster->advance > 0) {
			return (struct ends){ i, best };
		}
		if (cluster->ends_paragraph) {
			return (struct ends){ i + 1, i + 1 };
		}
		x += cluster->spacing;
	}
}

static uint32_t break_line(struct filler *filler, uint32_t first) {
	struct ends ends = find_ends(filler, first, filler->request->wraps ? filler->width : INFINITY);
	if (ends.best > first) {
		return ends.best;
	}
	filler->has_broken_word = true;
	return MAX(ends.latest, first + 1);
}

static double measure_width(const struct filler *filler, struct cluster_range range) {
	double x = 0;
	for (uint32_t i = range.first; i < range.end; i++) {
		struct cluster *cluster = cluster_at(filler, i);
		x = advance_over(cluster, x) + (i + 1 < range.end ? cluster->spacing : 0);
	}
	return x;
}

static void trim_spaces(const struct filler *filler, struct cluster_range *range) {
	while (range->end > range->first && cluster_at(filler, range->end - 1)->is_space) {
		range->end--;
	}
}

// With a line height, fallback fonts have no say, so that lines are evenly spaced whatever is in them.
static void measure_height(const struct filler *filler, struct line *line) {
	float height = filler->request->line_height;
	line->ascent = line->descent = -INFINITY;
	for (uint32_t i = line->text.first; i < line->text.end; i++) {
		const struct cluster *cluster = cluster_at(filler, i);
		float ascent = cluster->first_face->ascent, descent = cluster->first_face->descent;
		if (height > 0) {
			ascent += (height - ascent - descent) / 2;
			descent = height - ascent;
		} else {
			ascent = MAX(ascent, cluster->face->ascent);
			descent = MAX(descent, cluster->face->descent);
		}
		line->ascent = MAX(line->ascent, ascent * cluster->span->style.size);
		line->descent = MAX(line->descent, descent * cluster->span->style.size);
	}
}

static struct line measure_line(const struct filler *filler, struct cluster_range text) {
	const struct cluster *last = cluster_at(filler, text.end - 1);
	struct line line = { .text = text, .is_wrapped = !last->ends_paragraph };
	measure_height(filler, &line);
	line.width = measure_width(filler, text);
	if (line.is_wrapped || line.width > filler->width) {
		trim_spaces(filler, &line.text);
		line.width = measure_width(filler, line.text);
	}
	if (line.is_wrapped && last->hyphen > 0) {
		line.width += last->hyphen;
	}
	return line;
}

static bool has_room(const struct filler *filler, const struct line *line) {
	const struct lines *lines = filler->lines;
	const struct text_request *request = filler->request;
	if (lines->items.count == 0) {
		return true;
	}
	bool is_too_low = lines->height + line->ascent + line->descent > filler->height;
	bool is_too_many = request->max_lines > 0 && lines->items.count == (size_t)request->max_lines;
	return !is_too_many && !(is_too_low && request->overflow == TEXT_ELLIPSIS);
}

static bool fill_at_scale(struct filler *filler, double scale) {
	struct lines *lines = filler->lines;
	filler->width = filler->request->width > 0 ? filler->request->width * SLACK / scale : INFINITY;
	filler->height = filler->request->height > 0 ? filler->request->height * SLACK / scale : INFINITY;
	filler->is_cut = filler->has_broken_word = false;
	lines->items.count = 0;
	lines->width = lines->height = 0;
	lines->scale = scale;
	for (uint32_t first = 0, end; first < filler->cluster_count; first = end) {
		end = break_line(filler, first);
		struct line line = measure_line(filler, (struct cluster_range){ first, end });
		if (!has_room(filler, &line)) {
			filler->is_cut = true;
			break;
		}
		struct line *slot = array_push(&lines->items, sizeof(*slot));
		if (!slot) {
			return error_set(filler->shaping->error, "out of memory");
		}
		*slot = line;
		lines->width = MAX(lines->width, line.width);
		lines->height += line.ascent + line.descent;
	}
	return true;
}

static bool fits(const struct filler *filler) {
	return !filler->is_cut && !filler->has_broken_word && filler->lines->width <= filler->width &&
		filler->lines->height <= filler->height;
}

// No scale makes room for those.
static void drop_paragraphs_past_max_lines(struct filler *filler) {
	int paragraphs = 0;
	for (uint32_t i = 0; i < filler->cluster_count; i++) {
		if (cluster_at(filler, i)->ends_paragraph && ++paragraphs == filler->request->max_lines) {
			filler->cluster_count = i + 1;
		}
	}
}

static bool shrink(struct filler *filler) {
	drop_paragraphs_past_max_lines(filler);
	double fitting = -SHRINK_OCTAVES, too_large = 0, octaves = 0;
	for (int step = 0; step <= SHRINK_STEPS && fitting < 0; step++) {
		if (!fill_at_scale(filler, exp2(octaves))) {
			return false;
		}
		*(fits(filler) ? &fitting : &too_large) = octaves;
		octaves = (fitting + too_large) / 2;
	}
	return fill_at_scale(filler, exp2(fitting));
}

static bool shape_ellipsis(struct filler *filler, const struct text_span *span) {
	if (span == filler->ellipsis_span) {
		return true;
	}
	uint32_t first = filler->shaping->clusters.count;
	if (!shape_spans(filler->shaping, &(struct text_span){ .text = "…", .style = span->style }, 1)) {
		return false;
	}
	filler->ellipsis_span = span;
	filler->ellipsis = (struct cluster_range){ first, filler->shaping->clusters.count };
	for (uint32_t i = first; i < filler->ellipsis.end; i++) {
		cluster_at(filler, i)->span = span;
	}
	return true;
}

// The line takes all of its paragraph that fits before the ellipsis, also a part of a word.
static bool add_ellipsis(struct filler *filler, struct line *line) {
	uint32_t first = line->text.first, end = find_ends(filler, first, filler->width).latest;
	const struct text_span *span = cluster_at(filler, MAX(end, first + 1) - 1)->span;
	double spacing = MAX(span->style.letter_spacing, 0);
	if (!shape_ellipsis(filler, span)) {
		return false;
	}
	double width = measure_width(filler, filler->ellipsis);
	line->text.end = find_ends(filler, first, filler->width - width - spacing).latest;
	trim_spaces(filler, &line->text);
	line->ellipsis = filler->ellipsis;
	line->is_wrapped = false;
	line->width = measure_width(filler, line->text) + width;
	if (line->text.end > first) {
		line->width += cluster_at(filler, line->text.end - 1)->spacing;
	}
	return true;
}

static bool add_ellipses(struct filler *filler) {
	struct lines *lines = filler->lines;
	lines->width = 0;
	for (size_t i = 0; i < lines->items.count; i++) {
		struct line *line = (struct line *)lines->items.items + i;
		bool is_cut = line->width > filler->width || (filler->is_cut && i + 1 == lines->items.count);
		if (is_cut && !add_ellipsis(filler, line)) {
			return false;
		}
		lines->width = MAX(lines->width, line->width);
	}
	return true;
}

bool lines_fill(struct lines *lines, struct shaping *shaping, const struct text_request *request) {
	struct filler filler = {
		.lines = lines, .shaping = shaping, .request = request, .cluster_count = shaping->clusters.count
	};
	if (request->overflow == TEXT_SHRINK) {
		return shrink(&filler);
	}
	return fill_at_scale(&filler, 1) && (request->overflow != TEXT_ELLIPSIS || add_ellipses(&filler));
}
