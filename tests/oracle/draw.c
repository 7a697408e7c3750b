// One frame: animate, cull, sort, and draw with as few changes of state as that order allows.
#include "oracle.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SLAB_COUNT = 16 };

struct draw {
	struct node *node;
	bool blended;
	float rank; // lower is drawn first
	size_t place; // in the document
};

// What GL was last told.
struct state {
	const struct program *program;
	const struct mesh *mesh;
	const struct material *material;
	float opacity;
	bool blended, mirrored;
};

struct painter {
	struct scene *scene;
	float width, height;
	float margin; // around the picture: GL drops a whole point once its centre leaves the viewport
	mat4 world_to_eye, projection;
	struct light_uniforms lights[MAX_LIGHTS];
	struct draw *draws;
	size_t draw_count;
};

static void track_value(struct track *track, double time, vec3 value) {
	double progress = 0;
	if (track->duration > 0) {
		double laps = time / track->duration;
		progress = laps >= track->repeat ? 1 : laps - floor(laps);
	}
	glm_vec3_lerp(track->from, track->to, (float)progress, value);
}

static void node_pose(struct node *node, double time) {
	vec3 values[PROPERTY_COUNT];
	for (int i = 0; i < PROPERTY_COUNT; i++) {
		track_value(&node->tracks[i], time, values[i]);
	}
	glm_vec3_scale(values[PROPERTY_ROTATION], GLM_PIf / 180, values[PROPERTY_ROTATION]);
	glm_euler_zyx(values[PROPERTY_ROTATION], node->to_world);
	glm_scale(node->to_world, values[PROPERTY_SCALE]);
	glm_vec3_copy(values[PROPERTY_POSITION], node->to_world[3]);
	node->opacity = values[PROPERTY_OPACITY][0];
	if (node->parent) {
		glm_mat4_mul(node->parent->to_world, node->to_world, node->to_world);
		node->opacity *= node->parent->opacity;
	}
}

struct painter *painter_create(struct scene *scene, int width, int height) {
	struct painter *painter = allocate(1, sizeof *painter);
	painter->scene = scene;
	painter->width = (float)width;
	painter->height = (float)height;
	painter->draws = allocate(scene->node_count, sizeof *painter->draws);
	for (struct node *node = scene->nodes; node; node = node->next) {
		node_pose(node, 0);
		if (node->type == NODE_MESH) {
			node->program = program_for(scene, node->mesh, node->material);
		}
		if (node->type == NODE_MESH && node->mesh->mode == GL_POINTS) {
			painter->margin = fmaxf(painter->margin, (float)ceil(node->material->point_size / 2));
		}
	}
	int margin = (int)painter->margin;
	glViewport(-margin, -margin, width + 2 * margin, height + 2 * margin);
	vec3 background;
	glm_vec3_scale(scene->background, scene->background[3], background);
	glClearColor(background[0], background[1], background[2], 1);
	glEnable(GL_DEPTH_TEST);
	glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
	return painter;
}

static void place_camera(struct painter *painter) {
	struct node *camera = painter->scene->camera;
	glm_mat4_inv(camera->to_world, painter->world_to_eye);
	glm_perspective(glm_rad((float)camera->fov), painter->width / painter->height, (float)camera->near,
		(float)camera->far, painter->projection);
	painter->projection[0][0] *= painter->width / (painter->width + 2 * painter->margin);
	painter->projection[1][1] *= painter->height / (painter->height + 2 * painter->margin);
	// With the top in row 0, llvmpipe's fill rule is top-left and its sample positions the standard ones.
	painter->projection[1][1] *= -1;
}

static void place_lights(struct painter *painter) {
	for (size_t i = 0; i < painter->scene->light_count; i++) {
		struct node *node = painter->scene->lights[i];
		struct light_uniforms *light = &painter->lights[i];
		mat4 to_eye;
		glm_mat4_mul(painter->world_to_eye, node->to_world, to_eye);
		if (node->is_point_light) {
			glm_vec3_copy(to_eye[3], light->vector);
		} else {
			glm_mat4_mulv3(to_eye, node->direction, 0, light->vector);
			glm_vec3_scale_as(light->vector, -1, light->vector);
		}
		glm_vec3_copy(node->color, light->color);
		glm_vec3_copy(node->attenuation, light->attenuation);
	}
}

static bool blends_by_alpha(const struct node *node) {
	const struct material *material = node->material;
	if (material->blend == BLEND_ALPHA) {
		return true;
	}
	return material->blend == BLEND_AUTO && material->alpha_cutoff <= 0 &&
		(material->diffuse[3] < 1 || node->mesh->translucent ||
			(material->texture && material->texture->translucent));
}

static int compare_draws(const void *first, const void *second) {
	const struct draw *a = first, *b = second;
	if (a->blended != b->blended) {
		return a->blended - b->blended;
	}
	if (a->rank != b->rank) {
		return a->rank < b->rank ? -1 : 1;
	}
	return a->place < b->place ? -1 : 1;
}

static int compare_states(const void *first, const void *second) {
	const struct node *a = ((const struct draw *)first)->node, *b = ((const struct draw *)second)->node;
	const void *keys[][2] = { { a->program, b->program }, { a->material, b->material },
		{ a->mesh, b->mesh } };
	for (int i = 0; i < 3; i++) {
		if (keys[i][0] != keys[i][1]) {
			return (uintptr_t)keys[i][0] < (uintptr_t)keys[i][1] ? -1 : 1;
		}
	}
	return compare_draws(first, second);
}

