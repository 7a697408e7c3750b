// The rows of the properties in interaction.h, for the tables of whatever embeds its structs.
#pragma once

#include "scene/reading/property.h"

property_reader read_pressed_element, read_pressed_node, read_range, read_orbit_target;

#define MOST_ZOOM 1e6F
#define ZOOM_RANGE(low, high) \
	.initial.floats = { low, high }, .min = 1 / MOST_ZOOM, .max = MOST_ZOOM, .takes = TAKES_NUMBERS

// clang-format off
#define INTERACTION_PROPERTIES(type, read_pressed) \
	{ "pointer_events", read_choice, FIELD(type, interaction.pointer_events), CHOICES("auto", "none", "box") }, \
	{ "draggable", read_flag, FIELD(type, interaction.is_draggable) }, \
	{ "pressed", read_pressed, FIELD(type, interaction.pressed), .flags = PROPERTY_SHARED | PROPERTY_SLOW, \
		.takes = TAKES_OBJECT }

#define HANDLING_PROPERTIES(type) \
	{ "scroll", read_choice, FIELD(type, handling.scroll), CHOICES("none", "x", "y", "both") }, \
	{ "pan", read_flag, FIELD(type, handling.pan) }, \
	{ "zoom_range", read_range, FIELD(type, handling.zoom_range), ZOOM_RANGE(1, 8) }, \
	{ "pan_bounds", read_floats, FIELD(type, handling.pan_bounds), ANY_FLOAT }

#define ORBIT_PROPERTIES(type, owner) \
	{ "orbit", read_flag, FIELD(type, owner.orbit.is_on) }, \
	{ "orbit_angles", read_floats, FIELD(type, owner.orbit.angles), ANY_FLOAT, .flags = PROPERTY_ANIMATES }, \
	{ "zoom", read_floats, FIELD(type, owner.orbit.zoom), .initial.floats = { 1 }, .min = 1 / MOST_ZOOM, \
		.max = MOST_ZOOM, .flags = PROPERTY_ANIMATES }, \
	{ "orbit_target", read_orbit_target, FIELD(type, owner.orbit.target), ANY_FLOAT, .takes = TAKES_NUMBERS }, \
	{ "orbit_axis", read_floats, FIELD(type, owner.orbit.axis), ANY_FLOAT }, \
	{ "yaw_range", read_range, FIELD(type, owner.orbit.yaw_range), .initial.floats = { -FLT_MAX, FLT_MAX }, \
		ANY_FLOAT, .takes = TAKES_NUMBERS }, \
	{ "pitch_range", read_range, FIELD(type, owner.orbit.pitch_range), .initial.floats = { -89, 89 }, \
		.min = -90, .max = 90, .takes = TAKES_NUMBERS }, \
	{ "zoom_range", read_range, FIELD(type, owner.orbit.zoom_range), ZOOM_RANGE(0.5F, 4) }
// clang-format on
