// Code generated from contract/messages.json by `go tool mage generate`. DO NOT EDIT.
// clang-format off

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "contract_limits.h"

// A figure from 0 to 65535 that may be unknown.
typedef struct {
    uint16_t value;
    bool known;
} optional_t;

// What a dial shows about a session besides its turns. A text is empty when it is unknown.
typedef struct {
    bool has_terminal;
    optional_t context_percent;
    optional_t progress;
    optional_t subagents;
    char branch[LIMIT_BRANCH_BYTES + 1];
    char mode[LIMIT_MODE_BYTES + 1];
    char model[LIMIT_MODEL_BYTES + 1];
} dial_details_t;

#define DETAIL_FIELDS \
    DETAIL(FLAG, has_terminal), \
    DETAIL(OPTIONAL, context_percent), \
    DETAIL(OPTIONAL, progress), \
    DETAIL(OPTIONAL, subagents), \
    DETAIL(TEXT, branch), \
    DETAIL(TEXT, mode), \
    DETAIL(TEXT, model),

// The fields of every message from a hub, as members of message_t and as rows of its reader's table.
#define MESSAGE_MEMBERS \
    bool asking; \
    bool fresh; \
    bool has_terminal; \
    bool no_voice; \
    bool preview; \
    bool quiet; \
    bool working; \
    int64_t age; \
    int64_t crc; \
    int64_t elapsed; \
    int64_t hidden; \
    int64_t hidden_failed; \
    int64_t hidden_finished; \
    int64_t hidden_questions; \
    int64_t hidden_waiting; \
    int64_t hidden_working; \
    int64_t more; \
    int64_t n; \
    int64_t offset; \
    int64_t proto; \
    int64_t quota_percent; \
    int64_t quota_resets; \
    int64_t rev; \
    int64_t size; \
    int64_t time; \
    int64_t total; \
    int64_t x; \
    int64_t y; \
    optional_t context_percent; \
    optional_t progress; \
    optional_t subagents; \
    span_t app; \
    span_t before; \
    span_t branch; \
    span_t client; \
    span_t harness; \
    span_t id; \
    span_t kind; \
    span_t message; \
    span_t mode; \
    span_t model; \
    span_t name; \
    span_t outcome; \
    span_t owner; \
    span_t pass; \
    span_t quota; \
    span_t reason; \
    span_t recap; \
    span_t replies; \
    span_t request_id; \
    span_t ssid; \
    span_t text; \
    span_t token; \
    span_t zone;

#define MESSAGE_FIELDS \
    FIELD("asking", FLAG, asking), \
    FIELD("fresh", FLAG, fresh), \
    FIELD("hasTerminal", FLAG, has_terminal), \
    FIELD("noVoice", FLAG, no_voice), \
    FIELD("preview", FLAG, preview), \
    FIELD("quiet", FLAG, quiet), \
    FIELD("working", FLAG, working), \
    FIELD("age", NUMBER, age), \
    FIELD("crc", NUMBER, crc), \
    FIELD("elapsed", NUMBER, elapsed), \
    FIELD("hidden", NUMBER, hidden), \
    FIELD("hiddenFailed", NUMBER, hidden_failed), \
    FIELD("hiddenFinished", NUMBER, hidden_finished), \
    FIELD("hiddenQuestions", NUMBER, hidden_questions), \
    FIELD("hiddenWaiting", NUMBER, hidden_waiting), \
    FIELD("hiddenWorking", NUMBER, hidden_working), \
    FIELD("more", NUMBER, more), \
    FIELD("n", NUMBER, n), \
    FIELD("offset", NUMBER, offset), \
    FIELD("proto", NUMBER, proto), \
    FIELD("quotaPercent", NUMBER, quota_percent), \
    FIELD("quotaResets", NUMBER, quota_resets), \
    FIELD("rev", NUMBER, rev), \
    FIELD("size", NUMBER, size), \
    FIELD("time", NUMBER, time), \
    FIELD("total", NUMBER, total), \
    FIELD("x", NUMBER, x), \
    FIELD("y", NUMBER, y), \
    FIELD("contextPercent", OPTIONAL, context_percent), \
    FIELD("progress", OPTIONAL, progress), \
    FIELD("subagents", OPTIONAL, subagents), \
    FIELD("app", TEXT, app), \
    FIELD("before", TEXT, before), \
    FIELD("branch", TEXT, branch), \
    FIELD("client", TEXT, client), \
    FIELD("harness", TEXT, harness), \
    FIELD("id", TEXT, id), \
    FIELD("kind", TEXT, kind), \
    FIELD("message", TEXT, message), \
    FIELD("mode", TEXT, mode), \
    FIELD("model", TEXT, model), \
    FIELD("name", TEXT, name), \
    FIELD("outcome", TEXT, outcome), \
    FIELD("owner", TEXT, owner), \
    FIELD("pass", TEXT, pass), \
    FIELD("quota", TEXT, quota), \
    FIELD("reason", TEXT, reason), \
    FIELD("recap", TEXT, recap), \
    FIELD("replies", TEXT, replies), \
    FIELD("requestId", TEXT, request_id), \
    FIELD("ssid", TEXT, ssid), \
    FIELD("text", TEXT, text), \
    FIELD("token", TEXT, token), \
    FIELD("zone", TEXT, zone),
