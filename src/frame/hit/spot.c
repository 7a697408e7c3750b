#include "frame/hit/spot.h"

#include <stdio.h>

#include "frame/world/orbit.h"
#include "scene/world/node.h"

static const struct placement *placement_of(struct spot spot) {
	return roster_placement(&spot.page->worlds.roster, spot.place);
}

struct node *spot_node(struct spot spot) {
	return spot.place ? placement_of(spot)->node : NULL;
}

void *spot_object(struct spot spot) {
	return spot.place ? (void *)spot_node(spot) : spot.instance->element;
}

struct spot spot_root(struct painting *painting, size_t position) {
	struct page *page = painting->pages[position];
	return page->is_leaving ? (struct spot){ 0 } : (struct spot){ page, &page->root, 0 };
}

struct spot spot_parent(struct spot spot) {
	if (spot.place) {
		spot.place = placement_of(spot)->depth > 1 ? placement_of(spot)->parent : 0;
		return spot;
	}
	do {
		spot.instance = spot.instance->parent;
	} while (spot.instance && spot.instance->role == ROLE_BUNDLE);
	return spot.instance ? spot : (struct spot){ 0 };
}

// NOLINTNEXTLINE(misc-no-recursion): bundles are a few levels deep.
static bool visit_instances(struct spot parent, spot_visitor *visit, void *context) {
	FOR_EACH_CHILD(child, parent.instance) {
		const struct spot next = { parent.page, child, 0 };
		if (child->is_shown && child->role != ROLE_MASK &&
			(child->role == ROLE_BUNDLE ? visit_instances(next, visit, context) : visit(next, context))) {
			return true;
		}
	}
	return false;
}

bool spot_visit_children(struct spot parent, spot_visitor *visit, void *context) {
	const struct element *element = parent.instance->element;
	if (element->type != ELEMENT_VIEW) {
		return visit_instances(parent, visit, context);
	}
	struct spot child = parent;
	child.place = parent.place ?: roster_view(&parent.page->worlds.roster, element->view.number)->root;
	const uint32_t end = placement_of(child)->end;
	for (child.place++; child.place < end; child.place = placement_of(child)->end) {
		if (placement_of(child)->is_visible && spot_node(child)->opacity > 0 && visit(child, context)) {
			return true;
		}
	}
	return false;
}

bool spot_is_within(struct spot spot, struct spot outer) {
	while (spot.page && !spot_equals(spot, outer)) {
		spot = spot_parent(spot);
	}
	return spot.page;
}

const struct interaction *spot_interaction(struct spot spot) {
	return spot.place ? &spot_node(spot)->interaction : &spot.instance->element->interaction;
}

// The image whose file an element is from, or none.
static struct spot image_of(struct spot part) {
	while (part.page && part.instance->role != ROLE_DRAWING) {
		part = spot_parent(part);
	}
	return part.page ? spot_parent(part) : part;
}

bool spot_id(struct spot spot, char id[SPOT_MAX_ID]) {
	const char *own = spot.place ? spot_node(spot)->id : spot.instance->element->id;
	const struct spot image = own && !spot.place ? image_of(spot) : (struct spot){ 0 };
	const char *prefix = image.page ? image.instance->element->id : "";
	if (!own || !prefix || (image.page && image_of(image).page)) {
		return false;
	}
	snprintf(id, SPOT_MAX_ID, "%s%s%s", prefix, image.page ? "/" : "", own);
	return true;
}

static struct spot camera_of(struct spot view) {
	const struct worlds *worlds = &view.page->worlds;
	const struct placement *camera = world_camera(worlds, view.instance->element);
	view.place = camera ? (uint32_t)(camera - roster_placement(&worlds->roster, 0)) : 0;
	return view;
}

struct spot spot_orbiter(struct spot spot) {
	const struct element *element = spot.instance->element;
	if (spot.place || element->type != ELEMENT_VIEW) {
		return (struct spot){ 0 };
	}
	const struct orbit *orbit = orbit_in_use(&spot.page->worlds, element);
	if (!orbit || !(orbit->is_on || element->view.orbit.is_on)) {
		return (struct spot){ 0 };
	}
	return orbit == &element->view.orbit ? spot : camera_of(spot);
}

static const struct property *property_of(struct spot spot, const char *name) {
	return property_named(
		spot.place ? &node_tables[spot_node(spot)->type] : &element_tables[spot.instance->element->type],
		name);
}

static struct animation **animations_of(struct spot spot) {
	return spot.place ? &spot_node(spot)->animations : &spot.instance->element->animations;
}

const float *spot_get(struct spot spot, const char *property, size_t *count) {
	const struct property *found = property_of(spot, property);
	if (count) {
		*count = found->size / sizeof(float);
	}
	return (const float *)((const char *)spot_object(spot) + found->offset);
}

bool spot_animates(struct spot spot, const char *property) {
	const struct property *found = property_of(spot, property);
	const struct animation *animation = *animations_of(spot);
	while (animation && (animation->property != found || animation->kind == ANIMATION_RULE)) {
		animation = animation->next;
	}
	return animation;
}

void spot_set(struct spot spot, const char *property, const float *values) {
	const struct property *found = property_of(spot, property);
	void *field = (char *)spot_object(spot) + found->offset;
	if (same_bytes(field, values, found->size) && !spot_animates(spot, property)) {
		return;
	}
	animations_end(animations_of(spot), spot_object(spot), found, spot.page->scenery.time_ns);
	memcpy(field, values, found->size);
	element_touch(spot.page->tree, spot.instance->element, 0);
}
