// Judges a reply once its stream is over, and writes it as records.
#include <string.h>

#include "dialect.h"
#include "spool.h"

void claw_reply_begin(claw_reply_t *reply, claw_t *claw, const claw_dialect_t *dialect, sink_t text) {
    memset(reply, 0, sizeof *reply);
    reply->dialect = dialect;
    reply->text = text;
    reply->bytes = claw_spool(claw, CLAW_TMP "/spool", reply->bytes_tail, sizeof reply->bytes_tail);
    reply->claims = claw_spool(claw, CLAW_TMP "/claims", reply->claims_tail, sizeof reply->claims_tail);
}

void claw_reply_discard(claw_reply_t *reply) {
    claw_spool_discard(&reply->bytes);
    claw_spool_discard(&reply->claims);
}

claw_status_t claw_reply_storage(const claw_reply_t *reply) {
    return reply->bytes.status != CLAW_OK ? reply->bytes.status : reply->claims.status;
}

// Arguments are read and written again, so that whatever a model wrote is JSON that every provider takes back.
typedef struct {
    json_reader_t reader;
    claw_echo_t echo;
    json_kind_t first, last;
    bool blank;
} arguments_t;

static void echo_arguments(arguments_t *arguments) {
    for (;;) {
        json_token_t token = json_next(&arguments->reader);
        arguments->last = token.kind;
        if (token.kind == JSON_MORE || token.kind == JSON_DONE || token.kind == JSON_ERROR) {
            return;
        }
        if (arguments->first == JSON_MORE) {
            arguments->first = token.kind;
        }
        if (arguments->first == JSON_OBJECT) {
            claw_echo(&arguments->echo, token);
        }
    }
}

static void take_arguments(void *context, const void *bytes, size_t size) {
    arguments_t *arguments = context;
    arguments->blank &= span_trim((span_t){bytes, size}).size == 0;
    json_feed(&arguments->reader, (span_t){bytes, size});
    echo_arguments(arguments);
}

// Returns false unless they are an object. None at all, or null, is an empty one.
static bool copy_arguments(claw_reply_t *reply, const claw_reply_part_t *part, sink_t sink) {
    arguments_t arguments = {.echo.writer.sink = sink, .blank = true};
    claw_parts_gather(reply, part, CLAW_SLOT_ARGUMENTS, (sink_t){take_arguments, &arguments});
    json_finish(&arguments.reader);
    echo_arguments(&arguments);
    if (arguments.blank || (arguments.first == JSON_NULL && arguments.last == JSON_DONE)) {
        sink_put(sink, span_of("{}"));
        return true;
    }
    return arguments.first == JSON_OBJECT && arguments.last == JSON_DONE;
}

static bool is_listed(const char *word, span_t list) {
    while (list.size > 0) {
        if (span_is(span_word(&list), word)) {
            return true;
        }
    }
    return false;
}

static claw_verdict_t judge_stop(const char *stop) {
    if (stop[0] == '\0' ||
        is_listed(stop, span_of("end_turn tool_use stop_sequence pause_turn stop tool_calls eos eos_token STOP"))) {
        return CLAW_REPLY_WHOLE;
    }
    if (is_listed(stop, span_of("max_tokens model_context_window_exceeded length MAX_TOKENS"))) {
        return CLAW_REPLY_CUT_SHORT;
    }
    return strcmp(stop, "MALFORMED_FUNCTION_CALL") == 0 ? CLAW_REPLY_BAD_CALL : CLAW_REPLY_WITHHELD;
}

static claw_verdict_t judge_reply(claw_reply_t *reply) {
    if (reply->failed) {
        return CLAW_REPLY_ERROR;
    }
    if (reply->garbled || reply->crowded) {
        return reply->crowded ? CLAW_REPLY_CROWDED : CLAW_REPLY_GARBLED;
    }
    const char *stop = claw_reply_word(reply, CLAW_SLOT_STOP);
    bool stopped = stop[0] != '\0';
    if (reply->document.open || !(reply->dialect->has_end_marker ? reply->ended && reply->recognised : stopped)) {
        return CLAW_REPLY_UNFINISHED;
    }
    claw_verdict_t verdict = judge_stop(stop);
    for (size_t i = 0; i < reply->part_count && verdict == CLAW_REPLY_WHOLE; i++) {
        // A proxy may put an end marker on a stream that broke, so a call needs the stop reason too.
        if (reply->parts[i].type == CLAW_RECORD_CALL && !stopped) {
            verdict = CLAW_REPLY_UNFINISHED;
        } else if (reply->parts[i].type == CLAW_RECORD_CALL && !copy_arguments(reply, &reply->parts[i], (sink_t){0})) {
            verdict = CLAW_REPLY_BAD_CALL;
        }
    }
    return verdict;
}

