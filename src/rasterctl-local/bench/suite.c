// The scenes are written as JSON text, with ' for ", and loaded like any other.
#include "rasterctl-local/bench/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rasterctl-local/bench/suite_assets.h"
#include "scene/scene.h"

enum { HUES = 12 };

// Turns a node about y, in the given number of seconds.
#define SPIN(seconds) \
	"'animate': {'rotation': {'to': [0, 360, 0], 'duration': " #seconds ", 'repeat': 'forever'}}"

static const char tiled_floor[] =
	"{'type': 'mesh', 'mesh': 'plane', 'material': 'floor', 'scale': [40, 40, 40]},";
static const char sun[] =
	"{'type': 'light', 'kind': 'directional', 'direction': [0.6, -0.7, -0.5], 'color': '#fff0dc'},";

// A mesh named after its shape. `attribute` is the one that it has beside positions and normals.
static void write_mesh(
	FILE *out, const char *shape, int columns, int rows, const char *primitive, const char *attribute) {
	char grid[64];
	snprintf(grid, sizeof(grid), "%s/%d/%d", shape, columns, rows);
	fprintf(out,
		"'%s': {'primitive': '%s', 'positions': {'src': '%s/positions'}, 'normals': {'src': '%s/normals'},",
		shape, primitive, grid, grid);
	if (strcmp(primitive, "points") != 0) {
		fprintf(out, "'indices': {'src': '%s/%s'},", grid, primitive);
	}
	fprintf(out, "'%s': {'src': '%s/%s'}},", attribute, grid, attribute);
}

// Ends the meshes, and opens the view's children. Materials "0" to "11" go round the colour wheel.
static void write_view(FILE *out, double alpha, double height, double distance, double pitch) {
	fputs("'plane': {'positions': {'src': 'plane/1/1/positions'}, 'uvs': {'src': 'plane/1/1/uvs'},"
		  "'indices': {'src': 'plane/1/1/triangles'}}},"
		  "'textures': {'tiles': {'src': 'tiles.png'}}, 'materials': {",
		out);
	for (int hue = 0; hue < HUES; hue++) {
		fprintf(out, "'%d': {'diffuse': 'hsl(%d 85%% 62%% / %g)', 'specular': 'white', 'shininess': 60},",
			hue, hue * 360 / HUES, alpha);
	}
	fprintf(out,
		"'floor': {'texture': 'tiles', 'diffuse': '#465068', 'specular': '#666'},"
		"'gold': {'texture': 'tiles', 'diffuse': '#ffbe50', 'specular': 'white', 'shininess': 50},"
		"'china': {'diffuse': '#ccc', 'specular': 'white', 'shininess': 80},"
		"'land': {'lighting': 'vertex'}, 'sea': {'diffuse': [0.08, 0.3, 0.5], 'lighting': 'vertex'},"
		"'ink': {'lighting': 'none', 'point_size': 2}},"
		"'background': '#0a0e1c', 'children': [{'type': 'view3d', 'children': ["
		"{'type': 'camera', 'position': [0, %g, %g], 'rotation': [%g, 0, 0]},",
		height, distance, pitch);
}

// Texturing and lighting on every pixel.
static void write_knot(FILE *out) {
	write_mesh(out, "knot", 640, 40, "triangles", "uvs");
	write_view(out, 1, 4.9, 2.7, -57);
	fputs(sun, out);
	fputs(tiled_floor, out);
	fputs("{'type': 'light', 'kind': 'point', 'position': [-3, 1.5, 0], 'color': '#28b4ff',"
		  "'attenuation': [1, 0, 0.08]},"
		  "{'type': 'light', 'kind': 'point', 'position': [3, 1.5, 0], 'color': '#ff4682',"
		  "'attenuation': [1, 0, 0.08]},"
		  "{'type': 'mesh', 'mesh': 'knot', 'material': 'gold', 'position': [0, 1, 0], " SPIN(12) "}",
		out);
}

// Half a million triangles of about a pixel.
static void write_island(FILE *out) {
	write_mesh(out, "terrain", 500, 500, "triangles", "colors");
	write_view(out, 1, 0.8, 0.95, -40);
	fputs(sun, out);
	fputs("{'type': 'mesh', 'mesh': 'plane', 'material': 'sea', 'position': [0, -0.002, 0],"
		  "'scale': [9, 9, 9]},"
		  "{'type': 'mesh', 'mesh': 'terrain', 'material': 'land', " SPIN(24) "}",
		out);
}

// Thousands of nodes, each with its own animation.
static void write_swarm(FILE *out) {
	enum { RINGS = 3000 };
	const double golden_angle = M_PI * (3 - sqrt(5));
	write_mesh(out, "ring", 16, 8, "triangles", "uvs");
	write_view(out, 1, 19, 27, -39);
	fputs(sun, out);
	fputs("{'type': 'group', " SPIN(40) ", 'children': [", out);
	for (int i = 0; i < RINGS; i++) {
		double radius = 0.36 * sqrt(i);
		fprintf(out,
			"%s{'type': 'mesh', 'mesh': 'ring', 'material': '%d', 'position': [%g, %g, %g],"
			"'scale': [0.25, 0.25, 0.25],"
			"'animate': {'rotation': {'to': [360, 0, 720], 'duration': %d, 'repeat': 'forever'}}}",
			i ? "," : "", (int)(radius * 0.6 + 6) % HUES, radius * sin(i * golden_angle),
			1.5 * cos(radius * 0.6), radius * cos(i * golden_angle), 4 + i % 7);
	}
	fputs("]}", out);
}

