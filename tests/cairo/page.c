// Reads the part of docs/pages.md that the benchmark and the tests use, and refuses the rest.
#include "page.h"

#include <string.h>

json_t *take(json_t *object, const char *key) {
	json_t *value = json_incref(json_object_get(object, key));
	json_object_del(object, key);
	return value;
}

void take_numbers(json_t *object, const char *key, double *out, size_t count) {
	json_t *value = take(object, key);
	if (value && !json_is_number(value) && json_array_size(value) != count) {
		errx(1, "unsupported scene: %s is one number or %zu", key, count);
	}
	for (size_t i = 0; value && i < count; i++) {
		out[i] = json_number_value(json_is_number(value) ? value : json_array_get(value, i));
	}
}

int take_choice(json_t *object, const char *key, const char *const choices[], int otherwise) {
	const char *value = json_string_value(take(object, key));
	return value ? read_choice(value, choices) : otherwise;
}

cairo_matrix_t take_transform(json_t *object) {
	double m[] = { 1, 0, 0, 1, 0, 0 };
	take_numbers(object, "transform", m, 6);
	return (cairo_matrix_t){ m[0], m[1], m[2], m[3], m[4], m[5] };
}

void refuse_the_rest(json_t *object) {
	unpack(object, "{}");
}

static void read_tracks(struct track tracks[PROPERTY_COUNT], json_t *object) {
	static const char *const names[] = { "position", "rotation", "scale", "opacity" };
	json_t *animate = take(object, "animate");
	for (int i = 0; i < PROPERTY_COUNT; i++) {
		struct track *track = &tracks[i];
		track->from[0] = track->from[1] = i == SCALE || i == OPACITY;
		take_numbers(object, names[i], track->from, 2);
		json_t *animation = take(animate, names[i]);
		if (animation) {
			take_numbers(animation, "to", track->to, 2);
			take_numbers(animation, "duration", &track->duration, 1);
			track->repeats = take_choice(animation, "repeat", (const char *[]){ "forever", NULL }, 1) == 0;
			refuse_the_rest(animation);
		}
	}
	if (animate) {
		refuse_the_rest(animate);
	}
}

static void read_placement(struct node *node, json_t *object) {
	read_tracks(node->tracks, object);
	take_numbers(object, "size", node->size, 2);
	node->origin[0] = node->size[0] / 2;
	node->origin[1] = node->size[1] / 2;
	take_numbers(object, "origin", node->origin, 2);
	take_numbers(object, "shear", node->shear, 2);
	node->transform = take_transform(object);
}

// A PNG file that covers the node's box.
static cairo_pattern_t *read_image(const struct node *node, json_t *object, const char *folder) {
	const char *name = json_string_value(take(object, "src"));
	cairo_surface_t *image = cairo_image_surface_create_from_png(g_build_filename(folder, name, NULL));
	if (cairo_surface_status(image) || take_choice(object, "fit", (const char *[]){ "cover", NULL }, 1)) {
		errx(1, "unsupported scene: an image is a PNG file, and its fit is cover");
	}
	double width = cairo_image_surface_get_width(image), height = cairo_image_surface_get_height(image);
	double scale = fmin(width / node->size[0], height / node->size[1]);
	cairo_matrix_t to_image = { scale, 0, 0, scale, (width - node->size[0] * scale) / 2,
		(height - node->size[1] * scale) / 2 };
	cairo_pattern_t *pattern = cairo_pattern_create_for_surface(image);
	cairo_pattern_set_matrix(pattern, &to_image);
	cairo_pattern_set_extend(pattern, CAIRO_EXTEND_PAD);
	return pattern;
}

static void read_children(struct node *parent, struct style style, json_t *object, const char *folder);

static void read_node(struct node *node, json_t *object, const char *folder) {
	const char *type = json_string_value(take(object, "type")) ?: "";
	take(object, "id");
	read_placement(node, object);
	const struct style inherited = node->style;
	style_read(&node->style, object);
	json_t *clip = take(object, "clip");
	if (clip) {
		node->clip = clip_read(clip, node, object);
		node->clip_rule = take_fill_rule(object, "clip_rule", CAIRO_FILL_RULE_WINDING);
	}
	if (strcmp(type, "text") == 0) {
		node->layout = text_read(node, object);
	} else if (strcmp(type, "image") == 0) {
		node->image = read_image(node, object, folder);
	} else if (strcmp(type, "group") != 0) {
		node->path = shape_read(node, type, object);
	}
	take(object, "radius");
	read_children(node, strcmp(type, "group") == 0 ? node->style : inherited, object, folder);
}

static void read_children(struct node *parent, struct style style, json_t *object, const char *folder) {
	json_t *children = take(object, "children");
	refuse_the_rest(object);
	parent->child_count = json_array_size(children);
	parent->children = allocate(parent->child_count, sizeof(*parent->children));
	for (size_t i = 0; i < parent->child_count; i++) {
		parent->children[i].style = style;
		read_node(&parent->children[i], json_array_get(children, i), folder);
	}
}

struct page *page_load(const char *path) {
	json_error_t error;
	json_t *document = json_load_file(path, 0, &error);
	if (!document) {
		errx(1, "%s: %s", path, error.text);
	}
	struct page *page = allocate(1, sizeof(*page));
	read_color(take(document, "background"), page->background);
	take_numbers(document, "size", page->size, 2);
	page->root.style = (struct style){
		.fill = { .kind = PAINT_COLOR, .color = { 1, 1, 1, 1 }, .opacity = 1 },
		.stroke = { .opacity = 1 },
		.stroke_width = 1,
		.miter_limit = 4,
		.font_size = 16,
	};
	read_children(&page->root, page->root.style, document, g_path_get_dirname(path));
	return page;
}
