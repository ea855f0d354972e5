// Messages to a chat, as plain text. What fits one message waits in the memory of the last update, since no poll is
// made before a flush. Anything longer waits in a file, and leaves in pieces.
#include <string.h>

#include "bot.h"

#define SPOOL_PATH CLAW_TMP "/telegram.txt"

// A message holds 4096 UTF-16 units, and no text has more of those than it has bytes.
#define MESSAGE_BYTES 4096

#define SEND_ATTEMPTS 3
#define LONGEST_RETRY_S 60

_Static_assert(CLAW_JOB_BYTES >= MESSAGE_BYTES, "an update's text has room for a message");

static void write_spool(void *context, const void *bytes, size_t size) {
    claw_t *claw = context;
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->in_file && size <= MESSAGE_BYTES - (size_t)state->held) {
        memcpy(state->text + state->held, bytes, size);
        state->held = (uint16_t)(state->held + size);
        return;
    }
    if (!state->in_file) {
        state->in_file = true;
        claw_create(claw, &state->spool, SPOOL_PATH);
        sink_put(claw_writer_sink(&state->spool), (span_t){state->text, state->held});
    }
    sink_put(claw_writer_sink(&state->spool), (span_t){bytes, size});
}

sink_t send_spool(claw_t *claw) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->spooling) {
        state->spooling = true;
        state->in_file = false;
        state->held = 0;
    }
    return (sink_t){write_spool, claw};
}

// A message is a piece of the spool, a text or some words.
typedef struct {
    claw_t *claw;
    bot_place_t place;
    claw_file_t file;
    claw_extent_t piece;
    const claw_text_t *text;
    span_t words;
    const claw_question_t *question; // whose buttons it has, or NULL
} outgoing_t;

static claw_status_t write_message(void *context, sink_t sink) {
    const outgoing_t *message = context;
    json_writer_t json = {.sink = sink};
    claw_status_t status = CLAW_OK;
    bot_begin_body(message->claw, &json, message->place);
    // For a preview Telegram would fetch any address that the model wrote, and so could be made to carry data out.
    json_begin_object(&json, "link_preview_options");
    json_put_bool(&json, "is_disabled", true);
    json_end_object(&json);
    if (message->text != NULL) {
        claw_say(message->claw, json_begin_string(&json, "text"), message->text);
    } else if (message->words.bytes != NULL) {
        sink_put(json_begin_string(&json, "text"), message->words);
    } else {
        status = claw_copy(message->file, message->piece, json_begin_string(&json, "text"));
    }
    json_end_string(&json);
    if (message->question != NULL) {
        question_buttons(&json, message->question);
    }
    json_end_object(&json);
    return status;
}

// Tries again only when nothing can have been delivered, so no message arrives twice.
static claw_status_t deliver(claw_t *claw, outgoing_t message) {
    const bot_call_t *call = &(bot_call_t){
        .method = "sendMessage", .write_body = write_message, .context = &message, .cancel = claw_closing};
    bot_result_t result = bot_call(claw, call);
    // The group may have a new id, or the topic may have been closed or deleted.
    if (result.code == 400 && (group_follow(claw, message.place.chat) || message.place.topic != 0)) {
        message.place.topic = 0;
        result = bot_call(claw, call);
    }
    for (int attempt = 1; attempt < SEND_ATTEMPTS && (result.code == 429 || result.status == CLAW_UNREACHABLE);
         attempt++) {
        int64_t seconds =
            claw_state(claw)->telegram.reply.retry_after > 0 ? claw_state(claw)->telegram.reply.retry_after : attempt;
        if (seconds > LONGEST_RETRY_S || claw_wait(claw, (uint32_t)seconds * 1000, claw_stopped)) {
            break;
        }
        result = bot_call(claw, call);
    }
    if (result.status != CLAW_OK) {
        bot_complain(claw, result);
    }
    return result.status;
}

// Returns where a full message should end: after a late line break or else a space, and never inside a character.
static uint32_t full_message_size(claw_file_t file, uint32_t offset) {
    char tail[200 + 1];
    size_t size = sizeof tail;
    uint32_t start = MESSAGE_BYTES - (sizeof tail - 1);
    if (claw_read(file, offset + start, tail, &size) != CLAW_OK || size < sizeof tail) {
        return MESSAGE_BYTES;
    }
    for (const char *gap = "\n "; *gap != '\0'; gap++) {
        for (uint32_t end = sizeof tail - 1; end > 0; end--) {
            if (tail[end - 1] == *gap) {
                return start + end;
            }
        }
    }
    uint32_t end = sizeof tail - 1;
    while (end > 0 && ((uint8_t)tail[end] & 0xC0) == 0x80) {
        end--;
    }
    return start + end;
}

static void note_ink(void *context, const void *bytes, size_t size) {
    *(bool *)context = *(bool *)context || span_trim((span_t){bytes, size}).size > 0;
}

static bool send_piece(claw_t *claw, claw_file_t file, claw_extent_t piece, bot_place_t place,
                       const claw_question_t *question) {
    bool inked = false;
    if (claw_copy(file, piece, (sink_t){note_ink, &inked}) == CLAW_OK && !inked) {
        return question == NULL; // Telegram refuses a blank message
    }
    return deliver(claw,
                   (outgoing_t){.claw = claw, .place = place, .file = file, .piece = piece, .question = question}) ==
           CLAW_OK;
}

bool send_flush(claw_t *claw, bot_place_t place, const claw_question_t *question) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->spooling) {
        return true;
    }
    state->spooling = false;
    if (!state->in_file) {
        outgoing_t message = {.claw = claw, .place = place, .words = {state->text, state->held}, .question = question};
        return span_trim(message.words).size > 0 ? deliver(claw, message) == CLAW_OK : question == NULL;
    }
    uint32_t size = state->spool.size;
    claw_file_t file;
    if (claw_commit(&state->spool) != CLAW_OK || claw_open(claw, &file, SPOOL_PATH) != CLAW_OK) {
        send_notice(claw, place, &bot_texts[SAY_NO_STORAGE]);
        return false;
    }
    bool sent = true;
    for (claw_extent_t piece = {0}; sent && piece.offset < size; piece.offset += piece.size) {
        bool last = size - piece.offset <= MESSAGE_BYTES;
        piece.size = last ? size - piece.offset : full_message_size(file, piece.offset);
        sent = send_piece(claw, file, piece, place, last ? question : NULL);
    }
    claw_close(file);
    return sent;
}

void send_notice(claw_t *claw, bot_place_t place, const claw_text_t *text) {
    deliver(claw, (outgoing_t){.claw = claw, .place = place, .text = text});
}

claw_status_t send_words(claw_t *claw, bot_place_t place, const char *words) {
    return deliver(claw, (outgoing_t){.claw = claw, .place = place, .words = span_trim(span_of(words))});
}
