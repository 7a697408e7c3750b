// The life of an element: its defaults, the changes that reach it, and what it inherits.
#include <stdlib.h>
#include <string.h>

#include "scene/edit/relink.h"
#include "scene/motion/morph.h"
#include "scene/page/edit.h"
#include "scene/page/lettering.h"

static void *field_of(const struct element *element, const struct property *property) {
	return (char *)element + property->offset;
}

// Returns 0 for a property that is not inherited.
static uint32_t style_bit(const struct property *property) {
	bool is_inherited = property->offset - offsetof(struct element, style) < sizeof(struct style);
	return is_inherited ? UINT32_C(1) << (property - style_table.properties) : 0;
}

struct element *element_create(enum element_type type) {
	struct element *element = calloc(1, sizeof(*element));
	if (!element) {
		return NULL;
	}
	element->type = type;
	for (const struct property_table *table = &element_tables[type]; table; table = table->base) {
		for (size_t i = 0; i < table->count; i++) {
			const struct property *property = &table->properties[i];
			if (!(property->flags & PROPERTY_TEXT)) {
				property_store(property, &property->initial, element);
			}
		}
	}
	return element;
}

static void *content_of(const struct element *element) {
	switch (element->type) {
	case ELEMENT_POLYLINE:
	case ELEMENT_POLYGON:
		return element->points.list;
	case ELEMENT_PATH:
		return element->path;
	case ELEMENT_TEXT:
		return element->text;
	case ELEMENT_IMAGE:
		return element->image.picture;
	default:
		return NULL;
	}
}

void element_destroy(struct element *element) {
	animations_free(element->animations);
	shared_unref(element->style.fill.paint);
	shared_unref(element->style.stroke.paint);
	shared_unref(element->style.dash);
	shared_unref(element->clip.path);
	shared_unref(element->interaction.pressed);
	shared_unref(content_of(element));
	shared_unref(element->committed);
	if (element->type == ELEMENT_VIEW) {
		view_finish(&element->view);
	}
	free(element);
}

const struct ink *element_own_fill(const struct element *element) {
	return element->own_style & 1 ? &element->style.fill : NULL;
}

struct style style_cascade(const struct style *inherited, const struct element *element) {
	struct style style = *inherited;
	for (uint32_t bits = element->own_style; bits; bits &= bits - 1) {
		const struct property *property = &style_table.properties[__builtin_ctz(bits)];
		memcpy((char *)&style + property->offset - offsetof(struct element, style),
			field_of(element, property), property->size);
	}
	return style;
}

void element_touch(struct tree *tree, struct element *element, unsigned touches) {
	if (!element->touches) {
		LIST_INSERT_HEAD(&tree->touched, element, touched_link);
	}
	element->touches |= TOUCH_SELF | touches;
}

void element_store(struct change *change) {
	struct element *element = change->element;
	const struct property *property = change->property;
	union value old = { 0 };
	memcpy(&old, field_of(element, property), property->size);
	property_store(property, &change->value, element);
	change->value = old;
	uint32_t bit = style_bit(property);
	element->own_style = change->is_unset ? element->own_style & ~bit : element->own_style | bit;
}

static unsigned replace_picture(struct change *change, int64_t time_ns) {
	const struct picture *old = change->value.shared;
	change->element->image.start_ns = time_ns;
	relink_forget_drawing(old->drawing);
	return old->drawing || change->element->image.picture->drawing ? TOUCH_STRUCTURE : 0;
}

static unsigned set_property(struct change *change, int64_t time_ns) {
	const struct property *property = change->property;
	if (property->flags & PROPERTY_TEXT) {
		lettering_release(change->element->text, property);
		return 0;
	}
	element_store(change);
	if (change->element->type == ELEMENT_IMAGE &&
		property->offset == offsetof(struct element, image.picture)) {
		return replace_picture(change, time_ns);
	}
	if (change->element->type == ELEMENT_TEXT && property->offset == offsetof(struct element, text)) {
		const struct shared_text *old = change->value.shared;
		change->element->text->start_ns = change->element->text->is_same ? old->start_ns : time_ns;
		lettering_carry_over(old, change->element->text);
	}
	return property->read == read_element ? TOUCH_STRUCTURE : 0;
}

// Makes an inherited property the element's own, with the value that shows, for an animation to start from.
static void adopt_style(struct element *element, struct animation *animation) {
	const struct property *property = animation->property;
	const struct element *owner = element;
	while (owner->parent &&
		!(owner->own_style & style_bit(property) && (owner == element || element_is_container(owner)))) {
		owner = owner->parent;
	}
	element->own_style |= style_bit(property);
	if (animation->kind == ANIMATION_MORPH) {
		morph_start(animation, owner);
		return;
	}
	if (property->read != read_ink) {
		memmove(field_of(element, property), field_of(owner, property), property->size);
		return;
	}
	// No colour stands for a gradient, so that is cut short. From none, the colour fades in.
	const struct ink shown = *(const struct ink *)field_of(owner, property);
	struct ink *ink = field_of(element, property);
	shared_unref(ink->paint);
	*ink = (struct ink){ 0 };
	memcpy(ink->color, shown.paint || shown.is_none ? animation->to : shown.color, sizeof(ink->color));
	ink->color[3] = shown.is_none ? 0 : ink->color[3];
}

bool element_inherits(const struct property *property) {
	return style_bit(property);
}

void element_list_if_animated(struct tree *tree, struct element *element) {
	tree_unlist_animated(element);
	if (element->animations) {
		LIST_INSERT_HEAD(&tree->animated, element, animated_link);
		element->is_animated = true;
	}
}

void element_refresh(struct tree *tree, struct element *element, int64_t time_ns) {
	for (; element; element = element->parent) {
		if (element->animations && animations_refresh(element->animations, element, tree, time_ns)) {
			element_touch(tree, element, 0);
			element_list_if_animated(tree, element);
		}
	}
}

void element_change(struct change *change, int64_t time_ns) {
	struct element *element = change->element;
	const struct property *property = change->property;
	unsigned touches = !property || style_bit(property) ? TOUCH_STYLE : 0;
	struct animation *animation = animations_admit(&element->animations, element, change, time_ns);
	if (animation) {
		if (touches & TOUCH_STYLE) {
			adopt_style(element, animation);
		} else if (animation->kind == ANIMATION_MORPH) {
			morph_start(animation, element);
		} else if (property->read == read_clip && element->clip.kind != CLIP_RECT) {
			// No rectangle stands for another kind, so that is cut short. Its path stays until it is
			// replaced.
			element->clip.kind = CLIP_RECT;
			memcpy(element->clip.rect, animation->to, sizeof(element->clip.rect));
		}
		animation_start(&element->animations, element, animation, change->tree, time_ns);
	}
	touches |= change->kind == CHANGE_ELEMENT ? set_property(change, time_ns) : 0;
	element_touch(change->tree, element, touches);
	element_list_if_animated(change->tree, element);
	element_refresh(change->tree, element->parent, time_ns);
}
