#include "runtime/state.h"

const claw_module_t *claw_module(const claw_t *claw, size_t index) {
    for (const claw_module_t *const *module = claw->modules; *module != NULL; module++) {
        if (index-- == 0) {
            return *module;
        }
    }
    return claw->more_modules != NULL ? claw->more_modules[index] : NULL;
}

void claw_configure(claw_t *claw) {
    CLAW_EACH_MODULE(claw, module) {
        if (module->configure != NULL) {
            module->configure(claw);
        }
    }
}

void claw_report(claw_t *claw, sink_t out) {
    CLAW_EACH_MODULE(claw, module) {
        if (module->report != NULL) {
            module->report(claw, out);
        }
    }
}
