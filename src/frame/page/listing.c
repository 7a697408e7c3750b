#include "frame/page/listing.h"

#include "frame/page/wrapping.h"

void listing_begin(struct listing *listing) {
	*listing = (struct listing){ .items = listing->items };
	listing->items.count = 0;
}

void listing_add_item(struct listing *listing, const struct raster_item *item) {
	struct raster_item *added = array_push(&listing->items, sizeof(*added));
	if (added) {
		*added = *item;
	} else {
		listing->has_failed = true;
	}
}

void listing_add_color(struct listing *listing, struct area area, const float color[4]) {
	if (color[3] > 0) {
		listing_add_item(listing,
			&(struct raster_item){
				.rect = area_rect(area), .color = { color[0], color[1], color[2], color[3] } });
	}
}

static void add_mark(
	struct listing *listing, enum raster_item_kind kind, struct area area, struct raster_group group) {
	listing_add_item(listing, &(struct raster_item){ .kind = kind, .rect = area_rect(area), .group = group });
}

void listing_begin_fade(struct listing *listing, struct area area, float share) {
	add_mark(
		listing, RASTER_ITEM_BEGIN_GROUP, area, (struct raster_group){ .opacity = 1, .is_isolated = true });
	add_mark(listing, RASTER_ITEM_BEGIN_GROUP, area, (struct raster_group){ .opacity = 1 - share });
}

void listing_turn_fade(struct listing *listing, struct area area, float share) {
	add_mark(listing, RASTER_ITEM_END_GROUP, area, (struct raster_group){ 0 });
	add_mark(listing, RASTER_ITEM_BEGIN_GROUP, area,
		(struct raster_group){ .opacity = share, .is_isolated = true, .is_added = true });
}

void listing_end_fade(struct listing *listing, struct area area) {
	add_mark(listing, RASTER_ITEM_END_GROUP, area, (struct raster_group){ 0 });
	add_mark(listing, RASTER_ITEM_END_GROUP, area, (struct raster_group){ 0 });
}

// A view that covers the colour before it shares its coat.
static bool share_coat(struct listing *listing, const struct raster_item *item) {
	if (listing->items.count == 0) {
		return false;
	}
	struct raster_item *last = (struct raster_item *)listing->items.items + listing->items.count - 1;
	if (last->kind != RASTER_ITEM_COAT || last->view ||
		!same_bytes(&last->rect, &item->rect, sizeof(item->rect))) {
		return false;
	}
	last->view = item->view;
	return true;
}

static void add_artwork(
	struct listing *listing, const struct instance *instance, const struct tile_choice *choice) {
	const struct artwork *artwork = &instance->artwork;
	if (artwork->items.count == 0 || !tile_choice_meets(choice, area_widen(artwork->area, instance->reach))) {
		return;
	}
	const struct raster_item *items = artwork->items.items;
	for (size_t i = 0; i < artwork->items.count; i++) {
		if (!items[i].view || !share_coat(listing, &items[i])) {
			listing_add_item(listing, &items[i]);
		}
	}
}

// Slides that are not showing have no area, and nor have their bundles.
// NOLINTNEXTLINE(misc-no-recursion): bundles are only a few deep.
static void add_slide(struct listing *listing, const struct instance *group, const struct element *slide,
	const struct tile_choice *choice) {
	FOR_EACH_CHILD(child, group) {
		if (child->role == ROLE_BUNDLE && !area_is_empty(child->area)) {
			add_slide(listing, child, slide, choice);
		} else if (child->role == ROLE_CHILD && child->element == slide) {
			listing_add_tree(listing, child, choice);
		}
	}
}

static void add_slides(
	struct listing *listing, const struct instance *group, const struct tile_choice *choice) {
	const struct brood *brood = group->brood;
	const struct area area = brood->setting.space.clip;
	listing_begin_fade(listing, area, brood->fade);
	add_slide(listing, group, brood->setting.showing.current, choice);
	listing_turn_fade(listing, area, brood->fade);
	add_slide(listing, group, brood->setting.showing.next, choice);
	listing_end_fade(listing, area);
}

static void add_content(
	struct listing *listing, const struct instance *instance, const struct tile_choice *choice) {
	if (instance->brood && instance->brood->setting.showing.next) {
		add_slides(listing, instance, choice);
		return;
	}
	add_artwork(listing, instance, choice);
	FOR_EACH_CHILD(child, instance) {
		if (child->role != ROLE_MASK) {
			listing_add_tree(listing, child, choice);
		}
	}
}

static void add_clipped(
	struct listing *listing, const struct instance *instance, const struct tile_choice *choice) {
	const struct wrapping *wrapping = instance->wrapping;
	const struct raster_rect rect = area_rect(wrapping->content);
	struct raster_item clip = wrapping->clip;
	clip.rect = rect;
	listing_add_item(
		listing, &(struct raster_item){ .kind = RASTER_ITEM_BEGIN_GROUP, .rect = rect, .group.opacity = 1 });
	add_content(listing, instance, choice);
	listing_add_item(listing, &(struct raster_item){ .kind = RASTER_ITEM_BEGIN_MASK, .rect = rect });
	listing_add_item(listing, &clip);
	listing_add_item(listing, &(struct raster_item){ .kind = RASTER_ITEM_END_GROUP, .rect = rect });
}

static void add_wrapped(
	struct listing *listing, const struct instance *instance, const struct tile_choice *choice) {
	const struct wrapping *wrapping = instance->wrapping;
	const struct element *element = instance->element;
	const struct raster_rect rect = area_rect(instance->area);
	if (wrapping->has_group) {
		listing_add_item(listing,
			&(struct raster_item){ .kind = RASTER_ITEM_BEGIN_GROUP, .rect = rect, .group = wrapping->group });
	}
	if (wrapping->has_shadow && !area_is_empty(rect_area(wrapping->shadow.rect))) {
		listing_add_item(listing, &wrapping->shadow);
	}
	if (!area_is_empty(wrapping->content)) {
		(wrapping->has_clip ? add_clipped : add_content)(listing, instance, choice);
	}
	if (element->mask) {
		listing_add_item(listing,
			&(struct raster_item){ .kind = RASTER_ITEM_BEGIN_MASK,
				.rect = rect,
				.masks_by_luminance = element->mask_mode == MASK_LUMINANCE });
		listing_add_tree(listing, &instance->brood->children[instance->brood->count - 1], choice);
	}
	if (wrapping->has_group) {
		listing_add_item(listing, &(struct raster_item){ .kind = RASTER_ITEM_END_GROUP, .rect = rect });
	}
}

void listing_add_tree(
	struct listing *listing, const struct instance *root, const struct tile_choice *choice) {
	listing->visited++;
	if (!footprints_meet(&root->footprint, &choice->footprint) || area_is_empty(root->area)) {
		return;
	}
	(root->is_wrapped ? add_wrapped : add_content)(listing, root, choice);
}
