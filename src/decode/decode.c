#include "decode/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "decode/model.h"
#include "decode/process.h"
#include "decode/wire.h"

// Leaves the file's position at the start.
static bool append(int fd, off_t *end, const void *bytes, size_t size, struct error *error) {
	if (!memory_allows((size_t)*end + size)) {
		return error_set(error, "out of memory");
	}
	for (size_t done = 0; done < size;) {
		ssize_t count = TEMP_FAILURE_RETRY(pwrite(fd, (const char *)bytes + done, size - done, *end));
		if (count < 0) {
			return error_set(error, "cannot pass the file to the decoder: %m");
		}
		done += (size_t)count;
		*end += count;
	}
	return true;
}

// The part of the decoder's output that has not been read yet.
struct cursor {
	const uint8_t *next;
	size_t left;
};

// Returns NULL if the output is too short.
static const void *cursor_take(struct cursor *cursor, uint64_t count, size_t item_size) {
	if (count > cursor->left / item_size) {
		return NULL;
	}
	const uint8_t *taken = cursor->next;
	cursor->next += count * item_size;
	cursor->left -= count * item_size;
	return taken;
}

static bool malformed(struct error *error) {
	return error_set(error, "the decoder returned a malformed picture");
}

static bool read_packed_rows(struct cursor *cursor, struct decoded_file *file) {
	const size_t count = file->frame_count * file->height, pitch = (size_t)file->width * 4;
	const uint32_t *is_opaque = cursor_take(cursor, 1, sizeof(*is_opaque));
	file->rows = cursor_take(cursor, count, sizeof(*file->rows));
	const uint64_t size = cursor->left;
	file->rgba = cursor_take(cursor, size, 1);
	bool ok = is_opaque && file->rows && size >= pitch * file->height;
	file->is_opaque = ok && *is_opaque;
	for (size_t i = 0; ok && i < count; i++) {
		const struct raster_packed_row row = file->rows[i];
		ok = (uint64_t)row.pixels + (row.palette ? (size_t)file->width : pitch) <= size &&
			(uint64_t)row.palette + RASTER_PALETTE_COLORS * sizeof(uint32_t) <= size;
	}
	return ok;
}

static bool read_whole_frames(struct cursor *cursor, struct decoded_file *file) {
	file->rgba = cursor_take(cursor, file->frame_count, (size_t)file->width * file->height * 4);
	return file->rgba;
}

static bool read_frames(struct cursor *cursor, const struct decode_header *header, struct decoded_file *file,
	struct error *error) {
	if (!decode_frames_are_valid(header->width, header->height, header->frame_count)) {
		return malformed(error);
	}
	file->width = (int)header->width;
	file->height = (int)header->height;
	file->frame_count = header->frame_count;
	file->plays = header->plays;
	file->delays_ms = cursor_take(cursor, file->frame_count, sizeof(uint32_t));
	const bool is_packed = decode_is_packed(header->width, header->height, header->frame_count);
	bool ok = file->delays_ms && (is_packed ? read_packed_rows : read_whole_frames)(cursor, file);
	for (size_t i = 0; i < file->frame_count && ok; i++) {
		ok = file->delays_ms[i] > 0;
	}
	return ok || malformed(error);
}

static bool read_drawing(struct cursor *cursor, const struct decode_header *header, struct decoded_file *file,
	struct error *error) {
	const uint32_t *sizes = cursor_take(cursor, header->attachment_count, sizeof(*sizes));
	file->drawing = cursor_take(cursor, header->drawing_size, 1);
	file->drawing_size = header->drawing_size;
	if (!sizes || !file->drawing || file->drawing_size == 0 ||
		header->attachment_count > DECODE_MAX_ATTACHMENTS) {
		return malformed(error);
	}
	file->attachment_count = header->attachment_count;
	file->attachments = calloc(file->attachment_count + 1, sizeof(*file->attachments));
	if (!file->attachments) {
		return error_set(error, "out of memory");
	}
	for (size_t i = 0; i < file->attachment_count; i++) {
		file->attachments[i] = (struct decoded_attachment){ cursor_take(cursor, sizes[i], 1), sizes[i] };
		if (!file->attachments[i].bytes) {
			return malformed(error);
		}
	}
	return true;
}

