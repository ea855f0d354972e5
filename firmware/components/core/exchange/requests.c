// The requests that the dial holds for adapters, which have no hub to hold them.
#include <stdio.h>
#include <string.h>

#include "internal.h"
#include "mask.h"

// It is more than a row holds, so that the dial marks where it cuts a line.
#define PREVIEW_ROOM (LIMIT_PREVIEW_BYTES + 40)

#define SERIAL_TEXT_BYTES sizeof "4294967295"

// Returns where a request's bytes start in the pool. For the place after the last request, that is where they end.
static size_t offset_of(const exchange_t *exchange, const exchange_request_t *request) {
    size_t offset = 0;
    for (const exchange_request_t *before = exchange->requests; before < request; before++) {
        offset += (size_t)before->names_size + before->card_size;
    }
    return offset;
}

static exchange_request_t *requests_end(exchange_t *exchange) {
    return exchange->requests + exchange->request_count;
}

static const char *own_id_of(const exchange_t *exchange, const exchange_request_t *request) {
    return exchange->pool + offset_of(exchange, request);
}

static span_t card_of(const exchange_t *exchange, const exchange_request_t *request) {
    return (span_t){own_id_of(exchange, request) + request->names_size, request->card_size};
}

static span_t serial_text(const exchange_request_t *request, char text[SERIAL_TEXT_BYTES]) {
    (void)snprintf(text, SERIAL_TEXT_BYTES, "%lu", (unsigned long)request->serial);
    return span_of(text);
}

// Gives up the last bytes of a request's place in the pool. The caller then lessens its sizes by as much.
static void give_up_bytes(exchange_t *exchange, const exchange_request_t *request, size_t size) {
    size_t end = offset_of(exchange, request + 1);
    memmove(exchange->pool + end - size, exchange->pool + end, offset_of(exchange, requests_end(exchange)) - end);
}

void held_remove(exchange_t *exchange, size_t index) {
    exchange_request_t *request = &exchange->requests[index];
    give_up_bytes(exchange, request, (size_t)request->names_size + request->card_size);
    memmove(request, request + 1, (--exchange->request_count - index) * sizeof *request);
}

// Only picked labels are read from the card afterwards, so any other outcome makes room at once.
static void conclude(exchange_t *exchange, exchange_request_t *request, exchange_outcome_t outcome) {
    request->outcome = (uint8_t)outcome;
    if (outcome != EXCHANGE_ANSWERED || request->decision != DECISION_PICK) {
        give_up_bytes(exchange, request, request->card_size);
        request->card_size = 0;
    }
}

static bool belongs_to(const exchange_request_t *request, uint8_t source, const char *id) {
    return request->source == source && strcmp(request->id, id) == 0;
}

static bool is_open_in(const exchange_request_t *request, uint8_t source, const char *id) {
    return request->outcome == EXCHANGE_OPEN && belongs_to(request, source, id);
}

// Finds the request that a question names, unless its asker has been sent the outcome.
static exchange_request_t *asked_before(exchange_t *exchange, const dial_session_t *session, span_t message) {
    char own_id[LIMIT_NOTE_BYTES + 1];
    value_copy(value_member(message, "requestId"), own_id, sizeof own_id);
    for (exchange_request_t *request = exchange->requests; request < requests_end(exchange); request++) {
        if (request->reply == 0 && belongs_to(request, session->source, session->id) &&
            strcmp(own_id_of(exchange, request), own_id) == 0) {
            return request;
        }
    }
    return NULL;
}

