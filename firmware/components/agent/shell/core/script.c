// Where a frame's lines come from. A script is opened anew for each, so that it holds none of the few open files.
#include <string.h>

#include "core.h"

static bool refuse_line(shell_frame_t *frame, const char *fault) {
    if (frame->script[0] != '\0') {
        sink_print(frame->base.err, "%s, line %u: %s\n", frame->script, (unsigned)frame->number, fault);
    } else {
        sink_print(frame->base.err, "sh: %s\n", fault);
    }
    frame->base.scope->status = SHELL_MISUSED;
    frame->ended = true;
    return false;
}

bool shell_load_line(shell_frame_t *frame, span_t line) {
    char fault[48];
    if (line.size >= sizeof frame->line) {
        text_format(fault, sizeof fault, "a line has %d bytes at most", LIMIT_SHELL_LINE_BYTES);
        return refuse_line(frame, fault);
    }
    if (memchr(line.bytes, '\0', line.size) != NULL) {
        return refuse_line(frame, "this is not text in UTF-8");
    }
    memmove(frame->line, line.bytes, line.size);
    frame->line[line.size] = '\0';
    frame->at = frame->line;
    const char *wrong = shell_check_syntax(frame->line);
    return wrong == NULL || refuse_line(frame, wrong);
}

static bool read_next_line(shell_frame_t *frame) {
    claw_file_t file;
    char *text = frame->base.shell->work->text[0];
    size_t size = sizeof frame->line + strlen(CLAW_BOM "\r\n");
    claw_status_t status = claw_open(frame->base.claw, &file, frame->script);
    if (status == CLAW_OK) {
        status = claw_read(file, frame->offset, text, &size);
        claw_close(file);
    }
    frame->number++;
    if (status != CLAW_OK || size == 0) {
        return status != CLAW_OK && refuse_line(frame, claw_status_text(status));
    }
    const char *end = memchr(text, '\n', size);
    span_t line = {text, end != NULL ? (size_t)(end - text) : size};
    frame->offset += (uint32_t)line.size + 1;
    if (frame->number == 1 && line.size >= strlen(CLAW_BOM) && memcmp(text, CLAW_BOM, strlen(CLAW_BOM)) == 0) {
        line = (span_t){text + strlen(CLAW_BOM), line.size - strlen(CLAW_BOM)};
    }
    line.size -= line.size > 0 && line.bytes[line.size - 1] == '\r';
    return shell_load_line(frame, line);
}

// A model's turn that the script itself began may have added to it, so this is asked before each line.
static bool may_run_script(shell_frame_t *frame) {
    shell_call_t call = frame->base;
    call.argc = 0;
    if (claw_user_may_run(call.claw, frame->script, shell_why(&call)) == CLAW_OK) {
        return true;
    }
    frame->base.scope->status = shell_explain(&call);
    frame->ended = true;
    return false;
}

bool shell_next_line(shell_frame_t *frame) {
    return may_run_script(frame) && read_next_line(frame);
}

// Applies the options in a first line such as "#!/bin/sh -e".
static void take_shebang(shell_frame_t *frame) {
    span_t rest = span_of(frame->line);
    shell_set_t set = {.options = frame->base.scope->options};
    for (span_t word = span_word(&rest); word.size > 0; word = span_word(&rest)) {
        shell_set_take(&set, word);
    }
    frame->base.scope->options = set.options;
}

// Reads every line, so that a script that would be refused halfway does not start.
static bool check_script(shell_frame_t *frame, bool own_scope) {
    while (!shell_interrupted(&frame->base) && read_next_line(frame)) {
        if (own_scope && frame->number == 1 && strncmp(frame->line, "#!", 2) == 0) {
            take_shebang(frame);
        }
    }
    frame->offset = frame->number = 0;
    frame->line[0] = '\0';
    return !frame->ended && may_run_script(frame);
}

int shell_start_script(shell_call_t *call, int argc, char **argv, bool own_scope, uint8_t options) {
    char path[CLAW_PATH_BYTES];
    claw_file_t file;
    if (!shell_path(call, argv[0], path)) {
        return SHELL_FAILED;
    }
    claw_status_t status = claw_open(call->claw, &file, path);
    if (status != CLAW_OK) {
        shell_fail(call, "Cannot read %s: %s. List its folder to see what is there.", path,
                   status == CLAW_INVALID ? "it is a folder" : claw_status_text(status));
        return SHELL_UNKNOWN;
    }
    claw_close(file);
    if (strcmp(path + strlen(path) - strlen(".lua"), ".lua") == 0) {
        shell_fail(call, "that is not a shell script. Run it with: lua %s", path);
        return SHELL_MISUSED;
    }
    shell_frame_t *frame = shell_push(call);
    if (frame == NULL) {
        return SHELL_FAILED;
    }
    memcpy(frame->script, path, sizeof path);
    frame->base.argc = argc;
    frame->base.argv = argv;
    if (own_scope) {
        frame->scope = *call->scope;
        frame->scope.options = options;
        frame->base.scope = &frame->scope;
    }
    frame->base.scope->status = SHELL_OK;
    if (!check_script(frame, own_scope) && !own_scope) {
        frame[-1].ended = true; // What follows a `source` relies on it.
    }
    return SHELL_OK;
}
