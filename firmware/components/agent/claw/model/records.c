// Writes a reply's parts as records. Most replies are written once they are whole. One that outgrows the spool's RAM is
// written as it arrives, with its last record and that record's last string left open, so that it is stored only once.
#include <string.h>

#include "dialect.h"

#define BIT(slot) (1u << CLAW_SLOT_##slot)

// Arguments are read and written again, so that whatever a model wrote is JSON that every provider takes back.
static void echo_arguments(claw_arguments_t *arguments) {
    for (;;) {
        json_token_t token = json_next(&arguments->reader);
        arguments->last = token.kind;
        if (token.kind == JSON_MORE || token.kind == JSON_DONE || token.kind == JSON_ERROR) {
            return;
        }
        if (arguments->first == JSON_MORE) {
            arguments->first = token.kind;
        }
        if (arguments->first == JSON_OBJECT && arguments->echo.writer.sink.write != NULL) {
            claw_echo(&arguments->echo, token);
        }
    }
}

static void take_arguments(void *context, const void *bytes, size_t size) {
    claw_arguments_t *arguments = context;
    arguments->begun = arguments->begun || span_trim((span_t){bytes, size}).size > 0;
    json_feed(&arguments->reader, (span_t){bytes, size});
    echo_arguments(arguments);
}

// Returns false unless they are an object. None at all, or null, is an empty one.
static bool finish_arguments(claw_arguments_t *arguments) {
    json_finish(&arguments->reader);
    echo_arguments(arguments);
    if (!arguments->begun || (arguments->first == JSON_NULL && arguments->last == JSON_DONE)) {
        sink_put(arguments->echo.writer.sink, span_of("{}"));
        return true;
    }
    return arguments->first == JSON_OBJECT && arguments->last == JSON_DONE;
}

static bool is_open(const claw_reply_t *reply, const claw_reply_part_t *part) {
    return reply->records.open && part == &reply->parts[reply->records.closed];
}

bool claw_records_take(const claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot) {
    const claw_records_t *records = &reply->records;
    return is_open(reply, part) ? slot == records->slot || (records->members >> slot & 1) == 0
                                : part >= &reply->parts[records->closed];
}

bool claw_records_check_call(claw_reply_t *reply, const claw_reply_part_t *part, bool may_be_blank) {
    if (!claw_records_take(reply, part, CLAW_SLOT_ARGUMENTS)) {
        return true;
    }
    claw_arguments_t trial = {.reader.keeps_escapes = true};
    if (is_open(reply, part) && reply->records.slot == CLAW_SLOT_ARGUMENTS) {
        trial = reply->records.arguments;
        trial.echo.writer.sink = (sink_t){0};
    }
    claw_parts_gather(reply, part, CLAW_SLOT_ARGUMENTS, (sink_t){take_arguments, &trial});
    return (trial.begun || may_be_blank) && finish_arguments(&trial);
}

static void end_member(claw_records_t *records) {
    if (records->slot == CLAW_SLOT_ARGUMENTS) {
        finish_arguments(&records->arguments);
    }
    if (records->slot != CLAW_SLOT_NONE) {
        json_end_string(&records->json);
    }
    records->slot = CLAW_SLOT_NONE;
}

