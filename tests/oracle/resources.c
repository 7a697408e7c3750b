// Meshes and textures, from their files into GL objects.
#include "oracle.h"

#include <fcntl.h>
#include <png.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static const size_t components[ATTRIBUTE_COUNT] = { [POSITION] = 3, [NORMAL] = 3, [UV] = 2, [COLOR] = 4 };

static FILE *open_source(int folder, const char *name) {
	int fd = openat(folder, name, O_RDONLY);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "rb");
	if (!file) {
		err(1, "%s", name);
	}
	return file;
}

// Returns `*count` floats or indices, or NULL for no value.
static void *read_numbers(json_t *value, int folder, bool as_indices, size_t *count) {
	if (!value) {
		return NULL;
	}
	if (json_is_array(value)) {
		*count = json_array_size(value);
		void *numbers = allocate(*count, 4);
		for (size_t i = 0; i < *count; i++) {
			double number = json_number_value(json_array_get(value, i));
			if (as_indices) {
				((uint32_t *)numbers)[i] = (uint32_t)number;
			} else {
				((float *)numbers)[i] = (float)number;
			}
		}
		return numbers;
	}
	const char *name;
	json_int_t offset = 0, length;
	unpack(value, "{s:s s?I s:I}", "src", &name, "offset", &offset, "length", &length);
	*count = (size_t)length / 4;
	void *numbers = allocate(*count, 4);
	FILE *file = open_source(folder, name);
	if (pread(fileno(file), numbers, (size_t)length, offset) != length || fclose(file) != 0) {
		errx(1, "%s is too short", name);
	}
	return numbers;
}

void fill_buffer(GLenum target, const void *data, size_t size) {
	GLuint buffer;
	glGenBuffers(1, &buffer);
	glBindBuffer(target, buffer);
	glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

static void mesh_upload(struct mesh *mesh) {
	glGenVertexArrays(1, &mesh->vertex_array);
	glBindVertexArray(mesh->vertex_array);
	for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) {
		if (mesh->attributes[i]) {
			fill_buffer(GL_ARRAY_BUFFER, mesh->attributes[i], mesh->vertex_count * components[i] * 4);
			glVertexAttribPointer(i, (GLint)components[i], GL_FLOAT, GL_FALSE, 0, NULL);
			glEnableVertexAttribArray(i);
		}
	}
	if (mesh->indices) {
		fill_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, mesh->element_count * 4);
	}
}

struct mesh *mesh_load(json_t *object, int folder) {
	const char *primitive = NULL;
	json_t *arrays[ATTRIBUTE_COUNT] = { 0 }, *indices = NULL;
	unpack(object, "{s?s s:o s?o s?o s?o s?o}", "primitive", &primitive, "positions", &arrays[POSITION],
		"normals", &arrays[NORMAL], "uvs", &arrays[UV], "colors", &arrays[COLOR], "indices", &indices);

	struct mesh *mesh = allocate(1, sizeof *mesh);
	static const GLenum modes[] = { GL_TRIANGLES, GL_LINES, GL_POINTS };
	mesh->mode = modes[read_choice(primitive, (const char *[]){ "triangles", "lines", "points", NULL })];
	size_t counts[ATTRIBUTE_COUNT] = { 0 };
	for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
		mesh->attributes[i] = read_numbers(arrays[i], folder, false, &counts[i]);
		if (arrays[i] && counts[i] != counts[POSITION] / 3 * components[i]) {
			errx(1, "a mesh's arrays differ in length");
		}
	}
	mesh->vertex_count = mesh->element_count = counts[POSITION] / 3;
	mesh->indices = read_numbers(indices, folder, true, &mesh->element_count);

	glm_aabb_invalidate(mesh->bounds);
	for (size_t i = 0; i < mesh->vertex_count; i++) {
		glm_vec3_minv(mesh->bounds[0], &mesh->attributes[POSITION][3 * i], mesh->bounds[0]);
		glm_vec3_maxv(mesh->bounds[1], &mesh->attributes[POSITION][3 * i], mesh->bounds[1]);
		mesh->translucent |= mesh->attributes[COLOR] && mesh->attributes[COLOR][4 * i + 3] < 1;
	}
	mesh_upload(mesh);
	return mesh;
}

static float *unweld(const struct mesh *mesh, enum attribute attribute) {
	if (!mesh->attributes[attribute]) {
		return NULL;
	}
	size_t width = components[attribute];
	float *values = allocate(mesh->element_count, width * sizeof *values);
	for (size_t i = 0; i < mesh->element_count; i++) {
		size_t vertex = mesh->indices ? mesh->indices[i] : i;
		memcpy(&values[i * width], &mesh->attributes[attribute][vertex * width], width * sizeof *values);
	}
	return values;
}

