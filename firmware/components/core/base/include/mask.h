// Masks credentials in text that is shown at a glance, as the hub does for its tiles. A card is never masked.
#pragma once

#include <stddef.h>

// Replaces each credential with stars, and each control character with a space. The text never grows.
void mask_credentials(char *text);

// Replaces a run of a text, and returns what follows the mask. A run that is shorter than the mask keeps its size.
char *mask_run(char *at, size_t size);

// Drops the last word of a text that was cut, since half of a credential may not look like one.
void mask_drop_cut_word(char *text);
