// The loop's own settings and report.
#include "claw/model.h"
#include "internal.h"
#include "runtime/tile.h"

static const claw_setting_t agent_settings[] = {
    {"context_budget", "24576", "bytes of conversation that the model sees", CLAW_SETTING_NUMBER, 256, 262144, NULL},
    {"max_rounds", "10", "requests in one turn", CLAW_SETTING_NUMBER, 1, 100, NULL},
    {"prune_sessions", "false", "remove the oldest conversations without asking", CLAW_SETTING_SWITCH, 0, 0, NULL},
    {"requests_per_hour", "100", "a cap, retries included", CLAW_SETTING_NUMBER, 1, 1000000, NULL},
    {"requests_per_day", "1000", "a cap, retries included", CLAW_SETTING_NUMBER, 1, 1000000, NULL},
    {0},
};

// Replay starts afresh, in case its budget has grown.
static void configure_agent(claw_t *claw) {
    if (claw->job.kind != CLAW_PROMPT) {
        claw_transcript_forget(claw);
    }
    claw_tile_set_visible(claw, claw_state(claw)->agent.safe_mode || claw_model_ready(claw, (sink_t){0}));
}

static void report_device(claw_t *claw, sink_t out) {
    claw_health_t health = {0};
    claw->port.health(claw->port.context, &health);
    sink_print(out, "device: %s\nfirmware: %s\nuptime: %u s\n", claw->port.hardware, claw->port.version,
               (unsigned)health.uptime_s);
    sink_print(out, "network: %s\n", health.online ? "online" : "offline");
    if (health.rssi != 0) {
        sink_print(out, "signal: %d dBm\n", health.rssi);
    }
    if (health.heap_free != 0) {
        sink_print(out, "heap: %u bytes free, %u at the lowest, largest block %u\n", (unsigned)health.heap_free,
                   (unsigned)health.heap_lowest, (unsigned)health.heap_largest);
    }
    if (health.stack_free != 0) {
        sink_print(out, "stack: %u bytes free at the lowest\n", (unsigned)health.stack_free);
    }
    if (health.stack_used != 0) {
        sink_print(out, "stack: %u bytes used at the most\n", (unsigned)health.stack_used);
    }
    sink_print(out, "storage: %u of %u bytes used\n", (unsigned)health.storage_used, (unsigned)health.storage_size);
}

static void report_agent(claw_t *claw, sink_t out) {
    const claw_counts_t *counts = &claw_state(claw)->agent.counts;
    report_device(claw, out);
    sink_print(out, "agent memory: %u bytes, fixed\n", (unsigned)sizeof(claw_state_t));
    sink_print(out, "safe mode: %s\n", claw_state(claw)->agent.safe_mode ? "on, after repeated failed starts" : "off");
    sink_print(out, "session: %d\n", (int)claw_session_current(claw));
    sink_print(out, "turns: %u\nrequests: %u\ntool calls: %u\n", (unsigned)counts->turns, (unsigned)counts->requests,
               (unsigned)counts->calls);
    sink_print(out, "tokens: %lld in, %lld out\n", (long long)counts->input_tokens, (long long)counts->output_tokens);
    sink_print(out, "tokens from the cache: %lld\n", (long long)counts->cached_tokens);
    claw_quota_report(claw, out);
}

const claw_module_t claw_agent_module = {.settings = agent_settings,
                                         .texts = claw_agent_texts,
                                         .commands = claw_agent_commands,
                                         .configure = configure_agent,
                                         .report = report_agent};
