// GLSL for OpenGL 1.1's lighting, cut down by the preprocessor to what each draw needs.
#include "oracle.h"

#include <stdio.h>

enum feature {
	PER_PIXEL,
	PER_VERTEX,
	HAS_NORMALS,
	HAS_COLORS,
	IS_TRIANGLES,
	TEXTURED,
	SHINY,
	CUT_OUT,
	FEATURE_COUNT,
};

static const char *const feature_names[FEATURE_COUNT] = { "PER_PIXEL", "PER_VERTEX", "HAS_NORMALS",
	"HAS_COLORS", "IS_TRIANGLES", "TEXTURED", "SHINY", "CUT_OUT" };

static const char common_source[] =
	"uniform vec4 material[5];\n"
	"uniform vec4 lights[3 * LIGHT_COUNT + 1];\n"
	"#define DIFFUSE material[0]\n"
	"#define AMBIENT material[1].rgb\n"
	"#define SPECULAR material[2].rgb\n"
	"#define EMISSION material[3].rgb\n"
	"#define SHININESS material[4].x\n"
	"#define CUTOFF material[4].y\n"
	"#define OPACITY material[4].z\n"
	"#define LEAST_ALPHA material[4].w\n"
	"vec3 diffuse_sum = vec3(0), specular_sum = vec3(0);\n"
	"void add_light(vec3 normal, vec3 to_viewer, vec3 to_light, vec3 color) {\n"
	"	float facing = dot(normal, to_light);\n"
	"	diffuse_sum += max(facing, 0.0) * color;\n"
	"#if SHINY\n"
	"	float highlight = max(dot(normal, normalize(to_light + to_viewer)), 1e-20);\n"
	"	specular_sum += (facing > 0.0 ? pow(highlight, SHININESS) : 0.0) * color;\n"
	"#endif\n"
	"}\n"
	"void add_directional(int i, vec3 eye, vec3 normal, vec3 to_viewer) {\n"
	"	add_light(normal, to_viewer, lights[3 * i].xyz, lights[3 * i + 1].rgb);\n"
	"}\n"
	"void add_point(int i, vec3 eye, vec3 normal, vec3 to_viewer) {\n"
	"	vec3 path = lights[3 * i].xyz - eye;\n"
	"	float squared = dot(path, path), inverse = inversesqrt(squared);\n"
	"	float fade = 1.0 / dot(lights[3 * i + 2].xyz, vec3(1, squared * inverse, squared));\n"
	"	add_light(normal, to_viewer, path * inverse, lights[3 * i + 1].rgb * fade);\n"
	"}\n"
	"vec4 lit(vec3 eye, vec3 normal, vec4 tint) {\n"
	"	vec3 to_viewer = normalize(-eye);\n"
	"	ADD_LIGHTS\n"
	"	vec3 sum = EMISSION + tint.rgb * (AMBIENT + DIFFUSE.rgb * diffuse_sum) + SPECULAR * specular_sum;\n"
	"	return vec4(clamp(sum, 0.0, 1.0), DIFFUSE.a * tint.a);\n"
	"}\n";

// GL drops the outputs that the fragment shader does not read.
static const char vertex_source[] =
	"uniform mat4 transform[3];\n"
	"layout(location = 0) in vec4 position;\n"
	"layout(location = 1) in vec3 vertex_normal;\n"
	"layout(location = 2) in vec2 vertex_uv;\n"
	"layout(location = 3) in vec4 vertex_color;\n"
	"out vec3 eye, normal;\n"
	"out vec2 uv;\n"
	"out vec4 color;\n"
	"invariant gl_Position;\n"
	"void main() {\n"
	"	gl_Position = transform[0] * position;\n"
	"	eye = (transform[1] * position).xyz;\n"
	"	normal = HAS_NORMALS == 1 ? mat3(transform[2]) * vertex_normal : vec3(0, 0, 1);\n"
	"	uv = vertex_uv;\n"
	"	color = HAS_COLORS == 1 ? vertex_color : vec4(1);\n"
	"#if PER_VERTEX\n"
	"	color = lit(eye, normalize(normal), color);\n"
	"#endif\n"
	"}\n";

