#include "rasterd-decode/image/profile.h"

#include <lcms2.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

// lcms2 refuses a profile that is for another model.
static cmsHTRANSFORM create_transform(enum color_model model, struct bytes icc) {
	static const cmsUInt32Number layouts[] = {
		[MODEL_RGB] = TYPE_RGBA_8, [MODEL_GRAY] = TYPE_GRAY_8, [MODEL_CMYK] = TYPE_CMYK_8_REV
	};
	cmsHPROFILE own = icc.size > 0 ? cmsOpenProfileFromMem(icc.data, (cmsUInt32Number)icc.size) : NULL;
	if (!own) {
		return NULL;
	}
	cmsHPROFILE srgb = cmsCreate_sRGBProfile();
	cmsHTRANSFORM transform =
		cmsCreateTransform(own, layouts[model], srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, 0);
	cmsCloseProfile(srgb);
	cmsCloseProfile(own);
	return transform;
}

// There are many sRGB profiles under many names, so they are known by what they do.
static bool changes_nothing(cmsHTRANSFORM transform) {
	static const uint8_t levels[] = { 0, 12, 40, 90, 150, 210, 255 };
	const size_t n = LENGTH(levels);
	for (size_t i = 0; i < n * n * n; i++) {
		uint8_t before[4] = { levels[i % n], levels[i / n % n], levels[i / n / n] };
		uint8_t after[4];
		cmsDoTransform(transform, before, after, 1);
		for (int channel = 0; channel < 3; channel++) {
			if (abs(after[channel] - before[channel]) > 2) {
				return false;
			}
		}
	}
	return true;
}

void profile_init(struct profile *profile, enum color_model model, struct bytes icc) {
	*profile = (struct profile){ .model = model, .transform = create_transform(model, icc) };
	if (profile->transform && model == MODEL_RGB && changes_nothing(profile->transform)) {
		cmsDeleteTransform(profile->transform);
		profile->transform = NULL;
	}
	for (size_t i = 0; profile->transform && model == MODEL_GRAY && i < LENGTH(profile->grays); i++) {
		cmsDoTransform(profile->transform, &(uint8_t){ (uint8_t)i }, profile->grays[i], 1);
	}
}

static void mix_inks(uint8_t *pixel) {
	for (int channel = 0; channel < 3; channel++) {
		pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
	}
}

void profile_apply(const struct profile *profile, uint8_t *pixels, size_t count) {
	const uint8_t *end = pixels + count * 4;
	if (profile->transform && profile->model == MODEL_GRAY) {
		for (uint8_t *pixel = pixels; pixel < end; pixel += 4) {
			memcpy(pixel, profile->grays[pixel[0]], 3);
		}
	} else if (profile->transform) {
		cmsDoTransform(profile->transform, pixels, pixels, (cmsUInt32Number)count); // keeps the fourth byte
	}
	if (profile->model == MODEL_CMYK) {
		for (uint8_t *pixel = pixels; pixel < end; pixel += 4) {
			if (!profile->transform) {
				mix_inks(pixel);
			}
			pixel[3] = 0xff;
		}
	}
}
