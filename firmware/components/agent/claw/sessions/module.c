// The tools and the command for the other sessions.
#include <string.h>

#include "internal.h"
#include "runtime/question.h"
#include "runtime/queue.h"

#define QUERY_WAIT_MS 5000
#define AWAY_MINUTES 720
#define LONGEST_HISTORY_MINUTES 10080 // a week

static bool is_answered(claw_t *claw) {
    claw_lock(claw);
    bool answered = claw_state(claw)->query.kind == CLAW_QUERY_NONE;
    claw_unlock(claw);
    return answered || claw_stopped(claw);
}

// Returns the dial's answer, or NULL after saying that there was none. The query takes the session that was found.
static const char *ask_dial(claw_t *claw, claw_query_t *query, sink_t why) {
    claw_query_t *shared = &claw_state(claw)->query;
    claw_lock(claw);
    *shared = *query;
    claw_unlock(claw);
    claw->port.wake_dial(claw->port.context);
    claw_wait(claw, QUERY_WAIT_MS, is_answered);
    claw_lock(claw);
    *query = *shared;
    *shared = (claw_query_t){0};
    claw_unlock(claw);
    if (query->kind != CLAW_QUERY_NONE) {
        sink_print(why, "The dial did not answer. Try again.");
        return NULL;
    }
    return claw->card;
}

static bool write_list(claw_t *claw, uint32_t minutes, sink_t out, sink_t why) {
    claw_query_t query = {
        .kind = CLAW_QUERY_LIST, .texts = claw_config_switch(claw, "read_sessions"), .minutes = minutes};
    const char *list = ask_dial(claw, &query, why);
    if (list != NULL) {
        sink_print(
            out, "%s%s", list,
            query.texts
                ? ""
                : "What they say is hidden until the user runs: agent-dial claw config set read_sessions true\n");
    }
    return list != NULL;
}

static bool list_sessions(claw_call_t *call) {
    return write_list(call->claw, (uint32_t)claw_arg_integer(call, "history_minutes", 0), call->result, call->result);
}

static bool away_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    int64_t minutes = AWAY_MINUTES;
    if (rest.size > 0 && (!span_to_number(rest, &minutes) || minutes < 1 || minutes > LONGEST_HISTORY_MINUTES)) {
        return claw_usage(claw, "away", why);
    }
    return write_list(claw, (uint32_t)minutes, out, why);
}

static bool dial_agrees(claw_call_t *call, claw_query_t *query) {
    const char *refusal = ask_dial(call->claw, query, call->result);
    return refusal != NULL && (refusal[0] == '\0' || claw_fail(call, "%s", refusal));
}

// Sends a prompt, or with NULL stops the turn. It always asks, and checks the session again afterwards.
static bool act_on_session(claw_call_t *call, const char *prompt) {
    char name[LIMIT_NAME_BYTES + 1];
    claw_arg_string(call, "session", name, sizeof name);
    claw_query_t query = {.kind = prompt != NULL ? CLAW_QUERY_MAY_PROMPT : CLAW_QUERY_MAY_STOP, .text = name};
    if (!dial_agrees(call, &query)) {
        return false;
    }
    claw_card_t card;
    claw_card_begin(call->claw, &card);
    card.subject = span_of(name);
    sink_put(claw_card_add(&card, CARD_TITLE), span_of(prompt != NULL ? "Send a prompt" : "Stop a session"));
    if (prompt != NULL) {
        sink_print(claw_card_add(&card, CARD_BODY), "To %s:\n%s", name, prompt);
    } else {
        sink_print(claw_card_add(&card, CARD_BODY), "Stop the turn that %s is working on", name);
    }
    if (claw_card_confirm(&card, call->result) != CLAW_OK) {
        return false;
    }
    query.kind = prompt != NULL ? CLAW_QUERY_PROMPT : CLAW_QUERY_STOP;
    query.text = prompt != NULL ? prompt : "";
    return dial_agrees(call, &query) && claw_done(call, prompt != NULL ? "Sent to %s." : "Told %s to stop.", name);
}

static bool prompt_session(claw_call_t *call) {
    char prompt[LIMIT_TYPED_BYTES + 1];
    text_buffer_t buffer = TEXT_BUFFER(prompt);
    claw_arg_copy(call, "text", text_buffer_sink(&buffer));
    bool plain = span_trim(span_of(prompt)).size > 0;
    for (size_t at = 0; at < buffer.size;) {
        uint32_t code = 0;
        at += utf8_decode((span_t){prompt + at, buffer.size - at}, &code);
        plain = plain && code >= ' ' && (code < 0x7F || code >= 0xA0);
    }
    return plain ? act_on_session(call, prompt) : claw_fail(call, "The text must be one line, and not empty.");
}

static bool stop_session(claw_call_t *call) {
    return act_on_session(call, NULL);
}

static uint32_t tick_sessions(claw_t *claw, app_t *app) {
    history_watch(&claw_state(claw)->history, &app->dial);
    query_serve(claw, app);
    return UINT32_MAX;
}

#define SESSION_PARAM .name = "session", .about = "Its name", .most = LIMIT_NAME_BYTES

static const claw_param_t list_params[] = {
    {.name = "history_minutes",
     .type = CLAW_INTEGER,
     .about = "Adds what happened, as while the user was away",
     .optional = true,
     .most = LONGEST_HISTORY_MINUTES},
    {0},
};
static const claw_param_t prompt_params[] = {{SESSION_PARAM}, {.name = "text", .most = LIMIT_TYPED_BYTES}, {0}};
static const claw_param_t stop_params[] = {{SESSION_PARAM}, {0}};

static const claw_tool_t session_tools[] = {
    {"list_sessions", "Lists the coding agents on the dial, and which wait for the user. You cannot answer them.",
     list_params, list_sessions, NULL},
    {"prompt_session", "Sends a coding agent a short prompt, if the user approves its words.", prompt_params,
     prompt_session, NULL},
    {"stop_session", "Stops a coding agent's turn, if the user approves.", stop_params, stop_session, NULL},
    {0},
};

static const claw_command_t session_commands[] = {
    {"away", "[MINUTES]", "Says how the other sessions stand, and what has happened to them.", false, away_command},
    {0},
};

static const claw_setting_t session_settings[] = {
    {.name = "read_sessions",
     .default_value = "false",
     .help = "let the model see other sessions' activity, recaps and requests",
     .kind = CLAW_SETTING_SWITCH},
    {0},
};

const claw_module_t claw_sessions_module = {
    .tools = session_tools, .settings = session_settings, .commands = session_commands, .tick = tick_sessions};
