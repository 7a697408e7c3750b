#include "rasterd-decode/svg/values.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "vector/number.h"

struct unit {
	const char *suffix;
	double size;
};

char *svg_trim(char *text) {
	text += strspn(text, SVG_SPACES);
	size_t length = strlen(text);
	while (length > 0 && strchr(SVG_SPACES, text[length - 1])) {
		length--;
	}
	text[length] = '\0';
	return text;
}

bool svg_has_word(const char *words, const char *word) {
	size_t wanted = strlen(word);
	while (*(words += strspn(words, SVG_SPACES))) {
		size_t length = strcspn(words, SVG_SPACES);
		if (length == wanted && memcmp(words, word, length) == 0) {
			return true;
		}
		words += length;
	}
	return false;
}

static bool take_here(const char **text, const char *word) {
	bool is_here = strncasecmp(*text, word, strlen(word)) == 0;
	*text += is_here ? strlen(word) : 0;
	return is_here;
}

bool svg_take(const char **text, const char *word) {
	*text += strspn(*text, SVG_SPACES);
	return take_here(text, word);
}

// The last of the units is the bare number.
static bool take_quantity(const char **text, const struct unit *units, double *quantity) {
	double number;
	const char *end = number_scan(*text + strspn(*text, SVG_SPACES), &number);
	if (!end) {
		return false;
	}
	*text = end;
	while (!take_here(text, units->suffix)) {
		units++;
	}
	*quantity = number * units->size;
	svg_take(text, ",");
	return true;
}

static bool parse_quantity(const char *text, const struct unit *units, double *quantity) {
	double parsed;
	if (!text || !take_quantity(&text, units, &parsed) || *text) {
		return false;
	}
	*quantity = parsed;
	return true;
}

static const struct unit no_units[] = { { "", 1 } };
static const struct unit share_units[] = { { "%", 0.01 }, { "", 1 } };
static const struct unit angle_units[] = { { "deg", 1 }, { "grad", 0.9 }, { "rad", 180 / M_PI },
	{ "turn", 360 }, { "", 1 } };
static const struct unit transform_units[] = { { "px", 1 }, { "deg", 1 }, { "rad", 180 / M_PI },
	{ "turn", 360 }, { "", 1 } };

bool svg_take_number(const char **text, double *number) {
	return take_quantity(text, no_units, number);
}

bool svg_take_length(const char **text, const struct svg_scale *scale, enum svg_axis axis, double *length) {
	double width = scale->viewport.x, height = scale->viewport.y;
	double whole[] = { width, height, sqrt((width * width + height * height) / 2) };
	struct point root = scale->root_viewport;
	const struct unit units[] = { { "px", 1 }, { "%", whole[axis] / 100 }, { "in", 96 }, { "cm", 96 / 2.54 },
		{ "mm", 96 / 25.4 }, { "q", 96 / 101.6 }, { "pt", 96 / 72.0 }, { "pc", 16 },
		{ "em", scale->font_size }, { "ex", scale->font_size / 2 }, { "ch", scale->font_size / 2 },
		{ "rem", scale->root_font_size }, { "vw", root.x / 100 }, { "vh", root.y / 100 },
		{ "vmin", MIN(root.x, root.y) / 100 }, { "vmax", MAX(root.x, root.y) / 100 }, { "", 1 } };
	return take_quantity(text, units, length);
}

bool svg_parse_number(const char *text, double *number) {
	return parse_quantity(text, no_units, number);
}

bool svg_parse_length(const char *text, const struct svg_scale *scale, enum svg_axis axis, double *length) {
	double parsed;
	if (!text || !svg_take_length(&text, scale, axis, &parsed) || *text) {
		return false;
	}
	*length = parsed;
	return true;
}

bool svg_parse_share(const char *text, double *share) {
	if (!parse_quantity(text, share_units, share)) {
		return false;
	}
	*share = CLAMP(*share, 0, 1);
	return true;
}

bool svg_parse_degrees(const char *text, double *degrees) {
	return parse_quantity(text, angle_units, degrees);
}

static bool make_transform(const char *name, const double v[6], size_t count, struct matrix *matrix) {
	*matrix = MATRIX_IDENTITY;
	if (take_here(&name, "matrix")) {
		*matrix = (struct matrix){ v[0], v[1], v[2], v[3], v[4], v[5] };
		return count == 6;
	}
	if (take_here(&name, "rotate")) {
		*matrix = matrix_multiply(matrix_translation(v[1], v[2]),
			matrix_multiply(matrix_rotation(v[0]), matrix_translation(-v[1], -v[2])));
		return count == 1 || count == 3;
	}
	double x = v[0], y = v[1], *across = &matrix->e, *down = &matrix->f;
	if (take_here(&name, "scale")) {
		across = &matrix->a, down = &matrix->d;
		y = count == 1 ? x : y;
	} else if (take_here(&name, "skew")) {
		across = &matrix->c, down = &matrix->b;
		x = tan(x * M_PI / 180), y = tan(y * M_PI / 180);
	} else if (!take_here(&name, "translate")) {
		return false;
	}
	if (take_here(&name, "x")) {
		*across = x;
	} else if (take_here(&name, "y")) {
		*down = x;
	} else {
		*across = x, *down = y;
	}
	return svg_take(&name, "(") && (count == 1 || count == 2);
}

bool svg_parse_transform(const char *text, struct matrix *matrix) {
	if (!text) {
		return false;
	}
	struct matrix product = MATRIX_IDENTITY, factor;
	svg_take(&text, "none");
	while (*(text += strspn(text, SVG_SPACES ","))) {
		const char *name = text;
		text += strcspn(text, "(");
		text += *text != '\0';
		double values[6] = { 0 };
		size_t count = 0;
		while (count < LENGTH(values) && take_quantity(&text, transform_units, &values[count])) {
			count++;
		}
		if (!svg_take(&text, ")") || !make_transform(name, values, count, &factor)) {
			return false;
		}
		product = matrix_multiply(product, factor);
	}
	*matrix = product;
	return true;
}

bool svg_parse_view_box(const char *text, struct bounds *box) {
	double x, y, width, height;
	if (!text || !svg_take_number(&text, &x) || !svg_take_number(&text, &y) ||
		!svg_take_number(&text, &width) || !svg_parse_number(text, &height) || width < 0 || height < 0) {
		return false;
	}
	*box = svg_box(x, y, width, height);
	return true;
}

struct svg_aspect svg_parse_aspect(const char *text) {
	text = text ? text : "";
	float x = strstr(text, "xMin") ? 0 : strstr(text, "xMax") ? 1 : 0.5f;
	float y = strstr(text, "YMin") ? 0 : strstr(text, "YMax") ? 1 : 0.5f;
	return (struct svg_aspect){ svg_has_word(text, "none"), svg_has_word(text, "slice"), { x, y } };
}

struct matrix svg_fit(struct bounds view_box, struct svg_aspect aspect, struct bounds viewport) {
	struct point from = svg_size(view_box), to = svg_size(viewport);
	double x = (double)to.x / from.x, y = (double)to.y / from.y;
	if (!aspect.stretches) {
		x = y = aspect.slices ? MAX(x, y) : MIN(x, y);
	}
	return (struct matrix){
		.a = x,
		.d = y,
		.e = viewport.left - view_box.left * x + (to.x - from.x * x) * aspect.alignment.x,
		.f = viewport.top - view_box.top * y + (to.y - from.y * y) * aspect.alignment.y,
	};
}