static const char fragment_source[] =
	"uniform sampler2D image;\n"
	"in vec3 eye, normal;\n"
	"in vec2 uv;\n"
	"in vec4 color;\n"
	"out vec4 result;\n"
	"vec3 surface_normal() {\n"
	"#if HAS_NORMALS\n"
	"	return normalize(normal);\n"
	"#elif IS_TRIANGLES\n"
	"	return normalize(cross(dFdy(eye), dFdx(eye))) * (gl_FrontFacing ? 1.0 : -1.0);\n"
	"#else\n"
	"	return vec3(0, 0, 1);\n"
	"#endif\n"
	"}\n"
	"void main() {\n"
	"	vec4 tint = HAS_COLORS == 1 ? color : vec4(1);\n"
	"#if PER_PIXEL\n"
	"	result = lit(eye, surface_normal(), tint);\n"
	"#elif PER_VERTEX\n"
	"	result = color;\n"
	"#else\n"
	"	result = DIFFUSE * tint;\n"
	"#endif\n"
	"#if TEXTURED\n"
	"	result *= texture(image, uv);\n"
	"#endif\n"
	"#if CUT_OUT\n"
	"	if (result.a < CUTOFF) discard;\n"
	"#endif\n"
	"	result.a = max(result.a, LEAST_ALPHA) * OPACITY;\n"
	"}\n";

// Returns the #defines that specialise the sources; the caller frees them.
static char *write_prelude(const struct scene *scene, const bool features[FEATURE_COUNT]) {
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);
	if (!stream) {
		err(1, "open_memstream");
	}
	fprintf(stream, "#version 330 core\n#define LIGHT_COUNT %zu\n", scene->light_count);
	for (int i = 0; i < FEATURE_COUNT; i++) {
		fprintf(stream, "#define %s %d\n", feature_names[i], features[i]);
	}
	fputs("#define ADD_LIGHTS", stream);
	for (size_t i = 0; i < scene->light_count; i++) {
		fprintf(stream, " add_%s(%zu, eye, normal, to_viewer);",
			scene->lights[i]->is_point_light ? "point" : "directional", i);
	}
	fputs("\n", stream);
	if (fclose(stream) != 0) {
		err(1, "open_memstream");
	}
	return text;
}

static void attach_shader(GLuint program, GLenum stage, const char *prelude, const char *source) {
	GLuint shader = glCreateShader(stage);
	glShaderSource(shader, 3, (const char *[]){ prelude, common_source, source }, NULL);
	glCompileShader(shader);
	GLint compiled;
	glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
	if (!compiled) {
		char log[1024];
		glGetShaderInfoLog(shader, sizeof log, NULL, log);
		errx(1, "shader: %s", log);
	}
	glAttachShader(program, shader);
}

const struct program *program_for(
	const struct scene *scene, const struct mesh *mesh, const struct material *material) {
	const bool features[FEATURE_COUNT] = {
		[PER_PIXEL] = material->lighting == LIGHTING_PIXEL,
		[PER_VERTEX] = material->lighting == LIGHTING_VERTEX,
		[HAS_NORMALS] = mesh->attributes[NORMAL] != NULL,
		[HAS_COLORS] = mesh->attributes[COLOR] != NULL,
		[IS_TRIANGLES] = mesh->mode == GL_TRIANGLES,
		[TEXTURED] = material->texture != NULL,
		[SHINY] = material->specular[0] + material->specular[1] + material->specular[2] > 0,
		[CUT_OUT] = material->alpha_cutoff > 0,
	};
	static struct program programs[1 << FEATURE_COUNT];
	struct program *program = programs;
	for (int i = 0; i < FEATURE_COUNT; i++) {
		program += features[i] << i;
	}
	if (program->name) {
		return program;
	}
	char *prelude = write_prelude(scene, features);
	program->name = glCreateProgram();
	attach_shader(program->name, GL_VERTEX_SHADER, prelude, vertex_source);
	attach_shader(program->name, GL_FRAGMENT_SHADER, prelude, fragment_source);
	free(prelude);
	glLinkProgram(program->name);
	program->transform = glGetUniformLocation(program->name, "transform");
	program->material = glGetUniformLocation(program->name, "material");
	program->lights = glGetUniformLocation(program->name, "lights");
	return program;
}
