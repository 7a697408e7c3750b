// One decoder for each file format. Each gets the whole file, and answers through output.h.
#pragma once

#include <stddef.h>
#include <stdint.h>

void format_decode_png(const uint8_t *bytes, size_t size);
void format_decode_jpeg(const uint8_t *bytes, size_t size);
void format_decode_webp(const uint8_t *bytes, size_t size);
void format_decode_gif(const uint8_t *bytes, size_t size);
void format_decode_bmp(const uint8_t *bytes, size_t size);
void format_decode_tga(const uint8_t *bytes, size_t size);
void format_decode_svg(const uint8_t *bytes, size_t size);
