// A product viewer. The daemon turns and zooms the kettle, and its labels follow; this changes the finishes.
// ./run.sh builds and starts it.
#include <jansson.h>
#include <rasterd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHOICES = 3, FINISHES = 4, BASE_PRICE = 129 };

struct finish {
	const char *name, *color;
	double metallic, roughness;
	int price;
};

// Each is a material of scene.json, a button with the same id, and the parts of the model that have it.
static struct choice {
	const char *id, *parts[4];
	struct finish finishes[FINISHES];
	int chosen;
} choices[CHOICES] = {
	{ "body", { "kettle/body" },
		{ { "Lagoon", "#1f6f78", 0, 0.2, 0 }, { "Ivory", "#efe6d4", 0, 0.25, 0 },
			{ "Paprika", "#b5371f", 0, 0.2, 0 }, { "Copper", "#f2a37c", 1, 0.3, 30 } },
		0 },
	{ "trim", { "kettle/spout", "kettle/lid", "kettle/arm" },
		{ { "Brass", "#eec97c", 1, 0.28, 15 }, { "Steel", "#dcdee0", 1, 0.22, 0 },
			{ "Graphite", "#55575c", 1, 0.4, 0 }, { "Copper", "#f2a37c", 1, 0.3, 15 } },
		0 },
	{ "grip", { "kettle/handle", "kettle/knob" },
		{ { "Walnut", "#6b4226", 0, 0.5, 10 }, { "Maple", "#d9b584", 0, 0.55, 10 },
			{ "Charcoal", "#28282a", 0, 0.6, 0 }, { "Chalk", "#eeeae2", 0, 0.6, 0 } },
		0 },
};

static const char turn_home[] =
	"{\"nodes\": {\"stage\": {\"animate\": {"
	"\"orbit_angles\": {\"to\": null, \"duration\": 1.5, \"easing\": \"ease-in-out\"},"
	"\"zoom\": {\"to\": null, \"duration\": 1.5, \"easing\": \"ease-in-out\"}}}}}";

// Takes over `value`, and returns the text of { key: value }.
static char *params(const char *key, json_t *value) {
	json_t *object = json_pack("{so}", key, value);
	char *text = json_dumps(object, JSON_COMPACT);
	json_decref(object);
	return text;
}

static void set_node(json_t *nodes, const char *id, const char *suffix, json_t *properties) {
	char name[64];
	snprintf(name, sizeof(name), "%s%s", id, suffix);
	json_object_set_new(nodes, name, properties);
}

// One batch, so that the kettle, the list and the price change in the same frame, with any new `scene`.
static bool show_choices(struct rasterd *daemon, const char *scene, struct rasterd_error *error) {
	json_t *materials = json_object(), *nodes = json_object();
	int price = BASE_PRICE;
	for (const struct choice *choice = choices; choice < choices + CHOICES; choice++) {
		const struct finish *finish = &choice->finishes[choice->chosen];
		json_object_set_new(materials, choice->id,
			json_pack("{ss sf sf}", "diffuse", finish->color, "metallic", finish->metallic, "roughness",
				finish->roughness));
		set_node(nodes, choice->id, " finish", json_pack("{ss}", "text", finish->name));
		set_node(nodes, choice->id, " swatch", json_pack("{ss}", "fill", finish->color));
		price += finish->price;
	}
	set_node(nodes, "price", "", json_pack("{so}", "text", json_sprintf("€%d", price)));
	char *paint = params("materials", materials), *words = params("nodes", nodes);
	const struct rasterd_request batch[] = { { .method = "scene.set", .params = scene },
		{ .method = "resource.update", .params = paint }, { .method = "node.update", .params = words } };
	const int skipped = scene ? 0 : 1;
	const bool is_shown =
		rasterd_await(daemon, rasterd_send_batch(daemon, batch + skipped, 3 - skipped, error), NULL, error);
	free(paint);
	free(words);
	return is_shown;
}

static bool is_part_of(const struct choice *choice, const char *id) {
	const char *const *part = choice->parts;
	while (*part && strcmp(*part, id) != 0) {
		part++;
	}
	return *part || strcmp(choice->id, id) == 0;
}

static bool handle(
	struct rasterd *daemon, const struct rasterd_message *message, struct rasterd_error *error) {
	const bool is_idle = strcmp(message->event, "idle") == 0;
	json_t *event = json_loads(message->json, 0, NULL);
	const char *id = json_string_value(json_object_get(event, "id"));
	for (struct choice *choice = choices; choice < choices + CHOICES; choice++) {
		choice->chosen = is_idle ? 0 : (choice->chosen + (id && is_part_of(choice, id))) % FINISHES;
	}
	json_decref(event);
	return show_choices(daemon, NULL, error) &&
		(!is_idle || rasterd_call(daemon, "node.update", turn_home, NULL, error));
}

// Returns only on failure.
static void serve(struct rasterd *daemon, double idle_seconds, struct rasterd_error *error) {
	char events[80];
	snprintf(events, sizeof(events), "{\"events\": [\"tap\", \"idle\"], \"idle_after\": %g}", idle_seconds);
	char *scene = rasterd_load_scene(daemon, NULL, "scene.json", error);
	bool ok =
		scene && rasterd_call(daemon, "subscribe", events, NULL, error) && show_choices(daemon, scene, error);
	free(scene);
	for (struct rasterd_message message; ok;) {
		ok = rasterd_receive(daemon, &message, -1, error) > 0 && handle(daemon, &message, error);
	}
}

int main(int argc, char **argv) {
	struct rasterd_error error;
	struct rasterd *daemon = rasterd_connect(NULL, &error);
	if (daemon) {
		do { // and again whenever the daemon restarts
			serve(daemon, argc > 1 ? strtod(argv[1], NULL) : 45, &error);
		} while (error.code == RASTERD_CONNECTION_FAILED && rasterd_reconnect(daemon, -1, &error));
	}
	fprintf(stderr, "viewer: %s\n", error.message);
	rasterd_disconnect(daemon);
	return 1;
}
