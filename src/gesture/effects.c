#include "gesture/effects.h"

#include "scene/pressed.h"

static struct wearer wearer_at(struct spot spot) {
	return spot.page ? (struct wearer){ spot.page->tree, spot.instance->element, spot_node(spot) }
					 : (struct wearer){ 0 };
}

static struct spot pressed_by(struct contact *contact, struct painting *painting) {
	const struct spot button = contact_is_on_node(contact) ? button_of(contact->node) : (struct spot){ 0 };
	if (button.page && contact->state == CONTACT_DRAGGING) {
		contact_check_inside(contact, painting);
	}
	return contact->is_inside ? button : (struct spot){ 0 };
}

bool effects_follow(struct effects *effects, struct steering *steering, struct painting *painting) {
	bool has_changed = false;
	for (size_t i = 0; i < MAX_CONTACTS; i++) {
		const struct wearer pressed = wearer_at(pressed_by(&steering->contacts[i], painting));
		has_changed |=
			pressed.element != effects->pressed[i].element || pressed.node != effects->pressed[i].node;
		effects->pressed[i] = pressed;
	}
	for (size_t i = 0; i < MAX_MOVERS; i++) {
		const struct mover *mover = &steering->movers[i];
		const bool may_stretch = mover->state != MOVER_IDLE && mover->kind->is_clamped;
		effects->stretched[i] = may_stretch ? wearer_at(mover->node) : (struct wearer){ 0 };
	}
	return has_changed;
}

void effects_show(const struct effects *effects, bool are_shown) {
	for (const struct wearer *list = effects->stretched; list < effects->stretched + MAX_MOVERS; list++) {
		if (list->element) {
			list->element->handling.is_stretched = are_shown;
			element_touch(list->tree, list->element, 0);
		}
	}
	for (const struct wearer *button = effects->pressed; button < effects->pressed + MAX_CONTACTS; button++) {
		if (button->node) {
			node_show_pressed(button->tree, button->node, are_shown);
		} else if (button->element) {
			element_show_pressed(button->tree, button->element, are_shown);
		}
	}
}
