#include "gesture/mover.h"

#define UNSEEN_PIXELS 0.25
#define FAST_PIXELS_PER_SECOND 60.0
#define WHEEL_PIXELS_PER_DOUBLING 240.0

static const float *values_of(const struct gesture_kind *kind, struct spot node) {
	return spot_get(kind->holder(node), kind->moves, NULL);
}

static void measure(const struct gesture_kind *kind, struct spot node, struct axis axes[2]) {
	const double grain = UNSEEN_PIXELS * matrix_largest_scale(kind->gearing(node));
	const float *values = values_of(kind, node);
	for (int i = 0; i < 2; i++) {
		axes[i] =
			(struct axis){ .value = values[i], .grain = MAX(grain, fabsf(values[i]) * FLT_EPSILON * 16) };
	}
	kind->limit(node, axes);
}

static void store(struct mover *mover, const struct axis axes[2]) {
	for (int i = 0; i < 2; i++) {
		const double value = axes[i].is_angle ? remainder(axes[i].value, 360) : axes[i].value;
		mover->left_at[i] = fabs(value) <= FLT_MAX ? value : values_of(mover->kind, mover->node)[i];
	}
	spot_set(mover->kind->holder(mover->node), mover->kind->moves,
		(float[]){ (float)mover->left_at[0], (float)mover->left_at[1] });
}

static void measure_within_limits(const struct mover *mover, struct axis axes[2]) {
	measure(mover->kind, mover->node, axes);
	for (int i = 0; i < 2; i++) {
		axes[i].value = CLAMP(axes[i].value, axes[i].min, axes[i].max);
	}
}

static bool has_room(const struct axis *axis) {
	return axis->max - axis->min > axis->grain;
}

bool gesture_can_follow(const struct gesture_kind *kind, struct spot node, struct point movement) {
	struct axis axes[2];
	measure(kind, node, axes);
	const struct point change = matrix_apply(kind->gearing(node), movement);
	const bool is_free = has_room(&axes[0]) && has_room(&axes[1]);
	return is_free || has_room(&axes[fabsf(change.y) >= fabsf(change.x)]);
}

static void announce(const struct mover *mover, const char *phase, struct array *news) {
	const struct gesture_kind *kind = mover->kind;
	const struct spot holder = mover->node.page ? kind->holder(mover->node) : mover->node;
	json_t *params = json_pack("{s:s, s:s}", "kind", kind->name, "phase", phase);
	json_object_update(params, mover->names);
	const char *const properties[] = { kind->moves, kind->zooms };
	for (size_t i = 0; i < LENGTH(properties) && holder.page && properties[i]; i++) {
		size_t count;
		const float *values = spot_get(holder, properties[i], &count);
		json_object_set_new(
			params, properties[i], count == 1 ? float_write(*values) : floats_write(values, count));
	}
	news_add(news, NEWS_GESTURE, params);
}

bool mover_begin(struct mover *mover, const struct gesture_kind *kind, struct spot node, struct array *news) {
	if (!bookmark_set(&mover->bookmark, node)) {
		return false;
	}
	*mover =
		(struct mover){ MOVER_HELD, kind, mover->bookmark, node, .names = describe_spot(kind->holder(node)) };
	if (kind->is_clamped) {
		struct axis axes[2];
		measure_within_limits(mover, axes);
		store(mover, axes);
	}
	announce(mover, "begin", news);
	return true;
}

void mover_end(struct mover *mover, struct array *news) {
	announce(mover, "end", news);
	json_decref(mover->names);
	bookmark_finish(&mover->bookmark);
	*mover = (struct mover){ 0 };
}

bool mover_refresh(struct mover *mover, struct painting *painting) {
	mover->node = bookmark_follow(&mover->bookmark, painting);
	return mover->node.page && mover->kind->holder(mover->node).page;
}

void mover_follow(struct mover *mover, struct point from, struct point to, double factor) {
	const struct gesture_kind *kind = mover->kind;
	if (kind->zoom && factor != 1) {
		kind->zoom(mover->node, factor, from);
	}
	const struct point change =
		matrix_apply(kind->gearing(mover->node), (struct point){ to.x - from.x, to.y - from.y });
	struct axis axes[2];
	measure(kind, mover->node, axes);
	axis_drag(&axes[0], change.x);
	axis_drag(&axes[1], change.y);
	store(mover, axes);
}

static void start_gliding(struct mover *mover, const struct axis axes[2], uint64_t time_ns) {
	store(mover, axes);
	mover->time_ns = mover->state == MOVER_GLIDING ? mover->time_ns : time_ns;
	mover->state = MOVER_GLIDING;
}

void mover_let_go(struct mover *mover, struct point velocity, uint64_t time_ns) {
	const struct point speed = matrix_apply(mover->kind->gearing(mover->node), velocity);
	struct axis axes[2];
	measure(mover->kind, mover->node, axes);
	mover->glides[0] = glide_flick(&axes[0], has_room(&axes[0]) ? speed.x : 0);
	mover->glides[1] = glide_flick(&axes[1], has_room(&axes[1]) ? speed.y : 0);
	start_gliding(mover, axes, time_ns);
}

void mover_wheel(struct mover *mover, struct point distance, struct point at, uint64_t time_ns) {
	const struct gesture_kind *kind = mover->kind;
	struct point change = { 0 };
	if (kind->zoom) {
		kind->zoom(mover->node, exp2(-distance.y / WHEEL_PIXELS_PER_DOUBLING), at);
	} else {
		change = matrix_apply(kind->gearing(mover->node), (struct point){ -distance.x, -distance.y });
	}
	struct axis axes[2];
	measure_within_limits(mover, axes);
	mover->glides[0] = glide_nudge(&axes[0], mover->glides[0], change.x);
	mover->glides[1] = glide_nudge(&axes[1], mover->glides[1], change.y);
	start_gliding(mover, axes, time_ns);
}

bool mover_glide(struct mover *mover, uint64_t time_ns) {
	const struct gesture_kind *kind = mover->kind;
	const float *values = values_of(kind, mover->node);
	if (values[0] != (float)mover->left_at[0] || values[1] != (float)mover->left_at[1] ||
		spot_animates(kind->holder(mover->node), kind->moves)) {
		return false;
	}
	const double seconds = time_ns > mover->time_ns ? (double)(time_ns - mover->time_ns) / 1e9 : 0;
	mover->time_ns = MAX(mover->time_ns, time_ns);
	struct axis axes[2];
	measure(kind, mover->node, axes);
	bool goes_on = false;
	for (int i = 0; i < 2; i++) {
		axes[i].value = mover->left_at[i];
		goes_on |= glide_step(&mover->glides[i], &axes[i], seconds);
	}
	store(mover, axes);
	return goes_on && isfinite((float)(axes[0].value + axes[1].value));
}

bool mover_is_fast(const struct mover *mover) {
	return hypot(mover->glides[0].velocity, mover->glides[1].velocity) >
		FAST_PIXELS_PER_SECOND * matrix_largest_scale(mover->kind->gearing(mover->node));
}
