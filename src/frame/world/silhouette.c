#include "frame/world/silhouette.h"

#include <float.h>
#include <math.h>

#include "frame/world/framing.h"
#include "scene/resource/mesh.h"
#include "scene/resource/resources.h"
#include "scene/world/transform.h"

enum {
	FOV = 30, // a longer lens than usual, as for a photograph of a product
	TILT = 18,
	MAX_VERTICES = 1 << 25,
};

#define MARGIN 1.12

// Between two of these, the reach is no more than a straight line says.
static const double aspects[SILHOUETTE_WIDTHS] = { 0, 0.5, 1, 2, 4 };

static double vertical_slope(void) {
	return tan(FOV / 2.0 * M_PI / 180) / MARGIN;
}

void silhouette_begin(
	struct silhouette *silhouette, const struct roster *roster, size_t view, size_t pose_count) {
	*silhouette =
		(struct silhouette){ .up = { -DBL_MAX, -DBL_MAX }, .nearest = -DBL_MAX, .farthest = DBL_MAX };
	for (int i = 0; i < SILHOUETTE_WIDTHS; i++) {
		silhouette->across[i][0] = silhouette->across[i][1] = -DBL_MAX;
	}
	const uint32_t root = roster_view(roster, view)->root;
	bool is_plain = true;
	uint64_t vertex_count = 0;
	for (uint32_t i = root; i < roster_placement(roster, root)->end; i++) {
		const struct node *node = roster_placement(roster, i)->node;
		is_plain &= !node->animations && !(node->type == NODE_MESH && node->instances);
		silhouette->has_model |= node->type == NODE_MODEL;
		vertex_count += node->type == NODE_MESH ? mesh_data(node->mesh->mesh).vertex_count : 0;
	}
	silhouette->is_known = silhouette->has_model && is_plain && vertex_count * pose_count <= MAX_VERTICES;
}

static inline void stretch(double reach[2], double aside, double depth) {
	reach[0] = MAX(reach[0], depth - aside);
	reach[1] = MAX(reach[1], depth + aside);
}

static void add_mesh(
	struct silhouette *all, const struct raster_mesh_data *data, const struct raster_affine *to_world) {
	const double slope = vertical_slope();
	for (const float *vertex = data->positions; vertex < data->positions + 3 * data->vertex_count;
		 vertex += 3) {
		double point[3];
		for (int i = 0; i < 3; i++) {
			const float *row = to_world->rows[i];
			point[i] =
				(double)row[0] * vertex[0] + (double)row[1] * vertex[1] + (double)row[2] * vertex[2] + row[3];
		}
		for (int i = 0; i < SILHOUETTE_WIDTHS; i++) {
			stretch(all->across[i], point[0], point[2] * slope * aspects[i]);
		}
		stretch(all->up, point[1], point[2] * slope);
		all->nearest = MAX(all->nearest, point[2]);
		all->farthest = MIN(all->farthest, point[2]);
	}
}

void silhouette_add(struct silhouette *silhouette, struct pose pose, size_t view) {
	const struct raster_affine tilt = affine_about_axis((float[]){ 1, 0, 0 }, TILT);
	const uint32_t root = roster_view(pose.roster, view)->root;
	for (uint32_t i = root; silhouette->is_known && i < roster_placement(pose.roster, root)->end; i++) {
		const struct placement *placement = roster_placement(pose.roster, i);
		if (placement->node->type == NODE_MESH && placement->is_visible) {
			const struct raster_mesh_data data = mesh_data(placement->node->mesh->mesh);
			struct raster_affine tilted;
			transform_multiply(&tilt, pose_matrix(pose, placement), &tilted);
			add_mesh(silhouette, &data, &tilted);
		}
	}
}

static double reach_across(const struct silhouette *silhouette, double aspect, int side) {
	int i = 1;
	while (i < SILHOUETTE_WIDTHS - 1 && aspects[i] < aspect) {
		i++;
	}
	const double low = silhouette->across[i - 1][side];
	return low +
		(silhouette->across[i][side] - low) * (aspect - aspects[i - 1]) / (aspects[i] - aspects[i - 1]);
}

struct raster_camera silhouette_camera(
	const struct silhouette *silhouette, const struct volume *content, double view_aspect) {
	const double aspect = MIN(view_aspect, aspects[SILHOUETTE_WIDTHS - 1]);
	const double left = reach_across(silhouette, aspect, 0);
	const double right = reach_across(silhouette, aspect, 1);
	const double *up = silhouette->up;
	const double depth = silhouette->nearest - silhouette->farthest;
	const double z = MAX((left + right) / aspect, up[0] + up[1]) / (2 * vertical_slope());
	// A needle along z still needs the camera clear of it.
	const double gap = MAX(z - silhouette->nearest, depth / 8);
	if (!silhouette->is_known || !(depth >= 0 && gap > fabs(z) * 1e-6 && gap < FLT_MAX)) {
		return framing_camera(content, view_aspect, silhouette->has_model ? TILT : 0);
	}
	const double eye[3] = { (right - left) / 2, (up[1] - up[0]) / 2, silhouette->nearest + gap };
	return framing_tilt(framing_camera_at(eye, FOV, gap, depth), TILT);
}
