#include "scene/links.h"

#include <stdlib.h>
#include <string.h>

#include "scene/drawing.h"

// What an element comes to, once all that it brings in is expanded.
struct extent {
	uint32_t elements, views, levels;
};

struct link {
	uint32_t used, mask; // indices; the root's 0 is none
	struct extent imported;
};

struct links {
	struct shared shared;
	bool is_checked; // from then on it is immutable
	struct extent extent; // of the root
	struct link items[]; // for each element
};

static struct links *links_create(struct reader *reader, const struct drawing *drawing) {
	return reader_allocate(
		reader, sizeof(struct links) + drawing->elements.count * sizeof(struct link), free);
}

bool links_init(struct reader *reader, struct drawing *drawing) {
	drawing->links = links_create(reader, drawing);
	return drawing->links;
}

static struct links *latest_links(const struct edit *edit, struct drawing *drawing) {
	void **latest = edit_slot(edit, &drawing->links);
	return latest ? *latest : NULL;
}

static bool store(const struct edit *edit, const struct element *element, struct link link) {
	void **latest = edit_slot(edit, &element->drawing->links);
	if (!latest) {
		return false;
	}
	struct links *links = *latest;
	if (memcmp(&links->items[element->index], &link, sizeof(link)) == 0) {
		return true;
	}
	if (links->is_checked) {
		struct links *copy = links_create(edit->reader, element->drawing);
		if (!copy) {
			return false;
		}
		memcpy(copy->items, links->items, element->drawing->elements.count * sizeof(link));
		shared_unref(links);
		*latest = links = copy;
	}
	links->items[element->index] = link;
	return true;
}

bool links_refer(const struct edit *edit, const struct element *element, const struct property *property,
	const struct element *target) {
	const struct links *links = latest_links(edit, element->drawing);
	if (!links) {
		return false;
	}
	struct link link = links->items[element->index];
	*(property->offset == offsetof(struct element, mask) ? &link.mask : &link.used) =
		target ? target->index : 0;
	return store(edit, element, link);
}

bool links_import(const struct edit *edit, const struct element *image, struct drawing *imported) {
	const struct links *links = latest_links(edit, image->drawing);
	const struct links *inner = links && imported ? latest_links(edit, imported) : NULL;
	if (!links || (imported && !inner)) {
		return false;
	}
	struct link link = links->items[image->index];
	link.imported = inner ? inner->extent : (struct extent){ 0 };
	return store(edit, image, link);
}

// One step of a walk that is not from a parent to its child.
struct jump {
	const struct element *from, *to;
	const char *key;
};

struct survey {
	struct reader *reader;
	const struct place *place;
	const struct drawing *drawing;
	const struct links *links;
	struct extent *extents; // no levels until one is known, and no elements until it is begun
};

// Fills in `steps` backwards, and returns the place of the jump in the drawing's document.
static const struct place *place_of(struct jump jump, struct place *steps) {
	struct place *step = steps;
	*step = (struct place){ .key = jump.key };
	for (const struct element *element = jump.from; element->parent; element = element->parent) {
		size_t index = 0;
		for (const struct element *other = element->parent->first_child; other != element;
			 other = other->next_sibling) {
			index++;
		}
		step[0].parent = &step[1];
		step[1] = (struct place){ .parent = &step[2], .index = index };
		step[2] = (struct place){ .key = "children" };
		step += 2;
	}
	return steps;
}

static bool refuse_cycle(const struct survey *survey, struct jump jump) {
	struct place steps[2 * SCENE_MAX_ELEMENT_DEPTH + 1];
	return reader_invalid(survey->reader, survey->place ? survey->place : place_of(jump, steps),
		"%s would be drawn inside itself", quote(drawing_id(survey->drawing, jump.to)).text);
}

static bool refuse_extent(const struct survey *survey, int most, const char *what) {
	return reader_fail(survey->reader, survey->place ? survey->place : PLACE_KEY(NULL, "children"),
		SCENE_ERROR_LIMIT_EXCEEDED,
		"a scene may have at most %d %s, counting all that uses, masks and SVG files bring in", most, what);
}

static bool add_below(
	const struct survey *survey, struct extent *extent, struct extent below, uint32_t level) {
	extent->elements += below.elements;
	extent->views += below.views;
	extent->levels = MAX(extent->levels, below.levels + 1);
	if (level + below.levels > SCENE_MAX_ELEMENT_DEPTH) {
		return refuse_extent(survey, SCENE_MAX_ELEMENT_DEPTH, "levels of 2D nodes");
	}
	if (extent->views > SCENE_MAX_VIEWS) {
		return refuse_extent(survey, SCENE_MAX_VIEWS, "views");
	}
	// The root does not count.
	return extent->elements <= SCENE_MAX_ELEMENTS + 1 ||
		refuse_extent(survey, SCENE_MAX_ELEMENTS, "2D nodes");
}

// Finds the element's extent. `last` is the latest jump on the way to it.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it.
static bool measure(
	const struct survey *survey, const struct element *element, uint32_t level, struct jump last) {
	struct extent *known = &survey->extents[element->index];
	if (known->elements > 0) {
		return known->levels > 0 || refuse_cycle(survey, last);
	}
	known->elements = 1;
	const struct link *link = &survey->links->items[element->index];
	struct extent extent = { .elements = 1, .views = element->type == ELEMENT_VIEW };
	if (!add_below(survey, &extent, link->imported, level)) {
		return false;
	}
	const struct jump jumps[] = {
		{ element, drawing_element(survey->drawing, link->used), "node" },
		{ element, drawing_element(survey->drawing, link->mask), "mask" },
	};
	for (const struct jump *jump = jumps; jump < jumps + LENGTH(jumps); jump++) {
		if (jump->to->parent &&
			(!measure(survey, jump->to, level + 1, *jump) ||
				!add_below(survey, &extent, survey->extents[jump->to->index], level))) {
			return false;
		}
	}
	for (const struct element *child = element->first_child; child; child = child->next_sibling) {
		if (!measure(survey, child, level + 1, last) ||
			!add_below(survey, &extent, survey->extents[child->index], level)) {
			return false;
		}
	}
	*known = extent;
	return true;
}

bool links_check(const struct edit *edit, const struct place *place, struct drawing *drawing) {
	struct links *links = latest_links(edit, drawing);
	if (!links || links->is_checked) {
		return links;
	}
	struct extent *extents = calloc(drawing->elements.count, sizeof(*extents));
	if (!extents) {
		return reader_out_of_memory(edit->reader);
	}
	const struct survey survey = { edit->reader, place, drawing, links, extents };
	links->is_checked = measure(&survey, drawing->root, 0, (struct jump){ .from = drawing->root });
	links->extent = extents[0];
	free(extents);
	return links->is_checked;
}
