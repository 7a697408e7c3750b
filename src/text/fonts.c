#include "text/fonts.h"

#include <fcntl.h>
#include <math.h>
#include <pango/pangofc-fontmap.h>
#include <pango/pangoft2.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/util.h"
#include "text/font_file.h"
#include "text/installed.h"

#define OWN_FOLDER "/proc/self/fd/"

enum { PANGO_PIXELS = 16, FACE_BUDGET = 32 << 20, MAX_FAMILIES = 32 };

struct own_font {
	char *name;
	int fd;
	char path[32]; // also its family for fontconfig, which no other font has
	bool has_color;
};

struct text_fonts {
	atomic_size_t others; // references beyond the first
	pthread_mutex_t lock;
	PangoContext *context; // NULL until the first layout
	struct array faces; // of struct face *
	size_t own_count;
	struct own_font own[TEXT_MAX_FONTS];
};

struct text_fonts *fonts_of_system(void) {
	static struct text_fonts fonts = { .lock = PTHREAD_MUTEX_INITIALIZER };
	return &fonts;
}

struct text_fonts *text_fonts_create(void) {
	struct text_fonts *fonts = calloc(1, sizeof(*fonts));
	if (fonts) {
		pthread_mutex_init(&fonts->lock, NULL);
	}
	return fonts;
}

bool text_fonts_add(
	struct text_fonts *fonts, const char *name, const void *bytes, size_t size, struct error *error) {
	if (fonts->own_count == TEXT_MAX_FONTS) {
		return error_set(error, "more than %d fonts", TEXT_MAX_FONTS);
	}
	struct own_font font = { .name = strdup(name) };
	if (!font.name) {
		return error_set(error, "out of memory");
	}
	font.fd = font_file_create(bytes, size, error);
	if (font.fd < 0) {
		free(font.name);
		return false;
	}
	snprintf(font.path, sizeof(font.path), OWN_FOLDER "%d", font.fd);
	font.has_color = font_file_has_color(font.path);
	fonts->own[fonts->own_count++] = font;
	return true;
}

bool text_fonts_share(struct text_fonts *fonts, const struct text_fonts *from, const char *name) {
	const struct own_font *old = from->own;
	while (strcmp(old->name, name) != 0) {
		old++;
	}
	struct own_font font = { .name = strdup(name), .has_color = old->has_color };
	font.fd = font.name ? fcntl(old->fd, F_DUPFD_CLOEXEC, 0) : -1;
	if (font.fd < 0) {
		free(font.name);
		return false;
	}
	snprintf(font.path, sizeof(font.path), OWN_FOLDER "%d", font.fd);
	fonts->own[fonts->own_count++] = font;
	return true;
}

struct text_fonts *text_fonts_hold(struct text_fonts *fonts) {
	if (fonts) {
		fonts->others++;
	}
	return fonts;
}

void text_fonts_destroy(struct text_fonts *fonts) {
	if (!fonts || fonts->others-- > 0) {
		return;
	}
	faces_release(&fonts->faces);
	g_clear_object(&fonts->context);
	for (size_t i = 0; i < fonts->own_count; i++) {
		free(fonts->own[i].name);
		close(fonts->own[i].fd);
	}
	pthread_mutex_destroy(&fonts->lock);
	free(fonts);
}

static bool register_font(FcConfig *config, const struct own_font *font, struct error *error) {
	FcFontSet *set = FcConfigGetFonts(config, FcSetApplication);
	int first = set ? set->nfont : 0;
	if (!FcConfigAppFontAddFile(config, (const FcChar8 *)font->path)) {
		return error_set(error, "fontconfig cannot read the font \"%s\"", font->name);
	}
	set = FcConfigGetFonts(config, FcSetApplication);
	for (int i = first; i < set->nfont; i++) {
		FcPatternDel(set->fonts[i], FC_FAMILY);
		FcPatternDel(set->fonts[i], FC_FAMILYLANG);
		FcPatternAddString(set->fonts[i], FC_FAMILY, (const FcChar8 *)font->path);
	}
	return true;
}

static bool register_fonts(FcConfig *config, struct text_fonts *fonts, struct error *error) {
	for (size_t i = 0; i < fonts->own_count; i++) {
		if (!register_font(config, &fonts->own[i], error)) {
			return false;
		}
	}
	return true;
}

// For an emoji Pango asks for the family "emoji", whatever the text's font is.
static void prefer_own_emoji(FcPattern *pattern, void *context) {
	const struct text_fonts *fonts = context;
	FcBool wants_color = FcFalse;
	FcPatternGetBool(pattern, FC_COLOR, 0, &wants_color);
	for (size_t i = fonts->own_count; wants_color && i-- > 0;) {
		if (fonts->own[i].has_color) {
			FcValue family = { .type = FcTypeString, .u.s = (const FcChar8 *)fonts->own[i].path };
			FcPatternAdd(pattern, FC_FAMILY, family, FcFalse);
		}
	}
}

// Pango 1.50 leaks the configuration and the fonts' keys of a map that is not emptied while it is alive.
// That has to wait until the threads that Pango searches on have let go of it too.
static void empty_unused_map(void *context, GObject *map, gboolean is_unused) {
	if (is_unused) {
		g_object_ref(map);
		g_object_remove_toggle_ref(map, empty_unused_map, context);
		pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(map), NULL);
		g_object_unref(map);
	}
}

