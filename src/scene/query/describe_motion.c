// Writes animations, and the gradients that they make, as JSON.
#include "scene/motion/animate.h"
#include "scene/page/edit.h"
#include "scene/query/describe.h"

static json_t *stops_write(const struct raster_stop *stops, size_t count) {
	json_t *list = json_array();
	float offset = 0;
	for (size_t i = 0; list && i < count; i++) {
		offset = CLAMP(stops[i].offset, offset, 1);
		if (json_array_append_new(
				list, json_pack("[o, o]", float_write(offset), color_write(stops[i].color))) < 0) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

static json_t *point_write(struct point point) {
	return floats_write((float[]){ point.x, point.y }, 2);
}

json_t *describe_gradient(const struct paint *paint, const struct gradient_numbers *numbers) {
	const struct property_table *table = &paint_tables[paint->raster.kind];
	json_t *json = paint->raster.kind == RASTER_PAINT_LINEAR
		? json_pack("{s:o, s:o}", "from", point_write(numbers->from), "to", point_write(numbers->to))
		: json_pack("{s:o, s:o, s:o, s:o}", "focus", point_write(numbers->from), "center",
			  point_write(numbers->to), "focus_radius", float_write(MAX(numbers->from_radius, 0)), "radius",
			  float_write(MAX(numbers->to_radius, 0)));
	json_t *rest =
		json_pack("{s:s, s:s, s:s, s:o, s:o}", "type", paint_type_property.choices[paint->raster.kind],
			"units", property_named(table, "units")->choices[paint->units], "spread",
			property_named(table, "spread")->choices[paint->raster.spread], "transform",
			floats_write(numbers->transform, LENGTH(numbers->transform)), "stops",
			stops_write(numbers->stops, paint->stop_count));
	if (json_object_update_new(json, rest) < 0) {
		json_decref(json);
		return NULL;
	}
	return json;
}

static json_t *start_write(const struct animation *animation) {
	if (animation->kind != ANIMATION_MORPH) {
		const union value value = animation_value(animation, animation->from);
		return describe_value(animation->property, &value);
	}
	if (animation->property->read == read_ink) {
		return describe_gradient(animation->made, (const struct gradient_numbers *)animation->from);
	}
	return animation->made || animation->count > 1 ? floats_write(animation->from, animation->count)
												   : float_write(*animation->from);
}

// It gets a `from`, since the node's own value has moved on.
static json_t *animation_write(const struct animation *animation) {
	json_t *json = json_object();
	bool ok = json_object_update(json, animation->spelling) == 0;
	if (ok && !animation->keyframes && !json_object_get(json, "from")) {
		ok = json_object_set_new(json, "from", start_write(animation)) == 0;
	}
	if (!ok) {
		json_decref(json);
	}
	return ok ? json : NULL;
}

json_t *describe_animations(const struct animation *list) {
	json_t *json = json_null();
	for (; json && list; list = list->next) {
		if (!list->spelling || list->has_ended) {
			continue;
		}
		json = json_is_null(json) ? json_object() : json;
		if (json_object_set_new(json, list->property->name, animation_write(list)) < 0) {
			json_decref(json);
			return NULL;
		}
	}
	return json;
}
