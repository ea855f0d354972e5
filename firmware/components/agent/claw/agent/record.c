#include "claw/record.h"

#include <string.h>

#include "print.h"

static bool read_type(const char *word, claw_record_type_t *type) {
    static const char *const names[] = {
        [CLAW_RECORD_HEAD] = "claw",     [CLAW_RECORD_USER] = "user", [CLAW_RECORD_THINKING] = "thinking",
        [CLAW_RECORD_TEXT] = "text",     [CLAW_RECORD_CALL] = "call", [CLAW_RECORD_END] = "end",
        [CLAW_RECORD_RESULT] = "result",
    };
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (strcmp(word, names[i]) == 0) {
            *type = (claw_record_type_t)i;
            return true;
        }
    }
    return false;
}

static void take_member(claw_record_t *record, const claw_member_t *member) {
    static const char *const keys[] = {"text", "id", "name", "arguments", "signature", "data", "format", "sent"};
    claw_extent_t *const strings[] = {&record->text,      &record->id,   &record->name,   &record->arguments,
                                      &record->signature, &record->data, &record->format, &record->sent};
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        if (strcmp(member->key, keys[i]) == 0) {
            *strings[i] = member->string;
        }
    }
    int64_t number = 0;
    span_to_number(span_of(member->word), &number);
    if (strcmp(member->key, "from") == 0) {
        utf8_copy(record->from, sizeof record->from, span_of(member->word));
    } else if (strcmp(member->key, "error") == 0) {
        record->error = member->kind == JSON_TRUE;
    } else if (strcmp(member->key, "version") == 0) {
        record->version = (int)number;
    } else if (strcmp(member->key, "index") == 0) {
        record->index = (int)number;
    } else if (strcmp(member->key, "prefix") == 0) {
        record->prefix = (uint32_t)number;
    }
}

// Moves past the next line break, or to the end of the file. Returns CLAW_OK if only white space came before a break.
static claw_status_t finish_line(claw_file_t file, uint32_t *offset) {
    char chunk[64];
    bool blank = true;
    for (;;) {
        size_t size = sizeof chunk;
        claw_status_t status = claw_read(file, *offset, chunk, &size);
        if (status != CLAW_OK || size == 0) {
            return status == CLAW_OK ? CLAW_ABSENT : status;
        }
        const char *end = memchr(chunk, '\n', size);
        size = end != NULL ? (size_t)(end - chunk) + 1 : size;
        blank = blank && span_trim((span_t){chunk, size}).size == 0;
        *offset += (uint32_t)size;
        if (end != NULL) {
            return blank ? CLAW_OK : CLAW_INVALID;
        }
    }
}

claw_status_t claw_record_read(claw_file_t file, uint32_t *offset, claw_record_t *record) {
    claw_json_t json;
    claw_member_t member;
    *record = (claw_record_t){0};
    claw_json_begin(&json, file, (claw_extent_t){*offset, UINT32_MAX});
    json_kind_t kind = claw_json_next(&json).kind == JSON_OBJECT ? JSON_KEY : JSON_ERROR;
    bool typed = false;
    while (kind == JSON_KEY && (kind = claw_json_member(&json, &member)) == JSON_KEY) {
        typed = strcmp(member.key, "type") == 0 ? read_type(member.word, &record->type) : typed;
        take_member(record, &member);
    }
    uint32_t start = *offset;
    bool whole = kind == JSON_CLOSE && typed;
    *offset = whole ? claw_json_offset(&json) : start;
    claw_status_t status = finish_line(file, offset);
    if (status == CLAW_ABSENT) {
        return *offset == start ? CLAW_ABSENT : CLAW_INVALID;
    }
    return status == CLAW_OK && !whole ? CLAW_INVALID : status;
}
