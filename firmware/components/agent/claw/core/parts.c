#include "claw/state.h"

const claw_part_t *claw_part(const claw_t *claw, size_t index) {
    for (const claw_part_t *const *part = claw_standard_parts; *part != NULL; part++) {
        if (index-- == 0) {
            return *part;
        }
    }
    return claw->more_parts != NULL ? claw->more_parts[index] : NULL;
}

void claw_configure(claw_t *claw) {
    CLAW_EACH_PART(claw, part) {
        if (part->configure != NULL) {
            part->configure(claw);
        }
    }
}

void claw_report(claw_t *claw, sink_t out) {
    CLAW_EACH_PART(claw, part) {
        if (part->report != NULL) {
            part->report(claw, out);
        }
    }
}
