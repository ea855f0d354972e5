// A request's life on the dial: its header arrives, its card is pulled, and it is answered or closed.
#include <string.h>

#include "crc.h"
#include "internal.h"

static bool read_kind(span_t name, uint8_t *kind) {
    static const char *const names[] = {
        [CARD_APPROVE] = "approve", [CARD_ASK] = "ask", [CARD_OVERSIZE] = "oversize", [CARD_TERMINAL] = "terminal"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (span_is(name, names[i])) {
            *kind = (uint8_t)i;
            return true;
        }
    }
    return false;
}

static uint8_t read_more(const message_t *message) {
    return (uint64_t)message->more < UINT8_MAX ? (uint8_t)message->more : UINT8_MAX;
}

static void file_question_row(dial_t *dial, dial_session_t *session, const message_t *message) {
    row_file(dial, session, DIAL_ROW_QUESTION);
    session->row_filed -= (uint32_t)message->age;
}

bool request_arrive(dial_t *dial, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    dial_request_t *request = &session->request;
    uint8_t kind = 0;
    if (!read_kind(message->kind, &kind) || message->size < 1 || message->size > LIMIT_CARD_BYTES) {
        return false;
    }
    request->more = read_more(message);
    if (span_is(message->request_id, request->id)) {
        return true;
    }
    utf8_copy(request->id, sizeof request->id, message->request_id);
    utf8_copy(request->preview, sizeof request->preview, message->text);
    request->at_terminal = false;
    request->loaded = false;
    request->place = (dial_place_t){0};
    request->kind = kind;
    request->size = (uint16_t)message->size;
    request->crc = (uint32_t)message->crc;

    file_question_row(dial, session, message);
    screen_wake(dial);
    effect_sound(dial, SOUND_QUESTION);
    effect_send(dial, EFFECT_OPEN_QUESTION, session);
    bool speaking = dial->screen == DIAL_VOICE &&
                    (dial->voice.phase == DIAL_VOICE_RECORDING || dial->voice.heard || dial->voice.for_card);
    bool busy = speaking || calibrating_takes_input(dial) || (dial->screen == DIAL_QUESTION && dial->focus != index);
    if (!busy) {
        screen_focus(dial, index);
        request_open(dial);
    }
    return true;
}

void request_wait(dial_t *dial, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    if (!dial_is_waiting(session)) {
        file_question_row(dial, session, message);
        if (!message->quiet) {
            effect_sound(dial, SOUND_QUESTION);
            screen_wake_to_inbox(dial);
        }
    }
    screen_move_buttons(dial);
    session->request = (dial_request_t){.at_terminal = true, .more = read_more(message)};
    utf8_copy(session->request.preview, sizeof session->request.preview, message->text);
    if (dial->screen == DIAL_QUESTION && dial->focus == index) {
        screen_show_tile(dial);
    }
}

void request_unload(dial_t *dial) {
    for (int i = 0; i < dial->count; i++) {
        dial->sessions[i].request.loaded = false;
    }
    memset(&dial->card, 0, sizeof dial->card);
    dial->extent = (dial_extent_t){0};
}

void request_open(dial_t *dial) {
    dial_request_t *request = &dial->sessions[dial->focus].request;
    reply_interrupt(dial);
    screen_show(dial, DIAL_QUESTION);
    if (!request->loaded) {
        request_unload(dial);
        request->loaded = true;
    }
    approval_enter_stage(dial, DIAL_STAGE_REQUEST);
    if (!dial->card.ready) {
        request_pull(dial);
    }
}

void request_pull(dial_t *dial) {
    effect_send(dial, EFFECT_CARD_GET, dial_focused(dial))->offset = dial->card.size;
    dial->card.pulled_at = dial->now;
}

