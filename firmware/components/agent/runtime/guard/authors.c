// Which of the user's files hold text that a model wrote and the person has not been shown.
//
// Such a file has a mark: a file in CLAW_MODEL_MARKS that holds its path, and is named by a checksum of that path in
// lower case. The mark is stored before the text, and follows it through copies and moves.
#include <ctype.h>
#include <string.h>

#include "crc.h"
#include "internal.h"
#include "runtime/question.h"
#include "runtime/state.h"

#define MARK_PATH_BYTES sizeof(CLAW_MODEL_MARKS "/01234567")
#define RUN_TITLE "Run what a model wrote"

static void mark_path(char mark[MARK_PATH_BYTES], const char *path) {
    uint32_t crc = CRC32_START;
    for (; *path != '\0'; path++) {
        crc = crc32_update(crc, &(char){(char)tolower((unsigned char)*path)}, 1);
    }
    text_format(mark, MARK_PATH_BYTES, CLAW_MODEL_MARKS "/%08x", (unsigned)crc);
}

// Reads the path that a mark stands for.
static claw_status_t read_mark(claw_t *claw, const char *mark, char path[CLAW_PATH_BYTES]) {
    text_buffer_t buffer = text_buffer(path, CLAW_PATH_BYTES);
    return claw_copy_path(claw, mark, CLAW_WHOLE, text_buffer_sink(&buffer));
}

bool claw_is_marked(claw_t *claw, const char *path) {
    char mark[MARK_PATH_BYTES];
    claw_entry_t entry;
    mark_path(mark, path);
    return claw_stat(claw, mark, &entry) != CLAW_ABSENT;
}

claw_status_t claw_mark(claw_t *claw, const char *path, sink_t why) {
    char mark[MARK_PATH_BYTES];
    char owner[CLAW_PATH_BYTES] = "";
    claw_entry_t entry;
    mark_path(mark, path);
    if (claw_stat(claw, mark, &entry) != CLAW_ABSENT) {
        read_mark(claw, mark, owner);
    }
    if (strcmp(owner, path) == 0) {
        return CLAW_OK;
    }
    // If two files shared a mark, removing one would clear the other's.
    if (owner[0] == '/' && claw_stat(claw, owner, &entry) != CLAW_ABSENT) {
        sink_print(why, "%s could be taken for %s. Use that path, or another name.", path, owner);
        return CLAW_INVALID;
    }
    claw_writer_t writer;
    claw_create(claw, &writer, mark);
    sink_put(claw_writer_sink(&writer), span_of(path));
    if (claw_commit(&writer) != CLAW_OK) {
        sink_print(why, "Cannot write %s: %s.", path, claw_status_text(writer.status));
    }
    return writer.status;
}

void claw_unmark(claw_t *claw, const char *path) {
    char mark[MARK_PATH_BYTES];
    char owner[CLAW_PATH_BYTES];
    claw_entry_t entry;
    mark_path(mark, path);
    if (read_mark(claw, mark, owner) == CLAW_OK &&
        (strcmp(owner, path) == 0 || owner[0] != '/' || claw_stat(claw, owner, &entry) == CLAW_ABSENT)) {
        claw_remove(claw, mark);
    }
}

// Steps to the next marked file in a folder or below it. Returns CLAW_ABSENT after the last.
static claw_status_t next_marked(claw_t *claw, const char *folder, claw_entry_t *entry, char path[CLAW_PATH_BYTES]) {
    claw_status_t status = CLAW_OK;
    while (status == CLAW_OK && (status = claw_read_entry(claw, CLAW_MODEL_MARKS, entry)) == CLAW_OK) {
        char mark[MARK_PATH_BYTES];
        text_format(mark, sizeof mark, CLAW_MODEL_MARKS "/%s", entry->name);
        status = read_mark(claw, mark, path);
        if (claw_starts_alike(span_of(path), folder) && path[strlen(folder)] == '/') {
            break;
        }
    }
    return status;
}

