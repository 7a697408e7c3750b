#include "raster/view/order.h"

#include "raster/mesh/bsp.h"

enum { MAX_RANKS = 1 << 26 }; // for a worker in one frame; further draws are sorted by sample

void draw_rank_faces(struct pass *pass, struct worker *worker, const struct view *view, struct draw *draw) {
	const struct raster_mesh *mesh = draw->mesh;
	if (mesh->primitive != RASTER_TRIANGLES || mesh->is_refit || draw->flattened) {
		return;
	}
	const struct bsp *bsp = bsp_of(mesh);
	if (!bsp) {
		pass->out_of_memory = true;
		return;
	}
	// New vertices would change light that is worked out at vertices.
	const struct raster_material *material = draw->shader.material;
	if (bsp->node_count == 0 ||
		(bsp->pieces && (material->lighting == RASTER_LIGHTING_VERTEX || material->is_flat))) {
		return;
	}
	mesh = bsp->pieces ? bsp->pieces : mesh;
	struct array *ranks = &worker->arrays[WORKER_RANKS];
	if (ranks->count > MAX_RANKS) {
		return;
	}
	if (!array_reserve(ranks, ranks->count + mesh->primitive_count, sizeof(uint32_t))) {
		pass->out_of_memory = true;
		return;
	}
	draw->mesh = mesh;
	draw->is_ranked = true;
	draw->rank_owner = (uint8_t)(worker - pass->workers);
	draw->first_rank = (uint32_t)ranks->count;
	ranks->count += mesh->primitive_count;
	uint32_t *own = (uint32_t *)ranks->items + draw->first_rank;
	memset(own, 0, mesh->primitive_count * sizeof(*own)); // a triangle with no area is in no node
	float eye[4];
	draw_find_eye(draw, view, eye);
	bsp_rank(bsp, eye, own);
}
