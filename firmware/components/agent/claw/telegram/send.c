// Messages to a chat, as plain text. What fits one message waits in the memory of the last update, since no poll is
// made before a flush. A longer answer is read back from the transcript, and a command's output from a file.
#include <string.h>

#include "bot.h"
#include "claw/answer.h"

#define SPOOL_PATH CLAW_TMP "/telegram.txt"

// A message holds 4096 UTF-16 units, and no text has more of those than it has bytes.
#define MESSAGE_BYTES 4096
#define LATE_BYTES 200 // in which a full one may end at a gap

#define SEND_ATTEMPTS 3
#define LONGEST_RETRY_S 60

_Static_assert(CLAW_JOB_BYTES >= MESSAGE_BYTES, "an update's text has room for a message");

// Takes whole characters for as long as a message has room, after passing over some bytes.
typedef struct {
    char *bytes;
    uint32_t skip;
    uint32_t size;
    bool more;
} page_t;

static void write_page(void *context, const void *bytes, size_t size) {
    page_t *page = context;
    size_t skipped = size < page->skip ? size : page->skip;
    span_t text = {(const char *)bytes + skipped, page->more ? 0 : size - skipped};
    page->skip -= (uint32_t)skipped;
    if (text.size > MESSAGE_BYTES - page->size) {
        text = span_whole((span_t){text.bytes, MESSAGE_BYTES - page->size});
        page->more = true;
    }
    memcpy(page->bytes + page->size, text.bytes, text.size);
    page->size += (uint32_t)text.size;
}

static void write_spool(void *context, const void *bytes, size_t size) {
    claw_t *claw = context;
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->outgrown) {
        page_t page = {.bytes = state->text, .size = state->held};
        write_page(&page, bytes, size);
        state->outgrown = page.more;
        if (page.more && state->answer_at == 0) {
            claw_create(claw, &state->spool, SPOOL_PATH);
            sink_put(claw_writer_sink(&state->spool), (span_t){state->text, state->held});
        }
        state->held = (uint16_t)page.size;
    }
    if (state->outgrown && state->answer_at == 0) {
        sink_put(claw_writer_sink(&state->spool), (span_t){bytes, size});
    }
}

sink_t send_spool(claw_t *claw) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->spooling) {
        state->spooling = true;
        state->outgrown = false;
        state->held = 0;
        state->answer_at = claw_answer_offset(claw);
    }
    return (sink_t){write_spool, claw};
}

// A message is a text or some words.
typedef struct {
    claw_t *claw;
    bot_place_t place;
    const claw_text_t *text;
    span_t words;
    const claw_question_t *question; // whose buttons it has, or NULL
} outgoing_t;

static claw_status_t write_message(void *context, sink_t sink) {
    const outgoing_t *message = context;
    json_writer_t json = {.sink = sink};
    bot_begin_body(message->claw, &json, message->place);
    // For a preview Telegram would fetch any address that the model wrote, and so could be made to carry data out.
    json_begin_object(&json, "link_preview_options");
    json_put_bool(&json, "is_disabled", true);
    json_end_object(&json);
    if (message->text != NULL) {
        claw_say(message->claw, json_begin_string(&json, "text"), message->text);
    } else {
        sink_put(json_begin_string(&json, "text"), message->words);
    }
    json_end_string(&json);
    if (message->question != NULL) {
        question_buttons(&json, message->question);
    }
    json_end_object(&json);
    return CLAW_OK;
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

// Returns where a full message should end: after a late line break, or else a space.
static uint32_t full_message_size(const page_t *page) {
    for (const char *gap = "\n "; *gap != '\0'; gap++) {
        for (uint32_t end = page->size; end > MESSAGE_BYTES - LATE_BYTES; end--) {
            if (page->bytes[end - 1] == *gap) {
                return end;
            }
        }
    }
    return page->size;
}

// Reads a message's worth of a question, or else of the spool.
static claw_status_t read_page(claw_t *claw, const claw_question_t *question, uint32_t offset, page_t *page) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    sink_t sink = {write_page, page};
    *page = (page_t){.bytes = state->text, .skip = offset};
    claw_status_t status = CLAW_OK;
    if (question != NULL) {
        question_spell(sink, question);
    } else if (state->outgrown && state->answer_at == 0) {
        page->skip = 0;
        status = claw_hold(claw, SPOOL_PATH);
        claw_extent_t extent = {offset, MESSAGE_BYTES + UTF8_MAX_BYTES};
        status = status == CLAW_OK ? claw_copy_path(claw, SPOOL_PATH, extent, sink) : status;
    } else if (state->outgrown) {
        status = claw_answer_copy(claw, state->answer_at, sink);
    }
    // Of an answer that broke off, and so was not stored, there is only the start.
    page->size = offset == 0 && page->size == 0 && question == NULL ? state->held : page->size;
    return status;
}

// Only the last message has a question's buttons, and it is sent only if all before it were.
static bool send_pages(claw_t *claw, bot_place_t place, const claw_question_t *question) {
    page_t page = {.more = true};
    bool sent = true;
    for (uint32_t offset = 0; sent && page.more; offset += page.size) {
        if (read_page(claw, question, offset, &page) != CLAW_OK) {
            send_notice(claw, place, &bot_texts[SAY_NO_STORAGE]);
            sent = false;
            break;
        }
        page.size = page.more ? full_message_size(&page) : page.size;
        outgoing_t message = {claw, place, .words = {page.bytes, page.size}, .question = page.more ? NULL : question};
        // Telegram refuses a blank message.
        sent = span_trim(message.words).size > 0 ? deliver(claw, message) == CLAW_OK : message.question == NULL;
    }
    claw_release(claw);
    return sent;
}

void send_flush(claw_t *claw, bot_place_t place) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->spooling) {
        return;
    }
    state->spooling = false;
    if (state->outgrown && state->answer_at == 0 && claw_commit(&state->spool) != CLAW_OK) {
        send_notice(claw, place, &bot_texts[SAY_NO_STORAGE]);
    } else {
        send_pages(claw, place, NULL);
    }
}

bool send_question(claw_t *claw, bot_place_t place, const claw_question_t *question) {
    send_flush(claw, place);
    return send_pages(claw, place, question);
}

void send_failure(claw_t *claw, bot_place_t place, const char *failure) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (state->outgrown && state->answer_at != 0) {
        send_flush(claw, place);
    }
    const char *gap = state->spooling ? "\n\n" : "";
    sink_t spool = send_spool(claw);
    state->answer_at = 0;
    sink_print(spool, "%s%s", gap, failure);
    send_flush(claw, place);
}

void send_notice(claw_t *claw, bot_place_t place, const claw_text_t *text) {
    deliver(claw, (outgoing_t){.claw = claw, .place = place, .text = text});
}

claw_status_t send_words(claw_t *claw, bot_place_t place, const char *words) {
    return deliver(claw, (outgoing_t){.claw = claw, .place = place, .words = span_trim(span_of(words))});
}
