// Random scenes that use every type of node and every property, and random updates of them.
#pragma once

#include "page_fixture.h"
#include "support/random.h"

enum { MAX_RANDOM_NODES = 400 };

// In a value, $p is a place on the page, $o an offset, $s a size, $t a thickness, $u is in 0..1, $a is an
// angle, $c a colour, and $n the id of a node. Alternatives have bars between them.
struct random_property {
	const char *types; // or NULL for all
	const char *name, *values;
	int rarity; // it is set on one in so many
	const char *targets; // of an animation, or NULL
};

#define PAINTS \
	"$c|$c|$c|'none'|{'type':'linear','stops':[$c,$c]}|{'type':'radial','stops':[$c,$c,$c],'spread':'reflect'}|" \
	"{'type':'image','src':'wide','fit':'contain'}|{'type':'image','src':'glass'}|{'type':'image','src':'twice','fit':'none'}"

static const struct random_property random_properties[] = {
	{ NULL, "position", "[$o,$o]|[$o,$o]|[$p,$o]", 2, "[$o,$o]" },
	{ "rect ellipse arc polygon image view3d", "size", "[$s,$s]|[$s,$s]|[40,40]", 1, "[$s,$s]" },
	{ "group row column", "size", "[$s,$s]|[$p,$p]", 4, "[$s,$s]" },
	{ "text", "size", "[$s,0]|[$s,$s]", 3, NULL },
	{ NULL, "visible", "true|true|false", 8, NULL },
	{ NULL, "opacity", "$u|$u|0|1", 6, "$u|0|1" },
	{ NULL, "rotation", "$a|90|0", 9, "$a" },
	{ NULL, "scale", "$u|1.5|[1,-1]|[$u,1]", 12, "$u|2" },
	{ NULL, "shear", "[$t,$t]", 25, "[20,0]" },
	{ NULL, "origin", "[$o,$o]", 10, "[$o,$o]" },
	{ NULL, "transform", "[1,0,0,1,$o,$o]|[$u,$u,-0.5,1,0,$o]", 20, NULL },
	{ NULL, "clip", "true|false|[0,0,64,50]|[$o,$o,$s,$s]|'M0 0L$s $o L$o $s z'", 8, NULL },
	{ NULL, "mask", "$n", 20, NULL },
	{ NULL, "mask_mode", "'alpha'|'luminance'", 3, NULL },
	{ NULL, "grayscale", "$u|1", 20, "$u|0" },
	{ NULL, "blur", "$t|$u|0", 25, "$t|0" },
	{ NULL, "shadow", "{'offset':[$o,$o],'blur':$t,'color':$c}|{'offset':[2,2],'color':$c}", 12, NULL },
	{ NULL, "fill", PAINTS, 2, "$c" },
	{ NULL, "stroke", PAINTS, 4, "$c" },
	{ NULL, "fill_opacity", "$u", 10, "$u" },
	{ NULL, "stroke_opacity", "$u", 10, "$u" },
	{ NULL, "stroke_width", "$t|1", 3, "$t" },
	{ NULL, "fill_rule", "'evenodd'", 6, NULL },
	{ NULL, "line_cap", "'round'|'square'", 5, NULL },
	{ NULL, "line_join", "'round'|'bevel'", 5, NULL },
	{ NULL, "dash", "[$t,3]", 10, NULL },
	{ NULL, "dash_offset", "$o", 10, "$o" },
	{ NULL, "antialias", "false|true", 10, NULL },
	{ "rect image group row column view3d", "radius", "$t|$s|[$t,0,$s,$t]", 3, "$t" },
	{ "row column", "gap", "$t", 2, "$o" },
	{ "row column", "padding", "$t|[$t,$t,0,$t]", 3, "$t" },
	{ "row column", "align", "'center'|'end'|'start'", 2, NULL },
	{ "row column", "justify", "'center'|'end'|'space-between'", 2, NULL },
	{ "use", "node", "$n", 1, NULL },
	{ "arc", "start", "$a", 2, "$a" },
	{ "arc", "sweep", "$a", 1, "$a" },
	{ "arc", "closure", "'pie'|'chord'|'open'", 2, NULL },
	{ "line", "from", "[$o,$o]", 2, "[$o,$s]" },
	{ "line", "to", "[$s,$s]|[$p,0]", 1, "[$s,$o]" },
	{ "polyline polygon", "points", "[$o,$o,$s,$o,$s,$s,$o,$s]", 1, NULL },
	{ "polyline", "append", "[$s,$s]", 0, NULL },
	{ "polygon", "sides", "3|7", 0, NULL },
	{ "path", "d", "'M$o $o C$s $o $o $s $s $s z'|'M0 0h$s v$s l-9 -$s'|''", 1, NULL },
	{ "text", "text", "'Gate $s'|'two words\\nand more'|['a ',{'text':'b','fill':$c,'underline':true}]|''", 1,
		NULL },
	{ "text group row", "font_size", "9|22", 3, NULL },
	{ "text", "text_align", "'center'|'right'", 4, NULL },
	{ "image", "src", "'wide'|'glass'|'loop'|'twice'|'plan'|'badge'", 1, NULL },
	{ "image", "fit", "'cover'|'fill'|'none'|'contain'", 2, NULL },
	{ "image", "filter", "'nearest'", 3, NULL },
	{ "view3d", "ambient", "$c", 3, "$c" },
	{ "view3d", "samples", "1|4", 3, NULL },
};