static PangoContext *create_context(struct text_fonts *fonts, FcConfig *config) {
	PangoFontMap *map = pango_ft2_font_map_new();
	// Any change to a map makes Pango list every family, which the system's own can do without at start-up.
	if (fonts != fonts_of_system()) {
		pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(map), config);
		g_object_add_toggle_ref(G_OBJECT(map), empty_unused_map, NULL);
		pango_fc_font_map_set_default_substitute(PANGO_FC_FONT_MAP(map), prefer_own_emoji, fonts, NULL);
	}
	PangoContext *context = pango_font_map_create_context(map);
	pango_context_set_language(context, pango_language_from_string("en"));
	g_object_unref(map);
	return context;
}

static bool start(struct text_fonts *fonts, struct error *error) {
	FcConfig *config = NULL;
	if (FcInit()) {
		config = fonts->own_count > 0 ? FcInitLoadConfigAndFonts() : FcConfigReference(NULL);
	}
	if (!config) {
		return error_set(error, "fontconfig cannot start");
	}
	if (register_fonts(config, fonts, error)) {
		fonts->context = create_context(fonts, config);
	}
	FcConfigDestroy(config);
	return fonts->context;
}

PangoContext *fonts_lock(struct text_fonts *fonts, struct error *error) {
	pthread_mutex_lock(&fonts->lock);
	if (!fonts->context && !start(fonts, error)) {
		fonts_unlock(fonts);
		return NULL;
	}
	return fonts->context;
}

// Past the budget, the faces that are loaded are left to the layouts that use them.
void fonts_unlock(struct text_fonts *fonts) {
	struct face **faces = fonts->faces.items;
	size_t memory = 0;
	for (size_t i = 0; i < fonts->faces.count; i++) {
		memory += faces[i]->memory;
	}
	if (memory > FACE_BUDGET) {
		faces_release(&fonts->faces);
	}
	pthread_mutex_unlock(&fonts->lock);
}

// Takes a name with or without the quotes of CSS.
static const char *find_family(const struct text_fonts *fonts, char *name) {
	size_t length = strlen(g_strstrip(name));
	if (length >= 2 && strchr("'\"", name[0]) && name[length - 1] == name[0]) {
		name[length - 1] = '\0';
		name++;
	}
	for (size_t i = 0; i < fonts->own_count; i++) {
		if (strcmp(fonts->own[i].name, name) == 0) {
			return fonts->own[i].path;
		}
	}
	return name;
}

bool text_fonts_list_has(const char *list, const char *name) {
	g_auto(GStrv) names = g_strsplit(list, ",", MAX_FAMILIES);
	bool has = false;
	for (size_t i = 0; names[i]; i++) {
		has |= strcmp(find_family(fonts_of_system(), names[i]), name) == 0;
	}
	return has;
}

bool text_fonts_know(struct text_fonts *fonts, const char *list) {
	g_auto(GStrv) names = g_strsplit(list, ",", MAX_FAMILIES);
	bool is_known = !*names;
	for (size_t i = 0; !is_known && names[i]; i++) {
		const char *family = find_family(fonts ? fonts : fonts_of_system(), names[i]);
		is_known = g_str_has_prefix(family, OWN_FOLDER) || installed_has(family);
	}
	return is_known;
}

static void set_families(
	PangoFontDescription *description, const struct text_fonts *fonts, const char *list) {
	g_auto(GStrv) names = g_strsplit(list, ",", MAX_FAMILIES);
	const char *families[MAX_FAMILIES + 1] = { 0 };
	for (size_t i = 0; names[i]; i++) {
		families[i] = find_family(fonts, names[i]);
	}
	g_autofree char *joined = g_strjoinv(",", (char **)families);
	pango_font_description_set_family(description, joined);
}

PangoFontDescription *fonts_describe(const struct text_fonts *fonts, const struct text_style *style) {
	PangoFontDescription *description = pango_font_description_new();
	set_families(description, fonts, style->font && *style->font ? style->font : "sans-serif");
	float weight = style->weight >= 1 ? fminf(style->weight, 1000) : PANGO_WEIGHT_NORMAL;
	pango_font_description_set_weight(description, (PangoWeight)lrintf(weight));
	pango_font_description_set_style(description, style->is_italic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
	pango_font_description_set_absolute_size(description, PANGO_PIXELS * PANGO_SCALE);
	return description;
}

static struct synthesis find_synthesis(PangoFont *font) {
	FcPattern *pattern = pango_fc_font_get_pattern(PANGO_FC_FONT(font));
	FcBool is_bold = FcFalse;
	FcMatrix *matrix = NULL;
	FcPatternGetBool(pattern, FC_EMBOLDEN, 0, &is_bold);
	FcPatternGetMatrix(pattern, FC_MATRIX, 0, &matrix);
	return (struct synthesis){ .is_bold = is_bold, .slant = matrix ? matrix->xy : 0 };
}

struct face *fonts_face(struct text_fonts *fonts, PangoFont *font) {
	hb_font_t *source = pango_font_get_hb_font(font);
	struct synthesis synthesis = find_synthesis(font);
	struct face **faces = fonts->faces.items;
	for (size_t i = 0; i < fonts->faces.count; i++) {
		if (face_matches(faces[i], source, synthesis)) {
			return faces[i];
		}
	}
	struct face *face = face_create(source, synthesis);
	bool is_held = face && faces_hold(&fonts->faces, face);
	shared_unref(face);
	return is_held ? face : NULL;
}
