#include "text/cache.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUCKET_BITS = 15, MASK_OVERHEAD = 256 };

LIST_HEAD(bucket, cached_mask);

struct glyph_cache {
	pthread_mutex_t lock;
	TAILQ_HEAD(, cached_mask) idle; // the oldest first
	size_t idle_memory;
	struct bucket buckets[1 << BUCKET_BITS];
};

struct glyph_cache *glyph_cache_create(void) {
	struct glyph_cache *cache = calloc(1, sizeof(*cache));
	if (cache) {
		// It is held for less time than it takes to sleep.
		cache->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
		TAILQ_INIT(&cache->idle);
	}
	return cache;
}

static size_t memory_of(const struct cached_mask *mask) {
	return MASK_OVERHEAD + mask->rect.width * mask->rect.height;
}

static void mask_destroy(struct cached_mask *mask) {
	raster_mask_destroy(mask->mask);
	free(mask);
}

static void leave_idle(struct glyph_cache *cache, struct cached_mask *mask) {
	TAILQ_REMOVE(&cache->idle, mask, idle);
	cache->idle_memory -= memory_of(mask);
}

static void trim_to(struct glyph_cache *cache, size_t budget) {
	for (struct cached_mask *mask = TAILQ_FIRST(&cache->idle), *next; cache->idle_memory > budget;
		 mask = next) {
		next = TAILQ_NEXT(mask, idle);
		leave_idle(cache, mask);
		LIST_REMOVE(mask, bucket);
		mask_destroy(mask);
	}
}

void glyph_cache_destroy(struct glyph_cache *cache) {
	if (cache) {
		trim_to(cache, 0);
		pthread_mutex_destroy(&cache->lock);
		free(cache);
	}
}

void cache_lock(struct glyph_cache *cache) {
	pthread_mutex_lock(&cache->lock);
}

void cache_unlock(struct glyph_cache *cache) {
	pthread_mutex_unlock(&cache->lock);
}

void cache_trim(struct glyph_cache *cache) {
	cache_lock(cache);
	trim_to(cache, MASK_CACHE_BUDGET);
	cache_unlock(cache);
}

static struct cached_mask *mask_create(const struct glyph *glyph, union mask_pose pose) {
	struct cached_mask *mask = malloc(sizeof(*mask));
	if (!mask) {
		return NULL;
	}
	const double step = 1.0 / MASK_STEPS;
	struct matrix matrix = { (int)pose.a * step, (int)pose.b * step, (int)pose.c * step, (int)pose.d * step,
		(int)pose.x * step, (int)pose.y * step };
	struct bounds bounds = matrix_apply_bounds(matrix, glyph->bounds);
	int x = floorf(bounds.left), y = floorf(bounds.top);
	*mask = (struct cached_mask){
		.glyph_serial = glyph->serial,
		.pose = pose.bits,
		.rect = { x, y, MAX(ceilf(bounds.right) - x, 1), MAX(ceilf(bounds.bottom) - y, 1) },
		.holders = 1,
	};
	mask->mask = raster_mask_create(&glyph->path, &matrix, mask->rect);
	if (!mask->mask) {
		free(mask);
		return NULL;
	}
	return mask;
}

struct cached_mask *cache_hold(struct glyph_cache *cache, const struct glyph *glyph, uint64_t pose) {
	const uint64_t golden = 0x9e3779b97f4a7c15;
	struct bucket *bucket = &cache->buckets[(glyph->serial * golden + pose) * golden >> (64 - BUCKET_BITS)];
	struct cached_mask *mask;
	LIST_FOREACH(mask, bucket, bucket) {
		if (mask->glyph_serial == glyph->serial && mask->pose == pose) {
			if (mask->holders++ == 0) {
				leave_idle(cache, mask);
			}
			return mask;
		}
	}
	// Another thread may make the same mask meanwhile. The spare one then grows old and is dropped.
	cache_unlock(cache);
	mask = mask_create(glyph, (union mask_pose){ .bits = pose });
	cache_lock(cache);
	if (mask) {
		LIST_INSERT_HEAD(bucket, mask, bucket);
	}
	return mask;
}

void cache_release(struct glyph_cache *cache, struct cached_mask *mask) {
	if (--mask->holders == 0) {
		TAILQ_INSERT_TAIL(&cache->idle, mask, idle);
		cache->idle_memory += memory_of(mask);
	}
}
