// What clients are told of hits and gestures. It is put into JSON at once, while the nodes are there.
#pragma once

#include "frame/hit/hit.h"
#include "gesture/gestures.h"
#include "scene/query/describe.h"

// Adds a news_item. Takes over `params`.
void news_add(struct array *news, enum news_kind kind, json_t *params);

// The nearest at or above a node that has `pressed`, or none.
struct spot button_of(struct spot node);
// The node that events name, or none.
struct spot subject_of(struct spot node);

// These return NULL when out of memory.

// `layer` and `id`.
json_t *describe_spot(struct spot node);
// Those two of its subject, `path`, and what is known of a mesh.
json_t *describe_hit(const struct hit *hit);
// A point of the surface in the coordinates of a node, or null if that is none.
json_t *describe_local(struct spot node, struct point at);
