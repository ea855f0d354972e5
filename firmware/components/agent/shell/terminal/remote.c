// Terminals on the computer: the shell messages of docs/contributing/device-link.md. It runs on the dial's task, which
// passes on only what comes over USB.
#include <string.h>

#include "app.h"
#include "base64.h"
#include "internal.h"
#include "shell.h"

#define PIECE_BYTES 576
#define UNSEEN_BYTES 4096 // that may be on their way to the computer
#define GATHER_MS 4       // for a command's small writes to become one message

typedef struct {
    const shell_remote_t *remote;
    uint32_t id;
    const char *kind;
    span_t bytes;
    int status;
} news_t;

// Returns false if the text is not base64, or does not fit.
static bool read_base64(span_t text, shell_queue_t *bytes) {
    uint32_t bits = 0;
    for (size_t at = 0; at < text.size && text.bytes[at] != '='; at++) {
        const char *digit = text.bytes[at] != '\0' ? strchr(base64_digits, text.bytes[at]) : NULL;
        if (digit == NULL) {
            return false;
        }
        bits = bits << 6 | (uint32_t)(digit - base64_digits);
        char byte = (char)(bits >> (6 - at % 4 * 2));
        if (at % 4 != 0 && shell_queue_put(bytes, &byte, 1) == 0) {
            return false;
        }
    }
    return true;
}

static void compose_news(json_writer_t *json, const app_t *app, const void *subject) {
    const news_t *news = subject;
    (void)app;
    json_put_number(json, "n", news->id);
    json_put_string(json, "kind", news->kind);
    json_put_number(json, "offset", news->remote != NULL ? news->remote->sent : 0);
    json_put_number(json, "room", news->remote != NULL ? news->remote->granted : 0);
    json_put_number(json, "status", news->status);
    base64_write(json_begin_string(json, "text"), news->bytes);
    json_end_string(json);
}

static void send_news(app_t *app, shell_remote_t *remote, const char *kind, span_t bytes, int status) {
    send_message(app, "shell.out", compose_news, &(news_t){remote, remote->id, kind, bytes, status});
    remote->sent += (uint32_t)bytes.size;
    remote->spoke_at = app_now(app);
}

static void refuse(app_t *app, const message_t *message, const char *why) {
    send_message(app, "shell.out", compose_news, &(news_t){NULL, (uint32_t)message->n, "failed", span_of(why), 0});
}

static void hang_up(shell_remote_t *remote) {
    if (remote->live) {
        remote->live = false;
        shell_terminal_close(&remote->terminal);
    }
}

static uint16_t cells(int64_t count, uint16_t usual) {
    return count < 4 ? usual : count > 500 ? 500 : (uint16_t)count;
}

static shell_size_t size_in(const message_t *message) {
    return (shell_size_t){cells(message->x, 80), cells(message->y, 24)};
}

// Returns NULL, or why there can be no session.
static const char *pick_up(shell_t *shell, app_t *app, const message_t *message, span_t line) {
    size_t place = 0;
    while (place < SHELL_REMOTES && shell->remotes[place] != NULL) {
        place++;
    }
    if (place == SHELL_REMOTES) {
        return "the dial has two shells open, which is the most. Leave one first";
    }
    if (line.size > LIMIT_SHELL_LINE_BYTES) {
        return "that line is too long";
    }
    shell_remote_t *remote = shell->remotes[place] = shell->port.arena_take(shell->port.context, sizeof *remote);
    if (remote == NULL) {
        return "the dial has no memory free for a shell";
    }
    memset(remote, 0, sizeof *remote);
    remote->id = (uint32_t)message->n;
    remote->live = span_is(message->kind, "run") ? shell_terminal_run(shell, &remote->terminal, line)
                                                 : shell_terminal_open(shell, &remote->terminal, size_in(message));
    send_news(app, remote, "out", span_of(""), 0);
    return NULL;
}

// Returns false if input has been lost, after which nothing more of it may be used.
static bool take_input(shell_remote_t *remote, const message_t *message, span_t bytes) {
    shell_terminal_t *terminal = &remote->terminal;
    if ((uint32_t)message->offset != remote->received ||
        (bytes.size > 0 && shell_terminal_type(terminal, bytes.bytes, bytes.size) < bytes.size)) {
        return false;
    }
    remote->received += (uint32_t)bytes.size;
    remote->seen = (uint32_t)message->size;
    if (span_is(message->kind, "resize")) {
        shell_terminal_resize(terminal, size_in(message));
    } else if (span_is(message->kind, "eof")) {
        claw_t *claw = terminal->shell->claw;
        claw_lock(claw);
        terminal->in_ended = true;
        claw_unlock(claw);
        claw->port.wake(claw->port.context);
    }
    return true;
}

