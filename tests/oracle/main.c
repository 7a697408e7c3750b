// Draws or times a 3D scene file. values.h has the command line.
#include "oracle.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FRAMES_IN_FLIGHT = 2 };

struct target {
	GLuint drawn, resolved; // the same framebuffer with one sample
	GLsync done;
};

struct output {
	int width, height;
	struct target targets[FRAMES_IN_FLIGHT];
	unsigned frame_count;
};

static void start_llvmpipe(void) {
	setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
	setenv("GALLIUM_DRIVER", "llvmpipe", 1);
	EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
	if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) {
		errx(1, "no surfaceless EGL; install libegl-mesa0 and libgl1-mesa-dri");
	}
	const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE };
	EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
	if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
		errx(1, "no OpenGL 4.5 context: EGL error %#x", eglGetError());
	}
	const char *renderer = (const char *)glGetString(GL_RENDERER);
	if (!strstr(renderer, "llvmpipe")) {
		errx(1, "the renderer is %s, not llvmpipe", renderer);
	}
}

static void attach(
	const struct output *output, GLuint framebuffer, GLenum point, GLenum format, int samples) {
	GLuint buffer;
	glCreateRenderbuffers(1, &buffer);
	glNamedRenderbufferStorageMultisample(
		buffer, samples > 1 ? samples : 0, format, output->width, output->height);
	glNamedFramebufferRenderbuffer(framebuffer, point, GL_RENDERBUFFER, buffer);
}

static void output_init(struct output *output, int samples) {
	for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
		struct target *target = &output->targets[i];
		glCreateFramebuffers(1, &target->drawn);
		attach(output, target->drawn, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
		attach(output, target->drawn, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
		target->resolved = target->drawn;
		if (samples > 1) {
			glCreateFramebuffers(1, &target->resolved);
			attach(output, target->resolved, GL_COLOR_ATTACHMENT0, GL_RGBA8, 1);
		}
	}
}

// Waits only for the frame before last, so that one frame's geometry overlaps another's pixels.
static void output_draw(struct output *output, struct painter *painter, double time, enum order order) {
	struct target *target = &output->targets[output->frame_count++ % FRAMES_IN_FLIGHT];
	if (target->done) {
		glClientWaitSync(target->done, 0, GL_TIMEOUT_IGNORED);
		glDeleteSync(target->done);
	}
	glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
	painter_draw(painter, time, order);
	if (target->resolved != target->drawn) {
		glBlitNamedFramebuffer(target->drawn, target->resolved, 0, 0, output->width, output->height, 0, 0,
			output->width, output->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
	}
	target->done = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	glFlush();
}

static void output_save(const struct output *output, const char *path) {
	uint8_t *rgb = allocate((size_t)output->width * (size_t)output->height, 3);
	glBindFramebuffer(GL_FRAMEBUFFER, output->targets[(output->frame_count - 1) % FRAMES_IN_FLIGHT].resolved);
	glPixelStorei(GL_PACK_ALIGNMENT, 1);
	glReadPixels(0, 0, output->width, output->height, GL_RGB, GL_UNSIGNED_BYTE, rgb);
	GLenum error = glGetError();
	if (error != GL_NO_ERROR) {
		errx(1, "GL error %#x", error);
	}
	png_image image = {
		.version = PNG_IMAGE_VERSION,
		.width = (png_uint_32)output->width,
		.height = (png_uint_32)output->height,
		.format = PNG_FORMAT_RGB,
		.flags = PNG_IMAGE_FLAG_FAST,
	};
	if (!png_image_write_to_file(&image, path, 0, rgb, 0, NULL)) {
		errx(1, "%s: %s", path, image.message);
	}
	free(rgb);
}

static double finished_ms(void) {
	glFinish();
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void bench(struct output *output, struct painter *painter, int frames) {
	// Touches every buffer, and compiles every shader: the exact order culls nothing.
	for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
		output_draw(output, painter, 0, i == 0 ? ORDER_EXACT : ORDER_FAST);
	}
	double start = finished_ms();
	for (int i = 0; i < frames; i++) {
		output_draw(output, painter, (double)i / FRAME_RATE, ORDER_FAST);
	}
	double mean = (finished_ms() - start) / frames;
	printf("{\"frame_ms\": {\"mean\": %f}, \"renderer\": \"%s\", \"version\": \"%s\"}\n", mean,
		glGetString(GL_RENDERER), glGetString(GL_VERSION));
}

int main(int argc, char **argv) {
	struct command command = read_command(argc, argv);
	struct output output = { .width = command.width, .height = command.height };
	start_llvmpipe();
	struct scene *scene = scene_load(command.scene);
	output_init(&output, scene->samples);
	struct painter *painter = painter_create(scene, output.width, output.height);
	if (command.is_bench) {
		bench(&output, painter, command.frames);
	} else {
		output_draw(&output, painter, command.time, ORDER_EXACT);
	}
	output_save(&output, command.output);
	return 0;
}