claw_verdict_t claw_reply_finish(claw_reply_t *reply) {
    claw_lines_finish(reply);
    claw_verdict_t verdict = judge_reply(reply);
    return claw_reply_storage(reply) == CLAW_OK ? verdict : CLAW_REPLY_UNSTORED;
}

static void write_member(claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot, json_writer_t *json) {
    static const char *const keys[] = {
        [CLAW_SLOT_TEXT] = "text", [CLAW_SLOT_SIGNATURE] = "signature", [CLAW_SLOT_DATA] = "data",
        [CLAW_SLOT_ID] = "id",     [CLAW_SLOT_NAME] = "name",           [CLAW_SLOT_FORMAT] = "format",
    };
    if (claw_parts_has(part, slot) || slot == CLAW_SLOT_TEXT) {
        claw_parts_gather(reply, part, slot, json_begin_string(json, keys[slot]));
        json_end_string(json);
    }
}

static void write_call(claw_reply_t *reply, const claw_reply_part_t *part, uint32_t serial, json_writer_t *json) {
    char word[CLAW_NAME_BYTES];
    text_buffer_t buffer = text_buffer(word, sizeof word);
    claw_parts_gather(reply, part, CLAW_SLOT_ID, text_buffer_sink(&buffer));
    if (buffer.size == 0 || buffer.cut) {
        text_format(word, sizeof word, CLAW_LOCAL_ID "%08x", (unsigned)serial);
    }
    json_put_string(json, "id", word);

    // A name that a model made up stays in the transcript, where it must suit every provider.
    buffer = text_buffer(word, sizeof word);
    claw_parts_gather(reply, part, CLAW_SLOT_NAME, text_buffer_sink(&buffer));
    size_t sound = strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    json_put_string(json, "name", sound > 0 && sound == buffer.size && !buffer.cut ? word : "invalid_tool_name");

    copy_arguments(reply, part, json_begin_string(json, "arguments"));
    json_end_string(json);
}

static void write_part(claw_reply_t *reply, const claw_reply_part_t *part, uint32_t serial, json_writer_t *json) {
    if (part->type == CLAW_RECORD_CALL) {
        write_call(reply, part, serial, json);
    } else {
        write_member(reply, part, CLAW_SLOT_TEXT, json);
    }
    if (part->type == CLAW_RECORD_THINKING) {
        for (claw_slot_t slot = CLAW_SLOT_ID; slot <= CLAW_SLOT_FORMAT; slot++) {
            write_member(reply, part, slot, json);
        }
        write_member(reply, part, CLAW_SLOT_DATA, json);
        if (part->index > 0) {
            json_put_number(json, "index", part->index);
        }
    }
    write_member(reply, part, CLAW_SLOT_SIGNATURE, json);
}

uint32_t claw_reply_write(claw_reply_t *reply, claw_verdict_t verdict, const char *origin, uint32_t serial,
                          sink_t out) {
    static const char *const types[] = {
        [CLAW_RECORD_THINKING] = "thinking", [CLAW_RECORD_TEXT] = "text", [CLAW_RECORD_CALL] = "call"};
    uint32_t calls = 0;
    for (size_t i = 0; i < reply->part_count; i++) {
        const claw_reply_part_t *part = &reply->parts[i];
        bool is_call = part->type == CLAW_RECORD_CALL;
        if (is_call ? verdict != CLAW_REPLY_WHOLE : part->slots == 0) {
            continue;
        }
        json_writer_t json = {.sink = out};
        json_begin_object(&json, NULL);
        json_put_string(&json, "type", types[part->type]);
        if (part->type != CLAW_RECORD_TEXT || claw_parts_has(part, CLAW_SLOT_SIGNATURE)) {
            json_put_string(&json, "from", origin);
        }
        write_part(reply, part, serial + calls, &json);
        json_end_object(&json);
        sink_put(out, span_of("\n"));
        calls += is_call;
    }
    sink_put(out, span_of("{\"type\":\"end\"}\n"));
    return calls;
}
