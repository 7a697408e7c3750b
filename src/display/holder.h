// Names the program that has a card open, as far as /proc lets this process see.
#pragma once

enum { HOLDER_SIZE = 128 };

// "plymouthd (pid 212)", several of those, or "another program".
void holder_find(const char *card_path, char holder[HOLDER_SIZE]);
