// video WIDTHxHEIGHT FRAMES
//
// Times frames of I420 video on a display of that size, from the update to the pixels, and libswscale as it
// only converts them. Fails unless the two agree on the picture. Prints JSON.
#include <err.h>
#include <libswscale/swscale.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/util.h"
#include "rasterctl-local/picture.h"
#include "rasterctl-local/stage.h"
#include "scene/scene.h"
#include "scene/video.h"

// As many frames as a stream has buffers, so that neither side finds its input in the nearest caches.
enum { SOURCE_COUNT = 4, BUFFER_COUNT = 2, WARM_UP_FRAMES = 4, MOST_DIFFERENCE = 4 };

struct player {
	struct stage stage;
	struct SwsContext *scaler;
	struct video_frame sources[SOURCE_COUNT];
	struct raster_surface buffers[BUFFER_COUNT];
	unsigned count;
	json_t *update;
};

static struct raster_video make_video(int width, int height, int phase) {
	struct raster_video video = { .format = RASTER_VIDEO_I420, .width = width, .height = height };
	for (int i = 0; i < 3; i++) {
		const size_t pitch = video.pitches[i] = roundup(i > 0 ? howmany(width, 2) : width, 64);
		const size_t rows = i > 0 ? howmany(height, 2) : height;
		uint8_t *plane = aligned_alloc(64, pitch * rows);
		if (!plane) {
			errx(1, "out of memory");
		}
		for (size_t at = 0; at < pitch * rows; at++) {
			plane[at] = 16 + abs((int)((at % pitch + at / pitch * (i + 1)) / 4 + phase) % 438 - 219);
		}
		video.planes[i] = plane;
	}
	return video;
}

static bool open_frame(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	(void)src, (void)error;
	struct player *player = context;
	*bytes = (struct scene_bytes){ .frame = &player->sources[player->count % SOURCE_COUNT] };
	return true;
}

static void close_frame(void *context, struct scene_bytes *bytes) {
	(void)context, (void)bytes;
}

static bool load_screen(struct scene *scene, const char *path, struct error *error) {
	(void)path;
	struct scene_error cause;
	json_t *document =
		json_pack("{s[{ssssss}]}", "children", "type", "image", "id", "screen", "size", "page");
	bool ok = scene_set(scene, document, NULL, &cause) || error_set(error, "%s", cause.text.message);
	json_decref(document);
	return ok;
}

static void show(struct player *player) {
	const struct scene_resolver resolver = { .open = open_frame, .close = close_frame, .context = player };
	struct scene_transaction *transaction = scene_transaction_create(player->stage.scene);
	struct scene_error error = { .text.message = "out of memory" };
	if (!transaction || !scene_transaction_add(transaction, SCENE_NODE_UPDATE, player->update) ||
		!scene_transaction_prepare(transaction, &resolver, NULL, &error)) {
		errx(1, "%s", error.text.message);
	}
	scene_transaction_commit(transaction);
	struct frame_job job = { .surface = player->buffers[player->count % BUFFER_COUNT],
		.age = FRAME_AGE_UNKNOWN };
	if (!stage_draw(&player->stage, &job, &error.text)) {
		errx(1, "%s", error.text.message);
	}
}

static void convert_into(struct player *player, struct raster_surface buffer) {
	const struct raster_video *video = &player->sources[player->count % SOURCE_COUNT].video;
	const uint8_t *planes[4] = { video->planes[0], video->planes[1], video->planes[2] };
	const int pitches[4] = { (int)video->pitches[0], (int)video->pitches[1], (int)video->pitches[2] };
	sws_scale(player->scaler, planes, pitches, 0, video->height, (uint8_t *[4]){ buffer.pixels },
		(int[4]){ (int)buffer.pitch });
}

static void convert(struct player *player) {
	convert_into(player, player->buffers[player->count % BUFFER_COUNT]);
}

static double mean_ms(struct player *player, void (*step)(struct player *player), long frames) {
	uint64_t start_ns = 0;
	for (long i = -WARM_UP_FRAMES; i < frames; i++, player->count++) {
		start_ns = i == 0 ? clock_now_ns() : start_ns;
		step(player);
	}
	return (double)(clock_now_ns() - start_ns) / 1e6 / (double)frames;
}

static void compare(struct player *player) {
	const struct raster_surface *buffers = player->buffers;
	player->count = 0;
	show(player);
	convert_into(player, buffers[1]);
	for (int y = 0; y < buffers->height; y++) {
		const uint8_t *ours = (uint8_t *)buffers[0].pixels + y * buffers->pitch;
		const uint8_t *theirs = (uint8_t *)buffers[1].pixels + y * buffers->pitch;
		for (int i = 0; i < 4 * buffers->width; i++) {
			if (abs(ours[i] - theirs[i]) > MOST_DIFFERENCE) {
				errx(1, "at %d, %d a channel is %d, and libswscale's %d", i / 4, y, ours[i], theirs[i]);
			}
		}
	}
}

// Returns the mean time of a frame that has these properties besides its `src`.
static double time_update(struct player *player, const char *properties, long frames) {
	json_t *node = json_loads(properties, 0, NULL);
	json_object_set_new(node, "src", json_string("frame"));
	json_decref(player->update);
	player->update = json_pack("{s{so}}", "nodes", "screen", node);
	return mean_ms(player, show, frames);
}

int main(int argc, char **argv) {
	int width, height;
	long frames = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
	if (frames < 1 || !parse_size(argv[1], RASTER_MAX_SURFACE_SIZE, &width, &height)) {
		errx(2, "the arguments are WIDTHxHEIGHT FRAMES");
	}
	// It keeps the first reference to each source, so none is ever destroyed.
	static struct player player;
	struct error error;
	for (int i = 0; i < SOURCE_COUNT; i++) {
		player.sources[i].video = make_video(width, height, 50 * i);
	}
	if (!picture_init(&player.buffers[0], width, height, &error) ||
		!picture_init(&player.buffers[1], width, height, &error) ||
		!stage_init(&player.stage, load_screen, "", &error)) {
		errx(1, "%s", error.message);
	}
	player.scaler = sws_getContext(
		width, height, AV_PIX_FMT_YUV420P, width, height, AV_PIX_FMT_BGRA, SWS_POINT, NULL, NULL, NULL);
	if (!player.scaler) {
		errx(1, "libswscale cannot convert that size");
	}
	const double swscale = mean_ms(&player, convert, frames);
	const double whole = time_update(&player, "{}", frames);
	compare(&player);
	const double scaled = time_update(&player, "{\"scale\": 0.6, \"radius\": 40}", frames);
	printf("{\"frame_ms\": {\"mean\": %f}, \"swscale_ms\": %f, \"scaled_ms\": %f}\n", whole, swscale, scaled);
	stage_finish(&player.stage);
	return 0;
}
