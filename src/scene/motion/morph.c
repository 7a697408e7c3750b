#include "scene/motion/morph.h"

#include <stdlib.h>
#include <string.h>

#include "scene/motion/animate.h"
#include "scene/page/edit.h"
#include "scene/page/lettering.h"

struct numbers {
	float *floats;
	size_t count;
};

// Of a gradient, a dash or points. Any other paint has none, and nor has NULL.
static struct numbers numbers_of(const struct property *property, void *shared) {
	if (!shared) {
		return (struct numbers){ 0 };
	}
	if (property->read == read_ink) {
		const struct paint *paint = shared;
		return (struct numbers){ (float *)paint->numbers, gradient_count_floats(paint) };
	}
	if (property->read == read_dashes) {
		struct dash_list *dash = shared;
		return (struct numbers){ dash->lengths, dash->count };
	}
	const struct point_list *list = shared;
	return (struct numbers){ (float *)list->points, 2 * list->count };
}

bool morph_is_needed(const struct property *property, const union value *value) {
	return (property->flags & PROPERTY_TEXT) ||
		((property->read == read_ink || (property->flags & PROPERTY_LIST)) &&
			numbers_of(property, value->shared).count > 0);
}

static void *create_list(const struct property *property, size_t count) {
	const bool is_dash = property->read == read_dashes;
	struct shared *shared =
		calloc(1, (is_dash ? sizeof(struct dash_list) : sizeof(struct point_list)) + count * sizeof(float));
	if (!shared) {
		return NULL;
	}
	shared->destroy = free;
	if (is_dash) {
		((struct dash_list *)shared)->count = count;
	} else {
		struct point_list *list = (struct point_list *)shared;
		list->points = (struct point *)(list + 1);
		list->count = count / 2;
	}
	return shared;
}

struct animation *morph_create(const struct property *property, const union value *model, const char *id) {
	const bool is_text = property->flags & PROPERTY_TEXT;
	const size_t count = is_text ? property->size / sizeof(float) : numbers_of(property, model->shared).count;
	struct animation *morph = animation_create_sized(ANIMATION_MORPH, property, id, count);
	if (!morph || is_text) {
		return morph;
	}
	morph->made = property->read == read_ink ? gradient_copy(model->ink.paint) : create_list(property, count);
	if (!morph->made) {
		animations_free(morph);
		return NULL;
	}
	return morph;
}

// A colour is the model's gradient with all its stops alike. With none, that gradient is clear.
static bool take_ink(const struct paint *model, const struct ink *ink, struct gradient_numbers *numbers) {
	const struct paint *paint = ink->paint && ink->paint->numbers ? ink->paint : model;
	const bool is_alike = paint->raster.kind == model->raster.kind && paint->units == model->units;
	*numbers = *(is_alike ? paint : model)->numbers;
	for (size_t i = 0; i < model->stop_count; i++) {
		struct raster_stop *stop = &numbers->stops[i];
		*stop = paint->numbers->stops[MIN(i, paint->stop_count - 1)];
		if (ink->is_none) {
			stop->color[3] = 0;
		} else if (!ink->paint) {
			memcpy(stop->color, ink->color, sizeof(stop->color));
		}
	}
	return !ink->paint || gradients_match(ink->paint, model);
}

// Too few points repeat the last, and too few lengths start again. With no dash, the gaps are shut.
static bool take_list(const struct animation *morph, struct numbers list, float *floats) {
	const bool is_dash = morph->property->read == read_dashes;
	for (size_t i = 0; i < morph->count; i++) {
		if (list.count == 0) {
			floats[i] = is_dash && i % 2 ? 0 : morph->to[i];
		} else {
			floats[i] = list.floats[is_dash || i < list.count ? i % list.count : list.count - 2 + i % 2];
		}
	}
	return list.count == morph->count;
}

bool morph_take(const struct animation *morph, const union value *value, float *floats) {
	if (!morph->made) {
		memcpy(floats, value->floats, morph->property->size);
		return true;
	}
	return morph->property->read == read_ink
		? take_ink(morph->made, &value->ink, (struct gradient_numbers *)floats)
		: take_list(morph, numbers_of(morph->property, value->shared), floats);
}

void morph_start(struct animation *morph, const struct element *owner) {
	const struct property *property = morph->property;
	union value shown = { 0 };
	if (morph->made) {
		memcpy(&shown, (const char *)owner + property->offset, property->size);
	} else if (owner->text) {
		lettering_start(owner->text, property, morph->to, shown.floats);
	}
	// A new element gets its text or its points later, and the first run comes here again.
	const bool has_content = morph->made ? shown.shared || property->read : owner->text != NULL;
	if (!morph->has_from && has_content) {
		morph_take(morph, &shown, morph->from);
		morph->has_from = true;
	}
}

static bool remake(struct animation *morph, const float *floats) {
	float *made = numbers_of(morph->property, morph->made).floats;
	if (memcmp(made, floats, morph->count * sizeof(float)) == 0) {
		return false;
	}
	memcpy(made, floats, morph->count * sizeof(float));
	if (morph->property->read == read_ink) {
		gradient_follow_numbers(morph->made);
	}
	return true;
}

static bool install(const struct animation *morph, struct element *element) {
	void **field = (void **)((char *)element + morph->property->offset);
	if (*field == morph->made) {
		return false;
	}
	shared_unref(*field);
	*field = shared_ref(morph->made);
	if (morph->property->read == read_ink) {
		*(struct ink *)field = (struct ink){ .paint = morph->made, .color = { 1, 1, 1, 1 } };
	} else if (morph->property->read != read_dashes) {
		element->points.sides = 0;
	}
	return true;
}

int64_t morph_run(struct animation *morph, int64_t time_ns, struct element *element) {
	float *floats = morph->to + morph->count;
	if (!morph->has_from) {
		morph_start(morph, element);
	}
	const int64_t until_ns = animation_sample(morph, time_ns, floats);
	if (morph->made) {
		morph->has_morphed = remake(morph, floats);
		morph->has_morphed |= install(morph, element);
	} else {
		morph->has_morphed = lettering_move(element->text, morph->property, floats);
	}
	return until_ns;
}