// Changes of state are dear, so opaque draws go from front to back in slabs, with like draws together in
// each.
static void group_by_state(struct painter *painter) {
	size_t opaque = 0;
	while (opaque < painter->draw_count && !painter->draws[opaque].blended) {
		opaque++;
	}
	size_t slab = opaque / SLAB_COUNT + 1;
	for (size_t start = 0; start < opaque; start += slab) {
		qsort(&painter->draws[start], MIN(slab, opaque - start), sizeof *painter->draws, compare_states);
	}
}

static void list_draws(struct painter *painter, enum order order) {
	mat4 world_to_clip;
	vec4 frustum[6];
	glm_mat4_mul(painter->projection, painter->world_to_eye, world_to_clip);
	glm_frustum_planes(world_to_clip, frustum);
	painter->draw_count = 0;
	for (struct node *node = painter->scene->nodes; node; node = node->next) {
		if (node->type != NODE_MESH || node->opacity <= 0) {
			continue;
		}
		vec3 bounds[2], center;
		glm_aabb_transform(node->mesh->bounds, node->to_world, bounds);
		if (order == ORDER_FAST && !glm_aabb_frustum(bounds, frustum)) {
			continue;
		}
		glm_aabb_center(bounds, center);
		glm_mat4_mulv3(painter->world_to_eye, center, 1, center);
		struct draw *draw = &painter->draws[painter->draw_count];
		*draw = (struct draw){ .node = node, .place = painter->draw_count++ };
		draw->blended = node->opacity < 1 || blends_by_alpha(node);
		if (draw->blended) {
			draw->rank = center[2];
		} else if (order == ORDER_FAST) {
			draw->rank = -center[2];
		}
	}
	qsort(painter->draws, painter->draw_count, sizeof *painter->draws, compare_draws);
	if (order == ORDER_FAST) {
		group_by_state(painter);
	}
}

static void set_enabled(GLenum capability, bool enabled) {
	(enabled ? glEnable : glDisable)(capability);
}

static void set_material(const struct scene *scene, const struct node *node) {
	const struct material *material = node->material;
	struct material_uniforms uniforms = {
		.shininess = (float)material->shininess,
		.alpha_cutoff = (float)material->alpha_cutoff,
		.opacity = node->opacity,
		.least_alpha = blends_by_alpha(node) ? 0 : 1,
	};
	for (int i = 0; i < 4; i++) {
		uniforms.diffuse[i] = material->diffuse[i];
		uniforms.ambient[i] = material->ambient[i] * scene->ambient[i];
		uniforms.specular[i] = material->specular[i];
		uniforms.emission[i] = material->emission[i];
	}
	glUniform4fv(node->program->material, sizeof uniforms / sizeof(vec4), (const float *)&uniforms);
	if (material->texture) {
		glBindTexture(GL_TEXTURE_2D, material->texture->name);
	}
	set_enabled(GL_CULL_FACE, material->cull != CULL_NONE);
	glCullFace(material->cull == CULL_FRONT ? GL_FRONT : GL_BACK);
	glPointSize((float)material->point_size);
}

// Returns whether the node is mirrored.
static bool set_transform(struct painter *painter, struct node *node) {
	struct transform_uniforms uniforms = { 0 };
	glm_mat4_mul(painter->world_to_eye, node->to_world, uniforms.to_eye);
	glm_mat4_mul(painter->projection, uniforms.to_eye, uniforms.to_clip);
	mat3 linear;
	glm_mat4_pick3(uniforms.to_eye, linear);
	bool mirrored = glm_mat3_det(linear) < 0;
	glm_mat3_inv(linear, linear);
	glm_mat3_transpose(linear);
	glm_mat4_ins3(linear, uniforms.normal_to_eye);
	glUniformMatrix4fv(node->program->transform, 3, GL_FALSE, (const float *)&uniforms);
	return mirrored;
}

static void submit(struct painter *painter, const struct draw *draw, struct state *state, enum order order) {
	struct node *node = draw->node;
	bool first = !state->program;
	if (node->program != state->program) {
		glUseProgram(node->program->name);
		glUniform4fv(
			node->program->lights, 3 * (GLsizei)painter->scene->light_count, (const float *)painter->lights);
	}
	if (first || node->program != state->program || node->material != state->material ||
		node->opacity != state->opacity || node->mesh->translucent != state->mesh->translucent) {
		set_material(painter->scene, node);
	}
	if (node->mesh != state->mesh) {
		glBindVertexArray(node->mesh->vertex_array);
	}
	if (first || draw->blended != state->blended) {
		set_enabled(GL_BLEND, draw->blended);
		glDepthMask(!draw->blended);
	}
	bool mirrored = set_transform(painter, node);
	if (first || mirrored != state->mirrored) {
		glFrontFace(mirrored ? GL_CCW : GL_CW); // the projection is a mirror too
	}
	*state =
		(struct state){ node->program, node->mesh, node->material, node->opacity, draw->blended, mirrored };

	GLsizei count = (GLsizei)node->mesh->element_count;
	if (draw->blended && order == ORDER_EXACT) {
		mesh_draw_from_the_back(node->mesh, painter->world_to_eye, node->to_world);
	} else if (node->mesh->indices) {
		glDrawElements(node->mesh->mode, count, GL_UNSIGNED_INT, NULL);
	} else {
		glDrawArrays(node->mesh->mode, 0, count);
	}
}

void painter_draw(struct painter *painter, double time, enum order order) {
	for (struct node *node = painter->scene->nodes; node; node = node->next) {
		if (node->animated) {
			node_pose(node, time);
		}
	}
	place_camera(painter);
	place_lights(painter);
	list_draws(painter, order);

	glDepthMask(GL_TRUE);
	glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
	struct state state = { 0 };
	for (size_t i = 0; i < painter->draw_count; i++) {
		submit(painter, &painter->draws[i], &state, order);
	}
}
