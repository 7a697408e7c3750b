// A <use> is drawn as a copy, since it passes on more than a `use` node does: fonts, currentColor, markers
// and sizes. Where that made no difference, the copy then gives way to a `use` node, which follows updates.
#include "rasterd-decode/output.h"
#include "rasterd-decode/svg/import.h"

struct instance {
	struct svg_element *use, *target;
	json_t *siblings; // the list that holds the copy alone
	bool is_alike;
};

static size_t count_expanded(struct svg_document *document, struct svg_element *element, int depth) {
	if (element->expanded_count > 0 || depth > SVG_MAX_DEPTH) {
		return element->expanded_count;
	}
	size_t count = element->expanded_count = 1; // which is all that a cycle finds
	struct svg_element *target = svg_is(element, "use") ? svg_find_href(document, element) : NULL;
	count += target ? count_expanded(document, target, depth + 1) : 0;
	for (struct svg_element *child = element->first_child; child && count <= SVG_MAX_ELEMENTS;
		 child = child->next) {
		count += count_expanded(document, child, depth + 1);
	}
	if (count > SVG_MAX_ELEMENTS) {
		output_failure(
			"the SVG file is too complex: <use> makes more than %d elements of it", SVG_MAX_ELEMENTS);
	}
	return element->expanded_count = count;
}

void svg_check_expansion(struct svg_document *document) {
	count_expanded(document, svg_element_at(document, 0), 0);
}

struct svg_part svg_convert_use(const struct svg_context *context) {
	struct svg_element *target = svg_find_href(context->document, context->element);
	if (!target) {
		return (struct svg_part){ 0 };
	}
	struct svg_context copy = *context;
	copy.is_copy = true;
	struct svg_part part = svg_convert_row(&copy, target, true);
	json_t *siblings = json_object_get(part.node, "children");
	if (json_array_size(siblings) > 0 && !context->is_clip) {
		*(struct instance *)svg_push(&context->import->instances, sizeof(struct instance)) =
			(struct instance){ context->element, target, json_incref(siblings), false };
	}
	return part;
}

// What is not drawn where it stands is defined as its first user draws it.
static void define_original(const struct svg_context *outside, struct instance instance) {
	struct svg_context context = svg_enter_in_place(outside, instance.use);
	context.is_copy = false;
	json_array_append_new(outside->import->definitions, svg_convert(&context, instance.target).node);
}

void svg_share_instances(const struct svg_context *outside) {
	const struct array *list = &outside->import->instances;
	for (size_t i = 0, count = list->count; i < count; i++) {
		struct instance instance = ((struct instance *)list->items)[i];
		if (!instance.target->node) {
			define_original(outside, instance);
		}
	}
	struct instance *instances = list->items;
	for (size_t i = 0; i < list->count; i++) {
		instances[i].is_alike =
			json_equal(json_array_get(instances[i].siblings, 0), instances[i].target->node);
	}
	for (size_t i = 0; i < list->count; i++) {
		const char *id = instances[i].is_alike ? svg_id(outside->document, instances[i].target) : NULL;
		if (id) {
			json_array_set_new(instances[i].siblings, 0, json_pack("{ss ss}", "type", "use", "node", id));
		}
	}
}
