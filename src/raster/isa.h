// Chooses among the builds of the kernels.
#pragma once

struct isa {
	const char *name;
	const struct kernels *kernels;
	const struct image_kernels *images;
};

// NULL asks for the best. Returns NULL if this CPU cannot run the one named.
const struct isa *isa_find(const char *name);
