#include "support/medley.h"

#include "support/shapes.h"

static const struct raster_texture *random_texture(void) {
	struct raster_texture_data data = { 0 };
	data.width = random_one_in(2) ? 1 << random_int(0, 6) : random_int(1, 70);
	data.height = random_one_in(2) ? data.width : random_int(1, 70);
	data.filter = random_int(RASTER_FILTER_TRILINEAR, RASTER_FILTER_NEAREST_MIPMAP_LINEAR);
	data.mag_filter = random_int(RASTER_MAG_AUTO, RASTER_MAG_NEAREST);
	data.depth = random_one_in(6) ? random_int(2, 5) : 1;
	for (int axis = 0; axis < 3; axis++) {
		data.wrap[axis] = random_int(RASTER_WRAP_REPEAT, RASTER_WRAP_MIRROR);
	}
	bool opaque = !random_one_in(3);
	size_t size = (size_t)4 * data.width * data.height * data.depth;
	uint8_t *rgba = rig_allocate(size, 1);
	for (size_t i = 0; i < size; i++) {
		rgba[i] = opaque && i % 4 == 3 ? 255 : random_int(0, 255);
	}
	data.rgba = rgba;
	return rig_texture(&data);
}

static struct raster_mapping random_mapping(void) {
	struct raster_mapping mapping = { .has_matrix = random_one_in(3) };
	mapping.coordinates = random_one_in(2) ? random_int(RASTER_COORDINATES_UV, RASTER_COORDINATES_SPHERE) : 0;
	for (int row = 0; row < 3; row++) {
		random_floats(mapping.matrix[row], 4, -1, 1);
	}
	mapping.matrix[3][3] = 1;
	random_floats(mapping.matrix[3], random_one_in(3) ? 3 : 0, -0.05f, 0.05f);
	return mapping;
}

static float random_share(void) {
	return random_one_in(3) ? random_float(0, 1) : 0;
}

static struct raster_pbr random_pbr(void) {
	struct raster_pbr pbr = RASTER_PBR_DEFAULTS;
	pbr.metallic = random_float(0, 1);
	pbr.roughness = random_float(0.2f, 1);
	pbr.normal_scale = random_float(0, 1);
	pbr.ior = random_float(1, 2);
	random_floats(pbr.sheen_color, random_one_in(3) ? 3 : 0, 0, 1);
	pbr.sheen_roughness = random_float(0.2f, 1);
	pbr.clearcoat = random_share();
	pbr.clearcoat_roughness = random_float(0.2f, 1);
	pbr.transmission = random_share();
	for (int kind = 0; kind < RASTER_MAP_COUNT; kind++) {
		pbr.maps[kind].texture = random_one_in(3) ? random_texture() : NULL;
		pbr.maps[kind].mapping = random_mapping();
	}
	return pbr;
}

static void add_rarer_options(struct raster_material *material) {
	material->highlight = random_int(RASTER_HIGHLIGHT_HALF_VECTOR, RASTER_HIGHLIGHT_REFLECTION);
	material->is_flat = random_one_in(4);
	material->is_two_sided = random_one_in(2);
	material->has_back = random_one_in(3);
	random_floats(material->back.diffuse, 4, 0.3f, 1);
	random_floats(material->back.specular, 3, 0, 0.5f);
	material->back.shininess = random_float(1, 128);
	material->mapping = random_mapping();
	material->texture_mode = random_int(RASTER_TEXTURE_MODULATE, RASTER_TEXTURE_BLEND);
	random_floats(material->texture_color, 3, 0, 1);
	if (random_one_in(3)) {
		material->lighting = RASTER_LIGHTING_PBR;
		material->pbr = random_pbr();
	}
}

static const struct raster_material *random_material(void) {
	struct raster_material *material = rig_material(WHITE, 1);
	random_floats(material->diffuse, random_one_in(4) ? 4 : 3, 0.3f, 1);
	random_floats(material->ambient, 3, 0, 1);
	random_floats(material->specular, random_one_in(2) ? 3 : 0, 0, 0.8f);
	random_floats(material->emission, random_one_in(4) ? 3 : 0, 0, 0.3f);
	material->shininess = random_float(1, 128);
	material->texture = random_one_in(2) ? random_texture() : NULL;
	material->lighting = random_int(RASTER_LIGHTING_PIXEL, RASTER_LIGHTING_NONE);
	material->cull = random_int(RASTER_CULL_BACK, RASTER_CULL_NONE);
	material->blend = random_int(RASTER_BLEND_AUTO, RASTER_BLEND_ALPHA);
	material->alpha_cutoff = random_one_in(5) ? random_float(0.1f, 0.7f) : 0;
	material->point_size = random_float(1, 7);
	if (random_one_in(2)) {
		add_rarer_options(material);
	}
	return material;
}

