// Draws or times a 2D scene file. oracle/values.h has the command line.
#include "page.h"

#include "base/clock.h"

enum { BUFFER_COUNT = 2 };

static cairo_surface_t *create_surface(const struct command *command) {
	return cairo_image_surface_create(CAIRO_FORMAT_RGB24, command->width, command->height);
}

// Returns the last frame.
static cairo_surface_t *bench(const struct page *page, const struct command *command) {
	cairo_surface_t *buffers[BUFFER_COUNT];
	for (int i = 0; i < BUFFER_COUNT; i++) {
		buffers[i] = create_surface(command);
		page_draw(page, buffers[i], 0, QUALITY_FAST);
	}
	uint64_t start_ns = clock_now_ns();
	for (int i = 0; i < command->frames; i++) {
		page_draw(page, buffers[i % BUFFER_COUNT], (double)i / FRAME_RATE, QUALITY_FAST);
	}
	double mean = (double)(clock_now_ns() - start_ns) / 1e6 / command->frames;
	printf("{\"frame_ms\": {\"mean\": %f}, \"version\": \"Cairo %s, Pango %s\"}\n", mean,
		cairo_version_string(), pango_version_string());
	return buffers[(command->frames - 1) % BUFFER_COUNT];
}

static cairo_surface_t *render(const struct page *page, const struct command *command) {
	cairo_surface_t *surface = create_surface(command);
	page_draw(page, surface, command->time, QUALITY_EXACT);
	return surface;
}

int main(int argc, char **argv) {
	struct command command = read_command(argc, argv);
	cairo_surface_t *picture = (command.is_bench ? bench : render)(page_load(command.scene), &command);
	cairo_status_t status = cairo_surface_write_to_png(picture, command.output);
	if (status) {
		errx(1, "%s: %s", command.output, cairo_status_to_string(status));
	}
	return 0;
}
