// Adding to the transcript, and choosing how much of it the model sees.
#include "claw/answer.h"
#include "internal.h"
#include "runtime/clock.h"

void claw_transcript_forget(claw_t *claw) {
    claw_release(claw);
    claw_state(claw)->agent.transcript.path[0] = '\0';
}

void claw_transcript_write_head(sink_t sink) {
    sink_print(sink, "{\"type\":\"claw\",\"version\":%d}\n", CLAW_TRANSCRIPT_VERSION);
}

static sink_t begin_addition(claw_t *claw, claw_writer_t *writer) {
    claw_append(claw, writer, claw_state(claw)->agent.transcript.path);
    if (claw_state(claw)->agent.transcript.size == 0) {
        claw_transcript_write_head(claw_writer_sink(writer));
    }
    return claw_writer_sink(writer);
}

static claw_status_t end_addition(claw_t *claw, claw_writer_t *writer) {
    claw_state(claw)->agent.transcript.size += writer->size;
    claw_status_t status = claw_commit(writer);
    if (status != CLAW_OK) {
        claw_transcript_forget(claw);
    }
    return status;
}

claw_status_t claw_transcript_cut(claw_t *claw, uint32_t size) {
    claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    claw_release(claw);
    claw_status_t status = claw->port.truncate(claw->port.context, transcript->path, size);
    transcript->size = size;
    transcript->unweighed = 0;
    if (status != CLAW_OK) {
        claw_transcript_forget(claw);
    }
    return status;
}

static claw_status_t end_record(claw_t *claw, claw_writer_t *writer, json_writer_t *json, span_t text) {
    sink_put(json_begin_string(json, "text"), text);
    json_end_string(json);
    json_end_object(json);
    sink_put(json->sink, span_of("\n"));
    return end_addition(claw, writer);
}

claw_status_t claw_transcript_add_user(claw_t *claw, span_t text) {
    claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    claw_writer_t writer;
    json_writer_t json = {.sink = begin_addition(claw, &writer)};
    transcript->turn_offset = transcript->size + writer.size;
    if (transcript->offset == transcript->size) {
        transcript->offset = transcript->turn_offset;
    }
    json_begin_object(&json, NULL);
    json_put_string(&json, "type", "user");
    sink_t sent = json_begin_string(&json, "sent");
    sink_print(sent, "%s, by %s", claw_print_now(claw, sent) ? "" : "time unknown", claw->job.channel->name);
    json_end_string(&json);
    return end_record(claw, &writer, &json, text);
}

claw_status_t claw_transcript_add_result(claw_t *claw, const claw_asked_t *asked, span_t text, bool error) {
    claw_writer_t writer;
    json_writer_t json = {.sink = begin_addition(claw, &writer)};
    json_begin_object(&json, NULL);
    json_put_string(&json, "type", "result");
    json_put_string(&json, "id", asked->id);
    json_put_string(&json, "name", asked->name);
    if (error) {
        json_put_bool(&json, "error", true);
    }
    return end_record(claw, &writer, &json, text);
}

static void read_name(claw_file_t file, claw_extent_t extent, char name[CLAW_NAME_BYTES]) {
    text_buffer_t buffer = text_buffer(name, CLAW_NAME_BYTES);
    claw_unescape(file, extent, text_buffer_sink(&buffer));
}

bool claw_next_call(claw_file_t file, uint32_t *offset, claw_asked_t *asked) {
    claw_record_t record;
    while (claw_record_read(file, offset, &record) == CLAW_OK && record.type != CLAW_RECORD_END) {
        if (record.type == CLAW_RECORD_CALL) {
            read_name(file, record.id, asked->id);
            read_name(file, record.name, asked->name);
            asked->arguments = record.arguments;
            return true;
        }
    }
    return false;
}

uint32_t claw_answer_offset(claw_t *claw) {
    return claw_state(claw)->agent.answering ? claw_state(claw)->agent.transcript.size : 0;
}

claw_status_t claw_answer_copy(claw_t *claw, uint32_t offset, sink_t sink) {
    const claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    if (offset >= transcript->size || transcript->path[0] == '\0') {
        return CLAW_OK;
    }
    claw_file_t file = {0};
    claw_record_t record;
    claw_status_t status = claw_hold(claw, transcript->path);
    status = status == CLAW_OK ? claw_open(claw, &file, transcript->path) : status;
    for (const char *gap = ""; status == CLAW_OK && (status = claw_record_read(file, &offset, &record)) == CLAW_OK;) {
        if (record.type == CLAW_RECORD_TEXT) {
            sink_put(sink, span_of(gap));
            status = claw_unescape(file, record.text, sink);
            gap = "";
        } else if (record.type == CLAW_RECORD_END) {
            gap = "\n";
        }
    }
    return status == CLAW_ABSENT ? CLAW_OK : status;
}

typedef struct {
    uint32_t end;
    uint32_t weight;
    bool unfinished; // it has no final reply
} exchange_t;

// Thinking and signatures do not count against the budget, since one signature can be half of it.
static exchange_t weigh_exchange(claw_file_t file, uint32_t start) {
    exchange_t exchange = {.end = start};
    claw_record_t record;
    for (uint32_t next = start; claw_record_read(file, &next, &record) == CLAW_OK; exchange.end = next) {
        if (record.type == CLAW_RECORD_USER && exchange.end != start) {
            break;
        }
        if (record.type != CLAW_RECORD_THINKING) {
            exchange.weight += next - exchange.end - record.signature.size - record.data.size;
        }
        exchange.unfinished = record.type != CLAW_RECORD_END;
    }
    return exchange;
}

static uint32_t weigh_from(claw_file_t file, uint32_t start) {
    uint32_t weight = 0;
    for (exchange_t exchange; (exchange = weigh_exchange(file, start)).end > start; start = exchange.end) {
        weight += exchange.weight;
    }
    return weight;
}

// If the replayed exchanges weigh more than the limit, drops the oldest until the rest weigh no more than the goal, or
// with no goal half of what they did.
static void drop_oldest(claw_t *claw, uint32_t limit, uint32_t goal) {
    claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    claw_file_t file;
    // The request that follows takes over the open file.
    if (transcript->size - transcript->offset <= limit + transcript->unweighed ||
        claw_hold(claw, transcript->path) != CLAW_OK || claw_open(claw, &file, transcript->path) != CLAW_OK) {
        return;
    }
    uint32_t weight = weigh_from(file, transcript->offset);
    uint32_t most = weight <= limit ? limit : goal > 0 ? goal : weight / 2;
    while (weight > most && transcript->offset < transcript->turn_offset) {
        exchange_t oldest = weigh_exchange(file, transcript->offset);
        bool last = oldest.end == transcript->turn_offset;
        if ((last && goal > 0 && (oldest.unfinished || weight <= limit)) || oldest.end == transcript->offset) {
            break;
        }
        weight -= oldest.weight;
        transcript->offset = oldest.end;
    }
    transcript->unweighed = transcript->size - transcript->offset - weight;
    claw_close(file);
}

// A new start empties the provider's cache, so a third goes at once. The last exchange stays as long as it fits.
void claw_transcript_fit(claw_t *claw, uint32_t budget) {
    drop_oldest(claw, budget, budget / 3 * 2);
}

void claw_transcript_halve(claw_t *claw) {
    drop_oldest(claw, 0, 0);
}
