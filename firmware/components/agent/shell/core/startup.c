// The start-up script. It runs unattended, with no more rights than the model has, since the model can write it.
//
// A mark is stored before it starts and cleared when it ends. A start that finds the mark skips the script, so one that
// brings the device down cannot do so twice running.
#include "core.h"
#include "runtime/table.h"
#include "runtime/tile.h"

#define STARTUP_SCRIPT CLAW_USER_HOME "/init.sh"
#define STARTUP_MARK "shell.starting"

static void startup_ends(claw_t *claw, const claw_job_t *job, const char *failure) {
    (void)job;
    claw_table_set(claw, CLAW_STATE, STARTUP_MARK, NULL);
    if (failure != NULL) {
        claw_tile_notice(claw, "init.sh failed. Try it in the shell");
    }
}

static const claw_channel_t startup_channel = {.name = "start-up", .end = startup_ends};

static void start_up(claw_t *claw) {
    claw_entry_t entry;
    const claw_job_t job = {.channel = &startup_channel, .kind = CLAW_SCRIPT, .text = span_of("shell " STARTUP_SCRIPT)};
    if (claw_table_number(claw, CLAW_STATE, STARTUP_MARK, 0) != 0) {
        claw_table_set(claw, CLAW_STATE, STARTUP_MARK, NULL);
        claw_tile_notice(claw, "init.sh skipped: it did not finish");
    } else if (claw_stat(claw, STARTUP_SCRIPT, &entry) == CLAW_OK &&
               (claw_table_set_number(claw, CLAW_STATE, STARTUP_MARK, 1) != CLAW_OK ||
                claw_post(claw, &job) != CLAW_OK)) {
        startup_ends(claw, &job, "");
    }
}

uint32_t shell_poll_startup(claw_t *claw) {
    shell_t *shell = shell_of(claw);
    if (!shell->started) {
        shell->started = true;
        start_up(claw);
    }
    return UINT32_MAX;
}
