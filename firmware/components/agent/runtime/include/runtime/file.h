// Files, with no confinement. A path that a model or a script chose must go through guard.h instead.
#pragma once

#include "json_reader.h"
#include "runtime/port.h"
#include "sink.h"

#define CLAW_HOME "/claw"
#define CLAW_TMP CLAW_HOME "/tmp" // emptied at each start

#define CLAW_DRAFT ".draft" // starts the name of a replacement that is under way
#define CLAW_BOM "\xEF\xBB\xBF"

// Buffered output. The first failure sticks, so only claw_commit's result needs checking.
typedef struct {
    claw_t *claw;
    const char *replaces;
    int file; // negative if it is not open
    claw_status_t status;
    uint32_t size; // bytes taken so far
    uint16_t held;
    uint8_t draft;
    bool unopened; // a replacement that is all in the buffer, and has no draft yet
    char buffer[128];
} claw_writer_t;

// Each makes any missing folder. After claw_replace the old file stays whole until the commit, and the path must stay
// in place until then. A power cut can tear what claw_create and claw_append write.
void claw_create(claw_t *claw, claw_writer_t *writer, const char *path);
void claw_append(claw_t *claw, claw_writer_t *writer, const char *path);
void claw_replace(claw_t *claw, claw_writer_t *writer, const char *path);

sink_t claw_writer_sink(claw_writer_t *writer);

// Closes the file, which then survives a power cut.
claw_status_t claw_commit(claw_writer_t *writer);

// Closes the file. A replacement is thrown away.
void claw_abandon(claw_writer_t *writer);

// A run of a file's bytes.
typedef struct {
    uint32_t offset;
    uint32_t size;
} claw_extent_t;

#define CLAW_WHOLE ((claw_extent_t){0, UINT32_MAX})

// A file that is open for reading. Do not read a file while a writer has it open.
typedef struct {
    claw_t *claw;
    int file;
} claw_file_t;

claw_status_t claw_open(claw_t *claw, claw_file_t *file, const char *path);
claw_status_t claw_read(claw_file_t file, uint32_t offset, void *bytes, size_t *size);
void claw_close(claw_file_t file);

// Forgets the copies of the settings, keys and state, so that the next job sees any edit that was made by hand.
void claw_cache_clear(claw_t *claw);

// Keeps one file open, so that opening it again costs nothing. That lasts until claw_release, the next claw_hold, or a
// change to the file. The path must stay in place, and whoever opened the file must have closed it by then.
claw_status_t claw_hold(claw_t *claw, const char *path);
void claw_release(claw_t *claw);

// Opens a file, and ends its hold if it has one, so that another can be held meanwhile.
claw_status_t claw_take(claw_t *claw, claw_file_t *file, const char *path);

// Ends a replacement's writing, and opens what it holds if draft is not NULL. A commit or an abandon must still follow.
claw_status_t claw_seal(claw_writer_t *writer, claw_file_t *draft);

// Copies bytes as they are, in pieces that do not end inside a character. The extent may run past the file's end.
claw_status_t claw_copy(claw_file_t file, claw_extent_t extent, sink_t sink);
claw_status_t claw_copy_path(claw_t *claw, const char *path, claw_extent_t extent, sink_t sink);

// Decodes the inside of a JSON string, which is what the extent holds, in pieces of whole characters.
claw_status_t claw_unescape(claw_file_t file, claw_extent_t extent, sink_t sink);

claw_status_t claw_stat(claw_t *claw, const char *path, claw_entry_t *entry);
claw_status_t claw_remove(claw_t *claw, const char *path);

// Each makes any missing parent folder of the new path.
claw_status_t claw_make_parents(claw_t *claw, const char *path);
claw_status_t claw_rename(claw_t *claw, const char *from, const char *to);

// Adds what a replacement holds to the end of the file that it would have replaced, and ends it. It costs the same
// whatever the file's size. If a power cut leaves only a part of it there, claw_undo_addition removes that part.
claw_status_t claw_commit_addition(claw_writer_t *writer, uint32_t old_size);
void claw_undo_addition(claw_t *claw);

// Removes the files in a folder, and the drafts that a power cut left there.
void claw_empty_folder(claw_t *claw, const char *folder);
void claw_remove_drafts(claw_t *claw, const char *root);

// Steps through a folder in byte order, from an entry of all zeroes. Drafts of claw_replace are left out.
bool claw_next_entry(claw_t *claw, const char *folder, claw_entry_t *entry);

// Does the same, and tells the folder's end, which is CLAW_ABSENT, from a failure. A folder that holds a name
// too long to list ends with CLAW_TOO_BIG.
claw_status_t claw_read_entry(claw_t *claw, const char *folder, claw_entry_t *entry);

// Says why a folder's listing ended early, in words that follow its path.
const char *claw_listing_fault(claw_status_t status);

// Reads a JSON document out of a file, token by token. A leading byte order mark is skipped.
typedef struct {
    claw_file_t file;
    uint32_t offset, end; // of what is still to be fed
    uint32_t string;      // where the inside of the next string starts; zero while that is sought
    json_reader_t reader;
    json_reader_t inner; // of the document inside the string
    bool quoted;
    char buffer[128];
} claw_json_t;

void claw_json_begin(claw_json_t *json, claw_file_t file, claw_extent_t extent);

// Reads a document that is itself the inside of a JSON string, as a call's arguments are.
void claw_json_begin_quoted(claw_json_t *json, claw_file_t file, claw_extent_t extent);

// Never returns JSON_MORE. A failed read is JSON_ERROR.
json_token_t claw_json_next(claw_json_t *json);

// Sends the text of a token, and of its further pieces, to a sink. Returns false on JSON_ERROR.
bool claw_json_text(claw_json_t *json, json_token_t first, sink_t sink);

// Skips the rest of the value that starts with this token. Returns false on JSON_ERROR.
bool claw_json_skip(claw_json_t *json, json_token_t first);

// Returns the offset in the file just past the last token.
uint32_t claw_json_offset(const claw_json_t *json);

#define CLAW_KEY_BYTES 48 // with its terminator

typedef struct {
    char key[CLAW_KEY_BYTES]; // empty if it does not fit
    json_kind_t kind;
    char word[24];        // the text of a string, a number, true or false; empty if it does not fit
    uint32_t size;        // of that text
    claw_extent_t string; // the inside of a string, unless the document is quoted
} claw_member_t;

// Reads the next member of an object, skipping anything nested in it. Returns JSON_KEY, JSON_CLOSE or JSON_ERROR.
json_kind_t claw_json_member(claw_json_t *json, claw_member_t *member);
