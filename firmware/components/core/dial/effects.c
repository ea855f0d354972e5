#include <string.h>

#include "internal.h"

effect_t *effect_send(dial_t *dial, effect_kind_t kind, const dial_session_t *session) {
    effects_t *effects = &dial->effects;
    if (effects->count < EFFECTS_MAX) {
        effects->count++;
    }
    effect_t *effect = &effects->messages[effects->count - 1];
    *effect = (effect_t){.kind = kind, .source = DIAL_SOURCE_USB};
    if (session != NULL) {
        effect->source = session->source;
        effect->crc = session->request.crc;
        memcpy(effect->id, session->id, sizeof effect->id);
        memcpy(effect->request_id, session->request.id, sizeof effect->request_id);
    }
    if (kind == EFFECT_VOICE_BEGIN) {
        dial->voice_hub = (uint8_t)voice_find_hub(dial, session);
    }
    if (effect_is_voice(kind)) {
        effect->source = dial->voice_hub;
    }
    return effect;
}

void effect_sound(dial_t *dial, sound_t sound) {
    if (dial->voice.phase != DIAL_VOICE_RECORDING) {
        dial->effects.sound = sound;
    }
}
