// Text: laid out once by Pango, then placed on surfaces as glyphs from a cache.
#pragma once

#include "base/error.h"
#include "raster/raster.h"

enum {
	TEXT_MAX_LENGTH = 1 << 16, // in bytes, in one layout
	TEXT_MAX_FACES = 64, // that one layout asks for, for each takes a search of milliseconds
	TEXT_MAX_FONTS = 64, // in one text_fonts, for each keeps a file descriptor
};

// Font files with names of their own, in front of the system's. Add them all before the first layout.
struct text_fonts *text_fonts_create(void);
// Copies the bytes.
bool text_fonts_add(
	struct text_fonts *fonts, const char *name, const void *bytes, size_t size, struct error *error);
// Adds a font that another set has, without copying it. False when out of memory or descriptors.
bool text_fonts_share(struct text_fonts *fonts, const struct text_fonts *from, const char *name);
// Whether a list of families, as a style's font is, has that name.
bool text_fonts_list_has(const char *list, const char *name);
// Returns another reference to be destroyed. It takes NULL.
struct text_fonts *text_fonts_hold(struct text_fonts *fonts);
// Whether a list of families, as in a style, has any that is installed or one of `fonts`, which may be NULL.
bool text_fonts_know(struct text_fonts *fonts, const char *list);
// Layouts may outlive it.
void text_fonts_destroy(struct text_fonts *fonts);

struct text_style {
	const char *font, *language; // either may be NULL
	float size, weight, letter_spacing;
	bool is_italic, has_tabular_digits, is_underlined, is_struck;
	bool has_color; // else it takes the paint that the text is drawn with
	float color[4];
};

struct text_span {
	const char *text; // valid UTF-8
	struct text_style style;
	float offset[2]; // moves it, and what follows it on the line
	float rotation; // of each glyph about its own origin, in degrees clockwise
};

enum text_align { TEXT_START, TEXT_END, TEXT_LEFT, TEXT_CENTER, TEXT_RIGHT, TEXT_JUSTIFY };
enum text_vertical_align { TEXT_TOP, TEXT_MIDDLE, TEXT_BOTTOM, TEXT_BASELINE };
enum text_overflow { TEXT_VISIBLE, TEXT_ELLIPSIS, TEXT_SHRINK, TEXT_MARQUEE };

// Zero means none for a size, a count or the line height.
struct text_request {
	const struct text_span *spans;
	size_t span_count;
	float width, height, line_height;
	int max_lines;
	bool wraps;
	enum text_align align;
	enum text_vertical_align vertical_align;
	enum text_overflow overflow;
};

// Any thread may call it. The result is immutable and borrows nothing. `fonts` may be NULL.
struct text_layout *text_layout_create(
	struct text_fonts *fonts, const struct text_request *request, struct error *error);
void text_layout_destroy(struct text_layout *layout);
// Its box, and all that it can draw on, both from the node's position.
struct bounds text_layout_box(const struct text_layout *layout);
struct bounds text_layout_ink(const struct text_layout *layout);
// The width of a marquee's text, which is negative if that reads from the right; or 0 if it fits its box.
float text_layout_run(const struct text_layout *layout);
// Appends the outlines of its glyphs and lines, for stroking.
void text_layout_trace(const struct text_layout *layout, struct path *path);

// A cache has a bounded size, and what it holds never changes a picture. Any thread may use it.
struct glyph_cache *glyph_cache_create(void);
// Its placements go first.
void glyph_cache_destroy(struct glyph_cache *cache);

struct text_mark {
	struct raster_item item; // its rect bounds what it draws
	bool takes_paint; // the caller gives a copy the text's colour or paint; else it only multiplies its alpha
};

// A layout on a surface. Zeroed is empty. It keeps what it draws alive, and its memory for the next placing.
struct text_placement {
	struct array marks; // of struct text_mark
	bool is_stroked; // the caller's: keeps baselines where text_layout_trace() has them, between pixels
	// The rest is the text module's own.
	struct array glyphs, paints, held;
	struct glyph_cache *cache;
	struct text_layout *layout;
};

// Leaves out what is outside `view`. Returns false when out of memory.
bool text_place(struct text_placement *placement, struct glyph_cache *cache, const struct text_layout *layout,
	const struct matrix *matrix, struct raster_rect view);
void text_placement_finish(struct text_placement *placement);