static bool read_output(struct decoded_file *file, struct error *error) {
	struct cursor cursor = { file->mapping, file->mapping_size };
	const struct decode_header *header = cursor_take(&cursor, 1, sizeof(*header));
	if (!header) {
		return malformed(error);
	}
	bool ok = header->frame_count > 0 ? read_frames(&cursor, header, file, error)
									  : read_drawing(&cursor, header, file, error);
	return ok && (cursor.left == 0 || malformed(error));
}

// The file that it parsed may have taken the decoder over, so its output is sealed first and then checked.
static bool map_output(int fd, struct decoded_file *file, struct error *error) {
	struct stat status;
	if (fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE) < 0 || fstat(fd, &status) < 0 ||
		status.st_size == 0 || status.st_size > DECODE_MAX_OUTPUT) {
		return malformed(error);
	}
	void *mapping = memory_map(fd, (size_t)status.st_size, MAP_PRIVATE);
	if (!mapping) {
		return error_set(error, "out of memory");
	}
	file->mapping = mapping;
	file->mapping_size = (size_t)status.st_size;
	return true;
}

static bool run(const struct decoder_kind *kind, int input_fd, const atomic_bool *cancel,
	struct decoded_file *file, struct error *error) {
	int output_fd = memfd_create("decoded file", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (output_fd < 0) {
		return error_set(error, "cannot start the decoder: %m");
	}
	bool ok = decoder_run(kind, input_fd, output_fd, cancel, error) && map_output(output_fd, file, error) &&
		read_output(file, error);
	close(output_fd);
	if (!ok) {
		decoded_file_finish(file);
	}
	return ok;
}

static bool create_input(int *fd, struct error *error) {
	*fd = memfd_create("encoded file", MFD_CLOEXEC);
	return *fd >= 0 || error_set(error, "cannot start the decoder: %m");
}

static bool decode_image(const char *option, const void *bytes, size_t size, const atomic_bool *cancel,
	struct decoded_file *file, struct error *error) {
	const struct decoder_kind kind = { "rasterd-decode", option, .seconds = 5, .bytes_per_second = 4 << 20 };
	*file = (struct decoded_file){ 0 };
	int fd;
	if (!create_input(&fd, error)) {
		return false;
	}
	bool ok = append(fd, &(off_t){ 0 }, bytes, size, error) && run(&kind, fd, cancel, file, error);
	close(fd);
	return ok;
}

bool decode_file(const void *bytes, size_t size, const atomic_bool *cancel, struct decoded_file *file,
	struct error *error) {
	return decode_image(NULL, bytes, size, cancel, file, error);
}

bool decode_as_stored(const void *bytes, size_t size, const atomic_bool *cancel, struct decoded_file *file,
	struct error *error) {
	return decode_image(DECODE_AS_STORED, bytes, size, cancel, file, error);
}

bool decode_model(const struct decode_input *inputs, size_t count, bool only_lists, const atomic_bool *cancel,
	struct decoded_file *file, struct error *error) {
	static const struct decoder_kind kind = { "rasterd-decode-model", .seconds = 20,
		.bytes_per_second = 1 << 20 };
	*file = (struct decoded_file){ 0 };
	int fd;
	if (!create_input(&fd, error)) {
		return false;
	}
	off_t end = 0;
	bool ok = append(fd, &end, &only_lists, 1, error);
	for (const struct decode_input *input = inputs; ok && input < inputs + count; input++) {
		struct decode_file_header header = { strlen(input->name) + 1, input->size, input->is_missing };
		ok = append(fd, &end, &header, sizeof(header), error) &&
			append(fd, &end, input->name, header.name_size, error) &&
			append(fd, &end, input->bytes, input->size, error);
	}
	ok = ok && run(&kind, fd, cancel, file, error);
	close(fd);
	return ok;
}

void decoded_file_finish(struct decoded_file *file) {
	free(file->attachments);
	memory_unmap(file->mapping, file->mapping_size);
	*file = (struct decoded_file){ 0 };
}
