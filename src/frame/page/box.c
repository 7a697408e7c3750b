#include "frame/page/box.h"

#include "frame/page/layout.h"
#include "frame/painting.h"

// Returns NULL unless the instance is shown.
static const struct page *page_of(const struct painting *painting, const struct instance *instance) {
	while (instance->is_shown && instance->parent) {
		instance = instance->parent;
	}
	for (size_t i = 0; instance->is_shown && i < painting->count; i++) {
		if (&painting->pages[i]->root == instance) {
			return painting->pages[i];
		}
	}
	return NULL;
}

bool box_find(void *painting, const struct element *element, float box[4]) {
	bool is_found = false;
	FOR_EACH_INSTANCE(instance, element) {
		// Its own place counts before any that a `use` gives it.
		const struct page *page =
			painting && (!is_found || instance->is_at_home) ? page_of(painting, instance) : NULL;
		if (page) {
			layout_content(instance, page->scenery.page_size); // for that measures its box
			const struct bounds around =
				matrix_apply_bounds(layout_matrix(instance, instance->box), instance->box);
			memcpy(box,
				(float[]){ around.left, around.top, around.right - around.left, around.bottom - around.top },
				4 * sizeof(float));
			is_found = true;
		}
	}
	return is_found;
}
