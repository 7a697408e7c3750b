#include "rasterd-decode/svg/selector.h"

#include <ctype.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode/svg/values.h"

enum { MAX_TESTS = 32, MAX_WORD = 256, TEST_COST = 4 };
enum { ID_WEIGHT = 1 << 16, CLASS_WEIGHT = 1 << 8, NAME_WEIGHT = 1 };

// A selector is a row of these, read from the right.
struct test {
	enum { ANY, NAME, ATTRIBUTE, FIRST_CHILD, ROOT, TO_ANCESTOR, TO_PARENT, TO_PREVIOUS } kind;
	char comparison; // of an attribute: one of = ~ | ^ $ *, or 0 if it only has to be there
	char name[MAX_WORD], value[MAX_WORD];
};

// These attributes are bulky, and hardly ever selected by, so the index leaves them out.
static const char geometry[] = "d points transform style x y width height";

struct key {
	char text[2 * MAX_WORD + 2];
};

static struct key make_key(const char *name, char comparison, const char *value, size_t length) {
	struct key key;
	snprintf(key.text, sizeof(key.text), "%.*s%c%.*s", MAX_WORD, name, comparison, (int)MIN(length, MAX_WORD),
		value);
	return key;
}

static void file_under(json_t *index, struct key key, json_t *element) {
	json_t *list = json_object_get(index, key.text);
	if (!list) {
		json_object_set_new_nocheck(index, key.text, list = json_array());
	}
	json_array_append(list, element);
}

json_t *svg_index_create(const struct svg_document *document) {
	json_t *index = json_object();
	for (size_t i = 0; i < document->elements.count; i++) {
		const struct svg_element *element = svg_element_at(document, i);
		json_t *number = json_integer((json_int_t)i);
		file_under(index, make_key(element->name, '<', "", 0), number);
		for (const char **attribute = element->attributes; *attribute; attribute += 2) {
			if (!svg_has_word(geometry, attribute[0])) {
				file_under(index, make_key(attribute[0], '=', attribute[1], strlen(attribute[1])), number);
			}
		}
		const char *classes = svg_attribute(element, "class");
		while (classes && *(classes += strspn(classes, SVG_SPACES))) {
			size_t length = strcspn(classes, SVG_SPACES);
			file_under(index, make_key("class", '~', classes, length), number);
			classes += length;
		}
	}
	return index;
}

// An identifier or a quoted string. A backslash makes the next character plain.
static bool take_word(const char **text, char word[MAX_WORD]) {
	const char *at = *text;
	int quote = *at == '"' || *at == '\'' ? *at++ : 0;
	size_t length = 0;
	while (*at && length + 1 < MAX_WORD &&
		(quote ? *at != quote : isalnum((unsigned char)*at) || strchr("-_\\", *at) || *at & 0x80)) {
		at += at[0] == '\\' && at[1];
		word[length++] = *at++;
	}
	word[length] = '\0';
	*text = at + (quote && *at == quote);
	return length + 1 < MAX_WORD && (quote || length > 0);
}

static bool take_attribute(const char **text, struct test *test) {
	*text += strspn(*text, SVG_SPACES);
	if (!take_word(text, test->name)) {
		return false;
	}
	if (svg_take(text, "]")) {
		return true;
	}
	test->comparison = **text;
	*text += **text && strchr("~|^$*", **text);
	if (!svg_take(text, "=")) {
		return false;
	}
	*text += strspn(*text, SVG_SPACES);
	return take_word(text, test->value) && svg_take(text, "]");
}

static bool take_test(const char **text, struct test *test, uint32_t *specificity) {
	*test = (struct test){ .kind = ATTRIBUTE };
	char first = **text;
	if (strchr(SVG_SPACES ">+", first)) {
		test->kind = svg_take(text, ">") ? TO_PARENT : svg_take(text, "+") ? TO_PREVIOUS : TO_ANCESTOR;
		*text += strspn(*text, SVG_SPACES);
		return true;
	}
	if (svg_take(text, "*")) {
		test->kind = ANY;
		return true;
	}
	*specificity += first == '#' ? ID_WEIGHT : strchr(".[:", first) ? CLASS_WEIGHT : NAME_WEIGHT;
	if (svg_take(text, "#") || svg_take(text, ".")) {
		snprintf(test->name, MAX_WORD, first == '#' ? "id" : "class");
		test->comparison = first == '#' ? '=' : '~';
		return take_word(text, test->value);
	}
	if (svg_take(text, "[")) {
		return take_attribute(text, test);
	}
	test->kind = svg_take(text, ":first-child") ? FIRST_CHILD : svg_take(text, ":root") ? ROOT : NAME;
	return test->kind != NAME || take_word(text, test->name);
}

