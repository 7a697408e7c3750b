#include "input/keyboard.h"

#include <string.h>
#include <xkbcommon/xkbcommon-compose.h>
#include <xkbcommon/xkbcommon.h>

#include "base/log.h"
#include "base/util.h"

enum {
	XKB_CODE_OFFSET = 8,
	GROUP_SEPARATOR = 0x1d, // divides the fields of a GS1 barcode
	DELETE = 0x7f,
};

static const char *const modifier_names[INPUT_MODIFIER_COUNT] = { XKB_MOD_NAME_SHIFT, XKB_MOD_NAME_CTRL,
	XKB_MOD_NAME_ALT, XKB_MOD_NAME_LOGO };

// Its complaints run to many lines, and ours name the cause.
static void ignore_log(
	struct xkb_context *context, enum xkb_log_level level, const char *format, va_list list) {
	(void)context, (void)level, (void)format, (void)list;
}

static bool load_layout(
	struct keyboard *keyboard, const struct keyboard_layout *layout, struct error *error) {
	const struct xkb_rule_names names = {
		.layout = layout->layout ?: (layout->variant ? "us" : NULL),
		.variant = layout->variant,
		.options = layout->options,
	};
	keyboard->has_tried = true;
	keyboard->context = xkb_context_new(XKB_CONTEXT_NO_FLAGS);
	if (keyboard->context) {
		xkb_context_set_log_fn(keyboard->context, ignore_log);
		struct xkb_keymap *keymap =
			xkb_keymap_new_from_names(keyboard->context, &names, XKB_KEYMAP_COMPILE_NO_FLAGS);
		keyboard->state = keymap ? xkb_state_new(keymap) : NULL;
		xkb_keymap_unref(keymap);
	}
	return keyboard->state ||
		error_set(error, "no keyboard layout \"%s\"%s%s; the package xkb-data has the layouts",
			names.layout ?: "us", names.variant ? " with the variant " : "", names.variant ?: "");
}

static bool has_layout(struct keyboard *keyboard) {
	struct error why;
	if (!keyboard->has_tried && !load_layout(keyboard, &(struct keyboard_layout){ 0 }, &why)) {
		log_warning("keys will have no text: %s", why.message);
	}
	return keyboard->state;
}

bool keyboard_configure(struct keyboard *keyboard, struct keyboard_layout layout, struct error *error) {
	struct keyboard fresh = { 0 };
	if ((layout.layout || layout.variant || layout.options) && !load_layout(&fresh, &layout, error)) {
		keyboard_finish(&fresh);
		return false;
	}
	keyboard_finish(keyboard);
	*keyboard = fresh;
	return true;
}

void keyboard_finish(struct keyboard *keyboard) {
	xkb_compose_state_unref(keyboard->compose);
	xkb_state_unref(keyboard->state);
	xkb_context_unref(keyboard->context);
}

static void load_compose_table(struct keyboard *keyboard) {
	struct xkb_compose_table *table =
		xkb_compose_table_new_from_locale(keyboard->context, "en_US.UTF-8", XKB_COMPOSE_COMPILE_NO_FLAGS);
	keyboard->compose = table ? xkb_compose_state_new(table, XKB_COMPOSE_STATE_NO_FLAGS) : NULL;
	xkb_compose_table_unref(table);
}

// A dead key types nothing, and changes what the next key types.
static void compose(struct keyboard *keyboard, xkb_keysym_t symbol, struct input_meaning *meaning) {
	bool begins =
		symbol == XKB_KEY_Multi_key || (symbol >= XKB_KEY_dead_grave && symbol <= XKB_KEY_dead_greek);
	if (begins && !keyboard->compose) {
		load_compose_table(keyboard);
	}
	if (!keyboard->compose || xkb_compose_state_feed(keyboard->compose, symbol) == XKB_COMPOSE_FEED_IGNORED) {
		return;
	}
	enum xkb_compose_status status = xkb_compose_state_get_status(keyboard->compose);
	if (status == XKB_COMPOSE_COMPOSING || status == XKB_COMPOSE_COMPOSED) {
		xkb_compose_state_get_utf8(keyboard->compose, meaning->text, sizeof(meaning->text));
	}
}

