#include "decode/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decode/process.h"
#include "decode/wire.h"

// Leaves the file's position at the start.
static bool fill_input(int fd, const uint8_t *bytes, size_t size, struct error *error) {
	for (size_t done = 0; done < size;) {
		ssize_t count = TEMP_FAILURE_RETRY(pwrite(fd, bytes + done, size - done, (off_t)done));
		if (count < 0) {
			return error_set(error, "cannot pass the image to the decoder: %m");
		}
		done += (size_t)count;
	}
	return true;
}

// The file that it parsed may have taken the decoder over, so its output is sealed first and then checked.
static bool map_output(int fd, struct decoded_image *image, struct error *error) {
	struct stat status;
	struct decode_header header;
	if (fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE) < 0 || fstat(fd, &status) < 0 ||
		pread(fd, &header, sizeof(header), 0) != sizeof(header) || !decode_header_is_valid(header) ||
		status.st_size != (off_t)decode_output_size(header)) {
		return error_set(error, "the decoder returned a malformed picture");
	}
	const uint8_t *output = mmap(NULL, decode_output_size(header), PROT_READ, MAP_PRIVATE, fd, 0);
	if (output == MAP_FAILED) {
		return error_set(error, "cannot map the decoded picture: %m");
	}
	*image = (struct decoded_image){ (int)header.width, (int)header.height, output + sizeof(header) };
	return true;
}

bool decode_image(const void *bytes, size_t size, const atomic_bool *cancel, struct decoded_image *image,
	struct error *error) {
	*image = (struct decoded_image){ 0 };
	int input_fd = memfd_create("encoded image", MFD_CLOEXEC);
	if (input_fd < 0) {
		return error_set(error, "cannot start the decoder: %m");
	}
	int output_fd = memfd_create("decoded image", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (output_fd < 0) {
		error_set(error, "cannot start the decoder: %m");
		close(input_fd);
		return false;
	}
	bool ok = fill_input(input_fd, bytes, size, error) && decoder_run(input_fd, output_fd, cancel, error) &&
		map_output(output_fd, image, error);
	close(output_fd);
	close(input_fd);
	return ok;
}

void decoded_image_finish(struct decoded_image *image) {
	if (image->rgba) {
		struct decode_header header = { (uint32_t)image->width, (uint32_t)image->height };
		munmap((void *)(image->rgba - sizeof(header)), decode_output_size(header));
	}
	*image = (struct decoded_image){ 0 };
}