claw_status_t claw_copy_marks(claw_t *claw, const char *from, const char *to, sink_t why) {
    char old_path[CLAW_PATH_BYTES];
    char new_path[CLAW_PATH_BYTES];
    claw_entry_t entry = {0};
    claw_status_t status = CLAW_OK;
    while ((status = next_marked(claw, from, &entry, old_path)) == CLAW_OK) {
        if (!text_format(new_path, sizeof new_path, "%s%s", to, old_path + strlen(from))) {
            status = CLAW_TOO_BIG;
            break;
        }
        if (claw_mark(claw, new_path, why) != CLAW_OK) {
            return CLAW_FAILED;
        }
    }
    if (status != CLAW_ABSENT) {
        sink_print(why, "Cannot move %s: %s.", from, claw_listing_fault(status));
    }
    return status == CLAW_ABSENT ? CLAW_OK : status;
}

void claw_unmark_folder(claw_t *claw, const char *folder) {
    char path[CLAW_PATH_BYTES];
    for (claw_entry_t entry = {0}; next_marked(claw, folder, &entry, path) == CLAW_OK;) {
        claw_unmark(claw, path);
    }
}

void claw_user_note_read(claw_t *claw, const char *path) {
    claw->has_model_text = claw->has_model_text || (claw->job.kind != CLAW_PROMPT && claw_is_marked(claw, path));
}

// Returns the sink for the lines that would run.
static sink_t begin_run_card(claw_t *claw, claw_card_t *card, const char *what) {
    claw_card_begin(claw, card);
    card->subject = span_of(what);
    sink_put(claw_card_add(card, CARD_TITLE), span_of(RUN_TITLE));
    sink_put(claw_card_add(card, CARD_BODY), card->subject);
    return claw_card_add(card, CARD_DIFF);
}

static claw_status_t confirm_run(claw_card_t *card, const char *what, sink_t why) {
    claw_status_t status = claw_card_confirm(card, (sink_t){0});
    if (status == CLAW_TOO_BIG) {
        sink_print(why,
                   "%s was not run: a model wrote some of it, and the dial shows about 9 KB of text at most. Split it, "
                   "or read it with `agent-dial pull` and make it yours with `agent-dial push`.",
                   what);
    } else if (status != CLAW_OK) {
        sink_print(why, "%s was not run: a model wrote some of it, and it was not allowed on the dial.", what);
    }
    return status;
}

claw_status_t claw_user_review(claw_t *claw, const char *path, sink_t why) {
    claw_file_t file;
    claw_card_t card;
    claw_status_t status = claw_is_marked(claw, path) ? claw_open(claw, &file, path) : CLAW_ABSENT;
    if (status == CLAW_ABSENT) {
        return CLAW_OK; // It is the person's, or there is nothing to run.
    }
    if (status == CLAW_OK) {
        status = claw_write_lines(file, CLAW_WHOLE, '+', begin_run_card(claw, &card, path));
        claw_close(file);
    }
    if (status != CLAW_OK) {
        sink_print(why, "Cannot read %s: %s.", path, claw_status_text(status));
        return status;
    }
    status = confirm_run(&card, path, why);
    if (status == CLAW_OK) {
        claw_unmark(claw, path);
    }
    return status;
}

claw_status_t claw_user_may_run(claw_t *claw, const char *path, sink_t why) {
    return claw->job.kind == CLAW_PROMPT ? CLAW_OK : claw_user_review(claw, path, why);
}

static bool may_hold_model_text(const claw_t *claw) {
    return claw->has_model_text && claw->job.kind != CLAW_PROMPT;
}

claw_status_t claw_user_may_run_text(claw_t *claw, span_t text, sink_t why) {
    claw_card_t card;
    if (!may_hold_model_text(claw) || text.size == 0) {
        return CLAW_OK;
    }
    claw_write_text_lines(text, '+', begin_run_card(claw, &card, "This code"));
    return confirm_run(&card, "This code", why);
}

claw_status_t claw_user_may_run_input(claw_t *claw, sink_t why) {
    if (!may_hold_model_text(claw)) {
        return CLAW_OK;
    }
    sink_print(why,
               "The input was not run: a model may have written some of it. Put it in a file and run that, so that "
               "the dial can show it first.");
    return CLAW_FORBIDDEN;
}