static bool compare(const char *actual, char comparison, const char *value) {
	size_t length = strlen(value), actual_length = strlen(actual);
	switch (comparison) {
	case '=':
		return strcmp(actual, value) == 0;
	case '~':
		return svg_has_word(actual, value);
	case '|':
		return strncmp(actual, value, length) == 0 && (!actual[length] || actual[length] == '-');
	case '^':
		return length > 0 && strncmp(actual, value, length) == 0;
	case '$':
		return length > 0 && length <= actual_length && strcmp(actual + actual_length - length, value) == 0;
	case '*':
		return length > 0 && strstr(actual, value);
	default:
		return true;
	}
}

static const struct svg_element *previous_element(const struct svg_element *element) {
	return element->previous && !*element->previous->name ? element->previous->previous : element->previous;
}

static bool passes(struct svg_document *document, const struct svg_element *element, const struct test *tests,
	size_t count) {
	if (!element || count == 0) {
		return element;
	}
	svg_spend(document, TEST_COST);
	const struct test *test = &tests[--count];
	const char *actual;
	switch (test->kind) {
	case NAME:
		return strcmp(element->name, test->name) == 0 && passes(document, element, tests, count);
	case ATTRIBUTE:
		actual = svg_attribute(element, test->name);
		svg_spend(document, actual ? strlen(actual) / 8 : 0);
		return actual && compare(actual, test->comparison, test->value) &&
			passes(document, element, tests, count);
	case FIRST_CHILD:
		return !previous_element(element) && passes(document, element, tests, count);
	case ROOT:
		return !element->parent && passes(document, element, tests, count);
	case TO_ANCESTOR:
		while ((element = element->parent) && !passes(document, element, tests, count)) {
		}
		return element;
	case TO_PARENT:
		return passes(document, element->parent, tests, count);
	case TO_PREVIOUS:
		return passes(document, previous_element(element), tests, count);
	default:
		return passes(document, element, tests, count);
	}
}

// The elements to try: the listed ones, or all that is inside them.
struct search {
	const json_t *list;
	bool goes_inside;
};

static bool is_indexed(const struct test *test) {
	return test->kind == NAME || (test->comparison == '~' && strcmp(test->name, "class") == 0) ||
		(test->comparison == '=' && !svg_has_word(geometry, test->name));
}

// Starts from the test that the fewest elements pass.
static struct search plan_search(const json_t *index, const struct test *tests, size_t count) {
	struct search best = { json_object_get(index, make_key("svg", '<', "", 0).text), true };
	size_t fewest = SIZE_MAX;
	bool is_ancestor = false;
	for (const struct test *test = tests + count; test > tests && (--test)->kind != TO_PREVIOUS;) {
		is_ancestor |= test->kind == TO_ANCESTOR || test->kind == TO_PARENT;
		char comparison = test->kind == NAME ? '<' : test->comparison;
		const json_t *list =
			json_object_get(index, make_key(test->name, comparison, test->value, strlen(test->value)).text);
		if (is_indexed(test) && json_array_size(list) < fewest) {
			best = (struct search){ list, is_ancestor };
			fewest = json_array_size(list);
		}
	}
	return best;
}

bool svg_select(struct svg_document *document, const json_t *index, const char *selector,
	struct array *matches, uint32_t *specificity) {
	struct test tests[MAX_TESTS];
	size_t count = matches->count = *specificity = 0;
	while (*selector) {
		if (count == MAX_TESTS || !take_test(&selector, &tests[count++], specificity)) {
			return false;
		}
	}
	struct search search = plan_search(index, tests, count);
	size_t next = 0;
	for (size_t i = 0; count > 0 && i < json_array_size(search.list); i++) {
		const struct svg_element *start =
			svg_element_at(document, json_integer_value(json_array_get(search.list, i)));
		size_t end = search.goes_inside ? start->end : start->index + 1;
		for (next = MAX(next, start->index); next < end; next++) {
			if (passes(document, svg_element_at(document, next), tests, count)) {
				*(size_t *)svg_push(matches, sizeof(size_t)) = next;
			}
		}
	}
	return true;
}
