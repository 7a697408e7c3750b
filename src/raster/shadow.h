// Shadow maps: what each light that casts shadows sees of a view, drawn before the view is.
#pragma once

struct shadow_map {
	const float *depths; // in rows, then 4 of padding; greater is nearer, and 0 is empty. NULL is no shadow.
	int size, stride;
	float from_eye[4][4]; // gives (x, y, depth, 1) times w, with x and y in texels
};
