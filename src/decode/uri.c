#include "decode/uri.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t uri_decode_percents(char *text) {
	size_t size = 0;
	for (const char *at = text; *at;) {
		bool is_escape = at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
		text[size++] = (char)(is_escape ? strtol((char[]){ at[1], at[2], '\0' }, NULL, 16) : *at);
		at += is_escape ? 3 : 1;
	}
	return size;
}

// In place, passing over line breaks and padding.
static size_t decode_base64(char *text, size_t length) {
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	uint8_t values[256] = { 0 }; // from 1
	for (size_t i = 0; digits[i]; i++) {
		values[(uint8_t)digits[i]] = i + 1;
	}
	size_t size = 0;
	uint32_t bits = 0, bit_count = 0;
	for (size_t i = 0; i < length; i++) {
		uint32_t digit = values[(uint8_t)text[i]];
		bits = digit ? bits << 6 | (digit - 1) : bits;
		bit_count += digit ? 6 : 0;
		if (bit_count >= 8) {
			bit_count -= 8;
			text[size++] = (char)(bits >> bit_count);
		}
	}
	return size;
}

bool uri_decode_data(char *uri, size_t *size) {
	const char *comma = strncasecmp(uri, "data:", strlen("data:")) == 0 ? strchr(uri, ',') : NULL;
	if (!comma) {
		return false;
	}
	bool is_base64 = memmem(uri, comma - uri, ";base64", strlen(";base64"));
	memmove(uri, comma + 1, strlen(comma));
	*size = uri_decode_percents(uri);
	*size = is_base64 ? decode_base64(uri, *size) : *size;
	return true;
}
