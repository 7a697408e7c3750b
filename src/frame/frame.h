// Draws a scene as it is at a given time. One thread at a time may use a frame, while others commit.
//
// With no daemon:
//     scene = scene_create();
//     scene_file_load(scene, path, &error);
//     frame = frame_create(scene, &error);
//     frame_update(frame, 0);
//     frame_draw(frame, &(struct frame_job){ .time_ns = time_ns, .surface = surface });
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "raster/raster.h"

struct scene;

// Starts the drawing threads, as RASTERD_THREADS and RASTERD_SIMD say. A scene has one frame in its life.
struct frame *frame_create(struct scene *scene, struct error *error);
void frame_destroy(struct frame *frame);

// These two never change, so any thread may ask.
const char *frame_isa(const struct frame *frame);
int frame_threads(const struct frame *frame);
// Any thread may ask this too. It changes for as long as a draw gets on.
uint64_t frame_progress(const struct frame *frame);

// Takes in all that has been committed, and returns the scene_revision() that it is now at. New animations
// start at `time_ns`. Commits pile up until this is called, so call it even while nothing is drawn.
uint64_t frame_update(struct frame *frame, uint64_t time_ns);

// Whether a layer that shows at this time names the output, as of the last frame_update().
bool frame_names_output(const struct frame *frame, const char *output, uint64_t time_ns);

// Says the Unix time at which the frame's clock reads 0. Until then, that is $SOURCE_DATE_EPOCH, or else the
// moment at which the frame was created.
void frame_set_wall_clock(struct frame *frame, int64_t offset_ns);

struct frame_stats {
	uint64_t animate_ns; // wall time of all that comes before the rasterizer
	struct raster_stats raster;
	uint64_t nodes_visited; // while looking for what to place and what to draw
	uint64_t nodes_placed;
	uint64_t items_drawn, views_drawn;
};

enum { FRAME_AGE_UNKNOWN = 1 << 16, FRAME_MAX_DAMAGE = 32, FRAME_OUTPUT_SIZE = 32 };

// With no rectangles, the picture is the same as the last.
struct frame_damage {
	size_t count;
	struct raster_rect rects[FRAME_MAX_DAMAGE];
	size_t tiles_drawn; // into this surface, which may have lacked older changes too
};

// Zeroed is hidden.
struct frame_cursor {
	bool is_shown;
	int x, y;
};

static inline bool frame_cursor_equals(struct frame_cursor a, struct frame_cursor b) {
	return a.is_shown == b.is_shown && a.x == b.x && a.y == b.y;
}

// The part of the surface that the layers which name an output are fitted to. The name is empty for the
// layers that name none. A layer with no region does not show.
struct frame_region {
	char output[FRAME_OUTPUT_SIZE];
	struct raster_rect rect;
};

struct frame_job {
	uint64_t time_ns; // on the same clock as frame_update()'s; it may go back
	struct raster_surface surface;
	// The surface holds the picture of so many draws ago, counting only those that had an age and succeeded,
	// and only what has changed since is drawn. FRAME_AGE_UNKNOWN draws all and is counted; 0 draws all and
	// is not.
	unsigned age;
	struct frame_damage *damage; // optional, with an age: gets what changed since the last counted draw
	float background[4]; // under all layers, over black
	struct frame_cursor cursor;
	const struct raster_target *targets; // optional, as in a raster_job
	size_t target_count;
	const struct frame_region *regions; // optional: without them, every layer has the whole surface
	size_t region_count;
	const atomic_bool *cancel; // optional
	struct frame_stats *stats; // optional; added to
};

// Returns 0, -ECANCELED or -ENOMEM; after a failure the surface holds no whole picture.
int frame_draw(struct frame *frame, const struct frame_job *job);
// The same, but the surface gets only black, and the draw is not counted.
int frame_draw_black(struct frame *frame, const struct frame_job *job);

// Animates and lays out as frame_draw() does, and draws nothing, so the job needs no pixels. Returns false
// when out of memory.
bool frame_place(struct frame *frame, const struct frame_job *job);
// The pages as they were last placed or drawn, or NULL if that failed or a frame_update() has come since.
struct painting *frame_painting(struct frame *frame);

// Whether a time later than that of the last frame_draw() could give another picture, with no new commit.
bool frame_is_animating(const struct frame *frame);
// When it is not, the next time at which the picture changes even so, as an animated image's does, or at
// which a counted draw would have an ending to report; or UINT64_MAX.
uint64_t frame_next_change_ns(const struct frame *frame);

struct frame_ending {
	const char *layer, *id, *property; // an expiry has no property, and that of a layer no id
	bool is_undone; // what had expired is back
};

// The expiries of layers, and the animations and expiries of nodes with an id, hidden ones too, that the last
// frame_draw() was the first counted one to see ended. They last until the next frame_update() or
// frame_draw().
const struct frame_ending *frame_endings(const struct frame *frame, size_t *count);
