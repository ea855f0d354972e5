// Sessions: numbered transcripts, of which one is in use.
#include <string.h>

#include "internal.h"
#include "runtime/guard.h"
#include "runtime/question.h"
#include "runtime/table.h"

// A longer transcript carries on in a new session, so that the time to open one has a bound.
#define SESSION_BYTES (256 * 1024)
#define SESSION_MOST 999999
#define TITLE_BYTES 60

int32_t claw_session_current(claw_t *claw) {
    int64_t session = claw_table_number(claw, CLAW_STATE, "session", 1);
    return session >= 1 && session <= SESSION_MOST ? (int32_t)session : 1;
}

void claw_session_path(char path[CLAW_PATH_BYTES], int32_t session) {
    text_format(path, CLAW_PATH_BYTES, CLAW_SESSIONS "/%06d.jsonl", (int)session);
}

// Steps to the next session, oldest first, and returns its number or zero.
static int32_t next_session(claw_t *claw, claw_entry_t *entry) {
    while (claw_next_entry(claw, CLAW_SESSIONS, entry)) {
        int64_t number = 0;
        if (span_to_number((span_t){entry->name, 6}, &number) && number > 0 && strcmp(entry->name + 6, ".jsonl") == 0) {
            return (int32_t)number;
        }
    }
    return 0;
}

claw_status_t claw_session_start(claw_t *claw, bool carry_on) {
    int32_t last = claw_session_current(claw);
    claw_entry_t entry = {0};
    for (int32_t session; (session = next_session(claw, &entry)) != 0;) {
        last = session > last ? session : last;
    }
    if (last == SESSION_MOST) {
        return CLAW_FULL;
    }
    char path[CLAW_PATH_BYTES];
    claw_writer_t writer;
    claw_session_path(path, last + 1);
    claw_replace(claw, &writer, path);
    claw_transcript_write_head(claw_writer_sink(&writer));
    const claw_transcript_t *old = &claw_state(claw)->agent.transcript;
    if (carry_on && claw_copy_path(claw, old->path, (claw_extent_t){old->offset, UINT32_MAX},
                                   claw_writer_sink(&writer)) != CLAW_OK) {
        claw_abandon(&writer);
        return CLAW_FAILED;
    }
    claw_status_t status = claw_commit(&writer);
    return status == CLAW_OK ? claw_table_set_number(claw, CLAW_STATE, "session", last + 1) : status;
}

// Returns the last of the oldest sessions without which the rest take half of the storage at most, or zero. The user's
// own files do not count, so they never push a session out.
static int32_t find_surplus(claw_t *claw, int32_t current, sink_t list) {
    claw_health_t health = {0};
    claw->port.health(claw->port.context, &health);
    uint64_t total = 0;
    claw_entry_t entry = {0};
    while (next_session(claw, &entry) != 0) {
        total += entry.size;
    }
    entry = (claw_entry_t){0};
    int32_t last = 0;
    for (int32_t session;
         health.storage_size > 0 && total > health.storage_size / 2 && (session = next_session(claw, &entry)) != 0;) {
        if (session != current) {
            sink_print(list, "%s%d", last != 0 ? ", " : "", (int)session);
            total -= entry.size;
            last = session;
        }
    }
    return last;
}

// An agent that runs schedules for months would otherwise stop for want of room.
static void remove_oldest(claw_t *claw) {
    claw_card_t card;
    claw_card_begin(claw, &card);
    sink_print(claw_card_add(&card, CARD_TITLE), "Remove old conversations");
    sink_t body = claw_card_add(&card, CARD_BODY);
    sink_print(body, "They fill half of the storage. Remove the oldest: ");
    int32_t current = claw_session_current(claw);
    int32_t last = find_surplus(claw, current, body);
    if (last == 0 ||
        !(claw_config_switch(claw, "prune_sessions") || claw_card_approve(&card, (sink_t){0}) == CLAW_OK)) {
        return;
    }
    claw_entry_t entry = {0};
    for (int32_t session; (session = next_session(claw, &entry)) != 0 && session <= last;) {
        char path[CLAW_PATH_BYTES];
        claw_session_path(path, session);
        if (session != current) {
            claw_remove(claw, path);
        }
    }
}

claw_status_t claw_session_tidy(claw_t *claw) {
    if (claw_state(claw)->agent.transcript.offset < SESSION_BYTES) {
        return CLAW_OK;
    }
    remove_oldest(claw);
    return claw_session_start(claw, true);
}

