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
    arguments->blank = arguments->blank && span_trim((span_t){bytes, size}).size == 0;
    json_feed(&arguments->reader, (span_t){bytes, size});
    echo_arguments(arguments);
}

// Returns false unless they are an object. None at all, or null, is an empty one.
static bool copy_arguments(claw_reply_t *reply, const claw_reply_part_t *part, sink_t sink) {
    arguments_t arguments = {.reader.keeps_escapes = true, .echo.writer.sink = sink, .blank = true};
    claw_parts_gather(reply, part, CLAW_SLOT_ARGUMENTS, (sink_t){take_arguments, &arguments});
    json_finish(&arguments.reader);
    echo_arguments(&arguments);
    if (arguments.blank || (arguments.first == JSON_NULL && arguments.last == JSON_DONE)) {
        sink_put(sink, span_of("{}"));
        return true;
    }
    return arguments.first == JSON_OBJECT && arguments.last == JSON_DONE;
}

static bool stop_is_among(claw_reply_t *reply, const char *list) {
    return span_is_among(span_of(claw_reply_word(reply, CLAW_SLOT_STOP)), list);
}

bool claw_reply_blames_call(claw_reply_t *reply) {
    return stop_is_among(reply, "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS MALFORMED_RESPONSE");
}

static claw_verdict_t judge_stop(claw_reply_t *reply) {
    if (stop_is_among(reply,
                      "end_turn tool_use stop_sequence pause_turn stop tool_calls function_call eos eos_token STOP")) {
        return CLAW_REPLY_WHOLE;
    }
    if (stop_is_among(reply, "max_tokens max_output_tokens model_context_window_exceeded length MAX_TOKENS")) {
        return CLAW_REPLY_CUT_SHORT;
    }
    return claw_reply_blames_call(reply) ? CLAW_REPLY_BAD_CALL : CLAW_REPLY_WITHHELD;
}

static claw_verdict_t judge_reply(claw_reply_t *reply) {
    if (reply->failed) {
        return CLAW_REPLY_ERROR;
    }
    if (reply->garbled || reply->crowded) {
        return reply->crowded ? CLAW_REPLY_CROWDED : CLAW_REPLY_GARBLED;
    }
    bool stopped = claw_reply_word(reply, CLAW_SLOT_STOP)[0] != '\0';
    if (reply->document.open || !(reply->dialect->has_end_marker ? reply->ended && reply->recognised : stopped)) {
        return CLAW_REPLY_UNFINISHED;
    }
    claw_verdict_t verdict = stopped ? judge_stop(reply) : CLAW_REPLY_WHOLE;
    for (size_t i = 0; i < reply->part_count && verdict == CLAW_REPLY_WHOLE; i++) {
        const claw_reply_part_t *part = &reply->parts[i];
        // Some servers give no stop reason, but a proxy may also put an end marker on a stream that broke. Only whole
        // arguments tell the two apart.
        bool begun = stopped || claw_parts_has(part, CLAW_SLOT_ARGUMENTS);
        if (part->type == CLAW_RECORD_CALL && !(begun && copy_arguments(reply, part, (sink_t){0}))) {
            verdict = stopped ? CLAW_REPLY_BAD_CALL : CLAW_REPLY_UNFINISHED;
        }
    }
    return verdict;
}

// The text may have ended on what looked like the start of a tag.
static void release_text(claw_reply_t *reply) {
    uint32_t start = claw_spool_size(&reply->bytes);
    claw_think_tags_release(reply);
    if (claw_spool_size(&reply->bytes) > start) {
        claw_parts_clear(reply);
        reply->held[CLAW_SLOT_TEXT] = (claw_extent_t){start, claw_spool_size(&reply->bytes) - start};
        reply->dialect->close(reply, reply->dialect->tagged_text);
    }
}

claw_verdict_t claw_reply_finish(claw_reply_t *reply) {
    claw_lines_finish(reply);
    claw_verdict_t verdict = judge_reply(reply);
    if (verdict <= CLAW_REPLY_CUT_SHORT) {
        release_text(reply);
    }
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
    } else if (part->type == CLAW_RECORD_TEXT) {
        write_member(reply, part, CLAW_SLOT_FORMAT, json);
    }
    write_member(reply, part, CLAW_SLOT_SIGNATURE, json);
}

bool claw_reply_is_empty(const claw_reply_t *reply, claw_verdict_t verdict) {
    for (size_t i = 0; i < reply->part_count && verdict == CLAW_REPLY_WHOLE; i++) {
        if (reply->parts[i].type == CLAW_RECORD_CALL) {
            return false;
        }
    }
    return !reply->spoke;
}

uint32_t claw_reply_write(claw_reply_t *reply, claw_verdict_t verdict, claw_source_t source, sink_t out) {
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
        if (part->type != CLAW_RECORD_TEXT || claw_parts_has(part, CLAW_SLOT_SIGNATURE) ||
            claw_parts_has(part, CLAW_SLOT_FORMAT)) {
            json_put_string(&json, "from", source.origin);
        }
        if (part->type == CLAW_RECORD_THINKING && source.prefix != 0) {
            json_put_number(&json, "prefix", source.prefix);
        }
        write_part(reply, part, source.serial + calls, &json);
        json_end_object(&json);
        sink_put(out, span_of("\n"));
        calls += is_call;
    }
    sink_put(out, span_of("{\"type\":\"end\"}\n"));
    return calls;
}
