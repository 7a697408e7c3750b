#include "scene/edit/relink.h"

#include "scene/motion/animate.h"

// Indices are spread out, so that new elements can nearly always be numbered without moving the others.
#define WIDE_STEP (UINT64_C(1) << 40)
#define NARROW_STEP (UINT64_C(1) << 20)
#define END_INDEX (UINT64_C(1) << 62)

// Goes through `top` and all below it in document order. With no `top`, it goes on to the end of the page.
#define NEXT_BELOW(item, top) \
	({ \
		__typeof__(item) next_ = (item)->first_child; \
		for (__typeof__(item) at_ = (item); !next_ && at_ != (top); at_ = at_->parent) { \
			next_ = at_->next_sibling; \
		} \
		next_; \
	})

static struct element *next_element(struct element *element, const struct element *top) {
	return NEXT_BELOW(element, top);
}

static struct node *next_node(struct node *node, const struct node *top) {
	return NEXT_BELOW(node, top);
}

#define FOR_EACH_ELEMENT(item, top) for (struct element *item = (top); item; item = next_element(item, top))

static struct node *spatial_parent(const struct entry *parent) {
	return parent->kind == ENTRY_NODE ? parent->node : parent->element->view.root;
}

void relink_attach(struct entry *entry, struct entry *parent, struct entry *before) {
	if (entry->kind == ENTRY_NODE) {
		node_link(spatial_parent(parent), entry->node, entry_node(before));
		return;
	}
	struct element *element = entry->element;
	struct element **last = before ? &before->element->previous_sibling : &parent->element->last_child;
	element->parent = parent->element;
	element->next_sibling = entry_element(before);
	element->previous_sibling = *last;
	*(*last ? &(*last)->next_sibling : &element->parent->first_child) = element;
	*last = element;
}

static void detach_element(struct element *element) {
	struct element *parent = element->parent;
	*(element == parent->first_child ? &parent->first_child : &element->previous_sibling->next_sibling) =
		element->next_sibling;
	*(element == parent->last_child ? &parent->last_child : &element->next_sibling->previous_sibling) =
		element->previous_sibling;
	element->parent = element->previous_sibling = element->next_sibling = NULL;
}

// Views

static void change_views(struct tree *tree) {
	for (size_t i = 0; i < tree->view_count; i++) {
		tree->views[i]->view.number = i;
	}
	tree->is_restructured = tree->have_views_changed = true;
	tree->is_framed = false;
}

static void list_view(struct tree *tree, struct element *view) {
	size_t i = tree->view_count++;
	for (; i > 0 && tree->views[i - 1]->index > view->index; i--) {
		tree->views[i] = tree->views[i - 1];
	}
	tree->views[i] = view;
	change_views(tree);
}

static void unlist_view(struct tree *tree, const struct element *view) {
	tree->view_count--;
	for (size_t i = view->view.number; i < tree->view_count; i++) {
		tree->views[i] = tree->views[i + 1];
	}
	change_views(tree);
}

// Document order

// With no `end`, to that of the page.
static void number(struct element *element, const struct element *end, uint64_t index, uint64_t step) {
	for (; element != end; element = next_element(element, NULL), index += step) {
		element->index = index;
	}
}

static uint64_t index_before(const struct element *element) {
	const struct element *last = element->previous_sibling;
	while (last && last->last_child) {
		last = last->last_child;
	}
	return (last ?: element->parent)->index;
}

static struct element *element_after(const struct element *top) {
	while (top && !top->next_sibling) {
		top = top->parent;
	}
	return top ? top->next_sibling : NULL;
}

static uint64_t index_of(const struct element *element) {
	return element ? element->index : END_INDEX;
}

// Where there is no room, those that follow make way. Taking them in until each gets a step as large as their
// number (Dietz and Sleator's rule) moves only a logarithmic number for each that is added, on average.
static void number_between(struct tree *tree, struct element *top) {
	uint64_t count = 0;
	FOR_EACH_ELEMENT(element, top) {
		count++;
	}
	const uint64_t low = index_before(top);
	struct element *end = element_after(top);
	uint64_t step = MIN((index_of(end) - low) / (count + 1), NARROW_STEP);
	// The room is left on the side where a list that is growing will want it.
	if (step > 0) {
		const bool is_at_front = !top->previous_sibling && top->next_sibling;
		number(top, end, is_at_front ? end->index - count * step : low + step, step);
		return;
	}
	while (end && step < count) {
		end = next_element(end, NULL);
		count++;
		step = MIN((index_of(end) - low) / (count + 1), WIDE_STEP);
	}
	if (step < count) {
		number(tree->page->root, NULL, 0, WIDE_STEP);
	} else {
		number(top, end, low + step, step);
	}
}

