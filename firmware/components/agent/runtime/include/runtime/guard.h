// Confinement and approval. They are enforced here, where a file is opened or a pin is driven, so that no tool, command
// or script can get round them. A call that fails has said why, and what would work, to its last argument.
#pragma once

#include "runtime/file.h"

#define CLAW_USER_HOME "/root"
#define CLAW_USER_CARD "/sd"
#define CLAW_MODEL_MARKS CLAW_HOME "/model-written"
#define CLAW_PINS 64

// Puts a card before the person and waits. Only Allow gives CLAW_OK, unless the job is a command that the person typed.
claw_status_t claw_approve(claw_t *claw, const char *title, span_t body, sink_t why);

// Makes a path absolute and clean, from CLAW_USER_HOME if it is relative or starts with ~/. It
// must lie in one of the user's two folders.
claw_status_t claw_user_path(span_t path, char clean[CLAW_PATH_BYTES], sink_t why);

// Reports whether a path is ~ or starts with ~/.
bool claw_starts_at_home(span_t path);

// Reports whether a path ends in "/" or "/.", which only a folder's may. Cleaning drops that ending.
bool claw_names_folder(span_t path);

claw_status_t claw_user_open(claw_t *claw, claw_file_t *file, span_t path, sink_t why);

// Text that a model wrote runs unasked only in that model's own turn. The guard tracks which files hold such text.

// Call it with a clean path before running a file. If a model wrote to the file, the person is shown all of it first.
// One that is too long for a card does not run.
claw_status_t claw_user_may_run(claw_t *claw, const char *path, sink_t why);

// Call these before running code that may have come from any file that the job has read. If a model wrote one of
// those, a text is shown first. Input, which is run as it is read, is refused.
claw_status_t claw_user_may_run_text(claw_t *claw, span_t text, sink_t why);
claw_status_t claw_user_may_run_input(claw_t *claw, sink_t why);

// Shows a file that a model wrote to now, even in that model's turn, so that it can run later.
claw_status_t claw_user_review(claw_t *claw, const char *path, sink_t why);

// Call it after reading one of the user's files by any way but claw_user_open.
void claw_user_note_read(claw_t *claw, const char *path);

// A change to one of the user's files. Nothing shows until the commit, which asks first if it would lose content or add
// to a script.
typedef struct {
    claw_writer_t writer;
    char path[CLAW_PATH_BYTES];
    bool append;
} claw_change_t;

// After CLAW_OK, write to claw_writer_sink(&change->writer), then commit, or call claw_abandon.
claw_status_t claw_user_change(claw_t *claw, claw_change_t *change, span_t path, bool append, sink_t why);
claw_status_t claw_user_commit(claw_change_t *change, sink_t why);

// Removes a file, after asking, or an empty folder.
claw_status_t claw_user_remove(claw_t *claw, span_t path, sink_t why);

// Removes a file, or a folder and all that it holds, after asking once.
claw_status_t claw_user_remove_all(claw_t *claw, span_t path, sink_t why);

// Makes a folder, and any above it.
claw_status_t claw_user_make_folder(claw_t *claw, span_t path, sink_t why);

// Renames a file or a folder within one volume. It always asks, since what is moved away can be replaced unasked.
claw_status_t claw_user_move(claw_t *claw, span_t from, span_t to, sink_t why);

// Returns a bit for each pin that the board leaves free and the setting "pins" allows.
uint64_t claw_user_pins(claw_t *claw);

// Writes "1, 2", or "none".
void claw_list_pins(sink_t sink, uint64_t pins);

// Whatever drives a pin asks first, unless the setting "pins.trusted" lists it: a write each time, and a read once in a
// job. CLAW_ABSENT from I2C, which a scan expects, is the one failure that is not explained.
claw_status_t claw_user_gpio_write(claw_t *claw, int pin, bool high, sink_t why);
claw_status_t claw_user_gpio_read(claw_t *claw, int pin, bool *high, sink_t why);
claw_status_t claw_user_i2c(claw_t *claw, const claw_i2c_t *transfer, sink_t why);
claw_status_t claw_user_pulses(claw_t *claw, int pin, uint32_t start_us, uint8_t *widths, size_t *count, sink_t why);
