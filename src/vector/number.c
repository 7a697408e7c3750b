#include "vector/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

// A value is digits * 10^exponent.
struct decimal {
	double digits, exponent;
};

static bool is_digit(char c) {
	return c >= '0' && c <= '9';
}

static const char *skip_sign(const char *text) {
	return text + (*text == '-' || *text == '+');
}

static const char *scan_digits(const char *text, bool is_fraction, struct decimal *decimal) {
	for (; is_digit(*text); text++) {
		if (decimal->digits < 1e18) {
			decimal->digits = decimal->digits * 10 + (*text - '0');
		} else {
			decimal->exponent++;
		}
		decimal->exponent -= is_fraction;
	}
	return text;
}

const char *number_scan(const char *text, double *value) {
	const char *next = skip_sign(text);
	if (!is_digit(next[*next == '.'])) {
		return NULL;
	}
	struct decimal number = { 0 };
	next = scan_digits(next, false, &number);
	if (*next == '.') {
		next = scan_digits(next + 1, true, &number);
	}
	if ((*next == 'e' || *next == 'E') && is_digit(*skip_sign(next + 1))) { // and not a unit, such as em
		struct decimal power = { 0 };
		double sign = next[1] == '-' ? -1 : 1;
		next = scan_digits(skip_sign(next + 1), false, &power);
		number.exponent += sign * power.digits;
	}
	double scale = pow(10, fmin(fabs(number.exponent), DBL_MAX_10_EXP));
	double magnitude = number.exponent < 0 ? number.digits / scale : number.digits * scale;
	if (magnitude > FLT_MAX) {
		return NULL;
	}
	*value = *text == '-' ? -magnitude : magnitude;
	return next;
}