const char *held_open(exchange_t *exchange, const dial_session_t *session, span_t message) {
    const char *fault = question_fault(message);
    if (fault != NULL) {
        return fault;
    }
    question_t question = question_plan(message, session->caps);
    tally_t names = question_names(&question, NULL);
    tally_t card = question_card(&question, NULL);
    exchange_request_t *request = asked_before(exchange, session, message);
    // The asker may have had that outcome after all, and one tap must never allow two requests.
    if (request != NULL && request->resent) {
        held_remove(exchange, (size_t)(request - exchange->requests));
        request = NULL;
    }
    if (request != NULL && request->kind == question.kind && request->names_crc == names.crc &&
        request->card_crc == card.crc) {
        return NULL;
    }
    if (request != NULL) {
        conclude(exchange, request, EXCHANGE_CLOSED); // or its answer would be taken for the new text's
        return "a request's text cannot change under its requestId; ask again with a new one";
    }
    request = requests_end(exchange);
    size_t used = offset_of(exchange, request);
    if (exchange->request_count == LIMIT_EXCHANGE_REQUESTS || used + names.size + card.size > sizeof exchange->pool) {
        return "the dial has no room for this request; ask again when another has ended";
    }
    question_names(&question, exchange->pool + used);
    question_card(&question, exchange->pool + used + names.size);
    *request = (exchange_request_t){.serial = ++exchange->serial,
                                    .names_crc = names.crc,
                                    .card_crc = card.crc,
                                    .names_size = (uint16_t)names.size,
                                    .card_size = (uint16_t)card.size,
                                    .source = session->source,
                                    .kind = (uint8_t)question.kind};
    memcpy(request->id, session->id, sizeof request->id);
    exchange->request_count++;
    return NULL;
}

void held_end(exchange_t *exchange, const dial_session_t *session, const span_t *own_id, exchange_outcome_t outcome) {
    for (exchange_request_t *request = exchange->requests; request < requests_end(exchange); request++) {
        if (is_open_in(request, session->source, session->id) &&
            (own_id == NULL || span_is(*own_id, own_id_of(exchange, request)))) {
            conclude(exchange, request, outcome);
        }
    }
}

static void serve_card(exchange_t *exchange, const exchange_request_t *request, const effect_t *get) {
    message_t part = {.t = span_of("card.part"),
                      .id = span_of(get->id),
                      .request_id = span_of(get->request_id),
                      .text = card_of(exchange, request)};
    dial_receive(&exchange->app->dial, get->source, &part);
}

// Returns the inbox's line, which is the title or the first question, masked in a buffer of the caller's.
static span_t preview_of(span_t card, char line[PREVIEW_ROOM]) {
    card_question_t first;
    span_t title = {0};
    span_t whole = !card_find(card, CARD_TITLE, &title) && card_question(card, 0, &first) ? first.prompt : title;
    utf8_copy(line, PREVIEW_ROOM, whole);
    if (whole.size >= PREVIEW_ROOM) {
        mask_drop_cut_word(line);
    }
    mask_credentials(line);
    return span_of(line);
}

// Says that a request waits at the terminal, until its adapter moves on.
static void hand_back(exchange_t *exchange, const exchange_request_t *request) {
    char line[PREVIEW_ROOM];
    message_t waiting = {.t = span_of("waiting"),
                         .id = span_of(request->id),
                         .text = preview_of(card_of(exchange, request), line),
                         .quiet = true};
    dial_receive(&exchange->app->dial, request->source, &waiting);
}

void held_apply_effect(exchange_t *exchange, const effect_t *effect) {
    for (exchange_request_t *request = exchange->requests; request < requests_end(exchange); request++) {
        if (!is_open_in(request, effect->source, effect->id)) {
            continue;
        }
        char serial[SERIAL_TEXT_BYTES];
        bool meant = span_is(serial_text(request, serial), effect->request_id);
        if (effect->kind == EFFECT_STOP) {
            conclude(exchange, request, EXCHANGE_STOPPED);
        } else if (meant && effect->kind == EFFECT_CARD_GET) {
            serve_card(exchange, request, effect);
        } else if (meant && effect->kind == EFFECT_ANSWER) {
            request->decision = (uint8_t)effect->decision;
            memcpy(request->picks, effect->picks, sizeof request->picks);
            if (effect->decision == DECISION_TERMINAL) {
                hand_back(exchange, request);
            }
            conclude(exchange, request, EXCHANGE_ANSWERED);
        }
    }
}

