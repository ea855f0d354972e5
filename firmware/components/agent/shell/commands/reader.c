// Reading a command's input a piece at a time, so that its size does not matter.
#include <string.h>

#include "commands.h"

bool shell_reader_open(shell_call_t *call, shell_reader_t *reader, const char *word) {
    char path[CLAW_PATH_BYTES];
    bool standard = strcmp(word, "-") == 0;
    *reader = (shell_reader_t){.call = call, .name = word, .input = standard ? call->in : NULL};
    if (standard || strcmp(word, "/dev/null") == 0) {
        return true;
    }
    reader->input = &reader->file;
    return shell_path(call, word, path) &&
           shell_went(call, claw_user_open(call->claw, &reader->file.file, span_of(path), shell_why(call)));
}

bool shell_reader_close(shell_reader_t *reader) {
    if (reader->input == &reader->file) {
        claw_close(reader->file.file);
    }
    return !reader->failed && (reader->input == NULL || !reader->input->failed) && !shell_interrupted(reader->call);
}

span_t shell_next_bytes(shell_reader_t *reader, size_t most) {
    if (reader->at == reader->size && !reader->ended) {
        reader->at = 0;
        reader->size = shell_read_input(reader->call, reader->input, reader->buffer, sizeof reader->buffer);
        reader->ended = reader->size == 0;
    }
    span_t bytes = {reader->buffer + reader->at, reader->size - reader->at};
    bytes.size = bytes.size < most ? bytes.size : most;
    reader->at += bytes.size;
    return bytes;
}

int shell_next_byte(shell_reader_t *reader) {
    span_t byte = shell_next_bytes(reader, 1);
    return byte.size > 0 ? (uint8_t)byte.bytes[0] : -1;
}

bool shell_next_text(shell_reader_t *reader, span_t *line, bool *terminated) {
    char *text = reader->call->shell->work->text[0];
    size_t size = 0;
    int byte = shell_next_byte(reader);
    for (; byte >= 0 && byte != '\n'; byte = shell_next_byte(reader)) {
        if (size == SHELL_TEXT_BYTES) {
            reader->failed = true;
            shell_fail(reader->call, "%s has a line of more than %d bytes, which is the most that it can hold",
                       reader->name, SHELL_TEXT_BYTES);
            return false;
        }
        text[size++] = (char)byte;
    }
    *line = (span_t){text, size};
    *terminated = byte == '\n';
    return size > 0 || *terminated;
}

void shell_copy_rest(shell_reader_t *reader, sink_t sink) {
    for (span_t bytes; (bytes = shell_next_bytes(reader, SIZE_MAX)).size > 0;) {
        sink_put(sink, bytes);
    }
}

int shell_each_input(shell_call_t *call, void (*take)(shell_reader_t *reader, void *context), void *context) {
    bool all = true;
    for (int i = call->argc > 1; i < call->argc; i++) {
        shell_reader_t reader;
        bool opened = shell_reader_open(call, &reader, i > 0 ? call->argv[i] : "-");
        if (opened) {
            take(&reader, context);
        }
        all = opened && shell_reader_close(&reader) && all;
    }
    return all ? SHELL_OK : SHELL_FAILED;
}
