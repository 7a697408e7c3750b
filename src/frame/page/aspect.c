#include "frame/page/aspect.h"

#include "base/util.h"

// Whether a side is meant to be 0, rather than passing through that in an animation.
static bool stays_zero(const struct element *element, int axis) {
	float low[LENGTH(element->size)];
	float high[LENGTH(element->size)];
	high[axis] = element->size[axis];
	for (const struct animation *animation = element->animations; animation; animation = animation->next) {
		if (animation->count > 0 && animation->offset == offsetof(struct element, size)) {
			animation_range(animation, low, high);
		}
	}
	return element->size[2] == 0 && high[axis] == 0;
}

void aspect_follow(const struct element *image, struct bounds *box) {
	const float *natural = image->image.picture->size;
	if (stays_zero(image, 0)) {
		box->right = box->bottom * natural[0] / natural[1];
	} else if (stays_zero(image, 1)) {
		box->bottom = box->right * natural[1] / natural[0];
	}
}
