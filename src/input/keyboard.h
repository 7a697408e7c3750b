// What keys mean in a layout, through libxkbcommon. All keyboards share one state.
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "input/report.h"

// As XKB names them. NULL is the system's default.
struct keyboard_layout {
	char *layout, *variant, *options;
};

// Zeroed has the default layout.
struct keyboard {
	struct xkb_context *context;
	struct xkb_state *state; // NULL until it is needed, and if the layout cannot be loaded
	struct xkb_compose_state *compose; // NULL until a dead key is pressed
	bool has_tried;
	bool is_down[KEY_CNT];
};

// Fails, and changes nothing, for a layout that is named and does not exist.
bool keyboard_configure(struct keyboard *keyboard, struct keyboard_layout layout, struct error *error);
void keyboard_finish(struct keyboard *keyboard);

// `code` is below KEY_CNT. Only a press types text.
struct input_meaning keyboard_press(struct keyboard *keyboard, uint32_t code, bool pressed);

// The keys to hold, modifiers first. If the layout lacks the character, the one code is 0.
struct keystroke {
	uint32_t codes[3];
	size_t count;
	struct input_meaning meaning; // for that case
};

// Takes one character off the front of some valid UTF-8.
struct keystroke keyboard_spell(struct keyboard *keyboard, const char **text);
