#include <endian.h>
#include <string.h>
#include <webp/demux.h>

#include "rasterd-decode/formats.h"
#include "rasterd-decode/image/picture.h"

enum { RIFF_HEADER_SIZE = 8 };

static void check_length(const uint8_t *bytes, size_t size) {
	uint32_t stated;
	memcpy(&stated, bytes + RIFF_HEADER_SIZE - sizeof(stated), sizeof(stated));
	if (le32toh(stated) > size - RIFF_HEADER_SIZE) {
		output_truncated("WebP");
	}
}

static struct bytes find_chunk(const WebPDemuxer *demuxer, const char *name) {
	WebPChunkIterator found = { 0 };
	WebPDemuxGetChunk(demuxer, name, 1, &found);
	return (struct bytes){ found.chunk.bytes, found.chunk.size };
}

static void decode_still(const WebPData *file, struct picture *picture) {
	uint8_t *canvas = picture_canvas(picture);
	size_t pitch = (size_t)picture->width * 4;
	if (!WebPDecodeRGBAInto(file->bytes, file->size, canvas, pitch * picture->height, (int)pitch)) {
		output_damaged("WebP", "its pixels cannot be decoded");
	}
	picture_add_frame(picture, canvas, 0);
}

static void decode_animation(const WebPData *file, struct picture *picture) {
	WebPAnimDecoder *decoder = WebPAnimDecoderNew(file, NULL);
	unsigned start_ms = 0;
	while (picture->frames_added < picture->frame_count) {
		uint8_t *canvas;
		int end_ms;
		if (!WebPAnimDecoderGetNext(decoder, &canvas, &end_ms)) {
			output_damaged("WebP", "a frame cannot be decoded");
		}
		picture_add_frame(picture, canvas, (unsigned)end_ms - start_ms);
		start_ms = (unsigned)end_ms;
	}
	WebPAnimDecoderDelete(decoder);
}

void format_decode_webp(const uint8_t *bytes, size_t size) {
	check_length(bytes, size);
	WebPData file = { bytes, size };
	WebPDemuxer *demuxer = WebPDemux(&file);
	if (!demuxer) {
		output_damaged("WebP", "its chunks are malformed");
	}
	struct picture picture = {
		.width = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
		.height = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT),
		.frame_count = WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT),
		.plays = WebPDemuxGetI(demuxer, WEBP_FF_LOOP_COUNT),
		.exif = find_chunk(demuxer, "EXIF"),
		.icc = find_chunk(demuxer, "ICCP"),
	};
	picture_begin(&picture);
	if (WebPDemuxGetI(demuxer, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) {
		decode_animation(&file, &picture);
	} else {
		decode_still(&file, &picture);
	}
	WebPDemuxDelete(demuxer);
}
