// Materials, textures and images.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/gltf/gltf.h"

enum {
	NEAREST = 9728,
	LINEAR,
	NEAREST_MIPMAP_NEAREST = 9984,
	CLAMP_TO_EDGE = 33071,
	MIRRORED_REPEAT = 33648
};

static json_t *image_src(struct gltf *gltf, const json_t *index) {
	const json_t *image = gltf_entry(gltf, "images", index);
	json_t **src = &gltf->images[json_integer_value(index)];
	if (*src) {
		return *src;
	}
	const json_t *view = json_object_get(image, "bufferView");
	struct bytes bytes = view ? gltf_bytes(gltf, gltf_entry(gltf, "bufferViews", view)) : (struct bytes){ 0 };
	const char *name = view ? NULL : gltf_resolve_uri(gltf_string(image, "uri"), &bytes);
	if (name && !*name) {
		gltf_damaged("images[%lld] has no uri or bufferView", json_integer_value(index));
	}
	bytes.size = gltf->input->only_lists ? 0 : bytes.size;
	*src = name ? fragment_link_image(name)
				: fragment_embed_image(bytes, json_sprintf("images[%lld]", json_integer_value(index)));
	return *src;
}

static const char *wrap_of(const json_t *sampler, const char *key) {
	json_int_t wrap = json_integer_value(json_object_get(sampler, key));
	return wrap == CLAMP_TO_EDGE ? "clamp" : wrap == MIRRORED_REPEAT ? "mirror" : "repeat";
}

static const char *filter_of(const json_t *sampler, const char *key, const char *fallback) {
	static const char *const with_mipmaps[] = { "nearest_mipmap_nearest", "linear_mipmap_nearest",
		"nearest_mipmap_linear", "linear_mipmap_linear" };
	json_int_t filter = json_integer_value(json_object_get(sampler, key));
	if (filter >= NEAREST_MIPMAP_NEAREST && filter < NEAREST_MIPMAP_NEAREST + (int)LENGTH(with_mipmaps)) {
		return with_mipmaps[filter - NEAREST_MIPMAP_NEAREST];
	}
	return filter == NEAREST ? "nearest" : filter == LINEAR ? "linear" : fallback;
}

// Returns NULL for one that cannot be decoded.
static json_t *texture_name(struct gltf *gltf, const json_t *index) {
	const json_t *texture = gltf_entry(gltf, "textures", index);
	const json_t *source = json_object_get(texture, "source")
		?: json_object_get(gltf_extension(texture, "EXT_texture_webp"), "source");
	if (!source) {
		const char *kind = json_object_iter_key(json_object_iter(json_object_get(texture, "extensions")));
		fragment_warn("not drawn: textures with %s", kind ?: "no image");
		return NULL;
	}
	const json_t *number = json_object_get(texture, "sampler");
	const json_t *sampler = number ? gltf_entry(gltf, "samplers", number) : NULL;
	bool is_blocky = json_integer_value(json_object_get(sampler, "magFilter")) == NEAREST;
	return fragment_share(fragment.textures,
		json_pack("{sO ss ss ss ss}", "src", image_src(gltf, source), "wrap_u", wrap_of(sampler, "wrapS"),
			"wrap_v", wrap_of(sampler, "wrapT"), "mag_filter", is_blocky ? "nearest" : "linear", "min_filter",
			filter_of(sampler, "minFilter", "linear_mipmap_linear")));
}

static json_t *texture_matrix(const json_t *transform) {
	float offset[2] = { 0, 0 };
	float scale[2] = { 1, 1 };
	gltf_numbers(transform, "offset", offset, 2);
	gltf_numbers(transform, "scale", scale, 2);
	float sine = (float)sin(gltf_number(transform, "rotation", 0));
	float cosine = (float)cos(gltf_number(transform, "rotation", 0));
	const float columns[4][4] = {
		{ cosine * scale[0], -sine * scale[0], 0, 0 },
		{ sine * scale[1], cosine * scale[1], 0, 0 },
		{ 0, 0, 1, 0 },
		{ offset[0], offset[1], 0, 1 },
	};
	return fragment_numbers((const float *)columns, 16);
}

