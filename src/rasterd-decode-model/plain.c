#include "rasterd-decode-model/plain.h"

#include <assimp/material.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/fragment.h"
#include "rasterd-decode-model/input.h"

#define CLAY_COLOR 0.72, 0.72, 0.74
#define CLAY_ROUGHNESS 0.55

enum { POINT_SIZE = 3 };

static float number_of(const struct aiMaterial *material, const char *key, unsigned type, unsigned index) {
	float number = 0;
	aiGetMaterialFloatArray(material, key, type, index, &number, NULL);
	return isfinite(number) ? number : 0;
}

static json_t *color_of(const struct aiMaterial *material, const char *key, unsigned type, unsigned index) {
	struct aiColor4D color = { 0 };
	aiGetMaterialColor(material, key, type, index, &color);
	return fragment_numbers((float[]){ CLAMP(color.r, 0, 1), CLAMP(color.g, 0, 1), CLAMP(color.b, 0, 1) }, 3);
}

static bool add_texture(
	json_t *json, const char *key, const struct aiMaterial *material, enum aiTextureType type) {
	struct aiString path;
	enum aiTextureMapMode modes[3] = { aiTextureMapMode_Wrap };
	if (aiGetMaterialTexture(material, type, 0, &path, NULL, NULL, NULL, NULL, modes, NULL) != AI_SUCCESS) {
		return false;
	}
	struct bytes name = text_take_line(&(struct bytes){ (const uint8_t *)path.data, path.length });
	if (name.size == 0) {
		return false;
	}
	const char *wrap = modes[0] == aiTextureMapMode_Clamp ? "clamp" : "repeat";
	json_t *texture = json_pack("{so ss}", "src", fragment_link_image(text_copy(name)), "wrap", wrap);
	fragment_set(json, key, fragment_share(fragment.textures, texture));
	return true;
}

static void add_finish(json_t *json, const struct aiMaterial *material) {
	// The roughness whose highlight is as wide as Blinn and Phong's.
	float shininess = number_of(material, AI_MATKEY_SHININESS);
	if (shininess > 0) {
		fragment_set(json, "roughness", json_real(MAX(powf(2 / (shininess + 2), 0.25F), 0.2)));
	}
	if (number_of(material, AI_MATKEY_ROUGHNESS_FACTOR) > 0) {
		fragment_set(json, "roughness", json_real(MIN(number_of(material, AI_MATKEY_ROUGHNESS_FACTOR), 1)));
	}
	fragment_set(json, "metallic", json_real(CLAMP(number_of(material, AI_MATKEY_METALLIC_FACTOR), 0, 1)));
	fragment_set(json, "emission", color_of(material, AI_MATKEY_COLOR_EMISSIVE));
}

json_t *plain_material(const struct plain_format *format, const struct aiMaterial *material, bool has_uvs) {
	struct aiString name = { 0 };
	aiGetMaterialString(material, AI_MATKEY_NAME, &name);
	bool is_authored = format->has_materials && strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0;
	// These formats do not promise that faces are wound alike, or that a surface is closed.
	json_t *json = json_pack("{ss ss sf}", "lighting", "pbr", "cull", "none", "roughness", CLAY_ROUGHNESS);
	// Exporters write any colour beside a texture, even black, and mean the texture alone.
	bool is_textured = has_uvs && add_texture(json, "texture", material, aiTextureType_DIFFUSE);
	if (!is_authored) {
		return json;
	}
	json_t *color = is_textured ? json_pack("[iii]", 1, 1, 1) : color_of(material, AI_MATKEY_COLOR_DIFFUSE);
	// They also disagree on which way round `Tr` is, and nobody exports what cannot be seen.
	float opacity = number_of(material, AI_MATKEY_OPACITY);
	fragment_append(color, json_real(opacity > 0 && opacity < 1 ? opacity : 1));
	fragment_set(json, "diffuse", color);
	add_finish(json, material);
	if (is_textured && aiGetMaterialTextureCount(material, aiTextureType_OPACITY) > 0 && opacity >= 1) {
		fragment_set(json, "alpha_cutoff", json_real(0.5));
	}
	if (has_uvs && add_texture(json, "emission_texture", material, aiTextureType_EMISSIVE)) {
		fragment_set(json, "emission", json_string("white"));
	}
	if (has_uvs) {
		add_texture(json, "normal_texture", material, aiTextureType_NORMALS);
	}
	return json;
}

static void add_surface(json_t *surfaces, json_t *mesh, json_t *material) {
	fragment_append(surfaces,
		json_pack("{so so}", "mesh", mesh, "default_material",
			fragment_share(fragment.materials, json_copy(material))));
}

static void add_surfaces(const struct plain_format *format, const struct aiScene *scene,
	const struct aiMesh *mesh, json_t *surfaces) {
	json_t *material =
		plain_material(format, scene->mMaterials[mesh->mMaterialIndex], mesh->mTextureCoords[0]);
	if (mesh->mColors[0] && !json_object_get(material, "texture")) {
		json_object_del(material, "diffuse");
	} else if (!json_object_get(material, "diffuse") && !json_object_get(material, "texture")) {
		fragment_set(material, "diffuse", json_pack("[fff]", CLAY_COLOR));
	}
	json_t *faces = plain_mesh(format, mesh, 3, UINT_MAX);
	if (faces) {
		add_surface(surfaces, faces, material);
	}
	if (plain_is_unlit(mesh)) {
		fragment_set(material, "lighting", json_string("none"));
	}
	fragment_set(material, "point_size", json_integer(POINT_SIZE));
	for (unsigned corners = 2; corners >= 1; corners--) {
		json_t *name = plain_mesh(format, mesh, corners, corners);
		if (name) {
			add_surface(surfaces, name, material);
		}
	}
}

// These formats have a list of objects, and no deeper tree.
static void add_object(
	const struct plain_format *format, const struct aiScene *scene, const struct aiNode *node) {
	json_t *surfaces = json_array();
	for (unsigned i = 0; i < node->mNumMeshes; i++) {
		add_surfaces(format, scene, scene->mMeshes[node->mMeshes[i]], surfaces);
	}
	const char *name = node->mName.data;
	bool is_invented = node == scene->mRootNode || name[0] == '<' || strcmp(name, "defaultobject") == 0;
	if (json_array_size(surfaces) > 0) {
		fragment_show(fragment_part(is_invented ? NULL : name, "mesh", NO_PARENT), surfaces, NULL, NULL);
	}
}

void plain_convert(const struct plain_format *format, const struct aiScene *scene) {
	add_object(format, scene, scene->mRootNode);
	for (unsigned i = 0; i < scene->mRootNode->mNumChildren; i++) {
		add_object(format, scene, scene->mRootNode->mChildren[i]);
	}
}
