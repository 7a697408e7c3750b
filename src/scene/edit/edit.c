#include "scene/edit/edit.h"

#include "scene/edit/transaction.h"
#include "scene/motion/animate.h"
#include "scene/reading/spelling.h"

void **edit_slot(const struct edit *edit, void **slot) {
	if (!edit->transaction) {
		return slot;
	}
	struct claim *claim = transaction_claim(edit->transaction, edit->reader, slot);
	return claim ? &claim->latest : NULL;
}

bool edit_change(const struct edit *edit, struct change *change) {
	change->tree = edit->tree;
	const bool is_local = change->kind == CHANGE_ELEMENT || change->kind == CHANGE_SPELLING;
	// The rest go through the tree, which may be on display though the node is new.
	if (edit->transaction || (!is_local && edit->reader->layer->is_built)) {
		return transaction_add_change(edit->reader, change, edit->reader->transaction);
	}
	if (change->kind == CHANGE_ELEMENT) {
		element_store(change);
	} else if (change->kind == CHANGE_SPELLING) {
		spelling_change(change);
	} else {
		change_apply(change, 0);
	}
	change_finish(change);
	return true;
}

bool edit_refresh(const struct edit *edit, const struct entry *entry) {
	return edit_change(edit,
		&(struct change){ .kind = CHANGE_ANIMATION,
			.element = entry_element(entry),
			.node = entry_node(entry),
			.property = &refresh_property });
}
