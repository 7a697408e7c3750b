// Where the format leaves room, this does what browsers do: the background is transparent, whatever the file
// says, and the picture grows to hold its first frame.
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode/formats.h"
#include "rasterd-decode/image/patch.h"

struct gif {
	struct bytes unread;
	GifFileType *file;
	GraphicsControlBlock control; // of the next frame
	struct picture picture;
	uint8_t *canvas;
};

static int read_bytes(GifFileType *file, GifByteType *buffer, int size) {
	memcpy(buffer, bytes_take(file->UserData, (size_t)size, "GIF"), (size_t)size);
	return size;
}

static void check(const struct gif *gif, int result) {
	if (result == GIF_ERROR) {
		output_damaged("GIF", GifErrorString(gif->file->Error) ?: "unknown error");
	}
}

// A block starts with its length.
static bool block_is(const GifByteType *block, const char *text) {
	return block && block[0] == strlen(text) && memcmp(block + 1, text, block[0]) == 0;
}

static void read_extension(struct gif *gif) {
	int code;
	GifByteType *block;
	check(gif, DGifGetExtension(gif->file, &code, &block));
	if (code == GRAPHICS_EXT_FUNC_CODE && block) {
		DGifExtensionToGCB(block[0], block + 1, &gif->control);
	}
	bool has_loops = code == APPLICATION_EXT_FUNC_CODE &&
		(block_is(block, "NETSCAPE2.0") || block_is(block, "ANIMEXTS1.0"));
	while (block) {
		check(gif, DGifGetExtensionNext(gif->file, &block));
		if (has_loops && block && block[0] >= 3 && block[1] == 1) {
			uint32_t repeats = block[2] | (uint32_t)block[3] << 8;
			gif->picture.plays = repeats == 0 ? 0 : repeats + 1;
		}
	}
}

static void skip_pixels(struct gif *gif) {
	GifByteType *block;
	do {
		check(gif, DGifGetCodeNext(gif->file, &block));
	} while (block);
}

static void count_frame(struct gif *gif) {
	const GifImageDesc *image = &gif->file->Image;
	struct picture *picture = &gif->picture;
	output_check_size(MAX(image->Width, 1), MAX(image->Height, 1));
	if (picture->frame_count++ == 0) {
		picture->width = MAX(gif->file->SWidth, image->Left + image->Width);
		picture->height = MAX(gif->file->SHeight, image->Top + image->Height);
	}
	skip_pixels(gif);
}

// Entries that the file leaves out are black.
static void read_palette(const struct gif *gif, uint8_t palette[256][4]) {
	const ColorMapObject *map = gif->file->Image.ColorMap ?: gif->file->SColorMap;
	for (int i = 0; i < 256; i++) {
		GifColorType color = map && i < map->ColorCount ? map->Colors[i] : (GifColorType){ 0 };
		uint8_t alpha = i == gif->control.TransparentColor ? 0 : 0xff;
		memcpy(palette[i], (uint8_t[]){ color.Red, color.Green, color.Blue, alpha }, 4);
	}
}

static void read_pixels(struct gif *gif, uint8_t *rgba) {
	static const struct pass {
		int first_row, step;
	} plain[] = { { 0, 1 }, { 0 } }, interlaced[] = { { 0, 8 }, { 4, 8 }, { 2, 4 }, { 1, 2 }, { 0 } };
	const GifImageDesc *image = &gif->file->Image;
	uint8_t palette[256][4];
	read_palette(gif, palette);
	GifPixelType indices[UINT16_MAX];
	for (const struct pass *pass = image->Interlace ? interlaced : plain; pass->step; pass++) {
		for (int y = pass->first_row; y < image->Height; y += pass->step) {
			check(gif, DGifGetLine(gif->file, indices, image->Width));
			for (int x = 0; x < image->Width; x++) {
				memcpy(rgba + ((size_t)y * image->Width + x) * 4, palette[indices[x]], 4);
			}
		}
	}
}

static enum disposal disposal_of(int mode) {
	if (mode == DISPOSE_PREVIOUS || mode == DISPOSE_PREVIOUS + 1) { // some encoders set the wrong bit
		return DISPOSAL_UNDO;
	}
	return mode == DISPOSE_BACKGROUND ? DISPOSAL_CLEAR : DISPOSAL_KEEP;
}

static void decode_frame(struct gif *gif) {
	const GifImageDesc *image = &gif->file->Image;
	size_t count = (size_t)image->Width * image->Height;
	uint8_t *rgba = output_require(calloc(count + 1, 4));
	if (count > 0) {
		read_pixels(gif, rgba);
	} else {
		skip_pixels(gif);
	}
	struct patch patch = { image->Left, image->Top, image->Width, image->Height, rgba, .blends = true,
		.disposal = disposal_of(gif->control.DisposalMode), .delay_ms = gif->control.DelayTime * 10 };
	patch_add_frame(&patch, &gif->picture, gif->canvas);
	free(rgba);
}

// Some encoders pad between records, and some leave out the byte that ends the file.
static GifRecordType next_record(struct gif *gif, GifRecordType last) {
	while (gif->unread.size > 0 && gif->unread.data[0] == 0) {
		bytes_take(&gif->unread, 1, "GIF");
	}
	GifRecordType type = TERMINATE_RECORD_TYPE;
	if (gif->unread.size > 0 || last != IMAGE_DESC_RECORD_TYPE) {
		check(gif, DGifGetRecordType(gif->file, &type));
	}
	return type;
}

static void read_records(struct gif *gif, struct bytes file, void (*read_frame)(struct gif *gif)) {
	static const GraphicsControlBlock no_control = { .TransparentColor = NO_TRANSPARENT_COLOR };
	int code;
	gif->unread = file;
	gif->control = no_control;
	gif->file = DGifOpen(&gif->unread, read_bytes, &code);
	if (!gif->file) {
		output_damaged("GIF", GifErrorString(code) ?: "unknown error");
	}
	for (GifRecordType type = UNDEFINED_RECORD_TYPE; type != TERMINATE_RECORD_TYPE;) {
		type = next_record(gif, type);
		if (type == EXTENSION_RECORD_TYPE) {
			read_extension(gif);
		} else if (type == IMAGE_DESC_RECORD_TYPE) {
			check(gif, DGifGetImageHeader(gif->file));
			read_frame(gif);
			gif->control = no_control;
		}
	}
	DGifCloseFile(gif->file, &code);
}

void format_decode_gif(const uint8_t *bytes, size_t size) {
	struct gif gif = { .picture.plays = 1 };
	read_records(&gif, (struct bytes){ bytes, size }, count_frame);
	if (gif.picture.frame_count == 0) {
		output_damaged("GIF", "it has no frames");
	}
	picture_begin(&gif.picture);
	gif.canvas = picture_canvas(&gif.picture);
	read_records(&gif, (struct bytes){ bytes, size }, decode_frame);
}
