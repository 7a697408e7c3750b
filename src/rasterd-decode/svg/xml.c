// Reads the XML, gzipped or not, into elements.
#define ZLIB_CONST
#include <expat.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

#include "rasterd-decode/output.h"
#include "rasterd-decode/svg/document.h"
#include "rasterd-decode/svg/values.h"

// Expat puts a namespace and a space before a name.
#define SVG_PREFIX "http://www.w3.org/2000/svg "
#define XLINK_PREFIX "http://www.w3.org/1999/xlink "
#define XML_PREFIX "http://www.w3.org/XML/1998/namespace "

enum { MAX_ATTRIBUTES = 256, MAX_NAME = 64 };

struct reader {
	struct svg_document *document;
	struct svg_element *open, *last_child;
	size_t depth, ignored_depth, size;
	bool has_namespace;
};

// Counts the file as it is once entities and default attributes are filled in.
static void count_bytes(struct reader *reader, size_t size) {
	reader->size += size;
	if (reader->size > SVG_MAX_SIZE) {
		output_failure("the SVG file holds more than %d MiB", SVG_MAX_SIZE >> 20);
	}
}

static struct svg_element *add_element(struct reader *reader, const char *name, size_t attribute_count) {
	struct array *elements = &reader->document->elements;
	if (elements->count == SVG_MAX_ELEMENTS) {
		output_failure("the SVG file has more than %d elements", SVG_MAX_ELEMENTS);
	}
	struct svg_element *element = svg_allocate(sizeof(*element));
	element->name = output_require(strndup(name, MAX_NAME));
	element->attributes = svg_allocate((2 * attribute_count + 1) * sizeof(char *));
	element->index = elements->count;
	element->parent = reader->open;
	element->previous = reader->last_child;
	*(struct svg_element **)svg_push(elements, sizeof(element)) = element;
	element->end = elements->count;
	if (reader->last_child) {
		reader->last_child->next = element;
	} else if (reader->open) {
		reader->open->first_child = element;
	}
	reader->last_child = element;
	return element;
}

// The name that an attribute goes by here, or NULL if it is of another namespace or is overridden.
static const char *local_name(const char *name, const char **attributes) {
	if (strcmp(name, XLINK_PREFIX "href") == 0) {
		return svg_attribute(&(struct svg_element){ .attributes = attributes }, "href") ? NULL : "href";
	}
	svg_take(&name, XML_PREFIX);
	return strchr(name, ' ') ? NULL : name;
}

static void add_attributes(struct reader *reader, struct svg_element *element, const char **attributes) {
	const char **out = element->attributes;
	for (const char **in = attributes; *in; in += 2) {
		const char *name = local_name(in[0], attributes);
		count_bytes(reader, strlen(in[0]) + strlen(in[1]));
		if (name) {
			*out++ = svg_copy(name);
			*out++ = svg_copy(in[1]);
			bool is_read_once = svg_has_word(svg_is(element, "image") ? "href style" : "d style", name);
			element->size += 1 + (is_read_once ? 0 : strlen(in[1]));
		}
	}
	const char *id = svg_attribute(element, "id");
	if (id && !json_object_get(reader->document->ids, id)) {
		json_object_set_new(reader->document->ids, id, json_integer((json_int_t)element->index));
	}
}

static bool is_left_out(const struct reader *reader, const char *name) {
	if (svg_has_word("script set animate animateColor animateMotion animateTransform", name)) {
		svg_skip(reader->document, strcmp(name, "script") == 0 ? "scripts" : "animation");
		return true;
	}
	return svg_has_word("metadata title desc", name) || svg_is(reader->open, "foreignObject");
}

static void on_start(void *data, const char *name, const char **attributes) {
	struct reader *reader = data;
	bool has_namespace = svg_take(&name, SVG_PREFIX);
	// Markup that was cut out of a web page has none.
	reader->has_namespace |= has_namespace && !reader->open;
	if (!reader->open && strcmp(name, "svg") != 0) {
		output_failure("not an SVG file: the root of the XML is not <svg>");
	}
	bool is_foreign = strchr(name, ' ') || (reader->has_namespace && !has_namespace);
	if (reader->ignored_depth || is_foreign || is_left_out(reader, name)) {
		reader->ignored_depth++;
		return;
	}
	size_t count = 0;
	while (attributes[2 * count]) {
		count++;
	}
	if (count > MAX_ATTRIBUTES) {
		output_failure("an SVG element has more than %d attributes", MAX_ATTRIBUTES);
	}
	if (++reader->depth > SVG_MAX_DEPTH) {
		output_failure("the SVG file's elements nest more than %d deep", SVG_MAX_DEPTH);
	}
	reader->open = add_element(reader, name, count);
	reader->last_child = NULL;
	add_attributes(reader, reader->open, attributes);
}

