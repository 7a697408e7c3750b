// Reads YUV4MPEG2 video, of any depth and chroma layout, as I420.
#pragma once

#include <rasterd.h>
#include <stdio.h>

#include "base/error.h"

struct y4m {
	FILE *file; // borrowed
	int width, height;
	double seconds_per_frame;
	bool is_full_range;
	int depth; // bits in a sample
	int chroma_step[2]; // pixels to a sample, across and down; 0 for grey
	bool has_alpha;
	uint8_t *plane; // holds one that has to be converted
};

bool y4m_init(struct y4m *film, FILE *file, struct error *error);
void y4m_finish(struct y4m *film);

// Returns 1 with a frame, 0 at the end, or -1 on failure.
int y4m_read(struct y4m *film, const struct rasterd_buffer *frame, struct error *error);
