// A scene file, read into a list of nodes.
#include "oracle.h"

#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

// Named resources, each loaded when a node first uses it.
struct shelf {
	json_t *objects; // name -> description
	json_t *slots; // name -> index into `loaded`
	void **loaded;
};

struct loader {
	struct scene *scene;
	int folder;
	struct shelf meshes, textures, materials;
	const char *camera_id;
	struct node **tail;
};

static void shelf_init(struct shelf *shelf) {
	shelf->slots = json_object();
	shelf->loaded = allocate(json_object_size(shelf->objects), sizeof(void *));
	const char *name;
	json_t *object;
	json_object_foreach(shelf->objects, name, object) {
		json_object_set_new(shelf->slots, name, json_integer((json_int_t)json_object_size(shelf->slots)));
	}
}

static void **shelf_slot(const struct shelf *shelf, const char *name) {
	json_t *slot = json_object_get(shelf->slots, name);
	if (!slot) {
		errx(1, "no resource \"%s\"", name);
	}
	return &shelf->loaded[json_integer_value(slot)];
}

static struct mesh *find_mesh(struct loader *loader, const char *name) {
	void **slot = shelf_slot(&loader->meshes, name);
	if (!*slot) {
		*slot = mesh_load(json_object_get(loader->meshes.objects, name), loader->folder);
	}
	return *slot;
}

static struct texture *find_texture(struct loader *loader, const char *name) {
	void **slot = shelf_slot(&loader->textures, name);
	if (!*slot) {
		*slot = texture_load(json_object_get(loader->textures.objects, name), loader->folder);
	}
	return *slot;
}

static const struct material default_material = {
	.diffuse = { 1, 1, 1, 1 },
	.ambient = { 1, 1, 1, 1 },
	.shininess = 32,
	.point_size = 1,
};

static struct material *material_load(struct loader *loader, json_t *object) {
	struct material *material = allocate(1, sizeof *material);
	*material = default_material;
	json_t *diffuse = NULL, *ambient = NULL, *specular = NULL, *emission = NULL;
	const char *texture = NULL, *lighting = NULL, *cull = NULL, *blend = NULL;
	unpack(object, "{s?o s?o s?o s?o s?F s?s s?s s?s s?s s?F s?F}", "diffuse", &diffuse, "ambient", &ambient,
		"specular", &specular, "emission", &emission, "shininess", &material->shininess, "texture", &texture,
		"lighting", &lighting, "cull", &cull, "blend", &blend, "alpha_cutoff", &material->alpha_cutoff,
		"point_size", &material->point_size);
	read_color(diffuse, material->diffuse);
	read_color(ambient ? ambient : diffuse, material->ambient);
	read_color(specular, material->specular);
	read_color(emission, material->emission);
	material->texture = texture ? find_texture(loader, texture) : NULL;
	material->lighting = read_choice(lighting, (const char *[]){ "pixel", "vertex", "none", NULL });
	material->cull = read_choice(cull, (const char *[]){ "back", "front", "none", NULL });
	material->blend = read_choice(blend, (const char *[]){ "auto", "none", "alpha", NULL });
	return material;
}

static const struct material *find_material(struct loader *loader, const char *name) {
	if (!name) {
		return &default_material;
	}
	void **slot = shelf_slot(&loader->materials, name);
	if (!*slot) {
		*slot = material_load(loader, json_object_get(loader->materials.objects, name));
	}
	return *slot;
}

// Removes a key, so that unpack() later sees only the keys of one type of node.
static json_t *take(json_t *object, const char *key) {
	json_t *value = json_incref(json_object_get(object, key));
	json_object_del(object, key);
	return value;
}

static void read_tracks(struct node *node, json_t *object) {
	static const char *const names[] = { "position", "rotation", "scale", "opacity", NULL };
	glm_vec3_one(node->tracks[PROPERTY_SCALE].from);
	glm_vec3_one(node->tracks[PROPERTY_OPACITY].from);
	for (int i = 0; i < PROPERTY_COUNT; i++) {
		read_vector(take(object, names[i]), node->tracks[i].from);
	}
	json_t *animations = take(object, "animate"), *animation;
	const char *name;
	json_object_foreach(animations, name, animation) {
		struct track *track = &node->tracks[read_choice(name, names)];
		json_t *to, *repeat = NULL;
		unpack(animation, "{s:o s:F s?o}", "to", &to, "duration", &track->duration, "repeat", &repeat);
		read_vector(to, track->to);
		track->repeat = repeat ? json_number_value(repeat) : 1;
		if (json_is_string(repeat)) {
			track->repeat = INFINITY;
		}
		node->animated = true;
	}
}

