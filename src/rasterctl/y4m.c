#include "rasterctl/y4m.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "raster/raster.h"

enum { LINE_SIZE = 1024, DEFAULT_RATE = 25, GREY = 128, CHUNK = 16384 };

// Such as 420jpeg, 422p10, 444alpha or mono16.
static bool read_colours(struct y4m *film, const char *name) {
	static const struct {
		const char *start;
		int step[2];
	} layouts[] = { { "420", { 2, 2 } }, { "422", { 2, 1 } }, { "444", { 1, 1 } }, { "411", { 4, 1 } },
		{ "mono", { 0 } } };
	for (size_t i = 0; i < LENGTH(layouts); i++) {
		if (strncmp(name, layouts[i].start, strlen(layouts[i].start)) == 0) {
			const char *rest = name + strlen(layouts[i].start);
			long depth = strtol(rest + (*rest == 'p'), NULL, 10) ?: 8;
			memcpy(film->chroma_step, layouts[i].step, sizeof(film->chroma_step));
			film->has_alpha = strcmp(rest, "alpha") == 0;
			film->depth = (int)depth;
			return depth >= 8 && depth <= 16;
		}
	}
	return false;
}

static bool read_side(const char *text, int *side) {
	char *end;
	long number = strtol(text, &end, 10);
	*side = (int)number;
	return !*end && number >= 1 && number <= RASTER_MAX_TEXTURE_SIZE;
}

// 0:0 stands for an unknown rate.
static bool read_rate(const char *text, double *seconds) {
	char *end;
	long frames = strtol(text, &end, 10);
	long period = *end == ':' ? strtol(end + 1, &end, 10) : -1;
	if (frames > 0 && period > 0) {
		*seconds = (double)period / (double)frames;
	}
	return !*end && frames >= 0 && period >= 0 && *seconds <= 86400;
}

static bool read_field(struct y4m *film, const char *field) {
	switch (*field) {
	case 'W':
		return read_side(field + 1, &film->width);
	case 'H':
		return read_side(field + 1, &film->height);
	case 'F':
		return read_rate(field + 1, &film->seconds_per_frame);
	case 'C':
		return read_colours(film, field + 1);
	default:
		film->is_full_range |= strcmp(field, "XCOLORRANGE=FULL") == 0;
		return true;
	}
}

bool y4m_init(struct y4m *film, FILE *file, struct error *error) {
	static const char magic[] = "YUV4MPEG2 ";
	*film =
		(struct y4m){ file, .seconds_per_frame = 1.0 / DEFAULT_RATE, .depth = 8, .chroma_step = { 2, 2 } };
	char line[LINE_SIZE], *rest;
	if (!fgets(line, sizeof(line), file)) {
		return ferror(file) ? error_set(error, "%m") : error_set(error, "there is no video in it");
	}
	if (strncmp(line, magic, strlen(magic)) != 0 || !strchr(line, '\n')) {
		return error_set(error, "not YUV4MPEG2 video, which ffmpeg -i FILM -f yuv4mpegpipe - writes");
	}
	for (char *field = strtok_r(line + strlen(magic), " \n", &rest); field;
		 field = strtok_r(NULL, " \n", &rest)) {
		if (!read_field(film, field)) {
			return error_set(error, "cannot play video with \"%s\" in its header", field);
		}
	}
	if (!film->width || !film->height) {
		return error_set(error, "the video's header lacks a width or a height");
	}
	film->plane = malloc((size_t)film->width * (size_t)film->height);
	return film->plane || error_set(error, "out of memory");
}

void y4m_finish(struct y4m *film) {
	free(film->plane);
}

// Keeps the top 8 bits of each. A loop of a fixed length is one that the compiler vectorizes.
static bool read_samples(const struct y4m *film, size_t count, uint8_t *out) {
	if (film->depth == 8) {
		return fread(out, count, 1, film->file) == 1;
	}
	const int shift = film->depth - 8;
	uint16_t wide[CHUNK] = { 0 };
	uint8_t narrow[CHUNK];
	for (size_t done = 0; done < count; done += CHUNK) {
		const size_t length = MIN(count - done, CHUNK);
		if (fread(wide, length * sizeof(*wide), 1, film->file) != 1) {
			return false;
		}
		for (int i = 0; i < CHUNK; i++) {
			narrow[i] = (uint8_t)(le16toh(wide[i]) >> shift);
		}
		memcpy(out + done, narrow, length);
	}
	return true;
}

// Each sample of 4:2:0 is the mean of two opposite corners of the four pixels that it covers.
static void resample_row(const uint8_t *top, const uint8_t *bottom, size_t width, int shift, uint8_t *out) {
	for (size_t x = 0; x + 1 < width; x += 2) {
		*out++ = (uint8_t)((top[x >> shift] + bottom[(x + 1) >> shift]) / 2U);
	}
	if (width % 2) {
		*out = (uint8_t)((top[(width - 1) >> shift] + bottom[(width - 1) >> shift]) / 2U);
	}
}

static bool read_chroma(const struct y4m *film, uint8_t *out) {
	const int *step = film->chroma_step;
	const size_t pitch = (size_t)howmany(film->width, step[0]);
	const size_t count = pitch * (size_t)howmany(film->height, step[1]);
	if (step[1] == 2) {
		return read_samples(film, count, out);
	}
	if (!read_samples(film, count, film->plane)) {
		return false;
	}
	// The other layouts have samples in every row, and a step across of 1, 2 or 4.
	for (int y = 0; y < film->height; y += 2, out += howmany(film->width, 2)) {
		const uint8_t *top = film->plane + (size_t)y * pitch;
		resample_row(top, y + 1 < film->height ? top + pitch : top, (size_t)film->width, step[0] / 2, out);
	}
	return true;
}

static bool read_planes(const struct y4m *film, const struct rasterd_buffer *frame) {
	const size_t pixels = (size_t)film->width * (size_t)film->height;
	if (!read_samples(film, pixels, frame->planes[0])) {
		return false;
	}
	if (!film->chroma_step[0]) {
		memset(frame->planes[1], GREY, frame->size - (size_t)(frame->planes[1] - frame->planes[0]));
		return true;
	}
	return read_chroma(film, frame->planes[1]) && read_chroma(film, frame->planes[2]) &&
		(!film->has_alpha || read_samples(film, pixels, film->plane));
}

int y4m_read(struct y4m *film, const struct rasterd_buffer *frame, struct error *error) {
	char line[LINE_SIZE];
	if (!fgets(line, sizeof(line), film->file)) {
		error_set(error, "%m");
		return ferror(film->file) ? -1 : 0;
	}
	if (strncmp(line, "FRAME", strlen("FRAME")) != 0 || !strchr(line, '\n')) {
		error_set(error, "a frame of the video does not start with FRAME");
		return -1;
	}
	if (!read_planes(film, frame)) {
		error_set(error, "the video ends in the middle of a frame");
		return -1;
	}
	return 1;
}
