// Makes the JSON Schema (draft 7) of a scene from the property tables.
#include "scene/query/schema.h"

#include <stdio.h>
#include <string.h>

#include "base/color.h"
#include "scene/motion/animate.h"
#include "scene/page/font_set.h"
#include "scene/page/text_settings.h"
#include "scene/query/query.h"
#include "scene/reading/each_property.h"
#include "scene/world/node.h"

json_t *schema_reference(const char *name) {
	return json_pack("{s:s+}", "$ref", "#/definitions/", name);
}

// Takes over a schema, and refers to the one copy of it.
static json_t *define(json_t *definitions, const char *name, json_t *schema) {
	char key[64];
	for (int number = 1;; number++) {
		snprintf(key, sizeof(key), "%s_%d", name + (*name == '$'), number);
		const json_t *other = json_object_get(definitions, key);
		if (!other || json_equal(other, schema)) {
			return json_object_set_new(definitions, key, schema) == 0 ? schema_reference(key) : NULL;
		}
	}
}

static json_t *closed_object(json_t *properties) {
	return json_pack("{s:[s, s], s:o, s:b}", "type", "object", "null", "properties", properties,
		"additionalProperties", false);
}

// NOLINTBEGIN(misc-no-recursion): tables do not contain themselves.

static json_t *property_schema(json_t *definitions, const struct property *property) {
	json_t *alternatives = schema_alternatives(definitions, property);
	if (!(property->flags & PROPERTY_REQUIRED)) {
		json_array_append_new(alternatives, json_pack("{s:s}", "type", "null"));
	}
	return define(definitions, property->name, json_pack("{s:o}", "anyOf", alternatives));
}

static json_t *animate_schema(json_t *definitions, const struct property_table *table) {
	json_t *properties = json_object();
	FOR_EACH_PROPERTY(property, table) {
		if (property->flags & PROPERTY_ANIMATES) {
			json_t *animation = json_pack("{s:[o], s:{s:o, s:o}}", "allOf", schema_reference("animation"),
				"properties", "from", property_schema(definitions, property), "to",
				property_schema(definitions, property));
			json_object_set_new(properties, property->name, define(definitions, "animation", animation));
		}
	}
	return define(definitions, "animate", closed_object(properties));
}

json_t *schema_of_table(json_t *definitions, const struct property_table *table) {
	json_t *properties = json_object();
	json_t *required = json_array();
	FOR_EACH_PROPERTY(property, table) {
		const bool is_animate = strcmp(property->name, "animate") == 0;
		json_object_set_new(properties, property->name,
			is_animate ? animate_schema(definitions, table) : property_schema(definitions, property));
		if (property->flags & PROPERTY_REQUIRED) {
			json_array_append_new(required, json_string(property->name));
		}
	}
	return json_pack("{s:s*, s:s, s:o, s:o, s:b}", "description", table->noun, "type", "object", "properties",
		properties, "required", required, "additionalProperties", false);
}

// NOLINTEND(misc-no-recursion)

static void set_property(json_t *schema, const char *name, json_t *value) {
	json_object_set_new(json_object_get(schema, "properties"), name, value);
}

static json_t *children_schema(bool is_spatial) {
	return json_pack("{s:[s, s], s:o}", "type", "array", "null", "items",
		schema_reference(is_spatial ? "node3d" : "node2d"));
}

// An object whose `type` says which of the tables it is of.
static json_t *typed_schema(
	json_t *definitions, const struct property *type, const struct property_table *tables) {
	json_t *cases = json_array();
	for (size_t i = 0; type->choices[i]; i++) {
		json_t *schema = schema_of_table(definitions, &tables[i]);
		if (property_named(&tables[i], "children")) {
			set_property(schema, "children", children_schema(tables == node_tables || i == ELEMENT_VIEW));
		}
		json_array_append_new(cases,
			json_pack("{s:{s:{s:{s:s}}, s:[s]}, s:o}", "if", "properties", "type", "const", type->choices[i],
				"required", "type", "then", schema));
	}
	return json_pack("{s:s, s:{s:{s:o}}, s:[s], s:o}", "type", "object", "properties", "type", "anyOf",
		schema_alternatives(definitions, type), "required", "type", "allOf", cases);
}

static json_t *color_schema(void) {
	json_t *names = json_array();
	for (unsigned i = 0; color_name(i); i++) {
		json_array_append_new(names, json_string(color_name(i)));
	}
	return json_pack("{s:[{s:s, s:o}, {s:s, s:{s:s, s:i, s:i}, s:i, s:i}]}", "anyOf", "type", "string",
		"examples", names, "type", "array", "items", "type", "number", "minimum", 0, "maximum", 1, "minItems",
		3, "maxItems", 4);
}

static json_t *named_schema(json_t *definitions, const struct property_table *table) {
	return json_pack("{s:[s, s], s:o}", "type", "object", "null", "additionalProperties",
		schema_of_table(definitions, table));
}

json_t *scene_schema(void) {
	json_t *definitions = json_object();
	json_t *animation = schema_of_table(definitions, &animation_table);
	json_object_set_new(animation, "type", json_pack("[s, s]", "object", "null"));
	json_object_set_new(definitions, "animation", animation);
	json_object_set_new(definitions, "span", schema_of_table(definitions, &text_span_table));
	json_object_set_new(definitions, "color", color_schema());
	json_object_set_new(definitions, "paint", typed_schema(definitions, &paint_type_property, paint_tables));
	json_object_set_new(
		definitions, "node2d", typed_schema(definitions, &element_type_property, element_tables));
	json_object_set_new(definitions, "node3d", typed_schema(definitions, &node_type_property, node_tables));

	json_t *page = schema_of_table(definitions, &page_table);
	set_property(page, "children", children_schema(false));
	set_property(page, "fonts", named_schema(definitions, &font_file_table));
	for (int kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
		set_property(page, resource_types[kind].key, named_schema(definitions, resource_types[kind].table));
	}
	json_t *schema = json_pack(
		"{s:s, s:s}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "rasterd scene");
	json_object_update_new(schema, page);
	json_object_set_new(schema, "definitions", definitions);
	return schema;
}
