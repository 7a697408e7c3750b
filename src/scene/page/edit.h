// Reads the properties of elements. The same code fills in a new element and updates a committed one.
#pragma once

#include "scene/node.h"

#define NO_TRANSFORM .initial.floats = { 1, 0, 0, 1, 0, 0 }
#define FIT_CHOICES CHOICES("contain", "cover", "fill", "none")
#define FILTER_CHOICES CHOICES("smooth", "nearest")

// The inherited properties. Each has the bit of its index in an element's own_style. `fill` is first.
extern const struct property_table style_table;
// By enum raster_paint_kind.
extern const struct property_table paint_tables[];
extern const struct property paint_type_property;
extern const struct property_table shadow_table;
// What all elements with a rounded box have.
extern const struct property_table box_table;

// Takes over a reference, and puts it in the element's slot and in the field of `property`.
bool edit_content(
	const struct edit *edit, struct element *element, const struct property *property, void *content);

// Stores the properties that stand alone, and checks those that make up its content.
bool element_read_properties(
	const struct edit *edit, const struct place *place, json_t *json, struct element *element);
// Then does the slow part, if `json` calls for it: text, points or a picture.
bool element_read_content(
	const struct edit *edit, const struct place *place, json_t *json, struct element *element);

property_reader read_ink, read_dashes, read_clip, read_path, read_shadow;
property_reader read_element; // the id of one in the reader's scope
property_reader read_anchor; // the id of a 3D node or a view, as its entry
property_reader read_size; // the same as the next, or "page"
property_reader read_pair_or_default; // into three floats, like an element's size

// Returns NULL with the reader's error set.
struct point_list *points_read(struct reader *reader, const struct place *place, const json_t *json);
bool points_edit(const struct edit *edit, const struct place *place, json_t *json, struct element *element);
