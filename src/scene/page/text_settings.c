#include "scene/page/text_settings.h"

#include <stdlib.h>
#include <string.h>

#include "scene/page/dial.h"

#define SETTING(member) FIELD(struct text_settings, member), .flags = PROPERTY_TEXT | PROPERTY_SLOW
#define MOVING(member, more) \
	FIELD(struct text_settings, member), .flags = PROPERTY_TEXT | PROPERTY_SLOW | PROPERTY_ANIMATES | (more)

enum { MAX_PIXELS = 1 << 20, MAX_FONT_SIZE = 1 << 14, MAX_LINE_HEIGHT = 100, MAX_STRING = 1 << 10 };
enum { MAX_PAUSE = 1000000 };

static property_reader read_text;

bool read_short_string(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	value->string = json_string_value(json);
	return reader_expect(reader, place, json, value->string, "a string") &&
		(json_string_length(json) <= MAX_STRING || reader_too_many(reader, place, "it", MAX_STRING, "bytes"));
}

static bool read_weight(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const char *name = json_string_value(json);
	if (json_is_number(json)) {
		return read_floats(reader, place, json, property, value);
	}
	bool is_bold = name && strcmp(name, "bold") == 0;
	value->floats[0] = is_bold ? 700 : 400;
	return reader_expect(reader, place, json, is_bold || (name && strcmp(name, "normal") == 0),
		"\"normal\", \"bold\" or a number from 1 to 1000");
}

static bool read_slant(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	bool ok = read_choice(reader, place, json, property, value);
	value->flag = value->index == 1;
	return ok;
}

static bool read_positive(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	struct property positive = *property;
	positive.flags |= PROPERTY_ABOVE_MIN;
	return read_floats(reader, place, json, &positive, value);
}

// Its members are checked when the text is laid out.
static bool read_clock(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	value->json = json;
	return reader_expect_object(reader, place, json);
}

const struct property font_properties[] = {
	{ "font", read_short_string, SETTING(style.font) },
	{ "font_size", read_floats, MOVING(style.size, PROPERTY_ABOVE_MIN), .initial.floats = { 16 },
		.max = MAX_FONT_SIZE },
	{ "font_weight", read_weight, MOVING(style.weight, 0), .initial.floats = { 400 }, .min = 1, .max = 1000 },
	{ "font_style", read_slant, SETTING(style.is_italic), CHOICES("normal", "italic") },
	{ "letter_spacing", read_floats, MOVING(style.letter_spacing, 0), .min = -MAX_FONT_SIZE,
		.max = MAX_FONT_SIZE },
	{ "tabular_digits", read_flag, SETTING(style.has_tabular_digits) },
	{ "underline", read_flag, SETTING(style.is_underlined) },
	{ "strikethrough", read_flag, SETTING(style.is_struck) },
	{ "language", read_short_string, SETTING(style.language) },
};
static const struct property_table font_table = { PROPERTIES(font_properties) };

const struct property text_properties[] = {
	{ "text", read_text, SETTING(text) },
	{ "size", read_floats, MOVING(size, 0), .max = MAX_PIXELS },
	{ "text_align", read_choice, SETTING(request.align),
		CHOICES("start", "end", "left", "center", "right", "justify") },
	{ "vertical_align", read_choice, SETTING(request.vertical_align),
		CHOICES("top", "middle", "bottom", "baseline") },
	{ "wrap", read_flag, SETTING(request.wraps), .initial.flag = true },
	{ "overflow", read_choice, SETTING(request.overflow),
		CHOICES("visible", "ellipsis", "shrink", "marquee") },
	{ "max_lines", read_count, SETTING(request.max_lines), .min = 1, .max = TEXT_MAX_LENGTH },
	{ "line_height", read_floats, MOVING(request.line_height, PROPERTY_ABOVE_MIN), .max = MAX_LINE_HEIGHT },
	{ "marquee_speed", read_positive, SETTING(marquee.speed), .initial.floats = { 60 }, .max = MAX_PIXELS },
	{ "marquee_gap", read_floats, SETTING(marquee.gap), .initial.floats = { -1 }, .max = MAX_PIXELS },
	{ "marquee_pause", read_floats, SETTING(marquee.pause), .initial.floats = { 1 }, .max = MAX_PAUSE },
	{ "clock", read_clock, SETTING(clock), .takes = TAKES_OBJECT, .table = &clock_table },
};
const struct property_table text_table = { "a text", PROPERTIES(text_properties), .base = &font_table };