// Many point lights on every pixel.
static void write_lights(FILE *out) {
	enum { SIDE = 7 };
	write_mesh(out, "sphere", 48, 24, "triangles", "uvs");
	write_view(out, 1, 8, 10, -42);
	for (int row = 0; row < SIDE; row++) {
		for (int column = 0; column < SIDE; column++) {
			fprintf(out,
				"{'type': 'mesh', 'mesh': 'sphere', 'material': 'china', 'position': [%d, 0.6, %d],"
				"'scale': [0.6, 0.6, 0.6]},",
				2 * column - SIDE + 1, 2 * row - SIDE + 1);
		}
	}
	fputs(tiled_floor, out);
	fputs("{'type': 'group', " SPIN(10) ", 'children': [", out);
	for (int hue = 0; hue < HUES; hue++) {
		double radius = hue % 2 ? 6.5 : 3.5;
		fprintf(out,
			"%s{'type': 'light', 'kind': 'point', 'color': 'hsl(%d 100%% 55%%)', 'position': [%g, 1.7, %g],"
			"'attenuation': [0.5, 0, 0.35], 'children': ["
			"{'type': 'mesh', 'mesh': 'sphere', 'material': 'ink', 'scale': [0.07, 0.07, 0.07]}]}",
			hue ? "," : "", hue * 360 / HUES, radius * sin(hue * 2 * M_PI / HUES),
			radius * cos(hue * 2 * M_PI / HUES));
	}
	fputs("]}", out);
}

// Layer on layer of blending.
static void write_glass(FILE *out) {
	write_mesh(out, "ring", 64, 24, "triangles", "uvs");
	write_view(out, 0.5, 7, 5, -51);
	fputs(sun, out);
	fputs(tiled_floor, out);
	fputs("{'type': 'light', 'kind': 'point', 'position': [0, 3.5, 0], 'attenuation': [1, 0, 0.04]},"
		  "{'type': 'group', 'position': [0, 1.3, 0], " SPIN(16) ", 'children': [",
		out);
	for (int hue = 0; hue < HUES; hue++) {
		fprintf(out,
			"%s{'type': 'mesh', 'mesh': 'ring', 'material': '%d', 'position': [%g, 0, %g],"
			"'rotation': [%d, %d, 0]}",
			hue ? "," : "", hue, 1.8 * cos(hue * 2 * M_PI / HUES), -1.8 * sin(hue * 2 * M_PI / HUES), 50,
			hue * 360 / HUES);
	}
	fputs("]}", out);
}

// Lines and points.
static void write_strands(FILE *out) {
	write_mesh(out, "flow", 400, 120, "lines", "colors");
	write_mesh(out, "sphere", 240, 120, "points", "colors");
	write_view(out, 1, 2.3, 2.7, -44);
	fputs("{'type': 'mesh', 'mesh': 'flow', 'material': 'ink', " SPIN(
			  16) "},"
				  "{'type': 'mesh', 'mesh': 'sphere', 'material': 'ink', 'scale': [4, 4, 4], " SPIN(90) "}",
		out);
}

static const struct {
	const char *name;
	void (*write)(FILE *out); // from the first mesh to the view's last child
} scenes[SUITE_SIZE] = {
	{ "knot", write_knot },
	{ "island", write_island },
	{ "swarm", write_swarm },
	{ "lights", write_lights },
	{ "glass", write_glass },
	{ "strands", write_strands },
};

const char *suite_name(size_t index) {
	return scenes[index].name;
}

// Returns NULL when out of memory.
static json_t *make_document(size_t index) {
	char *text;
	size_t length;
	FILE *out = open_memstream(&text, &length);
	if (!out) {
		return NULL;
	}
	fputs("{'meshes': {", out);
	scenes[index].write(out);
	fputs("]}]}", out);
	fclose(out);
	for (char *quote = text; quote && (quote = strchr(quote, '\''));) {
		*quote = '"';
	}
	json_t *document = json_loads(text, 0, NULL);
	free(text);
	return document;
}

static bool load_scene(struct scene *scene, size_t index, struct error *error) {
	json_t *document = make_document(index);
	if (!document) {
		return error_set(error, "out of memory");
	}
	struct scene_error failure;
	bool ok = scene_set(scene, document, &suite_assets, &failure);
	json_decref(document);
	return ok || error_set(error, "%s: %s", scenes[index].name, failure.text.message);
}

bool suite_load(struct scene *scene, const char *name, struct error *error) {
	for (size_t i = 0; i < SUITE_SIZE; i++) {
		if (strcmp(scenes[i].name, name) == 0) {
			return load_scene(scene, i, error);
		}
	}
	error_set(error, "no built-in scene \"%s\"; choose from", name);
	for (size_t i = 0; i < SUITE_SIZE; i++) {
		error_set(error, "%s%s %s", error->message, i ? "," : "", scenes[i].name);
	}
	return false;
}