static void add_map(
	struct gltf *gltf, json_t *json, const char *key, const json_t *owner, const char *member) {
	const json_t *use = json_object_get(owner, member);
	json_t *name = use ? texture_name(gltf, json_object_get(use, "index")) : NULL;
	if (!name) {
		return;
	}
	fragment_set(json, key, name);
	char other[64];
	const json_t *transform = gltf_extension(use, "KHR_texture_transform");
	if (gltf_number(transform, "texCoord", gltf_number(use, "texCoord", 0)) > 0) {
		snprintf(other, sizeof(other), "%s_coordinates", key);
		fragment_set(json, other, json_string("uv2"));
	}
	if (transform) {
		snprintf(other, sizeof(other), "%s_matrix", key);
		fragment_set(json, other, texture_matrix(transform));
	}
}

// Factors are linear, and the colours of a scene are not.
static void set_color(json_t *json, const char *key, float *color, size_t count) {
	for (size_t i = 0; i < count; i++) {
		color[i] = i < 3 ? srgb_encode(color[i]) : CLAMP(color[i], 0, 1);
	}
	fragment_set(json, key, fragment_numbers(color, count));
}

static void add_color(json_t *json, const char *key, const json_t *owner, const char *member, size_t count) {
	float color[4];
	if (gltf_numbers(owner, member, color, count)) {
		set_color(json, key, color, count);
	}
}

static void add_share(json_t *json, const char *key, double share) {
	fragment_set(json, key, json_real(CLAMP(share, 0, 1)));
}

// A map that is not drawn counts as half on.
static double without_map(const json_t *owner, const char *factor, const char *map, double fallback) {
	return gltf_number(owner, factor, fallback) * (json_object_get(owner, map) ? 0.5 : 1);
}

static void add_metallic_roughness(struct gltf *gltf, json_t *json, const json_t *pbr) {
	add_share(json, "metallic", gltf_number(pbr, "metallicFactor", 1));
	add_share(json, "roughness", gltf_number(pbr, "roughnessFactor", 1));
	add_map(gltf, json, "metallic_roughness_texture", pbr, "metallicRoughnessTexture");
}

// The older model. What reflects more than it scatters is a metal of the colour that it reflects.
static void add_specular_glossiness(json_t *json, const json_t *older) {
	const char *map = "specularGlossinessTexture";
	add_share(json, "roughness", 1 - without_map(older, "glossinessFactor", map, 1));
	float diffuse[3] = { 1, 1, 1 };
	float specular[3] = { 1, 1, 1 };
	gltf_numbers(older, "diffuseFactor", diffuse, 3);
	gltf_numbers(older, "specularFactor", specular, 3);
	if (!json_object_get(older, map) &&
		specular[0] + specular[1] + specular[2] > fmaxf(2 * (diffuse[0] + diffuse[1] + diffuse[2]), 0.5F)) {
		add_share(json, "metallic", 1);
		set_color(json, "diffuse", specular, 3);
	}
}

static void add_maps(struct gltf *gltf, json_t *json, const json_t *material) {
	add_map(gltf, json, "normal_texture", material, "normalTexture");
	fragment_set(
		json, "normal_scale", json_real(gltf_number(json_object_get(material, "normalTexture"), "scale", 1)));
	add_map(gltf, json, "occlusion_texture", material, "occlusionTexture");
	add_share(json, "occlusion_strength",
		gltf_number(json_object_get(material, "occlusionTexture"), "strength", 1));
	add_map(gltf, json, "emission_texture", material, "emissiveTexture");
	add_color(json, "emission", material, "emissiveFactor", 3);
}