static const struct property span_properties[] = {
	{ .name = "text" },
	{ "fill", read_color, SETTING(style.color) },
	{ "offset", read_floats, SETTING(offset), .min = -MAX_PIXELS, .max = MAX_PIXELS },
	{ "rotation", read_floats, SETTING(rotation), ANY_FLOAT },
};
const struct property_table text_span_table = { "a span", PROPERTIES(span_properties), .base = &font_table };

void text_settings_init(struct text_settings *settings) {
	*settings = (struct text_settings){ 0 };
	properties_reset(&text_table, settings);
}

void text_settings_apply(struct reader *reader, json_t *json, struct text_settings *settings) {
	if (json) {
		(void)properties_update(reader, NULL, json, &text_table, settings);
	}
}

// The span starts with the style of its node, which null leaves as it is.
static bool read_span(
	struct reader *reader, const struct place *place, json_t *json, struct text_span *span) {
	span->text = json_string_value(json);
	if (span->text || !reader_expect(reader, place, json, json_is_object(json), "a string or a span")) {
		return span->text;
	}
	struct text_settings settings = { .style = span->style };
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		const struct property *property = property_find(reader, here, &text_span_table);
		union value value;
		if (!property || !property_read(reader, here, member, property, &value)) {
			return false;
		}
		if (!json_is_null(member)) {
			property_store(property, &value, &settings);
		}
	}
	const json_t *text = json_object_get(json, "text");
	*span = (struct text_span){ json_string_value(text), settings.style,
		{ settings.offset[0], settings.offset[1] }, settings.rotation };
	span->style.has_color = member_of(json, "fill");
	return text ? reader_expect(reader, PLACE_KEY(place, "text"), text, span->text, "a string")
				: property_missing(reader, place, text_span_table.noun, "text");
}

static bool read_text(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	value->json = json;
	size_t length = json_string_length(json);
	if (!reader_expect(reader, place, json, json_is_string(json) || json_is_array(json),
			"a string, or an array of strings and spans")) {
		return false;
	}
	for (size_t i = 0; i < json_array_size(json) && length <= TEXT_MAX_LENGTH; i++) {
		struct text_span span = { 0 };
		if (!read_span(reader, PLACE_INDEX(place, i), json_array_get(json, i), &span)) {
			return false;
		}
		length += MAX(strlen(span.text), 1);
	}
	return length <= TEXT_MAX_LENGTH || reader_too_many(reader, place, "a text", TEXT_MAX_LENGTH, "bytes");
}

struct text_request text_settings_request(const struct text_settings *settings) {
	struct text_request request = settings->request;
	request.width = settings->size[0];
	request.height = settings->size[1];
	request.wraps &= request.overflow != TEXT_MARQUEE;
	return request;
}

struct text_layout *text_settings_lay_out(struct reader *reader, const struct place *place,
	const struct text_settings *settings, struct text_fonts *fonts) {
	const json_t *text = settings->text;
	struct text_request request = text_settings_request(settings);
	request.span_count = MAX(json_array_size(text), 1);
	struct text_span *spans = calloc(request.span_count, sizeof(*spans));
	if (!spans) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	spans[0] = (struct text_span){ .text = json_is_string(text) ? json_string_value(text) : "",
		.style = settings->style };
	for (size_t i = 0; i < json_array_size(text); i++) {
		spans[i].style = settings->style;
		(void)read_span(reader, NULL, json_array_get(text, i), &spans[i]);
	}
	request.spans = spans;
	struct error cause;
	struct text_layout *layout = text_layout_create(fonts, &request, &cause);
	free(spans);
	if (!layout) {
		reader_pass_on(reader, place, SCENE_ERROR_LIMIT_EXCEEDED, &cause);
	}
	return layout;
}
