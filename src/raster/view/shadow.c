#include "raster/view/shadow.h"

#include <math.h>
#include <string.h>

#include "raster/view/shadow_fit.h"
#include "raster/view/solid.h"
#include "raster/view/translucency.h"
#include "raster/view/view.h"

enum { LEAST_SIZE = 2 * TILE_SIZE, LEAST_AUTO_SIZE = 512, MOST_AUTO_SIZE = 2048 };

static const float least_alpha = 0.5f; // that casts a shadow
static const struct raster_material solid = { .diffuse[3] = 1, .cull = RASTER_CULL_NONE };
static const struct raster_material shell = { .diffuse[3] = 1, .cull = RASTER_CULL_BACK };

static bool is_cut_out(const struct raster_draw *draw) {
	const struct raster_material *material = draw->material;
	return (material->alpha_cutoff > 0 || material->blend != RASTER_BLEND_NONE) &&
		surface_is_translucent(material, draw->mesh);
}

static bool casts(const struct raster_draw *draw) {
	if (!draw->mesh || draw->casts_no_shadow || !(draw->opacity >= least_alpha) ||
		draw->mesh->primitive != RASTER_TRIANGLES || draw->mesh->cluster_count == 0) {
		return false;
	}
	const struct raster_material *material = draw->material;
	return !material_transmits(material) && !material->state.has_factors &&
		material->state.depth_write != RASTER_DEPTH_WRITE_OFF;
}

static bool list_casters(struct shadow *shadow, const struct raster_view *view) {
	if (!array_reserve(&shadow->draws, view->draw_count + 1, sizeof(struct raster_draw))) {
		return false;
	}
	struct raster_draw *casters = shadow->draws.items;
	shadow->draws.count = 0;
	for (size_t i = 0; i < view->draw_count; i++) {
		if (casts(&view->draws[i])) {
			casters[shadow->draws.count++] = view->draws[i];
		}
	}
	return true;
}

// Whether the light can see none of a caster's back faces. A material that shows them may be there because
// some part of its mesh is inside out.
static bool hides_its_back(const struct raster_draw *draw, const struct raster_view *from_light) {
	if (!draw->mesh->is_closed || draw->material->cull != RASTER_CULL_BACK || from_light->clip_plane_count) {
		return false;
	}
	struct solid bounds = solid_of_draw(draw);
	return -solid_bounds(&bounds, &from_light->camera.to_eye).max[2] > from_light->camera.near;
}

// Casters are opaque, and have both faces if that can matter. What was blended is cut out instead.
static bool dress_casters(struct shadow *shadow) {
	struct raster_draw *casters = shadow->draws.items;
	size_t cut_out = 0;
	for (size_t i = 0; i < shadow->draws.count; i++) {
		cut_out += is_cut_out(&casters[i]);
	}
	if (!array_reserve(&shadow->materials, cut_out, sizeof(struct raster_material))) {
		return false;
	}
	struct raster_material *materials = shadow->materials.items, *copy = NULL;
	const struct raster_material *copied = NULL;
	for (struct raster_draw *draw = casters; draw < casters + shadow->draws.count; draw++) {
		draw->opacity = 1;
		if (!is_cut_out(draw)) {
			draw->material = hides_its_back(draw, &shadow->view) ? &shell : &solid;
			continue;
		}
		if (draw->material != copied) {
			copied = draw->material;
			copy = materials++;
			*copy = *copied;
			copy->alpha_cutoff = copy->alpha_cutoff > 0 ? copy->alpha_cutoff : least_alpha;
			copy->cull = RASTER_CULL_NONE;
			copy->blend = RASTER_BLEND_NONE;
			copy->state = solid.state;
		}
		draw->material = copy;
	}
	return true;
}

// `size` is a multiple of 4.
static uint64_t digest(uint64_t sum, const void *data, size_t size) {
	for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
		uint32_t word;
		memcpy(&word, (const char *)data + offset, sizeof(word));
		sum = (sum ^ sum >> 32 ^ word) * 0x9e3779b97f4a7c15;
	}
	return sum;
}

#define DIGEST(sum, value) digest(sum, &(value), sizeof(value))

static uint64_t digest_alpha(uint64_t sum, const struct raster_material *material) {
	struct {
		float alpha, back_alpha, cutoff;
		int32_t has_back, is_flat, mode, coordinates, has_matrix;
	} settings = { material->diffuse[3], material->back.diffuse[3], material->alpha_cutoff,
		material->has_back, material->is_flat, material_texture_mode(material), material->mapping.coordinates,
		material->mapping.has_matrix };
	sum = DIGEST(DIGEST(sum, settings), material->mapping.matrix);
	return material->texture ? DIGEST(sum, material->texture->version) : sum;
}

// Never 0.
static uint64_t digest_shadow(const struct shadow *shadow) {
	const struct raster_view *view = &shadow->view;
	const struct raster_camera *camera = &view->camera;
	float lens[] = { camera->near, camera->far, camera->is_parallel, (float)shadow->size };
	uint64_t sum = DIGEST(DIGEST(DIGEST(1, camera->to_eye), camera->window), lens);
	sum = digest(sum, view->clip_planes, view->clip_plane_count * sizeof(view->clip_planes[0]));
	for (const struct raster_draw *draw = view->draws; draw < view->draws + view->draw_count; draw++) {
		sum = DIGEST(DIGEST(sum, draw->mesh->version), draw->to_world);
		sum = DIGEST(sum, draw->material->cull);
		sum = draw->material->alpha_cutoff > 0 ? digest_alpha(sum, draw->material) : sum;
	}
	return sum | 1;
}

