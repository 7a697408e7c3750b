#include "gesture/news.h"

#include "frame/hit/bookmark.h"
#include "frame/hit/hit_shape.h"

void news_add(struct array *news, enum news_kind kind, json_t *params) {
	struct news_item *item = array_push(news, sizeof(*item));
	if (item) {
		*item = (struct news_item){ kind, params };
	} else {
		json_decref(params);
	}
}

struct spot button_of(struct spot node) {
	while (node.page && !spot_interaction(node)->pressed) {
		node = spot_parent(node);
	}
	return node;
}

struct spot subject_of(struct spot node) {
	const struct spot button = button_of(node);
	char id[SPOT_MAX_ID];
	for (node = button.page ? button : node; node.page && !spot_id(node, id);) {
		node = spot_parent(node);
	}
	return node;
}

static json_t *describe_names(const struct page *page, struct spot node) {
	char id[SPOT_MAX_ID];
	return json_pack("{s:s?, s:s?}", "layer", page ? page->tree->layer : NULL, "id",
		node.page && spot_id(node, id) ? id : NULL);
}

json_t *describe_spot(struct spot node) {
	return describe_names(node.page, node);
}

static json_t *describe_path(struct spot node) {
	json_t *path = json_array();
	for (char id[SPOT_MAX_ID]; node.page; node = spot_parent(node)) {
		if (spot_id(node, id)) {
			json_array_append_new(path, json_string(id));
		}
	}
	return path;
}

json_t *describe_hit(const struct hit *hit) {
	json_t *params = describe_names(hit->spot.page, subject_of(hit->spot));
	json_object_set_new(params, "path", describe_path(hit->spot));
	if (hit->spot.place) {
		const struct raster_hit *mesh = &hit->mesh;
		json_object_update_new(params,
			json_pack("{s:I, s:I, s:o*, s:o, s:o, s:o}", "triangle", (json_int_t)mesh->primitive, "face",
				(json_int_t)hit->face, "instance", hit->instance >= 0 ? json_integer(hit->instance) : NULL,
				"position", floats_write(mesh->position, 3), "normal", floats_write(mesh->normal, 3), "uv",
				floats_write(mesh->uv, 2)));
	}
	return params;
}

json_t *describe_local(struct spot node, struct point at) {
	struct matrix to_own;
	if (!node.page || !matrix_invert(hit_matrix(node.instance), &to_own)) {
		return json_null();
	}
	const struct point local = matrix_apply(to_own, at);
	return floats_write((float[]){ local.x, local.y }, 2);
}

json_t *gestures_pick(struct frame *frame, const char *layer, struct point at) {
	const struct hit hit = hit_find(frame_painting(frame), layer, at);
	json_t *result = describe_hit(&hit);
	json_object_set_new(result, "local", describe_local(subject_of(hit.spot), at));
	return result;
}

json_t *gestures_locate(struct frame *frame, const char *layer, const char *id) {
	const struct spot node = spot_named(frame_painting(frame), layer, id);
	struct point at;
	if (!node.page || !hit_locate(frame_painting(frame), node, &at)) {
		return node.page ? json_false() : json_null();
	}
	return json_pack("{s:o, s:o}", "x", float_write(at.x), "y", float_write(at.y));
}