// What is known of a scene. Node i has the id "i".
struct random_page {
	const char *types[MAX_RANDOM_NODES];
	int count;
};

static inline void write_random(FILE *text, char kind, const struct random_page *page) {
	static const struct {
		char kind;
		float low, high;
	} ranges[] = { { 'p', 0, 380 }, { 'o', -20, 50 }, { 's', 1, 90 }, { 't', 0.5F, 9 }, { 'a', -400, 400 } };
	for (size_t i = 0; i < LENGTH(ranges); i++) {
		if (ranges[i].kind == kind) {
			float value = random_float(ranges[i].low, ranges[i].high);
			fprintf(text, "%.2f", random_one_in(2) ? ceilf(value) : value);
		}
	}
	if (kind == 'u') {
		fprintf(text, "%.2f", random_float(0.1F, 1));
	} else if (kind == 'c') {
		fprintf(text, "\"#%06x", random_int(0, 0xffffff));
		fputs(random_one_in(3) ? "90\"" : "\"", text);
	} else if (kind == 'n') {
		fprintf(text, "\"%d\"", random_int(0, page->count - 1));
	}
}

static inline json_t *random_value(const struct random_page *page, const char *values) {
	const char *chosen = values;
	int seen = 1;
	for (const char *bar = values; (bar = strchr(bar, '|'));) {
		bar++;
		chosen = random_one_in(++seen) ? bar : chosen;
	}
	char buffer[1024];
	FILE *text = fmemopen(buffer, sizeof(buffer), "w");
	for (const char *c = chosen; *c && *c != '|'; c++) {
		if (*c == '$') {
			write_random(text, *++c, page);
		} else {
			fputc(*c == '\'' ? '"' : *c, text);
		}
	}
	fclose(text);
	return parse_json(buffer);
}

static inline bool has_property(const char *type, const struct random_property *property) {
	const char *found = property->types ? strstr(property->types, type) : NULL;
	return !property->types || (found && (found == property->types || found[-1] == ' '));
}

static inline void add_animation(
	const struct random_page *page, json_t *node, const char *property, const char *targets) {
	json_t *animation = random_value(page,
		"{'duration':$u}|{'duration':0.1,'repeat':3}|{'duration':$u,'easing':'step-end'}|{'duration':0}");
	json_object_set_new(animation, "to", random_value(page, targets));
	json_object_set_new(node, "animate", json_pack("{so}", property, animation));
}

static inline void set_random(
	const struct random_page *page, json_t *node, const struct random_property *property) {
	json_object_set_new(node, property->name, random_value(page, property->values));
	if (property->targets && random_one_in(5)) {
		add_animation(page, node, property->name, property->targets);
	}
}

static inline json_t *random_world(const struct random_page *page) {
	json_t *world = random_value(page,
		"[{'type':'camera','position':[0,0,3]},{'type':'light'},"
		"{'type':'mesh','mesh':'tri','material':'paint','rotation':[0,$a,$a]}]");
	json_object_set_new(json_array_get(world, 2), "id", json_sprintf("mesh %d", page->count));
	return world;
}

// Now and then, enough hidden siblings for deep bundles, and for placing to be shared between threads.
static inline void add_filler(json_t *children) {
	for (int left = random_one_in(80) ? random_int(50, 700) : 0; left > 0; left--) {
		json_array_append_new(children, json_pack("{ss sb}", "type", "group", "visible", false));
	}
}

