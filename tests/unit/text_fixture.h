// Makes layouts in the fonts of fonts-noto-core.
#pragma once

#include "support/check.h"
#include "text/text.h"

#define PLAIN .font = "Noto Sans", .size = 20

// From the tables of Noto Sans, at that size.
static const float ASCENT = 21.38F, LINE = 27.24F, DIGIT = 11.44F, SPACE = 5.2F;

static inline struct text_layout *lay_out_spans(
	struct text_fonts *fonts, const struct text_span *spans, size_t count, struct text_request request) {
	request.spans = spans;
	request.span_count = count;
	struct error error;
	struct text_layout *layout = text_layout_create(fonts, &request, &error);
	if (!layout) {
		fail_msg("%s", error.message);
	}
	return layout;
}

static inline struct text_layout *lay_out(const char *text, struct text_request request) {
	return lay_out_spans(NULL, &(struct text_span){ .text = text, .style = { PLAIN } }, 1, request);
}