static bool resize(struct shadow *shadow, int size) {
	size_t floats = (size_t)size * shadow_stride(size), tiles = (size_t)size * size / TILE_SIZE / TILE_SIZE;
	size_t bounds = 2 * tiles * TILE_BLOCKS + MAX_LANES;
	if (size == shadow->size) {
		return true;
	}
	if (!array_reserve_exactly(&shadow->depths, floats, sizeof(float)) ||
		!array_reserve_exactly(&shadow->bounds, bounds, sizeof(float)) ||
		!array_reserve(&shadow->is_clear, tiles, sizeof(bool))) {
		return false;
	}
	memset(shadow->depths.items, 0, floats * sizeof(float));
	memset(shadow->bounds.items, 0, bounds * sizeof(float));
	memset(shadow->is_clear.items, true, tiles);
	shadow->size = size;
	shadow->drawn = 0;
	return true;
}

static int choose_size(const struct raster_light *light, struct raster_rect rect) {
	double fitting = CLAMP(sqrt((double)rect.width * rect.height), LEAST_AUTO_SIZE, MOST_AUTO_SIZE);
	int size =
		light->shadow_size > 0 ? CLAMP(light->shadow_size, LEAST_SIZE, RASTER_MAX_SHADOW_SIZE) : (int)fitting;
	return roundup(size, TILE_SIZE);
}

// A place is lifted off its surface by this many texels, which is just past the furthest one that it reads.
// A flat surface then never shades itself, however it slopes.
static const float lift = 2.25f;

// The longer side of a texel, at a w of 1.
static float find_texel_size(const struct shadow_map *map) {
	const float *forward = map->from_eye[3];
	float least_square = INFINITY;
	for (int axis = 0; axis < 2; axis++) {
		const float *row = map->from_eye[axis];
		float square = 0, along = 0, forward_square = 0;
		for (int i = 0; i < 3; i++) {
			square += row[i] * row[i];
			along += row[i] * forward[i];
			forward_square += forward[i] * forward[i];
		}
		square -= forward_square > 0 ? along * along / forward_square : 0;
		least_square = MIN(least_square, square);
	}
	return 1 / sqrtf(least_square);
}

// Leaves the map alone if no shadow falls in view.
static bool plan_shadow(struct shadow *shadow, const struct view *view, struct raster_rect rect,
	const struct raster_light *light, struct shadow_map *map) {
	shadow->wanted = shadow->drawn;
	shadow->view = (struct raster_view){
		.samples = 1, .opacity = 1, .clip_plane_count = view->source->clip_plane_count
	};
	memcpy(shadow->view.clip_planes, view->source->clip_planes, sizeof(shadow->view.clip_planes));
	if (!list_casters(shadow, view->source)) {
		return false;
	}
	int size = choose_size(light, rect);
	if (!shadow_fit(view, rect, light, size, &shadow->draws, &shadow->view.camera, map->from_eye)) {
		return true;
	}
	if (!resize(shadow, size) || !dress_casters(shadow)) {
		return false;
	}
	shadow->view.draws = shadow->draws.items;
	shadow->view.draw_count = shadow->draws.count;
	shadow->wanted = digest_shadow(shadow);
	map->depths = shadow->depths.items;
	map->bounds = shadow->bounds.items;
	map->lift = lift * find_texel_size(map);
	map->is_parallel = shadow->view.camera.is_parallel;
	map->size = size;
	map->stride = shadow_stride(size);
	return true;
}

static struct shadow *take_shadow(struct shadows *shadows) {
	if (shadows->used == shadows->items.count) {
		struct shadow *added = array_push(&shadows->items, sizeof(*added));
		if (!added) {
			return NULL;
		}
		*added = (struct shadow){ 0 };
	}
	return shadows_at(shadows, shadows->used++);
}

bool shadows_begin(struct shadows *shadows, size_t lights) {
	shadows->used = shadows->maps.count = 0;
	return array_reserve(&shadows->maps, lights, sizeof(struct shadow_map));
}

bool shadows_add_view(struct shadows *shadows, struct view *view, struct raster_rect rect) {
	struct shadow_map *own = (struct shadow_map *)shadows->maps.items + shadows->maps.count;
	size_t limit = shadows->used + RASTER_MAX_SHADOWS;
	shadows->maps.count += view->source->light_count;
	for (size_t i = 0; i < view->source->light_count; i++) {
		const struct raster_light *light = &view->source->lights[i];
		own[i] = (struct shadow_map){ 0 };
		if (!light->casts_shadows || light->kind == RASTER_LIGHT_POINT || shadows->used == limit) {
			continue;
		}
		struct shadow *shadow = take_shadow(shadows);
		if (!shadow || !plan_shadow(shadow, view, rect, light, &own[i])) {
			return false;
		}
		view->shadows = own[i].depths ? own : view->shadows;
	}
	return true;
}

void shadows_finish(struct shadows *shadows) {
	for (size_t i = 0; i < shadows->items.count; i++) {
		struct shadow *shadow = shadows_at(shadows, i);
		array_finish(&shadow->draws);
		array_finish(&shadow->materials);
		array_finish(&shadow->depths);
		array_finish(&shadow->bounds);
		array_finish(&shadow->is_clear);
	}
	array_finish(&shadows->items);
	array_finish(&shadows->maps);
}