static void on_end(void *data, const char *name) {
	(void)name;
	struct reader *reader = data;
	if (reader->ignored_depth) {
		reader->ignored_depth--;
		return;
	}
	reader->depth--;
	reader->open->end = reader->document->elements.count;
	reader->last_child = reader->open;
	reader->open = reader->open->parent;
}

static void on_characters(void *data, const char *text, int length) {
	struct reader *reader = data;
	count_bytes(reader, length);
	if (reader->ignored_depth || !svg_is(reader->open, "text tspan a style")) {
		return;
	}
	if (!reader->last_child || *reader->last_child->name) {
		add_element(reader, "", 0);
	}
	svg_append(&reader->last_child->characters, text, length);
}

static void on_instruction(void *data, const char *target, const char *text) {
	(void)text;
	if (strcmp(target, "xml-stylesheet") == 0) {
		svg_skip(((struct reader *)data)->document, "outside style sheets");
	}
}

static int on_outside_entity(
	XML_Parser parser, const char *context, const char *base, const char *system_id, const char *public_id) {
	(void)context, (void)base, (void)public_id;
	svg_skip(((struct reader *)XML_GetUserData(parser))->document, "the outside reference \"%s\"", system_id);
	return XML_STATUS_OK;
}

// Expat knows UTF-8, UTF-16 and Latin-1. This adds Windows' Latin-1, which CorelDRAW and Visio write.
static int on_unknown_encoding(void *data, const char *name, XML_Encoding *encoding) {
	(void)data;
	static const uint16_t from_128[32] = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
	for (int i = 0; i < 256; i++) {
		encoding->map[i] = i >= 128 && i < 160 ? from_128[i - 128] : i;
		encoding->map[i] = i >= 128 && encoding->map[i] == '?' ? -1 : encoding->map[i];
	}
	return strcasecmp(name, "windows-1252") == 0 || strcasecmp(name, "latin1") == 0;
}

static void inflate_file(const uint8_t **bytes, size_t *size) {
	uint8_t *xml = svg_allocate(SVG_MAX_SIZE + 1);
	z_stream stream = {
		.next_in = *bytes, .avail_in = *size, .next_out = xml, .avail_out = SVG_MAX_SIZE + 1
	};
	const int gzip_only = 16;
	bool is_whole =
		inflateInit2(&stream, MAX_WBITS + gzip_only) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
	if (!is_whole && stream.avail_out > 0) {
		output_failure("the compressed SVG file is %s", stream.msg ? "damaged" : "truncated");
	}
	*bytes = xml;
	*size = stream.total_out;
}

void svg_read(struct svg_document *document, const uint8_t *bytes, size_t size) {
	if (size >= 2 && bytes[0] == 0x1f && bytes[1] == 0x8b) {
		inflate_file(&bytes, &size);
	}
	count_bytes(&(struct reader){ 0 }, size);
	// XML allows nothing before its declaration, but templates often leave a blank line there.
	while (size > 1 && bytes[0] && bytes[1] && strchr(SVG_SPACES, bytes[0])) {
		bytes++, size--;
	}
	XML_Parser parser = output_require(XML_ParserCreateNS(NULL, ' '));
	struct reader reader = { .document = document };
	// The sandbox has no random numbers to give, but addresses vary from run to run.
	XML_SetHashSalt(parser, (uintptr_t)parser);
	XML_SetUserData(parser, &reader);
	XML_SetElementHandler(parser, on_start, on_end);
	XML_SetCharacterDataHandler(parser, on_characters);
	XML_SetProcessingInstructionHandler(parser, on_instruction);
	XML_SetExternalEntityRefHandler(parser, on_outside_entity);
	XML_SetUnknownEncodingHandler(parser, on_unknown_encoding, NULL);
	if (XML_Parse(parser, (const char *)bytes, (int)size, false) != XML_STATUS_OK) {
		output_failure("the SVG file is damaged at line %lu: %s", XML_GetCurrentLineNumber(parser),
			XML_ErrorString(XML_GetErrorCode(parser)));
	}
	if (XML_Parse(parser, NULL, 0, true) != XML_STATUS_OK) {
		output_failure("the SVG file is truncated");
	}
	XML_ParserFree(parser);
}
