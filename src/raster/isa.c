#include "raster/isa.h"

#include <string.h>
#include <sys/auxv.h>

#include "raster/page/image.h"
#include "raster/pass.h"

// Best first. A CPU that runs one runs all after it.
#if defined(AVX2_ONLY)
extern const struct kernels kernels_avx2;
extern const struct image_kernels images_avx2;
static const struct isa isas[] = { { "avx2", &kernels_avx2, &images_avx2 } };

static size_t first_usable(void) {
	return !__builtin_cpu_supports("avx2");
}
#elif defined(__x86_64__)
extern const struct kernels kernels_avx512, kernels_avx2, kernels_sse41, kernels_sse2;
extern const struct image_kernels images_avx512, images_avx2, images_sse41, images_sse2;
static const struct isa isas[] = {
	{ "avx512", &kernels_avx512, &images_avx512 },
	{ "avx2", &kernels_avx2, &images_avx2 },
	{ "sse4.1", &kernels_sse41, &images_sse41 },
	{ "sse2", &kernels_sse2, &images_sse2 },
};

static size_t first_usable(void) {
	if (!__builtin_cpu_supports("sse4.1")) {
		return 3;
	}
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
		!__builtin_cpu_supports("bmi2")) {
		return 2;
	}
	// VBMI2 tells the CPUs that run 512-bit code at full clock speed from the first ones, which slow down.
	return __builtin_cpu_supports("avx512vbmi2") ? 0 : 1;
}
#else
extern const struct kernels kernels_neon;
extern const struct image_kernels images_neon;
static const struct isa isas[] = { { "neon", &kernels_neon, &images_neon } };

static size_t first_usable(void) {
#ifdef __arm__
	return getauxval(AT_HWCAP) & HWCAP_ARM_NEON ? 0 : 1;
#else
	return 0;
#endif
}
#endif

const char *raster_isa_name(size_t index) {
	return index < LENGTH(isas) - first_usable() ? isas[first_usable() + index].name : NULL;
}

const struct isa *isa_find(const char *name) {
	for (size_t i = first_usable(); i < LENGTH(isas); i++) {
		if (!name || strcmp(name, isas[i].name) == 0) {
			return &isas[i];
		}
	}
	return NULL;
}