// The line is the caller's, since a message leaves no room for it in this stack frame.
__attribute__((noinline)) static void show_oldest(exchange_t *exchange, const dial_session_t *session,
                                                  char line[PREVIEW_ROOM]) {
    static const char *const kinds[] = {
        [CARD_APPROVE] = "approve", [CARD_ASK] = "ask", [CARD_OVERSIZE] = "oversize", [CARD_TERMINAL] = "terminal"};
    char serial[SERIAL_TEXT_BYTES];
    message_t header = {.t = span_of("question.close"), .id = span_of(session->id)};
    for (const exchange_request_t *request = exchange->requests; request < requests_end(exchange); request++) {
        if (!is_open_in(request, session->source, session->id)) {
            continue;
        }
        if (header.request_id.size > 0) {
            header.more++;
            continue;
        }
        header.t = span_of("question");
        header.request_id = serial_text(request, serial);
        header.kind = span_of(kinds[request->kind]);
        header.text = preview_of(card_of(exchange, request), line);
        header.size = request->card_size;
        header.crc = request->card_crc;
    }
    if (header.request_id.size > 0 || !session->request.at_terminal) {
        app_deliver(exchange->app, session->source, &header);
    }
}

void held_sync(exchange_t *exchange) {
    const dial_t *dial = &exchange->app->dial;
    for (exchange_request_t *request = exchange->requests; request < requests_end(exchange); request++) {
        if (request->outcome == EXCHANGE_OPEN && dial_find(dial, request->source, span_of(request->id)) == DIAL_NONE) {
            conclude(exchange, request, EXCHANGE_CLOSED);
        }
    }
    for (const dial_session_t *session = dial->sessions; session < dial->sessions + dial->count; session++) {
        if (dial_is_wifi(session->source) && exchange->clients[session->source - DIAL_SOURCE_WIFI].link == 0) {
            char line[PREVIEW_ROOM];
            show_oldest(exchange, session, line);
        }
    }
}

static void write_labels(json_writer_t *json, const char *key, span_t records, uint8_t picks) {
    sink_t text = json_begin_string(json, key);
    const char *separator = "";
    card_record_t record;
    for (int option = 0; card_next(&records, &record); option += record.tag == CARD_OPTION) {
        if (record.tag == CARD_OPTION && (picks >> option & 1)) {
            text.write(text.context, separator, strlen(separator));
            text.write(text.context, record.text.bytes, record.text.size);
            separator = ", ";
        }
    }
    json_end_string(json);
}

static void write_answers(json_writer_t *json, const exchange_t *exchange, const exchange_request_t *request) {
    static const char *const labels[] = {
        [DECISION_ALLOW] = "Allow", [DECISION_ALWAYS] = "Always", [DECISION_DENY] = "Deny"};
    json_begin_object(json, "answers");
    if (request->decision != DECISION_PICK) {
        json_put_string(json, "decision", labels[request->decision]);
    }
    const char *name = own_id_of(exchange, request);
    card_question_t question;
    for (size_t i = 0; i < LIMIT_QUESTIONS && card_question(card_of(exchange, request), i, &question); i++) {
        name += strlen(name) + 1;
        write_labels(json, name, question.records, request->picks[i]);
    }
    json_end_object(json);
}

void held_write_outcome(json_writer_t *json, const exchange_t *exchange, const exchange_request_t *request) {
    static const char *const reasons[] = {
        [EXCHANGE_ANSWERED] = "terminal", [EXCHANGE_CLOSED] = "closed", [EXCHANGE_STOPPED] = "stopped"};
    bool decided = request->outcome == EXCHANGE_ANSWERED && request->decision != DECISION_TERMINAL;
    json_begin_object(json, NULL);
    json_put_string(json, "t", decided ? "answer" : "question.close");
    json_put_string(json, "id", request->id);
    json_put_string(json, "requestId", own_id_of(exchange, request));
    if (decided) {
        write_answers(json, exchange, request);
    } else {
        json_put_string(json, "reason", reasons[request->outcome]);
    }
    json_end_object(json);
}
