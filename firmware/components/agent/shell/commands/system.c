// The commands that are about the device, and the larger programs.
#include <string.h>

#include "commands.h"
#include "runtime/clock.h"

#define LONGEST_SLEEP_S 86400

static int clear_screen(shell_call_t *call) {
    sink_print(call->out, "\x1b[H\x1b[2J");
    return SHELL_OK;
}

static int sleep_seconds(shell_call_t *call) {
    const char *word = call->argc == 2 ? call->argv[1] : "";
    span_t whole = {word, strspn(word, "0123456789")};
    const char *fraction = word + whole.size + (word[whole.size] == '.');
    int64_t seconds = 0;
    if (*word == '\0' || fraction[strspn(fraction, "0123456789")] != '\0' ||
        (whole.size > 0 && !span_to_number(whole, &seconds)) || seconds > LONGEST_SLEEP_S) {
        return shell_usage(call);
    }
    uint32_t ms = (uint32_t)seconds * 1000;
    for (uint32_t unit = 100; *fraction != '\0'; unit /= 10) {
        ms += unit * (uint32_t)(*fraction++ - '0');
    }
    return shell_sleep(call, ms) ? SHELL_OK : SHELL_INTERRUPTED;
}

static int print_date(shell_call_t *call) {
    int64_t utc = call->claw->port.utc(call->claw->port.context);
    if (call->argc > 2 || (call->argc == 2 && strcmp(call->argv[1], "+%s") != 0)) {
        return shell_usage(call);
    }
    if (utc == 0) {
        return shell_fail(call, "the time is unknown. Join Wi-Fi, or plug the dial into a computer that runs the hub.");
    }
    if (call->argc == 2) {
        sink_print(call->out, "%lld", (long long)utc);
    } else {
        claw_print_now(call->claw, call->out);
    }
    sink_print(call->out, "\n");
    return SHELL_OK;
}

static int print_memory(shell_call_t *call) {
    shell_t *shell = call->shell;
    claw_health_t health = {0};
    call->claw->port.health(call->claw->port.context, &health);
    if (health.heap_free != 0) {
        sink_print(call->out, "heap: %u KB free, largest block %u KB\n", (unsigned)(health.heap_free / 1024),
                   (unsigned)(health.heap_largest / 1024));
    }
    if (shell->holder != NULL) {
        sink_print(call->out, "arena: held by %s\n", shell->holder);
    } else {
        sink_print(call->out, "arena: %u KB free\n", (unsigned)(shell->port.arena_room(shell->port.context) / 1024));
    }
    return SHELL_OK;
}

static int print_system(shell_call_t *call) {
    shell_options_t options;
    if (!shell_options(call, "a", 0, &options)) {
        return SHELL_MISUSED;
    }
    sink_print(call->out, "agent-dial %s %s\n", call->claw->port.version, call->claw->port.hardware);
    return SHELL_OK;
}

const shell_command_t shell_system_commands[] = {
    {"clear", "", "Clears the screen.", clear_screen, true},
    {"sleep", "SECONDS", "Waits, for up to a day.", sleep_seconds, false},
    {"date", "[+%s]", "Prints the local time, or the seconds since 1970.", print_date, false},
    {"free", "", "Shows the free memory.", print_memory, false},
    {"uname", "[-a]", "Names the firmware and the board.", print_system, false},
    {"ps", "", "Lists the agent's jobs.", shell_ps, false},
    {"kill", "JOB", "Cancels a job that waits.", shell_kill, false},
    {"wifi", "[status | scan | connect [NAME [PASSWORD]] | disconnect | forget]", "Manages the radio.", shell_wifi,
     false},
    {"claw", "[ask TEXT | COMMAND]", "Talks to the agent. `claw help` lists its commands.", shell_claw, false},
    {0},
};

const shell_command_t shell_app_commands[] = {
    {"wget", "[-q] [-O FILE] URL [FILE]", "Downloads a file, or with -O - prints it.", shell_wget, false},
    {"gzip", "[-cdfk] [FILE...]", "Compresses each file into FILE.gz.", shell_gzip, false},
    {"gunzip", "[-cfk] [FILE...]", "Restores each file from FILE.gz.", shell_gzip, false},
    {"vi", "FILE", "Edits a file. i types, Esc stops, :wq saves and :q! gives up.", shell_vi, true},
    {0},
};