static void list_views(struct tree *tree, struct element *top) {
	FOR_EACH_ELEMENT(element, top) {
		if (element->type == ELEMENT_VIEW) {
			list_view(tree, element);
		}
	}
}

void relink_begin(struct tree *tree) {
	number(tree->page->root, NULL, 0, WIDE_STEP);
	list_views(tree, tree->page->root);
}

// Leaving

static void forget_nodes(struct node *top) {
	for (struct node *node = top; node; node = next_node(node, top)) {
		animations_end(&node->animations, node, NULL, 0);
		if (node->entry) {
			node->entry->has_left = true;
		}
	}
}

static void forget_element(struct element *element) {
	animations_end(&element->animations, element, NULL, 0);
	tree_unlist_animated(element);
	if (element->touches && !element->entry->has_left) {
		LIST_REMOVE(element, touched_link);
	}
	element->touches = TOUCH_SELF; // so that no later touch lists it again
	element->entry->has_left = true;
}

void relink_forget_drawing(const struct drawing *drawing) {
	// Other images may share one whose parts nobody can name.
	FOR_EACH_ELEMENT(element, drawing && drawing->has_parts ? drawing->root : NULL) {
		forget_element(element);
	}
}

static void forget_elements(struct element *top) {
	FOR_EACH_ELEMENT(element, top) {
		forget_element(element);
		element_orphan_instances(element);
		if (element->type == ELEMENT_VIEW) {
			forget_nodes(element->view.root);
		} else if (element->type == ELEMENT_IMAGE) {
			relink_forget_drawing(element->image.picture->drawing);
		}
	}
}

// Changes

// Comes before an element is detached, and after it is attached.
static void touch_family(struct tree *tree, const struct element *element, int64_t time_ns) {
	element_break_bundles(element->previous_sibling ?: element);
	element_break_bundles(element);
	element_break_bundles(element->next_sibling ?: element);
	element_touch(tree, element->parent, TOUCH_CHILDREN);
	element_refresh(tree, element->parent, time_ns);
}

static void relink_element(struct change *change, int64_t time_ns) {
	struct tree *tree = change->tree;
	struct element *top = change->entry->element;
	FOR_EACH_ELEMENT(element, top) {
		if (element->type == ELEMENT_VIEW && change->kind != CHANGE_ADD) {
			unlist_view(tree, element);
		} else if (element->type == ELEMENT_IMAGE && change->kind == CHANGE_ADD) {
			element->image.start_ns = time_ns;
		} else if (element->type == ELEMENT_TEXT && change->kind == CHANGE_ADD) {
			element->text->start_ns = time_ns;
		}
	}
	if (change->kind != CHANGE_ADD) {
		touch_family(tree, top, time_ns);
		detach_element(top);
	}
	if (change->kind == CHANGE_REMOVE) {
		forget_elements(top);
		return;
	}
	relink_attach(change->entry, change->link.parent, change->link.before);
	number_between(tree, top);
	list_views(tree, top);
	touch_family(tree, top, time_ns);
	element_touch(tree, top, TOUCH_STRUCTURE | TOUCH_STYLE);
	element_refresh(tree, top, time_ns);
}

static void touch_node(struct tree *tree, struct node *node, int64_t time_ns) {
	node_change(
		&(struct change){
			.kind = CHANGE_ANIMATION, .tree = tree, .node = node, .property = &refresh_property },
		time_ns);
	node_touch(tree, node, true);
}

static void relink_node(struct change *change, int64_t time_ns) {
	struct node *node = change->entry->node;
	if (change->kind != CHANGE_ADD) {
		touch_node(change->tree, node, time_ns);
		node_unlink(node);
	}
	if (change->kind == CHANGE_REMOVE) {
		forget_nodes(node);
		return;
	}
	relink_attach(change->entry, change->link.parent, change->link.before);
	touch_node(change->tree, node, time_ns);
}

void relink_change(struct change *change, int64_t time_ns) {
	(change->entry->kind == ENTRY_NODE ? relink_node : relink_element)(change, time_ns);
}
