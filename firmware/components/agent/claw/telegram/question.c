// A card as a message with buttons. Each button carries "SERIAL CHOICE", so a stale one answers nothing.
#include "bot.h"
#include "card.h"

// Reports whether a character is sure to show as itself. A command's others are spelled out, as on the dial.
static bool is_plain(uint32_t code) {
    return code == '\n' || (code >= ' ' && code <= '~') || (code >= 0xA1 && code <= 0x24F && code != 0xAD) ||
           (code >= 0x1E00 && code <= 0x1EFF);
}

static void spell_exactly(sink_t out, span_t text) {
    for (size_t at = 0; at < text.size;) {
        uint32_t code = 0;
        size_t size = utf8_decode((span_t){text.bytes + at, text.size - at}, &code);
        if (is_plain(code)) {
            sink_put(out, (span_t){text.bytes + at, size});
        } else {
            sink_print(out, "‹U+%04x›", (unsigned)code);
        }
        at += size;
    }
}

void question_spell(sink_t out, const claw_question_t *question) {
    span_t rest = question->card;
    card_record_t record;
    while (card_next(&rest, &record)) {
        if (question->approval) {
            spell_exactly(out, record.text);
        } else {
            sink_put(out, span_of(record.tag == CARD_OPTION ? "• " : ""));
            sink_put(out, record.text);
        }
        sink_put(out, span_of("\n"));
    }
    // The buttons need a last message that is not blank, whatever the card ends with.
    sink_put(out, span_of(question->approval ? "\nAllow this?" : "\nChoose one."));
}

static void put_button(json_writer_t *json, span_t label, uint32_t serial, int choice) {
    json_begin_array(json, NULL);
    json_begin_object(json, NULL);
    sink_put(json_begin_string(json, "text"), label);
    json_end_string(json);
    sink_print(json_begin_string(json, "callback_data"), "%lld %d", (long long)serial, choice);
    json_end_string(json);
    json_end_object(json);
    json_end_array(json);
}

void question_buttons(json_writer_t *json, const claw_question_t *question) {
    json_begin_object(json, "reply_markup");
    json_begin_array(json, "inline_keyboard");
    if (question->approval) {
        put_button(json, span_of("Allow"), question->serial, CLAW_ALLOW);
        put_button(json, span_of("Deny"), question->serial, CLAW_DENY);
    }
    span_t rest = question->card;
    card_record_t record;
    for (int choice = 0; card_next(&rest, &record);) {
        if (record.tag == CARD_OPTION) {
            put_button(json, record.text, question->serial, choice++);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

void question_pressed(claw_t *claw) {
    const claw_telegram_state_t *state = &claw_state(claw)->telegram;
    span_t data = span_of(state->reply.data);
    int64_t serial = 0;
    int64_t choice = 0;
    bool taken = state->reply.chat == state->asked && span_to_number(span_word(&data), &serial) &&
                 span_to_number(span_word(&data), &choice) && serial == (uint32_t)serial && choice >= 0 &&
                 choice < LIMIT_OPTIONS && claw_answer(claw, (uint32_t)serial, (int)choice);

    char bytes[256];
    text_buffer_t body = text_buffer(bytes, sizeof bytes);
    json_writer_t json = {.sink = text_buffer_sink(&body)};
    json_begin_object(&json, NULL);
    json_put_string(&json, "callback_query_id", state->reply.press);
    json_put_string(&json, "text", taken ? "Answered" : "That is no longer open");
    json_end_object(&json);
    bot_call(claw, &(bot_call_t){.method = "answerCallbackQuery", .body = span_of(bytes), .cancel = claw_closing});
}
