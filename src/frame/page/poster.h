// A 2D node drawn by itself, away from the page, to be a texture.
#pragma once

#include "frame/page/listing.h"
#include "frame/page/placing.h"

// It stays where it is in memory.
struct poster {
	struct instance root; // its is_animating and its period tell when it changes next
	struct setting setting;
	struct scenery scenery;
	struct damage damage; // its surface is the size in pixels
	struct placing placing;
	struct listing listing;
	bool is_stale; // it has changed since it was drawn
};

// Returns NULL when out of memory.
struct poster *poster_create(struct element *element);
// `has_elements` is false once the tree has been freed.
void poster_destroy(struct poster *poster, bool has_elements);

// Follows its page, once that has been animated and its worlds posed. The node's box is stretched to `size`,
// or gives the size if that is zeros. Returns false when out of memory.
bool poster_update(struct poster *poster, const struct scenery *page, struct pool *pool, const int size[2]);
// The job says what to cancel by and count in, and has a surface of the poster's size, with alpha. `pixels`
// is scratch memory. Returns as raster_render() does.
int poster_draw(struct poster *poster, struct raster *raster, struct raster_job job, struct array *pixels);