void request_add_part(dial_t *dial, int index, const message_t *message) {
    const dial_request_t *request = &dial->sessions[index].request;
    dial_card_t *card = &dial->card;
    bool awaited = dial->screen == DIAL_QUESTION && index == dial->focus && !card->ready &&
                   span_is(message->request_id, request->id) && message->offset == card->size;
    if (!awaited || message->text.size == 0 || message->text.size > (size_t)(request->size - card->size)) {
        return;
    }
    memcpy(card->text + card->size, message->text.bytes, message->text.size);
    card->size = (uint16_t)(card->size + message->text.size);
    if (card->size < request->size) {
        request_pull(dial);
    } else if (crc32_update(CRC32_START, card->text, card->size) == request->crc &&
               card_is_valid((span_t){card->text, card->size}, (card_kind_t)request->kind)) {
        card->ready = true;
        dial->extent = (dial_extent_t){0};
        approval_restart_guard(dial);
    } else {
        card->size = 0; // the retry timer starts it again
    }
}

void request_close(dial_t *dial, int index) {
    dial_session_t *session = &dial->sessions[index];
    if (!dial_is_waiting(session)) {
        return;
    }
    session->request = (dial_request_t){0};
    session->row = DIAL_ROW_NONE;
    screen_move_buttons(dial);
    if (dial->screen == DIAL_QUESTION && dial->focus == index) {
        screen_show_tile(dial);
    }
}

static void show_notice(dial_t *dial, int kind) {
    dial->notice = (dial_notice_t){.shown = true, .kind = (uint8_t)kind, .since = dial->now};
    utf8_copy(dial->notice.name, sizeof dial->notice.name, span_of(dial_focused(dial)->name));
}

void request_note_withdrawn(dial_t *dial, span_t reason) {
    if (span_is(reason, "terminal") || span_is(reason, "timeout")) {
        show_notice(dial, DECISION_TERMINAL);
    } else {
        show_notice(dial, span_is(reason, "answered") ? DIAL_NOTICE_ELSEWHERE : DIAL_NOTICE_WITHDRAWN);
    }
}

void request_withdraw(dial_t *dial, int index, span_t reason) {
    if (dial->screen == DIAL_QUESTION && dial->focus == index) {
        request_note_withdrawn(dial, reason);
    }
    request_close(dial, index);
}

void request_open_next(dial_t *dial) {
    uint8_t rows[LIMIT_SESSIONS];
    int count = dial_rows(dial, rows);
    for (int i = 0; i < count; i++) {
        if (dial_is_asking(&dial->sessions[rows[i]]) && (rows[i] != dial->focus || dial->screen != DIAL_AGENT)) {
            row_open(dial, rows[i]);
            return;
        }
    }
}

effect_t *request_answer(dial_t *dial, decision_t decision) {
    effect_t *answer = effect_send(dial, EFFECT_ANSWER, dial_focused(dial));
    answer->decision = decision;
    answer->questions = (uint8_t)card_questions(dial_card_text(dial));
    answer->written = dial->card.written;
    answer->words_sum = dial_card_words_sum(dial, answer->written);
    memcpy(answer->picks, dial->card.place.picks, sizeof answer->picks);
    show_notice(dial, (int)decision);
    request_close(dial, dial->focus);
    return answer;
}

void dial_answer_unread(dial_t *dial) {
    static const decision_t first[] = {[CARD_APPROVE] = DECISION_ALLOW,
                                       [CARD_ASK] = DECISION_PICK,
                                       [CARD_OVERSIZE] = DECISION_TERMINAL,
                                       [CARD_TERMINAL] = DECISION_TERMINAL};
    if (dial->screen != DIAL_QUESTION || dial_focused(dial)->source != DIAL_SOURCE_USB) {
        return;
    }
    card_question_t question;
    for (size_t i = 0; i < LIMIT_QUESTIONS; i++) {
        dial->card.place.picks[i] = i == 0 || card_question(dial_card_text(dial), i, &question);
    }
    effect_t *answer = request_answer(dial, first[dial_focused(dial)->request.kind]);
    answer->questions = answer->questions > 0 ? answer->questions : 1;
}
