// The round CO5300 panel. This file's source also implements board_light.
#pragma once

#include <stdbool.h>

enum { AMOLED_WIDTH = 468, AMOLED_HEIGHT = 466 };

// Holds the panel deselected. Call this before its rail comes up.
void amoled_prepare(void);

// Sets up a panel that has just been reset, and leaves it black and dark. The bus is write-only, so the one sign
// that the panel is there is a pulse on its tearing line. This returns whether there was one.
bool amoled_start(void);

// Stops the panel's own supplies, before its rail is cut.
void amoled_stop(void);
