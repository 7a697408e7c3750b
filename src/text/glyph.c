#include "text/glyph.h"

#include <freetype/ftoutln.h>
#include <stdlib.h>

#include "base/util.h"

// Outlines are read so large that FreeType's rounding to 1/64 pixel is lost in them.
enum { OUTLINE_PIXELS = 1024, OUTLINE_EM = OUTLINE_PIXELS * 64, BOLD_GROWTH = OUTLINE_EM / 28 };

void glyph_choose_size(FT_Face outlines) {
	if (FT_IS_SCALABLE(outlines) && !(FT_HAS_COLOR(outlines) && FT_HAS_FIXED_SIZES(outlines))) {
		FT_Set_Pixel_Sizes(outlines, 0, OUTLINE_PIXELS);
		return;
	}
	int largest = 0;
	for (int i = 1; i < outlines->num_fixed_sizes; i++) {
		if (outlines->available_sizes[i].y_ppem > outlines->available_sizes[largest].y_ppem) {
			largest = i;
		}
	}
	FT_Select_Size(outlines, largest);
}

struct tracer {
	struct path *path;
	double em, slant;
};

static struct point to_ems(const struct tracer *tracer, const FT_Vector *point) {
	return (struct point){ (point->x + tracer->slant * point->y) / tracer->em, -point->y / tracer->em };
}

static void end_contour(struct path *path) {
	if (path->verbs.count > 0) {
		path_close(path);
	}
}

static int trace_move(const FT_Vector *to, void *context) {
	struct tracer *tracer = context;
	end_contour(tracer->path);
	path_move(tracer->path, to_ems(tracer, to));
	return 0;
}

static int trace_line(const FT_Vector *to, void *context) {
	struct tracer *tracer = context;
	path_line(tracer->path, to_ems(tracer, to));
	return 0;
}

static int trace_quadratic(const FT_Vector *control, const FT_Vector *to, void *context) {
	struct tracer *tracer = context;
	path_quadratic(tracer->path, to_ems(tracer, control), to_ems(tracer, to));
	return 0;
}

static int trace_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *context) {
	struct tracer *tracer = context;
	path_cubic(tracer->path, to_ems(tracer, first), to_ems(tracer, second), to_ems(tracer, to));
	return 0;
}

static void read_outline(struct glyph *glyph, const struct face *face) {
	static const FT_Outline_Funcs steps = {
		.move_to = trace_move, .line_to = trace_line, .conic_to = trace_quadratic, .cubic_to = trace_cubic
	};
	FT_Outline *outline = &face->outlines->glyph->outline;
	if (face->synthesis.is_bold) {
		// It grows up and to the right. Centred again, it can keep its advance.
		FT_Outline_Embolden(outline, BOLD_GROWTH);
		FT_Outline_Translate(outline, -BOLD_GROWTH / 2, -BOLD_GROWTH / 2);
	}
	struct tracer tracer = {
		.path = &glyph->path,
		.em = 64.0 * MAX(face->outlines->size->metrics.y_ppem, 1),
		.slant = face->synthesis.slant,
	};
	FT_Outline_Decompose(outline, &steps, &tracer);
	end_contour(&glyph->path);
}

static bool read_image(struct glyph *glyph, struct face *face) {
	FT_GlyphSlot slot = face->outlines->glyph;
	int width = slot->bitmap.width, height = slot->bitmap.rows;
	double pixel = 1.0 / MAX(face->outlines->size->metrics.y_ppem, 1);
	glyph->image = raster_image_from_pixels(width, height, slot->bitmap.buffer, slot->bitmap.pitch);
	glyph->image_matrix = (struct matrix){
		.a = pixel, .d = pixel, .e = slot->bitmap_left * pixel, .f = -slot->bitmap_top * pixel
	};
	struct bounds box = matrix_apply_bounds(glyph->image_matrix, (struct bounds){ 0, 0, width, height });
	path_add_rect(&glyph->path, box, (float[4]){ 0 });
	face->memory += 6 * (size_t)width * height;
	return glyph->image;
}

static void draw_box(struct glyph *glyph) {
	static const struct point outside[] = { { 0.08F, 0 }, { 0.08F, -0.7F }, { 0.52F, -0.7F }, { 0.52F, 0 } };
	static const struct point inside[] = { { 0.14F, -0.06F }, { 0.46F, -0.06F }, { 0.46F, -0.64F },
		{ 0.14F, -0.64F } };
	path_add_points(&glyph->path, outside, LENGTH(outside), true);
	path_add_points(&glyph->path, inside, LENGTH(inside), true);
}

static bool is_color_image(FT_GlyphSlot slot) {
	return slot->format == FT_GLYPH_FORMAT_BITMAP && slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA &&
		slot->bitmap.width > 0 && slot->bitmap.rows > 0 && slot->bitmap.pitch > 0;
}

static bool read_glyph(struct glyph *glyph, struct face *face, unsigned index) {
	if (index == 0 || !face->outlines) {
		draw_box(glyph);
		return true;
	}
	bool has_images = FT_HAS_COLOR(face->outlines) && FT_HAS_FIXED_SIZES(face->outlines);
	FT_Int32 flags = FT_LOAD_NO_HINTING | (has_images ? FT_LOAD_COLOR : FT_LOAD_NO_BITMAP);
	FT_Error failure = FT_Load_Glyph(face->outlines, index, flags);
	FT_GlyphSlot slot = face->outlines->glyph;
	if (!failure && is_color_image(slot)) {
		return read_image(glyph, face);
	}
	if (!failure && slot->format == FT_GLYPH_FORMAT_OUTLINE) {
		read_outline(glyph, face);
	} else if (!has_images) { // where a space is a glyph with no image
		draw_box(glyph);
	}
	return failure != FT_Err_Out_Of_Memory;
}

struct glyph *glyph_create(struct face *face, unsigned index) {
	static _Atomic uint64_t serial;
	struct glyph *glyph = calloc(1, sizeof(*glyph));
	if (!glyph || !read_glyph(glyph, face, index) || glyph->path.out_of_memory) {
		glyph_destroy(glyph);
		return NULL;
	}
	glyph->serial = ++serial;
	glyph->bounds = path_bounds(&glyph->path);
	face->memory += sizeof(*glyph) + glyph->path.points.capacity * sizeof(struct point);
	return glyph;
}

void glyph_destroy(struct glyph *glyph) {
	if (!glyph) {
		return;
	}
	struct glyph_layer *layers = glyph->layers.items;
	for (size_t i = 0; i < glyph->layers.count; i++) {
		glyph_destroy(layers[i].glyph);
	}
	array_finish(&glyph->layers);
	path_finish(&glyph->path);
	if (glyph->image) {
		raster_image_destroy(glyph->image);
	}
	free(glyph);
}
