// Masks credentials on the tile, and claw's own keys whatever they look like.
#include "mask.h"

#include <string.h>

#include "internal.h"
#include "runtime/state.h"

#define SHORTEST_STORED_KEY 8

static void hide_stored_keys(claw_t *claw, char *text) {
    char key[CLAW_VALUE_BYTES];
    CLAW_EACH_MODULE(claw, module) {
        CLAW_EACH(const claw_setting_t, setting, module->settings) {
            bool held = setting->kind == CLAW_SETTING_SECRET && claw_config(claw, setting->name, key, sizeof key);
            for (char *at = text; held && strlen(key) >= SHORTEST_STORED_KEY && (at = strstr(at, key)) != NULL;) {
                at = mask_run(at, strlen(key));
            }
        }
    }
}

void claw_mask(claw_t *claw, char *text, bool cut) {
    if (cut) {
        mask_drop_cut_word(text);
    }
    hide_stored_keys(claw, text);
    mask_credentials(text);
}
