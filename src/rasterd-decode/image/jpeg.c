#include <stdio.h> // before jpeglib.h, which needs it
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "rasterd-decode/formats.h"
#include "rasterd-decode/image/picture.h"

// Each scan passes over the whole picture, however few bytes it has. Encoders write about ten.
enum { MAX_SCANS = 200, EXIF_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2 };

static void on_error(j_common_ptr jpeg) {
	char message[JMSG_LENGTH_MAX];
	jpeg->err->format_message(jpeg, message);
	switch (jpeg->err->msg_code) {
	case JWRN_JPEG_EOF:
		output_truncated("JPEG");
	case JERR_BAD_PRECISION:
	case JERR_CONVERSION_NOTIMPL:
	case JERR_EMPTY_IMAGE:
	case JERR_FRACT_SAMPLE_NOTIMPL:
	case JERR_SOF_UNSUPPORTED:
		output_failure("this kind of JPEG file is not supported: %s", message);
	case JERR_IMAGE_TOO_BIG:
		output_check_size(((j_decompress_ptr)jpeg)->image_width, ((j_decompress_ptr)jpeg)->image_height);
		break;
	case JERR_OUT_OF_MEMORY:
		output_require(NULL);
	}
	output_damaged("JPEG", message);
}

// After these warnings libjpeg would make pixels up. The others are about slips that cameras make.
static void on_message(j_common_ptr jpeg, int level) {
	int code = jpeg->err->msg_code;
	if (level < 0 &&
		(code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
			code == JWRN_ARITH_BAD_CODE || code == JWRN_MUST_RESYNC)) {
		on_error(jpeg);
	}
}

static void on_progress(j_common_ptr jpeg) {
	if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS) {
		output_failure("the JPEG file has more than %d scans", MAX_SCANS);
	}
}

static struct bytes find_exif(const struct jpeg_decompress_struct *jpeg) {
	for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
		if (marker->marker == EXIF_MARKER && marker->data_length > 4 &&
			memcmp(marker->data, "Exif", 4) == 0) {
			return (struct bytes){ marker->data, marker->data_length };
		}
	}
	return (struct bytes){ 0 };
}

static struct bytes find_icc(struct jpeg_decompress_struct *jpeg) {
	JOCTET *data = NULL;
	unsigned size = 0;
	jpeg_read_icc_profile(jpeg, &data, &size);
	return (struct bytes){ data, size };
}

static enum color_model model_of(J_COLOR_SPACE space) {
	if (space == JCS_CMYK || space == JCS_YCCK) {
		return MODEL_CMYK;
	}
	return space == JCS_GRAYSCALE ? MODEL_GRAY : MODEL_RGB;
}

void format_decode_jpeg(const uint8_t *bytes, size_t size) {
	struct jpeg_error_mgr errors;
	struct jpeg_decompress_struct jpeg = { .err = jpeg_std_error(&errors) };
	errors.error_exit = on_error;
	errors.emit_message = on_message;
	jpeg_create_decompress(&jpeg);
	jpeg.progress = &(struct jpeg_progress_mgr){ .progress_monitor = on_progress };
	jpeg_mem_src(&jpeg, bytes, size);
	jpeg_save_markers(&jpeg, EXIF_MARKER, UINT16_MAX);
	jpeg_save_markers(&jpeg, ICC_MARKER, UINT16_MAX);
	jpeg_read_header(&jpeg, TRUE);

	struct picture picture = {
		.width = jpeg.image_width,
		.height = jpeg.image_height,
		.frame_count = 1,
		.model = model_of(jpeg.jpeg_color_space),
		.exif = find_exif(&jpeg),
		.icc = find_icc(&jpeg),
	};
	picture_begin(&picture);
	uint8_t *canvas = picture_canvas(&picture);
	jpeg.out_color_space = picture.model == MODEL_CMYK ? JCS_CMYK : JCS_EXT_RGBA;
	jpeg_start_decompress(&jpeg);
	while (jpeg.output_scanline < picture.height) {
		JSAMPROW row = canvas + (size_t)jpeg.output_scanline * picture.width * 4;
		jpeg_read_scanlines(&jpeg, &row, 1);
	}
	jpeg_destroy_decompress(&jpeg);
	picture_add_frame(&picture, canvas, 0);
}
