// Reading nodes: whole trees for scene.set, and the parts that node.update shares.
#pragma once

#include "scene/layer.h"

// By enum node_type.
extern const struct property_table node_tables[];
// The `type` of a node, which has to be read before its table is known.
extern const struct property node_type_property;

// Builds the layer's nodes from the document's `children`.
bool nodes_read(struct reader *reader, const json_t *document, struct layer *layer);

// Checks that what a view names as its camera, if anything, is a camera inside it.
bool view_check_camera(struct reader *reader, const struct place *place, uint32_t view, uint32_t camera);

// Takes over the change, even when it fails.
typedef bool change_sink(struct reader *reader, struct change *change, void *context);

// Reads a node's `animate`, if it has one, into changes.
bool animate_read(struct reader *reader, const struct place *node_place, const json_t *node_json,
	struct tree *tree, uint32_t node, change_sink *sink, void *context);
