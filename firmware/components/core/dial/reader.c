// Reading an agent's whole answer. The hub cuts it into sheets, and each is pulled into the card's buffer in turn.
#include <string.h>

#include "crc.h"
#include "internal.h"

void reader_pull(dial_t *dial) {
    effect_t *get = effect_send(dial, EFFECT_TEXT_GET, dial_focused(dial));
    get->argument = dial->card.sheet;
    get->offset = dial->card.size;
    dial->card.pulled_at = dial->now;
}

static void load_sheet(dial_t *dial, int sheet, uint16_t page) {
    uint8_t sheets = dial->card.sheets;
    request_unload(dial);
    dial->card.sheet = (uint8_t)sheet;
    dial->card.sheets = sheets;
    dial->card.place.page = page;
    screen_new_view(dial);
    reader_pull(dial);
}

void reader_open(dial_t *dial) {
    if (dial->screen == DIAL_AGENT && dial->focus != DIAL_NONE && dial_focused(dial)->recap[0] != '\0') {
        screen_show(dial, DIAL_ANSWER);
        dial->card.sheets = 0;
        load_sheet(dial, 0, 0);
    }
}

void reader_turn_sheet(dial_t *dial, int step) {
    int sheet = dial->card.sheet + step;
    if (dial->card.ready && sheet >= 0 && sheet < dial->card.sheets) {
        load_sheet(dial, sheet, step < 0 ? UINT16_MAX - 1 : 0);
    }
}

// Every part carries the checksum of its whole sheet, so parts of two answers never make one.
void reader_add_part(dial_t *dial, int index, const message_t *message) {
    dial_card_t *card = &dial->card;
    bool awaited = dial->screen == DIAL_ANSWER && index == dial->focus && !card->ready && message->n == card->sheet &&
                   message->offset == card->size;
    if (!awaited || message->size > LIMIT_CARD_BYTES || message->total > UINT8_MAX || message->total < 0) {
        return;
    }
    if (message->text.size == 0 || (int64_t)(card->size + message->text.size) > message->size) {
        screen_show_tile(dial); // The answer has gone, or is now a shorter one.
        return;
    }
    memcpy(card->text + card->size, message->text.bytes, message->text.size);
    card->size = (uint16_t)(card->size + message->text.size);
    if (card->size < message->size) {
        reader_pull(dial);
    } else if (crc32_update(CRC32_START, card->text, card->size) == message->crc) {
        card->ready = true;
        card->sheets = (uint8_t)message->total;
        screen_new_view(dial);
    } else {
        card->size = 0; // the retry timer starts it again
    }
}