// An id or a name stays in the transcript, where it must suit every provider, whatever the model made up.
static void write_call_word(claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot) {
    claw_records_t *records = &reply->records;
    char word[CLAW_NAME_BYTES];
    text_buffer_t buffer = text_buffer(word, sizeof word);
    claw_parts_gather(reply, part, slot, text_buffer_sink(&buffer));
    bool unfit = buffer.size == 0 || buffer.cut;
    if (slot == CLAW_SLOT_ID && unfit) {
        text_format(word, sizeof word, CLAW_LOCAL_ID "%08x", (unsigned)(records->source.serial + records->calls));
    } else if (slot == CLAW_SLOT_NAME &&
               (unfit ||
                strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") < buffer.size)) {
        text_format(word, sizeof word, "invalid_tool_name");
    }
    sink_put(records->string, span_of(word));
}

// Writes a member's new pieces, and leaves its string open.
static void write_member(claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot) {
    static const char *const keys[] = {
        [CLAW_SLOT_TEXT] = "text",    [CLAW_SLOT_SIGNATURE] = "signature", [CLAW_SLOT_DATA] = "data",
        [CLAW_SLOT_ID] = "id",        [CLAW_SLOT_ARGUMENTS] = "arguments", [CLAW_SLOT_NAME] = "name",
        [CLAW_SLOT_FORMAT] = "format"};
    claw_records_t *records = &reply->records;
    if (slot != records->slot) {
        end_member(records);
        records->string = json_begin_string(&records->json, keys[slot]);
        records->arguments = (claw_arguments_t){.reader.keeps_escapes = true, .echo.writer.sink = records->string};
        records->slot = (uint8_t)slot;
        records->members |= (uint8_t)(1u << slot);
    }
    if (part->type == CLAW_RECORD_CALL && slot >= CLAW_SLOT_ID) {
        write_call_word(reply, part, slot);
    } else {
        sink_t arguments = {take_arguments, &records->arguments};
        claw_parts_gather(reply, part, slot, slot == CLAW_SLOT_ARGUMENTS ? arguments : records->string);
    }
    if (slot >= CLAW_SLOT_ID) {
        end_member(records);
    }
}

// Returns a bit for each member that a part has, and its record is still to get.
static unsigned unwritten_members(const claw_reply_t *reply, const claw_reply_part_t *part) {
    unsigned fitting = part->type == CLAW_RECORD_CALL   ? BIT(ID) | BIT(NAME) | BIT(ARGUMENTS) | BIT(SIGNATURE)
                       : part->type == CLAW_RECORD_TEXT ? BIT(TEXT) | BIT(FORMAT) | BIT(SIGNATURE)
                                                        : ~BIT(ARGUMENTS);
    return part->slots & fitting & ~(is_open(reply, part) ? reply->records.members : 0u);
}

static void write_type(claw_records_t *records, const claw_reply_part_t *part) {
    static const char *const types[] = {
        [CLAW_RECORD_THINKING] = "thinking", [CLAW_RECORD_TEXT] = "text", [CLAW_RECORD_CALL] = "call"};
    json_put_string(&records->json, "type", types[part->type]);
    records->typed = true;
}

// Writes what is new of the open member, then these others. The one that is to stay open comes last.
static void write_members(claw_reply_t *reply, const claw_reply_part_t *part, unsigned members, claw_slot_t last) {
    static const uint8_t order[] = {CLAW_SLOT_ID,        CLAW_SLOT_NAME, CLAW_SLOT_FORMAT,   CLAW_SLOT_TEXT,
                                    CLAW_SLOT_ARGUMENTS, CLAW_SLOT_DATA, CLAW_SLOT_SIGNATURE};
    claw_records_t *records = &reply->records;
    if (!records->open) {
        records->before_calls = records->calls == 0 ? (uint32_t)records->json.size : records->before_calls;
        json_begin_object(&records->json, NULL);
        records->open = true;
        if (part != reply->early) { // whose type may yet change
            write_type(records, part);
        }
    }
    if (records->slot != CLAW_SLOT_NONE) {
        write_member(reply, part, (claw_slot_t)records->slot);
    }
    members &= ~(unsigned)records->members;
    for (size_t i = 0; i < sizeof order; i++) {
        if (order[i] != last && (members >> order[i] & 1) != 0) {
            write_member(reply, part, (claw_slot_t)order[i]);
        }
    }
    if ((members >> last & 1) != 0) {
        write_member(reply, part, last);
    }
}

static void end_record_line(json_writer_t *json) {
    json_end_object(json);
    json->after_value = false;
    sink_put(json_begin_raw(json, NULL), span_of("\n"));
    json->after_value = false;
}

static void end_record(claw_reply_t *reply, const claw_reply_part_t *part) {
    claw_records_t *records = &reply->records;
    bool is_call = part->type == CLAW_RECORD_CALL;
    unsigned required = is_call ? BIT(ID) | BIT(NAME) | BIT(ARGUMENTS) : BIT(TEXT);
    write_members(reply, part, unwritten_members(reply, part) | required, CLAW_SLOT_NONE);
    end_member(records);
    if (!records->typed) {
        write_type(records, part);
    }
    if (part->type != CLAW_RECORD_TEXT || (part->slots & (BIT(SIGNATURE) | BIT(FORMAT))) != 0) {
        json_put_string(&records->json, "from", records->source.origin);
    }
    if (part->type == CLAW_RECORD_THINKING && records->source.prefix != 0) {
        json_put_number(&records->json, "prefix", records->source.prefix);
    }
    if (part->type == CLAW_RECORD_THINKING && part->index > 0) {
        json_put_number(&records->json, "index", part->index);
    }
    end_record_line(&records->json);
    records->calls += is_call;
}

static void close_part(claw_reply_t *reply, bool keeps_calls) {
    claw_records_t *records = &reply->records;
    const claw_reply_part_t *part = &reply->parts[records->closed];
    if (part->type == CLAW_RECORD_CALL ? keeps_calls : records->open || part->slots != 0) {
        end_record(reply, part);
    }
    *records = (claw_records_t){.json.sink = records->json.sink,
                                .json.size = records->json.size,
                                .source = records->source,
                                .calls = records->calls,
                                .before_calls = records->before_calls,
                                .closed = (uint8_t)(records->closed + 1)};
}

// Returns the member of the last part that is likely to get more, if that is not the one that is written last anyway.
static claw_slot_t growing_member(const claw_reply_t *reply) {
    size_t last = reply->part_count - 1u;
    if (reply->claim.part == last && reply->claim.slot == CLAW_SLOT_SIGNATURE) {
        return CLAW_SLOT_SIGNATURE;
    }
    return reply->parts[last].type == CLAW_RECORD_CALL ? CLAW_SLOT_ARGUMENTS : CLAW_SLOT_NONE;
}

// Arguments that are not whole must stay the open string. Nothing may follow the calls, which a reply that runs out of
// tokens loses.
bool claw_records_can_advance(claw_reply_t *reply) {
    claw_slot_t growing = growing_member(reply);
    bool after_call = reply->records.calls > 0;
    for (size_t i = reply->records.closed; i < reply->part_count; i++) {
        const claw_reply_part_t *part = &reply->parts[i];
        bool interrupted =
            is_open(reply, part) && reply->records.slot == growing && unwritten_members(reply, part) != 0;
        bool grows = i + 1 == reply->part_count &&
                     (!claw_parts_has(part, CLAW_SLOT_ARGUMENTS) || (growing == CLAW_SLOT_ARGUMENTS && !interrupted));
        if (part->type == CLAW_RECORD_CALL ? !grows && !claw_records_check_call(reply, part, false) : after_call) {
            return false;
        }
        after_call = after_call || part->type == CLAW_RECORD_CALL;
    }
    return true;
}

void claw_records_advance(claw_reply_t *reply) {
    const claw_reply_part_t *last = &reply->parts[reply->part_count - 1];
    while (&reply->parts[reply->records.closed] != last) {
        close_part(reply, true);
    }
    if (last->slots != 0) {
        write_members(reply, last, unwritten_members(reply, last), growing_member(reply));
    }
}

void claw_reply_store_in(claw_reply_t *reply, claw_source_t source, sink_t out) {
    reply->records.source = source;
    reply->records.json.sink = out;
}

uint32_t claw_reply_standing(const claw_reply_t *reply, claw_verdict_t verdict) {
    const claw_records_t *records = &reply->records;
    if (verdict > CLAW_REPLY_CUT_SHORT || claw_reply_is_empty(reply, verdict)) {
        return 0;
    }
    bool has_call = records->calls > 0 || (records->open && reply->parts[records->closed].type == CLAW_RECORD_CALL);
    return verdict == CLAW_REPLY_CUT_SHORT && has_call ? records->before_calls : (uint32_t)records->json.size;
}

uint32_t claw_reply_write(claw_reply_t *reply, claw_verdict_t verdict) {
    claw_records_t *records = &reply->records;
    while (records->closed < reply->part_count) {
        close_part(reply, verdict == CLAW_REPLY_WHOLE);
    }
    sink_put(records->json.sink, span_of("{\"type\":\"end\"}\n"));
    return verdict == CLAW_REPLY_WHOLE ? records->calls : 0;
}