static bool is_typed(unsigned char first) {
	return (first >= ' ' && first != DELETE) || first == GROUP_SEPARATOR;
}

struct input_meaning keyboard_press(struct keyboard *keyboard, uint32_t code, bool pressed) {
	struct input_meaning meaning = { 0 };
	if (!has_layout(keyboard)) {
		return meaning;
	}
	const xkb_keycode_t key = code + XKB_CODE_OFFSET;
	const xkb_keysym_t symbol = xkb_state_key_get_one_sym(keyboard->state, key);
	xkb_keysym_get_name(symbol, meaning.key, sizeof(meaning.key));
	for (unsigned i = 0; i < INPUT_MODIFIER_COUNT; i++) {
		if (xkb_state_mod_name_is_active(keyboard->state, modifier_names[i], XKB_STATE_MODS_EFFECTIVE) > 0) {
			meaning.modifiers |= 1U << i;
		}
	}
	if (pressed) {
		xkb_state_key_get_utf8(keyboard->state, key, meaning.text, sizeof(meaning.text));
		compose(keyboard, symbol, &meaning);
	}
	if (!is_typed(*meaning.text)) {
		*meaning.text = '\0';
	}
	// XKB counts presses, so one with no release would leave a modifier stuck.
	if (keyboard->is_down[code] != pressed) {
		keyboard->is_down[code] = pressed;
		xkb_state_update_key(keyboard->state, key, pressed ? XKB_KEY_DOWN : XKB_KEY_UP);
	}
	return meaning;
}

// Adds the key that types the character while the stroke's modifiers are held, if there is one.
static bool complete_stroke(
	const struct keyboard *keyboard, struct keystroke *stroke, const char *character) {
	struct xkb_state *trial = xkb_state_new(xkb_state_get_keymap(keyboard->state));
	if (!trial) {
		return false;
	}
	xkb_state_update_mask(trial, 0, 0, xkb_state_serialize_mods(keyboard->state, XKB_STATE_MODS_LOCKED), 0, 0,
		xkb_state_serialize_layout(keyboard->state, XKB_STATE_LAYOUT_LOCKED));
	for (size_t i = 0; i < stroke->count; i++) {
		xkb_state_update_key(trial, stroke->codes[i] + XKB_CODE_OFFSET, XKB_KEY_DOWN);
	}
	uint32_t found = 0;
	for (uint32_t code = KEY_ESC; code <= KEY_YEN && !found; code++) {
		char typed[sizeof(stroke->meaning.text)];
		xkb_state_key_get_utf8(trial, code + XKB_CODE_OFFSET, typed, sizeof(typed));
		bool is_on_keypad = code == KEY_KPASTERISK || (code >= KEY_KP7 && code <= KEY_KPDOT);
		found = !is_on_keypad && strcmp(typed, character) == 0 ? code : 0;
	}
	xkb_state_unref(trial);
	stroke->codes[stroke->count++] = found;
	return found;
}

struct keystroke keyboard_spell(struct keyboard *keyboard, const char **text) {
	static const struct keystroke modifiers[] = { { .count = 0 }, { { KEY_LEFTSHIFT }, .count = 1 },
		{ { KEY_RIGHTALT }, .count = 1 }, { { KEY_RIGHTALT, KEY_LEFTSHIFT }, .count = 2 } };
	struct keystroke keyless = { .count = 1 };
	char *end = keyless.meaning.text;
	do {
		*end++ = *(*text)++;
	} while ((**text & 0xc0) == 0x80);
	const char *character = *keyless.meaning.text == '\n' ? "\r" : keyless.meaning.text;
	for (size_t i = 0; i < LENGTH(modifiers) && has_layout(keyboard); i++) {
		struct keystroke stroke = modifiers[i];
		if (complete_stroke(keyboard, &stroke, character)) {
			return stroke;
		}
	}
	return keyless;
}
