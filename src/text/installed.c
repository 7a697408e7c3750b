#include "text/installed.h"

#include <fontconfig/fontconfig.h>
#include <pthread.h>

#include "base/util.h"
#include "text/pango.h"

static GHashTable *families; // case-folded

static void add(const char *family) {
	g_hash_table_add(families, g_utf8_casefold(family, -1));
}

static void list_families(void) {
	static const char *const generic[] = { "sans-serif", "sans", "serif", "monospace", "mono", "system-ui",
		"cursive", "fantasy", "emoji", "math" };
	families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (size_t i = 0; i < LENGTH(generic); i++) {
		add(generic[i]);
	}
	const FcFontSet *set = FcConfigGetFonts(NULL, FcSetSystem);
	for (int i = 0; set && i < set->nfont; i++) {
		FcChar8 *name;
		for (int j = 0; FcPatternGetString(set->fonts[i], FC_FAMILY, j, &name) == FcResultMatch; j++) {
			g_autofree char *valid = g_utf8_make_valid((const char *)name, -1);
			add(valid);
		}
	}
}

bool installed_has(const char *family) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, list_families);
	g_autofree char *folded = g_utf8_casefold(family, -1);
	return g_hash_table_contains(families, folded);
}
