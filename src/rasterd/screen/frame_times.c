#include "rasterd/screen/frame_times.h"

#include <math.h>
#include <stdlib.h>

#include "base/util.h"

void frame_times_add(struct frame_times *times, uint64_t duration_ns) {
	times->microseconds[times->count++ % FRAME_TIMES_KEPT] =
		(uint32_t)MIN(howmany(duration_ns, 1000), UINT32_MAX);
}

static int compare_times(const void *left, const void *right) {
	uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
	return (first > second) - (first < second);
}

void frame_times_describe(const struct frame_times *times, struct screen_status *status) {
	size_t count = (size_t)MIN(times->count, (uint64_t)FRAME_TIMES_KEPT);
	if (count == 0) {
		return;
	}
	struct frame_times copy = *times;
	uint32_t *sorted = copy.microseconds;
	qsort(sorted, count, sizeof(*sorted), compare_times);
	double total = 0;
	for (size_t i = 0; i < count; i++) {
		total += sorted[i];
	}
	status->mean_ms = round(total / (double)count) / 1e3;
	status->p50_ms = sorted[howmany(count, 2) - 1] / 1e3;
	status->p99_ms = sorted[howmany(count * 99, 100) - 1] / 1e3;
	status->max_ms = sorted[count - 1] / 1e3;
}
