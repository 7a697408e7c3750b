#include "rasterd-preview/window.h"

#include <zlib.h>

#include "protocol/methods/mirror.h"

enum { FIRST_WIDTH = 640, FIRST_HEIGHT = 360, PIXEL_SIZE = 4, DIMMED = 80, MARGIN_GREY = 40 };
#define MOST_OF_THE_DESKTOP 0.9

static bool fail_in_sdl(struct error *error, const char *what) {
	return error_set(error, "cannot %s: %s", what, SDL_GetError());
}

// With no desktop, SDL falls back on a window that nobody sees.
static bool has_desktop(void) {
	const char *driver = SDL_GetCurrentVideoDriver();
	return getenv("SDL_VIDEODRIVER") || (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

bool window_init(struct window *window, struct error *error) {
	*window = (struct window){ 0 };
	SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
	SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
	SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
	SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
	if (SDL_Init(SDL_INIT_VIDEO) < 0) {
		return fail_in_sdl(error, "open a window");
	}
	if (!has_desktop()) {
		return error_set(
			error, "cannot open a window: neither DISPLAY nor WAYLAND_DISPLAY leads to a desktop");
	}
	return SDL_CreateWindowAndRenderer(FIRST_WIDTH, FIRST_HEIGHT,
			   SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI, &window->handle, &window->renderer) == 0 ||
		fail_in_sdl(error, "open a window");
}

void window_finish(struct window *window) {
	if (window->renderer) {
		SDL_DestroyRenderer(window->renderer);
	}
	if (window->handle) {
		SDL_DestroyWindow(window->handle);
	}
	SDL_Quit();
}

static void fit_window(struct window *window) {
	SDL_Rect desktop = { .w = window->width, .h = window->height };
	SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(window->handle), &desktop);
	const double room = MIN((double)desktop.w / window->width, (double)desktop.h / window->height);
	const double scale = MIN(1, room * MOST_OF_THE_DESKTOP);
	SDL_SetWindowSize(window->handle, (int)ceil(window->width * scale), (int)ceil(window->height * scale));
	SDL_SetWindowPosition(window->handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

static bool resize_picture(struct window *window, int width, int height, struct error *error) {
	if (window->picture && width == window->width && height == window->height) {
		return true;
	}
	if (window->picture) {
		SDL_DestroyTexture(window->picture);
	}
	window->picture =
		SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STATIC, width, height);
	if (!window->picture) {
		return fail_in_sdl(error, "hold the daemon's picture");
	}
	window->width = width;
	window->height = height;
	fit_window(window);
	SDL_RenderSetLogicalSize(window->renderer, width, height);
	return true;
}

static bool unpack_tile(struct window *window, z_stream *stream, json_int_t number) {
	if (number < 0 || number >= tile_count(window->width, window->height)) {
		return false;
	}
	const struct raster_rect tile = tile_rect(window->width, window->height, (int)number);
	uint8_t pixels[RASTER_TILE_SIZE * RASTER_TILE_SIZE * PIXEL_SIZE];
	stream->next_out = pixels;
	stream->avail_out = (uInt)(tile.width * tile.height * PIXEL_SIZE);
	inflate(stream, Z_NO_FLUSH);
	return stream->avail_out == 0 &&
		SDL_UpdateTexture(window->picture, &(SDL_Rect){ tile.x, tile.y, tile.width, tile.height }, pixels,
			tile.width * PIXEL_SIZE) == 0;
}

static int side_of(const json_t *changes, const char *key) {
	const json_int_t pixels = json_integer_value(json_object_get(changes, key));
	return (int)CLAMP(pixels, 0, RASTER_MAX_SURFACE_SIZE);
}

bool window_update(
	struct window *window, const json_t *changes, const void *bytes, size_t size, struct error *error) {
	if (!resize_picture(window, side_of(changes, "width"), side_of(changes, "height"), error)) {
		return false;
	}
	const json_t *tiles = json_object_get(changes, "tiles");
	z_stream stream = { .next_in = (Bytef *)bytes, .avail_in = (uInt)size };
	bool ok = inflateInit(&stream) == Z_OK;
	for (size_t i = 0; ok && i < json_array_size(tiles); i++) {
		ok = unpack_tile(window, &stream, json_integer_value(json_array_get(tiles, i)));
	}
	inflateEnd(&stream);
	return ok || error_set(error, "cannot unpack the daemon's picture");
}

void window_draw(struct window *window, bool is_live) {
	const char *title = is_live ? "rasterd" : "rasterd: waiting for the daemon";
	if (strcmp(SDL_GetWindowTitle(window->handle), title) != 0) {
		SDL_SetWindowTitle(window->handle, title);
	}
	SDL_SetRenderDrawColor(window->renderer, MARGIN_GREY, MARGIN_GREY, MARGIN_GREY, SDL_ALPHA_OPAQUE);
	SDL_RenderClear(window->renderer);
	if (window->picture) {
		const uint8_t light = is_live ? UINT8_MAX : DIMMED;
		SDL_SetTextureColorMod(window->picture, light, light, light);
		SDL_RenderCopy(window->renderer, window->picture, NULL, NULL);
	}
	SDL_RenderPresent(window->renderer);
}