static struct shape random_scatter(void) {
	enum raster_primitive primitive = random_int(RASTER_POINTS, RASTER_TRIANGLES);
	struct shape shape = shape_create(primitive, random_int(1, 40));
	float reach = random_one_in(6) ? 4 : 1;
	while (shape.count < shape.capacity) {
		struct vertex vertex = vertex_at(0, 0, 0);
		random_floats(vertex.position, 3, -reach, reach);
		random_floats(vertex.normal, 3, -1, 1);
		random_floats(vertex.uv, 2, -2, 2);
		shape_add(&shape, vertex);
	}
	return shape;
}

static const struct raster_mesh *random_mesh(void) {
	struct shape shape = random_one_in(2) ? random_scatter() : shape_ball(random_int(3, 24), 0.05f);
	size_t channels = random_one_in(4) ? 4 : 3;
	for (size_t i = 0; i < shape.count; i++) {
		random_floats(shape.vertices[i].color, channels, 0.3f, 1);
	}
	return shape_mesh(shape, random_int(0, NORMALS | UVS | COLORS));
}

static struct raster_draw random_draw(void) {
	const struct raster_mesh *mesh = random_one_in(20) ? NULL : random_mesh();
	struct raster_draw draw = draw_of(mesh, random_material());
	float place[3];
	random_floats(place, 3, -2, 2);
	draw.to_world = affine_move(affine_random_stretch(0.4f, 1.6f), place[0], place[1], place[2]);
	if (random_one_in(4)) {
		draw.to_world = affine_multiply(draw.to_world, affine_scale(-1, 1, 1));
	}
	draw.opacity = random_one_in(6) ? random_float(0, 1) : 1;
	return draw;
}

static struct raster_light random_light(void) {
	struct raster_light light = { .kind = random_int(RASTER_LIGHT_DIRECTIONAL, RASTER_LIGHT_SPOT) };
	random_floats(light.vector, 3, -5, 5);
	random_floats(light.color, 3, 0.1f, 0.8f);
	light.attenuation[0] = random_float(0.5f, 1);
	random_floats(&light.attenuation[1], random_int(0, 2), 0, 0.1f);
	random_floats(light.ambient, random_one_in(3) ? 3 : 0, 0, 0.2f);
	random_floats(light.direction, 3, -1, 1);
	light.cone = random_float(20, 90);
	light.penumbra = 20 * random_share();
	light.exponent = 8 * random_share();
	return light;
}

static struct raster_environment random_environment(void) {
	struct raster_environment environment = { .has_infinite_viewer = random_one_in(3) };
	environment.studio = random_float(0, 1);
	environment.exposure = random_share();
	environment.fog.kind =
		random_one_in(2) ? random_int(RASTER_FOG_LINEAR, RASTER_FOG_EXP2) : RASTER_FOG_NONE;
	random_floats(environment.fog.color, 3, 0, 1);
	environment.fog.start = random_float(0, 3);
	environment.fog.end = random_float(6, 12);
	environment.fog.density = random_float(0, 0.2f);
	return environment;
}

static const struct raster_view *random_view(int draw_count, int samples) {
	struct raster_draw *draws = rig_allocate(draw_count, sizeof(*draws));
	for (int i = 0; i < draw_count; i++) {
		draws[i] = random_draw();
	}
	struct raster_view view = view_of(draws, draw_count, samples);
	view.light_count = random_int(0, 5);
	struct raster_light *lights = rig_allocate(view.light_count, sizeof(*lights));
	for (size_t i = 0; i < view.light_count; i++) {
		lights[i] = random_light();
	}
	view.lights = lights;
	view.environment = random_environment();
	random_floats(view.ambient, 3, 0.1f, 0.5f);
	view.opacity = random_one_in(4) ? random_float(0.3f, 1) : 1;
	view.camera.to_eye = affine_move(affine_random_rotation(), 0, 0, -4);
	view.camera.fov = (float)random_int(30, 100);
	view.camera.near = random_one_in(3) ? 2 : 0.1f;
	view.camera.far = random_one_in(3) ? 5 : 100;
	return rig_copy(&view, sizeof(view));
}

struct medley medley_create(int seed, float wildness) {
	random_seed(seed);
	random_set_wildness(wildness);
	struct medley medley = { {
		{ .rect = { 0, 0, WIDTH, HEIGHT }, .color = { 0, 0, 1, 1 } },
		{ .rect = { 1, 1, WIDTH - 2, HEIGHT - 2 } },
		{ .rect = { 45, 50, 91, 60 } },
	} };
	medley.items[1].view = random_view(12, seed % 2 ? 4 : 1);
	medley.items[2].view = random_view(3, seed / 2 % 2 ? 4 : 1);
	random_floats(medley.items[2].color, 4, 0, 0.5f);
	return medley;
}

struct picture medley_render(struct raster *raster, const struct medley *medley) {
	return render_items(raster, medley->items, LENGTH(medley->items), WIDTH, HEIGHT);
}
