#include "rasterd/screen/picture.h"

#include <errno.h>
#include <stdlib.h>

#include "raster/target.h"

static struct raster_target plan_target(const struct picture_order *order, const struct desk *desk) {
	const struct desk_output *output = desk_find(desk, order->output);
	const struct raster_rect whole = { 0, 0, desk->width, desk->height };
	const struct raster_rect size = output ? raster_target_upright(&output->target) : whole;
	return (struct raster_target){
		.surface = { NULL, size.width, size.height, .pitch = (size_t)size.width * sizeof(uint32_t) },
		.rect = output ? output->target.rect : whole,
	};
}

int picture_take(struct raster_surface *picture, const struct picture_order *order, const struct desk *desk,
	struct frame *frame, struct frame_job job) {
	struct raster_target target = plan_target(order, desk);
	const size_t copy_size = raster_target_copy_size(&target);
	target.surface.pixels = malloc(target.surface.pitch * (size_t)target.surface.height);
	target.copy = copy_size > 0 ? malloc(copy_size) : NULL;
	job.targets = &target;
	job.target_count = 1;
	int status = -ENOMEM;
	if (target.surface.pixels && (target.copy || copy_size == 0)) {
		status = order->is_black ? frame_draw_black(frame, &job) : frame_draw(frame, &job);
	}
	free(target.copy);
	if (status != 0) {
		free(target.surface.pixels);
		target.surface.pixels = NULL;
	}
	*picture = target.surface;
	return status;
}
