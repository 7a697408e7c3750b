// Draws random scenes with the best instruction set, so that processors can be compared.
// The set's name goes to standard error, and the pictures to standard output as one tall PPM.
#include <stdio.h>

#include "support/medley.h"

enum { SCENES = 16 };

int main(void) {
	fprintf(stderr, "%s\n", raster_isa_name(0));
	printf("P6\n%d %d\n255\n", WIDTH, HEIGHT * SCENES);
	rig_setup(NULL);
	for (int seed = 0; seed < SCENES; seed++) {
		struct medley medley = medley_create(seed, 0);
		struct picture picture = medley_render(NULL, &medley);
		for (int i = 0; i < WIDTH * HEIGHT; i++) {
			for (int shift = 16; shift >= 0; shift -= 8) {
				putchar((int)(picture.pixels[i] >> shift & 0xff));
			}
		}
	}
	return rig_teardown(NULL);
}
