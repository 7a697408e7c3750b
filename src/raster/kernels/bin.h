// Culls clusters, and puts the rest in the bins of the tiles they reach.
#pragma once

#include "raster/kernels/kernel.h"

void bin_draw(struct pass *pass, struct worker *worker, const struct view *view, uint32_t index)
	PER_ISA(bin_draw);
void bin_run(struct pass *pass, struct worker *worker, const struct view *view, struct cluster_run run)
	PER_ISA(bin_run);
