#include "scene/page/lettering.h"

#include <stdlib.h>
#include <string.h>

#include "scene/page/dial.h"

_Static_assert(sizeof(struct text_settings) <= 64 * sizeof(float), "`moved` has a bit for each float");

bool lettering_init(struct reader *reader, struct lettering *lettering, const struct text_settings *settings,
	struct text_fonts *fonts) {
	*lettering = (struct lettering){ .settings = *settings, .fonts = text_fonts_hold(fonts) };
	const struct text_style *style = &settings->style;
	struct text_style *kept = &lettering->settings.style;
	kept->font = style->font ? strdup(style->font) : NULL;
	kept->language = style->language ? strdup(style->language) : NULL;
	return (!style->font == !kept->font && !style->language == !kept->language) ||
		reader_out_of_memory(reader);
}

void lettering_finish(struct lettering *lettering) {
	text_fonts_destroy(lettering->fonts);
	free((char *)lettering->settings.style.font);
	free((char *)lettering->settings.style.language);
}

static float *number_at(const struct shared_text *text, size_t offset) {
	return (float *)((char *)&text->lettering->settings + offset);
}

static uint64_t bits_of(const struct property *property) {
	return ((UINT64_C(1) << property->size / sizeof(float)) - 1) << property->offset / sizeof(float);
}

// With no memory for another layout, it keeps the one that it has.
static bool lay_out_again(struct shared_text *text) {
	struct scene_error error;
	struct reader reader = { .error = &error };
	struct text_layout *layout = text->dial
		? dial_lay_out(text->dial)
		: text_settings_lay_out(&reader, NULL, &text->lettering->settings, text->lettering->fonts);
	if (layout) {
		text_layout_destroy(text->layout);
		text->layout = layout;
	}
	return layout;
}

float *lettering_numbers(const struct shared_text *text, const struct property *property) {
	return number_at(text, property->offset);
}

void lettering_start(
	const struct shared_text *text, const struct property *property, const float *to, float *from) {
	memcpy(from, lettering_numbers(text, property), property->size);
	if (property->offset == offsetof(struct text_settings, request.line_height) && *from == 0) {
		*from = *to;
	} else if (property->offset == offsetof(struct text_settings, size)) {
		const struct bounds box = text_layout_box(text->layout);
		const float needed[2] = { box.right - box.left, box.bottom - box.top };
		for (int i = 0; i < 2; i++) {
			from[i] = to[i] == 0 ? 0 : from[i] == 0 ? needed[i] : from[i];
		}
	}
}

bool lettering_has_moved(const struct shared_text *text, const struct property *property) {
	return text->lettering->moved & bits_of(property);
}

bool lettering_move(struct shared_text *text, const struct property *property, const float *numbers) {
	float *field = lettering_numbers(text, property);
	const bool differs = memcmp(field, numbers, property->size) != 0;
	memcpy(field, numbers, property->size);
	text->lettering->moved |= bits_of(property);
	return differs && lay_out_again(text);
}

void lettering_release(struct shared_text *text, const struct property *property) {
	text->lettering->moved &= ~bits_of(property);
}

void lettering_carry_over(const struct shared_text *old, struct shared_text *text) {
	bool differs = false;
	text->lettering->moved = old->lettering->moved;
	for (uint64_t bits = old->lettering->moved; bits; bits &= bits - 1) {
		const size_t offset = __builtin_ctzll(bits) * sizeof(float);
		differs |= *number_at(text, offset) != *number_at(old, offset);
		*number_at(text, offset) = *number_at(old, offset);
	}
	if (differs) {
		lay_out_again(text);
	}
}
