// Where the planes of a frame of video lie in a stream's buffer. The daemon and its clients must agree.
#pragma once

#include "rasterd.h"

struct planes {
	size_t offsets[3], pitches[3]; // a plane that the format lacks has a pitch of 0
	size_t size;
};

static inline struct planes planes_of(enum rasterd_format format, size_t width, size_t height) {
	size_t half = (width + 1) / 2;
	const struct planes formats[] = {
		[RASTERD_XRGB] = { .pitches = { 4 * width } },
		[RASTERD_I420] = { .pitches = { width, half, half } },
		[RASTERD_NV12] = { .pitches = { width, 2 * half } },
	};
	struct planes planes = formats[format];
	for (int i = 0; i < 3; i++) {
		planes.offsets[i] = planes.size;
		planes.size += planes.pitches[i] * (i ? (height + 1) / 2 : height);
	}
	return planes;
}
