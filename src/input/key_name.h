// Apart from input.h, because the kernel's headers have a struct input_event of their own.
#pragma once

#include <stdint.h>

// "KEY_A", "BTN_LEFT" and so on; "" for a code with no name.
const char *key_name(uint32_t code);
