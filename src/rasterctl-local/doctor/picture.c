// What a running daemon shows.
#include <string.h>

#include "rasterctl-local/doctor/doctor.h"

static const char *text_of(const json_t *object, const char *key) {
	return json_string_value(json_object_get(object, key));
}

static void check_output(struct doctor *doctor, const json_t *output) {
	const char *name = text_of(output, "name") ?: "?";
	const json_t *brightness = json_object_get(output, "brightness");
	if (json_is_number(brightness) && json_number_value(brightness) == 0) {
		doctor_note(doctor, "display", DOCTOR_PROBLEM, "Run `rasterctl backlight 100`.",
			"the backlight of %s is at 0", name);
	}
	if (strcmp(text_of(output, "backend") ?: "", "headless") == 0) {
		doctor_note(doctor, "display", DOCTOR_WARNING,
			"To use a screen, start the daemon without --headless or the key headless.",
			"%s is only in memory: the daemon drives no screen", name);
	}
}

// Returns whether there is any.
static bool check_outputs(struct doctor *doctor) {
	const json_t *outputs = json_object_get(doctor->stats, "outputs");
	const char *fault = text_of(json_object_get(doctor->stats, "faults"), "display");
	if (fault) {
		doctor_note(doctor, "display", DOCTOR_PROBLEM, NULL, "%s", fault);
	}
	for (size_t i = 0; i < json_array_size(outputs); i++) {
		check_output(doctor, json_array_get(outputs, i));
	}
	if (json_is_true(json_object_get(doctor->stats, "blanked"))) {
		doctor_note(doctor, "display", DOCTOR_PROBLEM,
			"Run `rasterctl wake`. If it blanks by itself, the key blank_after says when.",
			"the screen is blanked");
		return false;
	}
	return json_array_size(outputs);
}

static bool has_output(const struct doctor *doctor, const char *name) {
	const json_t *outputs = json_object_get(doctor->stats, "outputs");
	for (size_t i = 0; i < json_array_size(outputs); i++) {
		if (strcasecmp(text_of(json_array_get(outputs, i), "name") ?: "", name) == 0) {
			return true;
		}
	}
	return false;
}

static const char *why_unseen(const struct doctor *doctor, const json_t *layer) {
	const char *output = text_of(layer, "output");
	if (json_is_false(json_object_get(layer, "visible"))) {
		return "is not visible";
	}
	if (json_is_true(json_object_get(layer, "expired"))) {
		return "has expired";
	}
	return output && !has_output(doctor, output) ? "is for an output that is not there" : NULL;
}

// Returns whether any is to be seen.
static bool check_layers(struct doctor *doctor) {
	json_t *result = doctor_query(doctor, "layer.list");
	const json_t *layers = json_object_get(result, "layers");
	size_t seen = 0;
	for (size_t i = 0; i < json_array_size(layers); i++) {
		const json_t *layer = json_array_get(layers, i);
		const char *why = why_unseen(doctor, layer);
		if (why) {
			doctor_note(
				doctor, "scene", DOCTOR_NOTE, NULL, "the layer %s %s", text_of(layer, "name") ?: "?", why);
		}
		seen += !why;
	}
	if (json_array_size(layers) && !seen) {
		doctor_note(doctor, "scene", DOCTOR_PROBLEM,
			"See `rasterctl layers`, and check the program that should keep them up to date.",
			"no layer is shown");
	} else if (layers && !seen) {
		doctor_note(doctor, "scene", DOCTOR_PROBLEM,
			"Run `rasterctl show FILE`; add --persist to have it at every start.", "the scene is empty");
	}
	json_decref(result);
	return seen;
}

static bool is_black(const struct rasterd_image *image) {
	uint32_t colors = 0;
	for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++) {
		colors |= image->pixels[i];
	}
	return (colors & 0xffffff) == 0;
}

static void check_pixels(struct doctor *doctor) {
	struct rasterd_message reply;
	if (!doctor_ask(doctor, "screenshot", &reply) || !reply.image) {
		doctor_note(doctor, "scene", DOCTOR_WARNING, "See `rasterctl stats`, and try a simpler scene.",
			"the daemon did not manage to draw a screenshot");
	} else if (is_black(reply.image)) {
		doctor_note(doctor, "scene", DOCTOR_PROBLEM,
			"See `rasterctl tree`: check that the nodes are on the page, and have a colour or a light.",
			"the scene draws nothing but black");
	} else {
		doctor_note(doctor, "scene", DOCTOR_OK, NULL, "the scene draws a picture");
	}
}

void doctor_check_picture(struct doctor *doctor) {
	doctor_note(doctor, "status", DOCTOR_NOTE, NULL, "%s", text_of(doctor->stats, "status") ?: "unknown");
	const char *boot_fault = text_of(json_object_get(doctor->stats, "faults"), "boot_scene");
	if (boot_fault) {
		doctor_note(doctor, "scene", DOCTOR_WARNING,
			"Mend the boot scene, replace it with `rasterctl show --persist FILE`, or run `rasterctl forget`.",
			"when the daemon started: %s", boot_fault);
	}
	const bool is_lit = check_outputs(doctor);
	if (check_layers(doctor) && is_lit) {
		check_pixels(doctor);
	}
}