static void read_mesh_node(struct loader *loader, struct node *node, json_t *object) {
	const char *mesh, *material = NULL;
	unpack(object, "{s:s s?s}", "mesh", &mesh, "material", &material);
	node->mesh = find_mesh(loader, mesh);
	node->material = find_material(loader, material);
	// A fragment shader can find a triangle's normal by itself; a vertex shader cannot.
	if (node->mesh->mode == GL_TRIANGLES && !node->mesh->attributes[NORMAL] &&
		node->material->lighting == LIGHTING_VERTEX) {
		node->mesh = mesh_faceted(node->mesh);
	}
}

static void read_camera(struct loader *loader, struct node *node, json_t *object, const char *id) {
	node->fov = 45;
	node->near = 0.1;
	node->far = 1000;
	unpack(object, "{s?F s?F s?F}", "fov", &node->fov, "near", &node->near, "far", &node->far);
	bool wanted = !loader->camera_id || (id && strcmp(id, loader->camera_id) == 0);
	if (wanted && !loader->scene->camera) {
		loader->scene->camera = node;
	}
}

static void read_light(struct scene *scene, struct node *node, json_t *object) {
	const char *kind = NULL;
	json_t *color = NULL, *direction = NULL, *attenuation = NULL;
	unpack(object, "{s?s s?o s?o s?o}", "kind", &kind, "color", &color, "direction", &direction,
		"attenuation", &attenuation);
	node->is_point_light = read_choice(kind, (const char *[]){ "directional", "point", NULL }) == 1;
	glm_vec4_one(node->color);
	node->direction[2] = -1;
	node->attenuation[0] = 1;
	read_color(color, node->color);
	read_vector(direction, node->direction);
	read_vector(attenuation, node->attenuation);
	if (scene->light_count == MAX_LIGHTS) {
		errx(1, "unsupported scene: over %d lights", MAX_LIGHTS);
	}
	scene->lights[scene->light_count++] = node;
}

static void read_node(struct loader *loader, struct node *parent, json_t *object) {
	json_t *visible = take(object, "visible");
	if (json_is_false(visible)) {
		return;
	}
	struct node *node = allocate(1, sizeof *node);
	*loader->tail = node;
	loader->tail = &node->next;
	loader->scene->node_count++;
	node->parent = parent;
	node->animated = parent && parent->animated;
	node->type = read_choice(json_string_value(take(object, "type")),
		(const char *[]){ "group", "mesh", "camera", "light", NULL });
	read_tracks(node, object);
	const char *id = json_string_value(take(object, "id"));
	json_t *children = take(object, "children");
	switch (node->type) {
	case NODE_GROUP:
		unpack(object, "{}");
		break;
	case NODE_MESH:
		read_mesh_node(loader, node, object);
		break;
	case NODE_CAMERA:
		read_camera(loader, node, object, id);
		break;
	case NODE_LIGHT:
		read_light(loader->scene, node, object);
		break;
	}
	for (size_t i = 0; i < json_array_size(children); i++) {
		read_node(loader, node, json_array_get(children, i));
	}
}

static int open_folder_of(const char *path) {
	char *copy = strdup(path);
	int folder = copy ? open(dirname(copy), O_RDONLY | O_DIRECTORY) : -1;
	if (folder < 0) {
		err(1, "%s", path);
	}
	free(copy);
	return folder;
}

struct scene *scene_load(const char *path) {
	json_error_t error;
	json_t *root = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
	if (!root) {
		errx(1, "%s:%d: %s", path, error.line, error.text);
	}
	struct scene *scene = allocate(1, sizeof *scene);
	*scene = (struct scene){ .ambient = { 0.2F, 0.2F, 0.2F, 1 }, .samples = 4 };
	struct loader loader = { .scene = scene, .folder = open_folder_of(path), .tail = &scene->nodes };
	json_t *background = NULL, *ambient = NULL, *children = NULL;
	const char *type;
	unpack(root, "{s?o s?o s?o s?o s:[{s:s s?i s?o s?s s?o}]}", "background", &background, "meshes",
		&loader.meshes.objects, "textures", &loader.textures.objects, "materials", &loader.materials.objects,
		"children", "type", &type, "samples", &scene->samples, "ambient", &ambient, "camera",
		&loader.camera_id, "children", &children);
	read_choice(type, (const char *[]){ "view3d", NULL });
	read_color(background, scene->background);
	read_color(ambient, scene->ambient);
	shelf_init(&loader.meshes);
	shelf_init(&loader.textures);
	shelf_init(&loader.materials);
	for (size_t i = 0; i < json_array_size(children); i++) {
		read_node(&loader, NULL, json_array_get(children, i));
	}
	if (!scene->camera) {
		errx(1, "unsupported scene: no camera");
	}
	close(loader.folder);
	return scene;
}