static void add_extensions(json_t *json, const json_t *material) {
	const json_t *glow = gltf_extension(material, "KHR_materials_emissive_strength");
	fragment_set(json, "emission_strength", json_real(MAX(gltf_number(glow, "emissiveStrength", 1), 0)));
	fragment_set(json, "ior",
		json_real(MAX(gltf_number(gltf_extension(material, "KHR_materials_ior"), "ior", 1.5), 0)));
	const json_t *specular = gltf_extension(material, "KHR_materials_specular");
	add_share(json, "specular_strength", without_map(specular, "specularFactor", "specularTexture", 1));
	add_color(json, "specular_color", specular, "specularColorFactor", 3);
	const json_t *sheen = gltf_extension(material, "KHR_materials_sheen");
	add_color(json, "sheen_color", sheen, "sheenColorFactor", 3);
	add_share(
		json, "sheen_roughness", without_map(sheen, "sheenRoughnessFactor", "sheenRoughnessTexture", 0));
	const json_t *coat = gltf_extension(material, "KHR_materials_clearcoat");
	add_share(json, "clearcoat", without_map(coat, "clearcoatFactor", "clearcoatTexture", 0));
	add_share(json, "clearcoat_roughness",
		without_map(coat, "clearcoatRoughnessFactor", "clearcoatRoughnessTexture", 0));
	const json_t *glass = gltf_extension(material, "KHR_materials_transmission");
	add_share(json, "transmission", without_map(glass, "transmissionFactor", "transmissionTexture", 0));
}

// Glass is given the colour that light has after passing through its thickness.
static void add_volume(json_t *json, const json_t *material, const json_t *pbr) {
	const json_t *volume = gltf_extension(material, "KHR_materials_volume");
	double passes =
		gltf_number(volume, "thicknessFactor", 0) / gltf_number(volume, "attenuationDistance", INFINITY);
	float tint[3];
	float color[4] = { 1, 1, 1, 1 };
	if (passes > 0 && gltf_numbers(volume, "attenuationColor", tint, 3)) {
		gltf_numbers(pbr, "baseColorFactor", color, 4);
		for (int i = 0; i < 3; i++) {
			color[i] *= powf(fmaxf(tint[i], 0), (float)fmin(passes, 1));
		}
		set_color(json, "diffuse", color, 4);
	}
}

static void add_alpha_mode(json_t *json, const json_t *material) {
	const char *mode = gltf_string(material, "alphaMode");
	double cutoff = strcmp(mode, "MASK") == 0 ? gltf_number(material, "alphaCutoff", 0.5) : 0;
	add_share(json, "alpha_cutoff", cutoff);
	if (cutoff > 1) {
		fragment_set(json, "diffuse", json_string("transparent"));
	}
	if (strcmp(mode, "BLEND") != 0 && gltf_number(json, "transmission", 0) == 0) {
		fragment_set(json, "blend", json_string("none"));
	}
}

json_t *gltf_material(struct gltf *gltf, const json_t *index) {
	const json_t *material = index ? gltf_entry(gltf, "materials", index) : NULL;
	const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
	const json_t *older = gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
	bool is_unlit = gltf_extension(material, "KHR_materials_unlit");
	json_t *json = json_pack("{ss ss}", "lighting", is_unlit ? "none" : "pbr", "cull",
		json_is_true(json_object_get(material, "doubleSided")) ? "none" : "back");
	add_color(json, "diffuse", older ?: pbr, older ? "diffuseFactor" : "baseColorFactor", 4);
	add_map(gltf, json, "texture", older ?: pbr, older ? "diffuseTexture" : "baseColorTexture");
	if (older) {
		add_specular_glossiness(json, older);
	} else if (!is_unlit) {
		add_metallic_roughness(gltf, json, pbr);
	}
	if (!is_unlit) {
		add_maps(gltf, json, material);
		add_extensions(json, material);
		add_volume(json, material, pbr);
	}
	add_alpha_mode(json, material);
	return json;
}