// A node gets its id after its children, and names only those before it, so that none is inside itself.
static inline json_t *random_node(struct random_page *page, int depth) {
	static const char *const types[] = { "group", "row", "column", "rect", "ellipse", "arc", "line",
		"polyline", "polygon", "path", "text", "image", "view3d", "use" };
	const int number =
		random_int(0, depth == 0 && random_one_in(3) ? 2 : (int)LENGTH(types) - 1 - (page->count == 0));
	const char *type = types[number];
	json_t *children = strcmp(type, "view3d") == 0 ? random_world(page) : json_array();
	if (json_array_size(children) == 0 && depth < 3 && (number < 3 || random_one_in(6))) {
		for (int left = random_int(1, random_one_in(6) ? 12 : 3); left > 0 && page->count < 60; left--) {
			json_array_append_new(children, random_node(page, depth + 1));
			add_filler(children);
		}
	}
	json_t *node =
		json_pack("{ss so so}", "type", type, "id", json_sprintf("%d", page->count), "children", children);
	for (size_t i = 0; i < LENGTH(random_properties); i++) {
		const struct random_property *property = &random_properties[i];
		if (has_property(type, property) && property->rarity > 0 && random_one_in(property->rarity) &&
			(page->count > 0 || !strstr(property->values, "$n"))) {
			set_random(page, node, property);
		}
	}
	if (depth == 0) {
		json_object_set_new(node, "position", random_value(page, "[$p,$p]|[$p,$s]"));
	}
	page->types[page->count++] = type;
	return node;
}

// The params of a scene.set.
static inline json_t *random_scene(struct random_page *page) {
	page->count = 0;
	json_t *scene = random_value(page, "{}|{}|{}|{'background':$c}|{'size':[400,400]}|{'size':[300,200]}");
	json_object_set_new(scene, "meshes", random_value(page, "{'tri':{'positions':[-1,-1,0,1,-1,0,0,1,0]}}"));
	json_object_set_new(scene, "materials", random_value(page, "{'paint':{'diffuse':$c,'cull':'none'}}"));
	json_t *children = json_array();
	for (int left = random_int(1, 14); left > 0; left--) {
		// Often enough, a plain view for the backdrop.
		if (json_array_size(children) == 1 && random_one_in(2)) {
			json_t *view =
				random_value(page, "{'type':'view3d'}|{'type':'view3d','position':[$o,$s],'size':[$p,$p]}");
			json_object_set_new(view, "id", json_sprintf("%d", page->count));
			json_object_set_new(view, "children", random_world(page));
			json_array_append_new(children, view);
			page->types[page->count++] = "view3d";
		}
		json_array_append_new(children, random_node(page, 0));
	}
	json_object_set_new(scene, "children", children);
	return json_pack("{so}", "scene", scene);
}

// The params of an update. It may be refused, if it puts a node inside itself or names a part that is not
// there.
static inline json_t *random_update(const struct random_page *page) {
	if (random_one_in(30)) {
		return random_value(page, "{'materials':{'paint':{'diffuse':$c}}}");
	}
	const int index = random_int(0, page->count - 1);
	const char *type = page->types[index];
	char id[32];
	json_t *node;
	if (strcmp(type, "view3d") == 0 && random_one_in(2)) {
		snprintf(id, sizeof(id), "mesh %d", index);
		node = random_value(page, "{'scale':$u}|{'animate':{'rotation':{'to':[0,0,$a],'duration':$u}}}");
	} else if (strcmp(type, "image") == 0 && random_one_in(3)) {
		snprintf(id, sizeof(id), "%d/part", index);
		node = random_value(page, "{'fill':$c}|{'animate':{'rotation':{'to':$a,'duration':$u}}}");
	} else {
		snprintf(id, sizeof(id), "%d", index);
		node = random_one_in(12) ? random_value(page, "{'animate':null}") : json_object();
	}
	while (json_object_size(node) == 0) {
		const struct random_property *property =
			&random_properties[random_int(0, LENGTH(random_properties) - 1)];
		if (!has_property(type, property) || (!property->types && random_one_in(2))) {
			continue;
		}
		if (property->rarity > 1 && random_one_in(5)) {
			json_object_set_new(node, property->name, json_null());
		} else {
			set_random(page, node, property);
		}
	}
	return json_pack("{s{so}}", "nodes", id, node);
}