struct mesh *mesh_faceted(struct mesh *mesh) {
	if (mesh->faceted) {
		return mesh->faceted;
	}
	struct mesh *faceted = allocate(1, sizeof *faceted);
	*faceted = *mesh;
	faceted->indices = NULL;
	faceted->vertex_count = mesh->element_count;
	for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
		faceted->attributes[i] = unweld(mesh, i);
	}
	vec3 *corners = (vec3 *)faceted->attributes[POSITION];
	vec3 *normals = allocate(faceted->vertex_count, sizeof *normals);
	for (size_t i = 0; i < faceted->vertex_count / 3 * 3; i++) {
		vec3 *triangle = &corners[i - i % 3], first, second;
		glm_vec3_sub(triangle[1], triangle[0], first);
		glm_vec3_sub(triangle[2], triangle[0], second);
		glm_vec3_crossn(first, second, normals[i]);
	}
	faceted->attributes[NORMAL] = (float *)normals;
	mesh_upload(faceted);
	mesh->faceted = faceted;
	return faceted;
}

static uint8_t *read_png(int folder, const char *name, png_image *image) {
	FILE *file = open_source(folder, name);
	if (!png_image_begin_read_from_stdio(image, file)) {
		errx(1, "%s: %s", name, image->message);
	}
	image->format = PNG_FORMAT_RGBA;
	uint8_t *rgba = allocate((size_t)image->width * image->height, 4);
	if (!png_image_finish_read(image, NULL, rgba, 0, NULL) || fclose(file) != 0) {
		errx(1, "%s: %s", name, image->message);
	}
	return rgba;
}

struct level {
	int width, height;
	uint8_t *rgba;
};

// The share of texel `to` of a row of `to_size` that texel `from` of a row of `from_size` covers.
static double overlap(int from, int from_size, int to, int to_size) {
	double scale = (double)to_size / from_size;
	return fmax(fmin((from + 1) * scale, to + 1) - fmax(from * scale, to), 0);
}

static void average_texel(struct level from, struct level to, int x, int y) {
	double sum[4] = { 0 };
	for (int row = 2 * y; row < MIN(2 * y + 3, from.height); row++) {
		for (int column = 2 * x; column < MIN(2 * x + 3, from.width); column++) {
			double weight =
				overlap(row, from.height, y, to.height) * overlap(column, from.width, x, to.width);
			for (int i = 0; i < 4; i++) {
				sum[i] += weight * from.rgba[4 * (row * from.width + column) + i];
			}
		}
	}
	for (int i = 0; i < 4; i++) {
		to.rgba[4 * (y * to.width + x) + i] = (uint8_t)rint(sum[i]);
	}
}

// Frees the texels. GL recommends a box filter, but glGenerateMipmap() skips texels at odd sizes.
static void upload_levels(struct level level, bool mipmapped) {
	for (GLint index = 0; level.rgba; index++) {
		glTexImage2D(GL_TEXTURE_2D, index, GL_RGBA8, level.width, level.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
			level.rgba);
		struct level next = { MAX(level.width / 2, 1), MAX(level.height / 2, 1), NULL };
		if (mipmapped && MAX(level.width, level.height) > 1) {
			next.rgba = allocate((size_t)next.width * next.height, 4);
			for (int i = 0; i < next.width * next.height; i++) {
				average_texel(level, next, i % next.width, i / next.width);
			}
		}
		free(level.rgba);
		level = next;
	}
}

struct texture *texture_load(json_t *object, int folder) {
	const char *name, *filter_name = NULL, *wrap_name = NULL;
	unpack(object, "{s:s s?s s?s}", "src", &name, "filter", &filter_name, "wrap", &wrap_name);
	static const GLint filters[] = { GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_NEAREST };
	static const GLint wraps[] = { GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT };
	GLint filter =
		filters[read_choice(filter_name, (const char *[]){ "trilinear", "linear", "nearest", NULL })];
	GLint wrap = wraps[read_choice(wrap_name, (const char *[]){ "repeat", "clamp", "mirror", NULL })];

	png_image image = { .version = PNG_IMAGE_VERSION };
	uint8_t *rgba = read_png(folder, name, &image);
	struct texture *texture = allocate(1, sizeof *texture);
	for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
		texture->translucent |= rgba[4 * i + 3] < 255;
	}
	glGenTextures(1, &texture->name);
	glBindTexture(GL_TEXTURE_2D, texture->name);
	upload_levels(
		(struct level){ (int)image.width, (int)image.height, rgba }, filter == GL_LINEAR_MIPMAP_LINEAR);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
	return texture;
}
