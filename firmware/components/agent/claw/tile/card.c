// The agent's question on the dial's card. A request's id is its serial, so a late answer finds nothing.
#include "crc.h"
#include "internal.h"

#define SERIAL_BYTES 11

static span_t open_card(const claw_t *claw) {
    return (span_t){claw->card, claw->shared.asking.size};
}

static uint32_t serial_of(const effect_t *effect) {
    int64_t serial = 0;
    span_to_number(span_of(effect->request_id), &serial);
    return (uint32_t)serial;
}

void claw_tile_sync_question(claw_t *claw, app_t *app) {
    const claw_asking_t *asking = &claw->shared.asking;
    if (asking->serial == claw_state(claw)->tile.serial) {
        return;
    }
    char id[SERIAL_BYTES];
    message_t header = {0};
    claw_state(claw)->tile.serial = asking->serial;
    claw_tile_tell(app, "question.close", &header);
    if (asking->serial == 0) {
        return;
    }
    span_t card = open_card(claw);
    text_format(id, sizeof id, "%u", (unsigned)asking->serial);
    header.request_id = span_of(id);
    header.kind = span_of(asking->approval ? "approve" : "ask");
    header.size = (int64_t)card.size;
    header.crc = crc32_update(CRC32_START, card.bytes, card.size);
    if (!card_find(card, CARD_TITLE, &header.text)) {
        header.text = span_of("A question");
    }
    claw_tile_tell(app, "question", &header);
}

void claw_tile_serve_card(claw_t *claw, app_t *app, const effect_t *get) {
    claw_lock(claw);
    if (serial_of(get) == claw->shared.asking.serial) {
        claw_tile_tell(app, "card.part", &(message_t){.request_id = span_of(get->request_id), .text = open_card(claw)});
    }
    claw_unlock(claw);
}

static int choice_of(const effect_t *answer) {
    if (answer->decision == DECISION_ALLOW || answer->decision == DECISION_DENY) {
        return answer->decision == DECISION_ALLOW ? CLAW_ALLOW : CLAW_DENY;
    }
    for (int option = 0; answer->decision == DECISION_PICK && option < LIMIT_OPTIONS; option++) {
        if (answer->picks[0] >> option & 1) {
            return option;
        }
    }
    return CLAW_UNANSWERED;
}

void claw_tile_answer(claw_t *claw, const effect_t *answer) {
    claw_answer(claw, serial_of(answer), choice_of(answer));
}
