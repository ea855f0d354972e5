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

bool shell_next_line(shell_frame_t *frame) {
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

int shell_start_script(shell_call_t *call, int argc, char **argv, bool own_scope) {
    char path[CLAW_PATH_BYTES];
    claw_file_t file;
    if (!shell_path(call, argv[0], path)) {
        return SHELL_FAILED;
    }
    if (claw_user_open(call->claw, &file, span_of(path), shell_why(call)) != CLAW_OK) {
        shell_explain(call);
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
        frame->base.scope = &frame->scope;
    }
    frame->base.scope->status = SHELL_OK;
    return SHELL_OK;
}
