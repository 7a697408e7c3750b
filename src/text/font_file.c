#include "text/font_file.h"

#include <errno.h>
#include <fcntl.h>
#include <freetype/freetype.h>
#include <freetype/tttables.h>
#include <hb-ot.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t read_32(const uint8_t *bytes) {
	return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

// FreeType does without the tables that are past the end, and the font then has no kerning, say.
static bool is_cut_short(const uint8_t *bytes, size_t size) {
	if (memcmp(bytes, "wOF", 3) == 0) {
		return false; // FreeType has checked it while unpacking
	}
	uint64_t start = memcmp(bytes, "ttcf", 4) == 0 ? read_32(bytes + 12) : 0;
	uint64_t end = start + 12 > size ? UINT64_MAX : start + 12 + 16 * (read_32(bytes + start + 4) >> 16);
	for (uint64_t table = start + 12; table < end && end <= size; table += 16) {
		if (read_32(bytes + table + 8) + read_32(bytes + table + 12) > size) {
			return true;
		}
	}
	return end > size;
}

static bool open_font(
	FT_Library library, const void *bytes, size_t size, FT_Face *face, struct error *error) {
	FT_Error failure = FT_New_Memory_Face(library, bytes, size, 0, face);
	if (failure == FT_Err_Out_Of_Memory) {
		return error_set(error, "out of memory");
	}
	if (failure || !FT_IS_SFNT(*face)) {
		return error_set(error, "not a TrueType, OpenType or WOFF font, or a damaged one");
	}
	if (is_cut_short(bytes, size)) {
		return error_set(error, "the font is cut short");
	}
	if (!FT_IS_SCALABLE(*face) && !FT_HAS_COLOR(*face)) {
		return error_set(error, "the font has no outlines or colour images");
	}
	return (*face)->num_charmaps > 0 || error_set(error, "the font has no character map");
}

// Table 0 is the whole file, after FreeType has unpacked it.
static bool write_unpacked(FT_Face face, int fd) {
	FT_ULong size = 0;
	FT_Load_Sfnt_Table(face, 0, 0, NULL, &size);
	if (fallocate(fd, 0, 0, size) != 0) {
		return false;
	}
	void *bytes = mmap(NULL, size, PROT_WRITE, MAP_SHARED, fd, 0);
	if (bytes == MAP_FAILED) {
		return false;
	}
	FT_Load_Sfnt_Table(face, 0, 0, bytes, &size);
	munmap(bytes, size);
	return true;
}

static int store(FT_Face face, struct error *error) {
	int fd = memfd_create("rasterd-font", MFD_CLOEXEC);
	if (fd >= 0 && write_unpacked(face, fd)) {
		return fd;
	}
	error_set(error, "cannot keep the font: %s", strerror(errno));
	if (fd >= 0) {
		close(fd);
	}
	return -1;
}

int font_file_create(const void *bytes, size_t size, struct error *error) {
	FT_Library library;
	if (FT_Init_FreeType(&library)) {
		error_set(error, "out of memory");
		return -1;
	}
	FT_Face face;
	int fd = open_font(library, bytes, size, &face, error) ? store(face, error) : -1;
	FT_Done_FreeType(library);
	return fd;
}

bool font_file_has_color(const char *path) {
	hb_blob_t *file = hb_blob_create_from_file(path);
	hb_face_t *face = hb_face_create(file, 0);
	bool has_color = hb_ot_color_has_png(face) || hb_ot_color_has_layers(face);
	hb_face_destroy(face);
	hb_blob_destroy(file);
	return has_color;
}
