#include "raster/view/patch.h"

#include "raster/mesh/mesh.h"
#include "raster/pass.h"

// Puts what shows of a run before `kept`, and returns where that starts.
static struct patch *keep_run(struct patch run, uint64_t *covered, struct patch *kept) {
	bool extends = false;
	for (int block = run.block + run.more; block >= run.block; block--) {
		uint64_t shown = run.coverage & ~covered[block];
		covered[block] = run.coverage;
		if (extends && shown == run.coverage) {
			kept->block--;
			kept->more++;
		} else if (shown) {
			*--kept = (struct patch){ shown, run.source, .block = (uint8_t)block };
		}
		extends = shown == run.coverage;
	}
	return kept;
}

struct patch_range patches_find_visible(struct opaque_patches *patches) {
	if (!patches->overlap) {
		return (struct patch_range){ patches->items, patches->items + patches->count };
	}
	uint64_t covered[TILE_BLOCKS] = { 0 };
	struct patch *end = patches->visible + LENGTH(patches->visible), *kept = end;
	for (size_t i = patches->count; i-- > 0;) {
		const struct patch *patch = &patches->items[i];
		if (patch->more) {
			kept = keep_run(*patch, covered, kept);
			continue;
		}
		uint64_t hidden = covered[patch->block], shown = patch->coverage & ~hidden;
		covered[patch->block] = hidden | shown;
		kept[-1] = *patch;
		kept[-1].coverage = shown;
		kept -= shown != 0;
	}
	return (struct patch_range){ kept, end };
}

void patches_compact(struct opaque_patches *patches) {
	struct patch_range visible = patches_find_visible(patches);
	patches->count = visible.end - visible.first;
	patches->linked = 0;
	memmove(patches->items, visible.first, patches->count * sizeof(struct patch));
}

static uint64_t place_in_scene(uint32_t source, const struct array *visits, const struct draw *draws) {
	const struct visit *visit = source_visit(visits, source);
	bool has_color = !draw_state(&draws[visit->draw])->hides_color;
	return (uint64_t)has_color << 63 | (uint64_t)visit->draw << 32 |
		draws[visit->draw].mesh->clusters[visit->cluster].numbers[source % CLUSTER_SIZE];
}

uint64_t patches_break_tie(struct opaque_patches *patches, size_t index, uint64_t tied,
	const struct array *visits, const struct draw *draws) {
	struct patch challenger = patches->items[index];
	if (patches->linked == 0) {
		memset(patches->latest, 0, sizeof(patches->latest));
	}
	while (patches->linked < index) {
		const struct patch *patch = &patches->items[patches->linked];
		// Nothing shows through a run, so its one link is never followed.
		patches->links[patches->linked++] = patches->latest[patch->block];
		for (int i = 0; i <= patch->more; i++) {
			patches->latest[patch->block + i] = (uint16_t)patches->linked;
		}
	}
	uint64_t place = place_in_scene(challenger.source, visits, draws), open = tied, won = 0;
	for (unsigned link = patches->latest[challenger.block]; link && open; link = patches->links[link - 1]) {
		const struct patch *holder = &patches->items[link - 1];
		if (holder->coverage & open && place < place_in_scene(holder->source, visits, draws)) {
			won |= holder->coverage & open;
		}
		open &= ~holder->coverage;
	}
	return won;
}

struct patch_range patches_drop_colorless(struct opaque_patches *patches, struct patch_range visible,
	const struct array *visits, const struct draw *draws) {
	struct patch *kept = patches->visible;
	for (const struct patch *patch = visible.first; patch < visible.end; patch++) {
		*kept = *patch;
		kept += !draw_state(&draws[source_visit(visits, patch->source)->draw])->hides_color;
	}
	return (struct patch_range){ patches->visible, kept };
}

struct patch *patches_drop_empty(struct patch *first, const struct patch *end) {
	struct patch *kept = first;
	for (const struct patch *patch = first; patch < end; patch++) {
		*kept = *patch;
		kept += patch->coverage != 0;
	}
	return kept;
}
