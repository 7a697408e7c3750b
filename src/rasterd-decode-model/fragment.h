// What a model becomes: decode/decode.h describes it. The process makes one and ends, so little is freed,
// and a lack of memory is a failure on the spot.
#pragma once

#include <jansson.h>

#include "base/array.h"
#include "rasterd-decode/bytes.h"

enum { NO_PARENT = -1 };

extern struct fragment {
	json_t *meshes, *textures, *materials, *deformers, *needs, *images; // objects
	json_t *parts, *skins, *clips, *warnings; // arrays
} fragment;

void fragment_begin(void);
__attribute__((noreturn)) void fragment_send(void);
// Ends the process if files have been asked for. It is run again with them.
void fragment_await_needs(void);

// These two take over the value.
void fragment_set(json_t *object, const char *key, json_t *value);
void fragment_append(json_t *array, json_t *value);
// Gives the value the next number as its name in the table, and returns that name.
json_t *fragment_add(json_t *table, json_t *value);
// The same, unless an equal texture or material has a name already.
json_t *fragment_share(json_t *table, json_t *value);

// Text that is not UTF-8 is taken as Latin-1.
json_t *fragment_string(const char *text);
json_t *fragment_numbers(const float *values, size_t count);
__attribute__((format(printf, 1, 2))) void fragment_warn(const char *format, ...);

// Copies floats or indices, and returns the range of bytes that holds them.
json_t *fragment_range(const void *values, size_t count);
// Both return the `src` of an image.
json_t *fragment_embed_image(struct bytes bytes, json_t *src);
json_t *fragment_link_image(const char *name);

// Adds a part whose name is like `name`, or else `fallback`, and that no other has. Returns its index.
size_t fragment_part(const char *name, const char *fallback, json_int_t parent);
// The properties of its node.
json_t *fragment_node(size_t part);
// Makes the part show a mesh, given as {"mesh", "default_material"}, or gives it a child for each of several.
// Each gets the `instances`, and the members of `rigging` in its entry among the parts. Both may be NULL.
void fragment_show(size_t part, const json_t *surfaces, json_t *instances, json_t *rigging);

void *fragment_allocate(size_t count, size_t size);
void fragment_write(struct array *bytes, const void *data, size_t size);

float srgb_encode(float linear);
float srgb_decode(float encoded);
