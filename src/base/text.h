#pragma once

// Turns each byte of a control character or of broken UTF-8 into '?'.
void text_clean(char *text);