static void receive(shell_t *shell, app_t *app, const message_t *message) {
    shell_queue_t decoded = {0};
    bool sound = read_base64(message->text, &decoded);
    span_t bytes = {decoded.bytes, decoded.size};
    if (sound && span_is_among(message->kind, "open, run")) {
        const char *refusal = pick_up(shell, app, message, bytes);
        if (refusal != NULL) {
            refuse(app, message, refusal);
        }
        return;
    }
    for (size_t i = 0; i < SHELL_REMOTES; i++) {
        shell_remote_t *remote = shell->remotes[i];
        if (remote == NULL || !remote->live || remote->id != (uint32_t)message->n) {
            continue;
        }
        if (span_is(message->kind, "close")) {
            hang_up(remote);
        } else if (!sound || !take_input(remote, message, bytes)) {
            refuse(app, message, "input was lost on the way to the dial, so the command was stopped");
            hang_up(remote);
        }
    }
}

bool shell_remote_on_message(claw_t *claw, app_t *app, const message_t *message) {
    if (span_is(message->t, "shell.in")) {
        receive(shell_of(claw), app, message);
    }
    return span_is(message->t, "shell.in");
}

// A terminal at one moment.
typedef struct {
    bool busy, gathering, over;
    uint32_t room;
} glance_t;

static glance_t glance_at(shell_remote_t *remote, uint32_t now) {
    shell_terminal_t *terminal = &remote->terminal;
    claw_lock(terminal->shell->claw);
    bool wanted = !terminal->plain || terminal->in_wanted;
    glance_t glance = {
        .busy = terminal->busy,
        .gathering = terminal->busy && terminal->out.size < PIECE_BYTES && now - remote->spoke_at < GATHER_MS,
        .over = !terminal->open && !terminal->busy && terminal->out.size == 0,
        .room = wanted ? remote->received + (uint32_t)(sizeof terminal->in.bytes - terminal->in.size) : 0,
    };
    claw_unlock(terminal->shell->claw);
    return glance;
}

static void send_output(app_t *app, shell_remote_t *remote) {
    char piece[PIECE_BYTES];
    bool error = false;
    while (remote->sent - remote->seen < UNSEEN_BYTES && !glance_at(remote, app_now(app)).gathering) {
        size_t size = shell_terminal_take(&remote->terminal, piece, sizeof piece, &error);
        if (size == 0) {
            return;
        }
        send_news(app, remote, error ? "err" : "out", (span_t){piece, size}, 0);
    }
}

// An idle session still sends messages, so that either end notices when the other has lost it.
static uint32_t tend_remote(app_t *app, shell_remote_t *remote) {
    send_output(app, remote);
    glance_t glance = glance_at(remote, app_now(app));
    if (glance.over) {
        send_news(app, remote, "end", span_of(""), remote->terminal.scope.status);
        remote->live = false;
        return UINT32_MAX;
    }
    bool cramped = remote->granted - remote->received < sizeof remote->terminal.in.bytes / 2;
    if ((cramped && glance.room != remote->granted) || app_now(app) - remote->spoke_at >= LIMIT_PING_MS) {
        remote->granted = glance.room;
        send_news(app, remote, "out", span_of(""), 0);
    }
    uint32_t quiet = app_now(app) - remote->spoke_at;
    return quiet < GATHER_MS ? GATHER_MS - quiet : LIMIT_PING_MS - quiet;
}

static void free_place(shell_t *shell, size_t place) {
    if (shell->remotes[place] != NULL) {
        shell->port.arena_give(shell->port.context, shell->remotes[place]);
        shell->remotes[place] = NULL;
    }
}

uint32_t shell_remote_tick(claw_t *claw, app_t *app) {
    shell_t *shell = shell_of(claw);
    uint32_t next = UINT32_MAX;
    for (size_t i = 0; i < SHELL_REMOTES; i++) {
        shell_remote_t *remote = shell->remotes[i];
        if (remote == NULL) {
            continue;
        }
        if (!app_is_linked(app)) {
            hang_up(remote);
        }
        uint32_t due = remote->live ? tend_remote(app, remote) : next;
        next = due < next ? due : next;
        if (!remote->live && !glance_at(remote, app_now(app)).busy) {
            free_place(shell, i);
        }
    }
    return next;
}

void shell_finish(shell_t *shell) {
    for (size_t i = 0; i < SHELL_REMOTES; i++) {
        free_place(shell, i);
    }
}
