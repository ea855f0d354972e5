// Parts of a file by lines: head, tail and more. None holds a line, so any length will do.
#include "commands.h"

#define SPOOL_PATH CLAW_TMP "/tail"

typedef struct {
    int64_t count;
    bool bytes;      // the count is of those and not of lines
    bool from_start; // tail's +N
    bool titled;     // a file's name has been printed
} portion_t;

static bool read_portion(shell_call_t *call, portion_t *portion, bool may_start) {
    shell_options_t options;
    if (!shell_options(call, "n:c:", 0, &options)) {
        return false;
    }
    const char *count = options.values[shell_has(&options, 'c')];
    *portion = (portion_t){10, shell_has(&options, 'c'), may_start && count != NULL && *count == '+', false};
    if (count != NULL &&
        (!span_to_number(span_of(count + portion->from_start), &portion->count) || portion->count < 0)) {
        shell_usage(call);
        return false;
    }
    return true;
}

static void put_title(shell_reader_t *reader, portion_t *portion) {
    if (reader->call->argc > 2) {
        sink_print(reader->call->out, "%s==> %s <==\n", portion->titled ? "\n" : "", reader->name);
        portion->titled = true;
    }
}

// Passes up to so many lines or bytes to a sink. Returns how many there were, counting a last line with no newline.
static int64_t pass_portion(shell_reader_t *reader, int64_t count, bool bytes, sink_t sink) {
    int64_t passed = 0;
    bool mid_line = false;
    for (span_t byte; passed < count && (byte = shell_next_bytes(reader, 1)).size > 0; passed += !mid_line) {
        sink_put(sink, byte);
        mid_line = !bytes && byte.bytes[0] != '\n';
    }
    return passed + mid_line;
}

static void print_head(shell_reader_t *reader, void *context) {
    portion_t *portion = context;
    put_title(reader, portion);
    pass_portion(reader, portion->count, portion->bytes, reader->call->out);
}

int shell_head(shell_call_t *call) {
    portion_t portion;
    return read_portion(call, &portion, false) ? shell_each_input(call, print_head, &portion) : SHELL_MISUSED;
}

// The end is found by reading twice, which only a file allows.
static bool spool(shell_reader_t *reader) {
    claw_writer_t writer;
    claw_create(reader->call->claw, &writer, SPOOL_PATH);
    shell_copy_rest(reader, claw_writer_sink(&writer));
    claw_status_t status = claw_commit(&writer);
    status = status == CLAW_OK ? claw_open(reader->call->claw, &reader->file.file, SPOOL_PATH) : status;
    if (status != CLAW_OK) {
        reader->failed = true;
        shell_fail_file(reader->call, "the input", status);
        return false;
    }
    reader->input = &reader->file;
    reader->ended = false;
    return true;
}

static void print_tail(shell_reader_t *reader, void *context) {
    portion_t *portion = context;
    int64_t skipped = portion->count - 1;
    if (portion->count == 0 && !portion->from_start) {
        return;
    }
    put_title(reader, portion);
    if (reader->input == NULL || (!portion->from_start && reader->input->terminal != NULL && !spool(reader))) {
        return;
    }
    if (!portion->from_start) {
        uint32_t start = reader->input->offset;
        skipped = pass_portion(reader, INT64_MAX, portion->bytes, (sink_t){0}) - portion->count;
        reader->input->offset = start;
        reader->ended = false;
    }
    pass_portion(reader, skipped, portion->bytes, (sink_t){0});
    shell_copy_rest(reader, reader->call->out);
}

int shell_tail(shell_call_t *call) {
    portion_t portion;
    int status = read_portion(call, &portion, true) ? shell_each_input(call, print_tail, &portion) : SHELL_MISUSED;
    claw_remove(call->claw, SPOOL_PATH);
    return status;
}

typedef struct {
    int rows_left, column;
    bool quit;
} pager_t;

static void await_reader(shell_call_t *call, pager_t *pager) {
    sink_print(call->out, "\x1b[7m--More--\x1b[m");
    int32_t key = shell_key(call, SHELL_FOREVER);
    sink_print(call->out, "\r\x1b[K");
    pager->quit = key == 'q' || key == SHELL_KEY_GONE;
    pager->rows_left = key == SHELL_KEY_ENTER || key == SHELL_KEY_DOWN ? 1 : shell_size(call).rows - 1;
}

static void print_pages(shell_reader_t *reader, void *context) {
    pager_t *pager = context;
    shell_call_t *call = reader->call;
    int columns = shell_size(call).columns;
    for (int byte = 0; !pager->quit && (byte = shell_next_byte(reader)) >= 0;) {
        int width = byte == '\t' ? 8 - pager->column % 8 : byte >= ' ' && (byte & 0xC0) != 0x80;
        if (pager->column + width > columns) {
            sink_print(call->out, "\n");
            pager->column = 0;
            pager->rows_left--;
        }
        if (pager->rows_left == 0) {
            await_reader(call, pager);
        }
        sink_put(call->out, (span_t){&(char){(char)byte}, !pager->quit});
        pager->column = byte == '\n' ? 0 : pager->column + width;
        pager->rows_left -= byte == '\n';
    }
}

int shell_more(shell_call_t *call) {
    pager_t pager = {.rows_left = shell_size(call).rows - 1};
    return call->on_screen ? shell_each_input(call, print_pages, &pager) : shell_cat(call);
}
