#include "rasterd-preview/hands.h"

#include <libevdev/libevdev.h>

#include "base/util.h"

#define WHEEL_CLICK 15.0

static void add_touch(const struct hands *hands, const char *action, json_t *events) {
	json_array_append_new(events,
		json_pack("{s:s, s:s, s:f, s:f}", "type", "touch", "action", action, "x", hands->x + 0.5, "y",
			hands->y + 0.5));
}

static void add_key(const char *name, const char *action, json_t *events) {
	json_array_append_new(
		events, json_pack("{s:s, s:s, s:s}", "type", "key", "action", action, "name", name));
}

// Returns NULL if the kernel has none. Most are SDL's in capitals, with no spaces.
static const char *kernel_name(SDL_Keycode key) {
	static const struct {
		SDL_Keycode key;
		unsigned code;
	} exceptions[] = { { SDLK_RETURN, KEY_ENTER }, { SDLK_KP_ENTER, KEY_KPENTER }, { SDLK_ESCAPE, KEY_ESC } };
	for (size_t i = 0; i < LENGTH(exceptions); i++) {
		if (exceptions[i].key == key) {
			return libevdev_event_code_get_name(EV_KEY, exceptions[i].code);
		}
	}
	char name[64] = "KEY_";
	size_t length = strlen(name);
	for (const char *letter = SDL_GetKeyName(key); *letter && length < sizeof(name) - 1; letter++) {
		if (*letter != ' ') {
			name[length++] = (char)SDL_toupper(*letter);
		}
	}
	const int code = libevdev_event_code_from_name(EV_KEY, name);
	return code < 0 ? NULL : libevdev_event_code_get_name(EV_KEY, (unsigned)code);
}

static void add_modifiers(unsigned held, const char *action, json_t *events) {
	static const struct {
		unsigned mask;
		const char *name;
	} modifiers[] = { { KMOD_CTRL, "KEY_LEFTCTRL" }, { KMOD_SHIFT, "KEY_LEFTSHIFT" },
		{ KMOD_LALT, "KEY_LEFTALT" } };
	for (size_t i = 0; i < LENGTH(modifiers); i++) {
		if (held & modifiers[i].mask) {
			add_key(modifiers[i].name, action, events);
		}
	}
}

// What types is sent as text, since the daemon may have another layout. Modifiers go only with other keys.
static bool is_sent_as_key(SDL_Keysym key) {
	const bool types = key.sym >= SDLK_SPACE && key.sym != SDLK_DELETE && !(key.sym & SDLK_SCANCODE_MASK);
	const bool is_modifier = (key.scancode >= SDL_SCANCODE_LCTRL && key.scancode <= SDL_SCANCODE_RGUI) ||
		key.sym == SDLK_CAPSLOCK || key.sym == SDLK_NUMLOCKCLEAR || key.sym == SDLK_MODE;
	return !is_modifier && (!types || (key.mod & (KMOD_CTRL | KMOD_LALT)));
}

static void translate_key(struct hands *hands, const SDL_KeyboardEvent *event, json_t *events) {
	const char **held = &hands->held_keys[event->keysym.scancode];
	if (event->state == SDL_RELEASED && *held) {
		add_key(*held, "up", events);
		*held = NULL;
	}
	if (event->state == SDL_PRESSED && !*held && is_sent_as_key(event->keysym) &&
		(*held = kernel_name(event->keysym.sym))) {
		add_modifiers(event->keysym.mod, "down", events);
		add_key(*held, "down", events);
		add_modifiers(event->keysym.mod, "up", events);
	}
}

static void translate_click(
	struct hands *hands, const struct window *window, const SDL_MouseButtonEvent *event, json_t *events) {
	hands->x = event->x;
	hands->y = event->y;
	const bool is_on_picture =
		event->x >= 0 && event->x < window->width && event->y >= 0 && event->y < window->height;
	if (event->button == SDL_BUTTON_LEFT &&
		(event->state == SDL_PRESSED ? is_on_picture : hands->is_touching)) {
		hands->is_touching = event->state == SDL_PRESSED;
		add_touch(hands, hands->is_touching ? "down" : "up", events);
	}
}

void hands_translate(
	struct hands *hands, const struct window *window, const SDL_Event *event, json_t *events) {
	switch (event->type) {
	case SDL_MOUSEMOTION:
		hands->x = event->motion.x;
		hands->y = event->motion.y;
		if (hands->is_touching) {
			add_touch(hands, "move", events);
		}
		break;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		translate_click(hands, window, &event->button, events);
		break;
	case SDL_MOUSEWHEEL:
		json_array_append_new(events,
			json_pack("{s:s, s:s, s:i, s:i, s:f, s:f}", "type", "pointer", "action", "scroll", "x", hands->x,
				"y", hands->y, "dx", event->wheel.preciseX * WHEEL_CLICK, "dy",
				event->wheel.preciseY * -WHEEL_CLICK));
		break;
	case SDL_KEYDOWN:
	case SDL_KEYUP:
		translate_key(hands, &event->key, events);
		break;
	case SDL_TEXTINPUT:
		if (!(SDL_GetModState() & (KMOD_CTRL | KMOD_LALT))) {
			json_array_append_new(events, json_pack("{s:s, s:s}", "type", "text", "text", event->text.text));
		}
		break;
	default:
		break;
	}
}
