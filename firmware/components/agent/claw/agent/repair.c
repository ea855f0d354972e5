// Opening a transcript. A power cut can end one at any byte, and what is sent on must still be whole exchanges.
#include <string.h>

#include "internal.h"

typedef enum {
    PLACE_LOST,    // before the first user record, or after damage
    PLACE_BETWEEN, // every call has its result
    PLACE_REPLY,   // a reply has begun
    PLACE_RESULTS, // its calls are being answered
} place_t;

typedef struct {
    place_t place;
    uint32_t intact_from; // the first user record since any damage
    uint32_t reply_at;
    uint32_t calls, results;
    uint32_t end; // of the last whole line
    bool may_reply;
    bool spoke; // the reply has a text or a call
    bool later_version;
} scan_t;

static place_t follow_reply(scan_t *scan, const claw_record_t *record) {
    switch (record->type) {
    case CLAW_RECORD_THINKING:
        return PLACE_REPLY;
    case CLAW_RECORD_TEXT:
        scan->spoke = scan->spoke || record->text.size > 0;
        return PLACE_REPLY;
    case CLAW_RECORD_CALL:
        scan->spoke = true;
        scan->calls++;
        return record->id.size > 0 && record->name.size > 0 && record->arguments.size > 0 ? PLACE_REPLY : PLACE_LOST;
    case CLAW_RECORD_END:
        scan->may_reply = scan->calls > 0;
        if (!scan->spoke) {
            return PLACE_LOST;
        }
        return scan->calls > 0 ? PLACE_RESULTS : PLACE_BETWEEN;
    default:
        return PLACE_LOST;
    }
}

// Returns the place after a record that starts at scan->end.
static place_t follow_record(scan_t *scan, const claw_record_t *record) {
    if (record->type == CLAW_RECORD_USER && record->text.size > 0) {
        scan->intact_from = scan->place == PLACE_BETWEEN ? scan->intact_from : scan->end;
        scan->may_reply = true;
        return PLACE_BETWEEN;
    }
    if (scan->place == PLACE_RESULTS && record->type == CLAW_RECORD_RESULT) {
        return ++scan->results == scan->calls ? PLACE_BETWEEN : PLACE_RESULTS;
    }
    if (scan->place == PLACE_BETWEEN && scan->may_reply) {
        scan->reply_at = scan->end;
        scan->calls = scan->results = 0;
        scan->spoke = false;
        return follow_reply(scan, record);
    }
    return scan->place == PLACE_REPLY ? follow_reply(scan, record) : PLACE_LOST;
}

static bool ends_in_line_break(claw_file_t file, uint32_t end) {
    char last = 0;
    size_t size = 1;
    return claw_read(file, end - 1, &last, &size) == CLAW_OK && last == '\n';
}

static claw_status_t scan_transcript(claw_file_t file, scan_t *scan) {
    claw_record_t record;
    for (uint32_t next = 0;; scan->end = next) {
        claw_status_t status = claw_record_read(file, &next, &record);
        if (status == CLAW_ABSENT || (status == CLAW_INVALID && !ends_in_line_break(file, next))) {
            return CLAW_OK;
        }
        if (status != CLAW_OK && status != CLAW_INVALID) {
            return status;
        }
        scan->later_version |= record.type == CLAW_RECORD_HEAD && record.version > CLAW_TRANSCRIPT_VERSION;
        scan->place = status == CLAW_OK ? follow_record(scan, &record) : PLACE_LOST;
    }
}

// The file is opened afresh for each call, since it cannot be read while it is written.
static claw_status_t answer_open_calls(claw_t *claw, const scan_t *scan) {
    text_buffer_t text = text_buffer(claw_state(claw)->agent.result, sizeof claw_state(claw)->agent.result);
    claw_say(claw, text_buffer_sink(&text), &claw_agent_texts[SAY_INTERRUPTED]);
    claw_status_t status = CLAW_OK;
    uint32_t offset = scan->reply_at;
    for (uint32_t call = 0; call < scan->calls && status == CLAW_OK; call++) {
        claw_file_t file;
        claw_asked_t asked;
        status = claw_open(claw, &file, claw_state(claw)->agent.transcript.path);
        if (status == CLAW_OK) {
            status = claw_next_call(file, &offset, &asked) ? CLAW_OK : CLAW_FAILED;
            claw_close(file);
        }
        if (status == CLAW_OK && call >= scan->results) {
            status = claw_transcript_add_result(claw, &asked, (span_t){text.bytes, text.size}, true);
        }
    }
    return status;
}

// Only what a power cut left unfinished is removed. Other damage stays in the file, and replay starts after it.
static claw_status_t mend(claw_t *claw, const scan_t *scan) {
    claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    uint32_t keep = scan->place == PLACE_REPLY ? scan->reply_at : scan->end;
    claw_status_t status = keep < transcript->size ? claw_transcript_cut(claw, keep) : CLAW_OK;
    transcript->offset = scan->place == PLACE_LOST ? keep : scan->intact_from;
    return status == CLAW_OK && scan->place == PLACE_RESULTS ? answer_open_calls(claw, scan) : status;
}

bool claw_transcript_open(claw_t *claw, sink_t why) {
    claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry = {0};
    claw_session_path(path, claw_session_current(claw));
    claw_status_t status = claw_stat(claw, path, &entry);
    if (status == CLAW_OK && strcmp(path, transcript->path) == 0 && entry.size == transcript->size) {
        return true;
    }
    *transcript = (claw_transcript_t){.size = status == CLAW_OK ? entry.size : 0};
    memcpy(transcript->path, path, sizeof path);
    if (status == CLAW_ABSENT) {
        return true;
    }
    claw_file_t file;
    scan_t scan = {0};
    status = status == CLAW_OK ? claw_open(claw, &file, path) : status;
    if (status == CLAW_OK) {
        status = scan_transcript(file, &scan);
        claw_close(file);
    }
    if (scan.later_version) {
        sink_print(why, "%s is from a later firmware. Update, or run `agent-dial claw session new`.", path);
    } else if (claw_stored(claw, status == CLAW_OK ? mend(claw, &scan) : status, why)) {
        return true;
    }
    claw_transcript_forget(claw);
    return false;
}
