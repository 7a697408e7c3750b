#include "frame/page/timeline.h"

#include <stddef.h>

#include "base/pool.h"
#include "frame/page/instance.h"
#include "scene/page/dial.h"

// Elements in one task: some tens of microseconds.
enum { CHUNK = 512 };

void timeline_touch(struct timeline *timeline, const struct element *element) {
	timeline->is_listed = false;
	FOR_EACH_INSTANCE(instance, element) {
		instance->is_running = false;
		instance->still_until = INT64_MAX;
	}
}

// The floats of an element that one animation can move.
enum { MAX_FLOATS = sizeof(struct shadow) / sizeof(float) };

// Returns until when the text holds, on the tree's clock.
static int64_t tell_time(struct element *element, struct moment now, unsigned *marks) {
	int64_t until_ns;
	*marks |= dial_turn(element->text, now.wall_ns, &until_ns) ? MARK_PLACE : 0;
	return now.time_ns + (until_ns - now.wall_ns);
}

// Returns whether any of its animations has further to go.
static bool animate(struct element *element, struct moment now) {
	const int64_t time_ns = now.time_ns;
	const bool was_visible = element->visible;
	int64_t still_until = INT64_MAX;
	bool is_moving = false;
	bool only_turns = true;
	unsigned marks = 0;
	for (struct animation *animation = element->animations; animation; animation = animation->next) {
		const float *value = (const float *)((const char *)element + animation->offset);
		float before[MAX_FLOATS];
		memcpy(before, value, sizeof(before));
		int64_t until = animation->kind == ANIMATION_CLOCK ? tell_time(element, now, &marks)
														   : animation_run(animation, time_ns, element);
		if (until <= time_ns) {
			is_moving = true;
			only_turns &= value == &element->rotation;
		} else {
			still_until = MIN(still_until, until);
		}
		marks |= animation->has_morphed ? MARK_PLACE | MARK_RESTYLE : 0;
		if (!same_bytes(before, value, sizeof(before))) {
			bool is_style = animation->offset - offsetof(struct element, style) < sizeof(element->style);
			marks |= is_style ? MARK_PLACE | MARK_RESTYLE : MARK_PLACE;
		}
	}
	marks |= element->visible && !was_visible ? MARK_GROW : 0;
	// Anything but a turn may show it, or move what is beside it.
	bool shows = is_moving && (element->opacity > 0 || !only_turns);
	FOR_EACH_INSTANCE(instance, element) {
		if (marks || instance->is_running != shows || instance->still_until != still_until) {
			instance->is_running = shows;
			instance->still_until = still_until;
			instance_mark(instance, marks | MARK_PLACE);
		}
	}
	return is_moving || still_until != INT64_MAX;
}

struct runner {
	struct element *element;
	bool has_ended;
};

struct round {
	struct runner *runners;
	size_t count;
	struct moment now;
	atomic_bool has_ending;
};

static void animate_chunk(void *context, size_t chunk, int worker) {
	(void)worker;
	struct round *round = context;
	size_t end = MIN((chunk + 1) * CHUNK, round->count);
	for (size_t i = chunk * CHUNK; i < end; i++) {
		if (!animate(round->runners[i].element, round->now)) {
			round->runners[i].has_ended = true;
			atomic_store_explicit(&round->has_ending, true, memory_order_relaxed);
		}
	}
}

static bool list_runners(struct timeline *timeline, const struct tree *tree) {
	timeline->runners.count = 0;
	struct element *element;
	LIST_FOREACH(element, &tree->animated, animated_link) {
		struct runner *runner = array_push(&timeline->runners, sizeof(*runner));
		if (!runner) {
			return false;
		}
		*runner = (struct runner){ .element = element };
	}
	timeline->is_listed = true;
	return true;
}

static void rest(struct timeline *timeline, struct tree *tree, const struct round *round) {
	for (size_t i = 0; i < round->count; i++) {
		if (round->runners[i].has_ended) {
			LIST_REMOVE(round->runners[i].element, animated_link);
			LIST_INSERT_HEAD(&tree->rested, round->runners[i].element, animated_link);
		}
	}
	timeline->rested_ns = round->now.time_ns;
	timeline->is_listed = false;
}

bool timeline_run(struct timeline *timeline, struct tree *tree, struct pool *pool, struct moment now) {
	while (now.time_ns < timeline->rested_ns && !LIST_EMPTY(&tree->rested)) {
		struct element *element = LIST_FIRST(&tree->rested);
		LIST_REMOVE(element, animated_link);
		LIST_INSERT_HEAD(&tree->animated, element, animated_link);
		timeline->is_listed = false;
	}
	if (!timeline->is_listed && !list_runners(timeline, tree)) {
		return false;
	}
	struct round round = { .runners = timeline->runners.items, .count = timeline->runners.count, .now = now };
	pool_run(pool, howmany(round.count, CHUNK), animate_chunk, &round);
	if (round.has_ending) {
		rest(timeline, tree, &round);
	}
	return true;
}

void timeline_finish(struct timeline *timeline) {
	array_finish(&timeline->runners);
}

void timeline_report(struct tree *tree, int64_t time_ns, struct array *endings) {
	for (struct animation *animation = LIST_FIRST(&tree->awaited), *next; animation; animation = next) {
		next = LIST_NEXT(animation, awaited_link);
		const bool has_ended = animation_end(animation) <= time_ns;
		if (has_ended != animation->is_reported) {
			struct frame_ending *ending = array_push(endings, sizeof(*ending));
			if (!ending) {
				continue;
			}
			const char *property = animation->kind == ANIMATION_EXPIRY ? NULL : animation->property->name;
			*ending = (struct frame_ending){ tree->layer, animation->id, property, !has_ended };
			animation->is_reported = has_ended;
		}
		if (has_ended) {
			animation_unlist(animation);
		}
	}
}

int64_t timeline_next_ending(const struct tree *tree) {
	int64_t first_ns = INT64_MAX;
	const struct animation *animation;
	LIST_FOREACH(animation, &tree->awaited, awaited_link) {
		first_ns = MIN(first_ns, animation_end(animation));
	}
	return first_ns;
}
