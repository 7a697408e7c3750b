// Two loops that show what the machine can do. Each prints the time of one pass, as JSON.
//
// limits compute THREADS            arithmetic alone, shared evenly: nothing scales better
// limits store WIDTH HEIGHT FRAMES  fills two frame buffers in turn, on all cores: nothing draws faster
#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/clock.h"
#include "base/pool.h"
#include "base/util.h"

enum { COMPUTE_TASKS = 256, COMPUTE_STEPS = 1 << 18, CACHE_LINE = 64, BAND_SIZE = 128 << 10 };

typedef float floats __attribute__((vector_size(16)));

// Independent sums keep a core's vector units busy, so two threads of one core gain as little as a renderer.
static void compute(void *context, size_t index, int worker) {
	(void)worker;
	floats sums[12];
	for (size_t i = 0; i < LENGTH(sums); i++) {
		sums[i] = (floats){ 0, 1, 2, 3 } + (float)(index + i);
	}
	for (int step = 0; step < COMPUTE_STEPS; step++) {
#pragma GCC unroll 12
		for (size_t i = 0; i < LENGTH(sums); i++) {
			sums[i] = sums[i] * 0.99999F + 1;
		}
	}
	floats *results = context;
	for (size_t i = 0; i < LENGTH(sums); i++) {
		results[index] += sums[i];
	}
}

static double time_compute(struct pool *pool) {
	static floats results[COMPUTE_TASKS];
	uint64_t start = clock_now_ns();
	pool_run(pool, COMPUTE_TASKS, compute, results);
	return (double)(clock_now_ns() - start) / 1e6;
}

struct buffer {
	char *bytes;
	size_t size;
};

static void store_cached(void *context, size_t index, int worker) {
	const struct buffer *buffer = context;
	size_t offset = index * BAND_SIZE;
	memset(buffer->bytes + offset, worker + 1, MIN(BAND_SIZE, buffer->size - offset));
}

#ifdef __SSE2__
static void store_streaming(void *context, size_t index, int worker) {
	const struct buffer *buffer = context;
	size_t end = MIN((index + 1) * BAND_SIZE, buffer->size);
	char *bytes = buffer->bytes;
	for (size_t offset = index * BAND_SIZE; offset < end; offset += sizeof(__m128i)) {
		_mm_stream_si128((__m128i *)(bytes + offset), _mm_set1_epi32(worker + 1));
	}
	_mm_sfence();
}
#endif

static double time_frames(struct pool *pool, pool_task *store, struct buffer buffers[2], int frames) {
	uint64_t start = clock_now_ns();
	for (int frame = 0; frame < frames; frame++) {
		pool_run(pool, howmany(buffers[0].size, BAND_SIZE), store, &buffers[frame % 2]);
	}
	return (double)(clock_now_ns() - start) / 1e6 / frames;
}

static double time_store(struct pool *pool, size_t pixels, int frames) {
	size_t size = roundup(pixels * 4, CACHE_LINE);
	char *bytes = aligned_alloc(CACHE_LINE, 2 * size);
	if (!bytes) {
		errx(1, "out of memory");
	}
	struct buffer buffers[2] = { { bytes, size }, { bytes + size, size } };
	time_frames(pool, store_cached, buffers, 2); // maps the pages
	double best = time_frames(pool, store_cached, buffers, frames);
#ifdef __SSE2__
	// Which is faster depends on whether the buffers fit in the cache.
	double streaming = time_frames(pool, store_streaming, buffers, frames);
	best = MIN(best, streaming);
#endif
	free(bytes);
	return best;
}

static int parse_count(const char *text) {
	long count = strtol(text, NULL, 10);
	if (count < 1 || count > INT32_MAX) {
		errx(2, "\"%s\" is not a count", text);
	}
	return (int)count;
}

int main(int argc, char **argv) {
	bool computes = argc == 3 && strcmp(argv[1], "compute") == 0;
	if (!computes && (argc != 5 || strcmp(argv[1], "store") != 0)) {
		errx(2, "usage: limits compute THREADS | store WIDTH HEIGHT FRAMES");
	}
	struct pool *pool = pool_create(computes ? parse_count(argv[2]) : 0);
	if (!pool) {
		err(1, "cannot start threads");
	}
	double ms;
	if (computes) {
		ms = time_compute(pool);
	} else {
		size_t pixels = (size_t)parse_count(argv[2]) * (size_t)parse_count(argv[3]);
		ms = time_store(pool, pixels, parse_count(argv[4]));
	}
	printf("{\"frame_ms\": {\"mean\": %f}}\n", ms);
	pool_destroy(pool);
	return 0;
}