static void show_record(claw_file_t file, const claw_record_t *record, sink_t out) {
    static const char *const speakers[CLAW_RECORD_RESULT + 1] = {[CLAW_RECORD_USER] = "you: ",
                                                                 [CLAW_RECORD_TEXT] = "claw: ",
                                                                 [CLAW_RECORD_CALL] = "  call ",
                                                                 [CLAW_RECORD_RESULT] = "  result: "};
    if (speakers[record->type] == NULL) {
        return;
    }
    sink_put(out, span_of(speakers[record->type]));
    if (record->type == CLAW_RECORD_CALL) {
        claw_unescape(file, record->name, out);
        sink_put(out, span_of(" "));
    }
    claw_unescape(file, record->type == CLAW_RECORD_CALL ? record->arguments : record->text, out);
    sink_put(out, span_of("\n"));
}

static void show_title(claw_file_t file, const claw_record_t *record, sink_t out) {
    char title[TITLE_BYTES];
    text_buffer_t buffer = text_buffer(title, sizeof title);
    claw_unescape(file, record->text, text_buffer_sink(&buffer));
    sink_put(out, (span_t){title, strcspn(title, "\r\n")});
}

static claw_status_t show_session(claw_t *claw, int32_t session, bool title_only, sink_t out) {
    char path[CLAW_PATH_BYTES];
    claw_file_t file;
    claw_record_t record;
    claw_session_path(path, session);
    claw_status_t status = claw_open(claw, &file, path);
    if (status != CLAW_OK) {
        return status;
    }
    for (uint32_t offset = 0; !claw_stopped(claw);) {
        status = claw_record_read(file, &offset, &record);
        if (status == CLAW_OK && !title_only) {
            show_record(file, &record, out);
        } else if (status == CLAW_OK && record.type == CLAW_RECORD_USER) {
            show_title(file, &record, out);
            break;
        } else if (status != CLAW_OK && status != CLAW_INVALID) {
            break;
        }
    }
    claw_close(file);
    return status == CLAW_FAILED ? status : CLAW_OK;
}

static void list_sessions(claw_t *claw, sink_t out) {
    int32_t current = claw_session_current(claw);
    claw_entry_t entry = {0};
    for (int32_t session; (session = next_session(claw, &entry)) != 0;) {
        sink_print(out, "%c %3d %7u bytes  ", session == current ? '*' : ' ', (int)session, (unsigned)entry.size);
        show_session(claw, session, true, out);
        sink_print(out, "\n");
    }
}

static claw_status_t act_on_session(claw_t *claw, span_t verb, int32_t session, sink_t out, sink_t why) {
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    claw_session_path(path, session);
    claw_status_t status = claw_stat(claw, path, &entry);
    if (span_is(verb, "show")) {
        return status == CLAW_ABSENT && session == claw_session_current(claw) ? CLAW_OK
                                                                              : show_session(claw, session, false, out);
    }
    if (status == CLAW_OK && span_is(verb, "use")) {
        return claw_table_set_number(claw, CLAW_STATE, "session", session);
    }
    status = status == CLAW_OK ? claw_approve(claw, "Remove a conversation", span_of(path), why) : status;
    return status == CLAW_OK ? claw_remove(claw, path) : status;
}

bool claw_session_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    span_t verb = span_word(&rest);
    span_t name = span_trim(rest);
    int64_t session = claw_session_current(claw);
    bool named = span_to_number(name, &session) && session >= 1 && session <= SESSION_MOST;
    if (verb.size == 0 || span_is(verb, "list")) {
        list_sessions(claw, out);
        return true;
    }
    if (span_is(verb, "new")) {
        bool started = claw_stored(claw, claw_session_start(claw, false), why);
        sink_print(started ? out : (sink_t){0}, "Started session %d.\n", (int)claw_session_current(claw));
        return started;
    }
    if (!span_is_among(verb, "show, use, rm") || !(named || (name.size == 0 && span_is(verb, "show")))) {
        return claw_usage(claw, "session", why);
    }
    claw_status_t status = act_on_session(claw, verb, (int32_t)session, out, why);
    if (status != CLAW_OK && status != CLAW_DECLINED) {
        sink_print(why, "Session %d: %s. `session list` shows them.", (int)session, claw_status_text(status));
    }
    return status == CLAW_OK;
}
