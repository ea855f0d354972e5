// The shell as a module of the resident agent: a tool for the model, and a command for schedules and chats.
#include <string.h>

#include "core.h"
#include "shell.h"

// Passes bytes on as whole, valid characters, which is what a channel and a model take.
typedef struct {
    sink_t sink;
    char held[UTF8_MAX_BYTES];
    size_t size;
    bool mid_line;
} utf8_filter_t;

static void filter_one(utf8_filter_t *filter) {
    uint32_t code = 0;
    char character[UTF8_MAX_BYTES];
    size_t size = utf8_decode((span_t){filter->held, filter->size}, &code);
    sink_put(filter->sink, (span_t){character, utf8_encode(code != 0 ? code : UTF8_REPLACEMENT, character)});
    filter->mid_line = code != '\n';
    filter->size -= size;
    memmove(filter->held, filter->held + size, filter->size);
}

static void write_filtered(void *context, const void *bytes, size_t size) {
    utf8_filter_t *filter = context;
    for (size_t i = 0; i < size; i++) {
        filter->held[filter->size++] = ((const char *)bytes)[i];
        while (filter->size == UTF8_MAX_BYTES || (filter->size > 0 && filter->size >= utf8_size(filter->held[0]))) {
            filter_one(filter);
        }
    }
}

// Runs a line whose output and errors go, as text, to the call's out.
static int run_as_text(shell_call_t *call, span_t line) {
    utf8_filter_t filter = {.sink = call->out};
    sink_t text = {write_filtered, &filter};
    int status = shell_exec(call, line, text, text);
    while (filter.size > 0) {
        filter_one(&filter);
    }
    sink_print(call->out, "%s", filter.mid_line && status != SHELL_OK ? "\n" : "");
    return status;
}

static shell_call_t unattended_call(shell_t *shell, shell_scope_t *scope, sink_t out) {
    shell_scope_reset(scope);
    shell_limit_time(shell->claw, scope);
    return (shell_call_t){.shell = shell, .claw = shell->claw, .out = out, .err = out, .scope = scope};
}

shell_call_t shell_unattended(shell_t *shell, sink_t out) {
    shell_call_t call = unattended_call(shell, &shell->tool_scope, out);
    shell->tool_scope.in_tool = true;
    return call;
}

static bool run_shell(claw_call_t *tool) {
    shell_t *shell = shell_of(tool->claw);
    char text[SHELL_LINE_BYTES];
    text_buffer_t line = text_buffer(text, sizeof text);
    claw_arg_copy(tool, "command", text_buffer_sink(&line));
    shell_call_t call = shell_unattended(shell, tool->result);
    int status = run_as_text(&call, (span_t){line.bytes, line.size});
    return status == SHELL_OK || claw_fail(tool, "[exit status %d]", status);
}

static bool shell_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    shell_t *shell = shell_of(claw);
    claw_job_t *job = &claw->job;
    if (shell->depth > 0) {
        sink_print(why, "This is the shell already. Leave out `claw shell`.");
        return false;
    }
    if (rest.size == 0 && job->channel == &shell_terminal_channel && span_is(job->text, "shell")) {
        job->text = span_of(""); // so that it is done once
        shell_terminal_work(job);
        return true;
    }
    if (rest.size == 0) {
        return claw_usage(claw, "shell", why);
    }
    // Away from the cable a line asks just as it does for the model.
    job->kind = job->channel->cable ? job->kind : CLAW_SCRIPT;
    shell_scope_t scope;
    shell_call_t call = unattended_call(shell, &scope, out);
    int status = run_as_text(&call, rest);
    if (status != SHELL_OK) {
        sink_print(why, "The shell's exit status was %d.", status);
    }
    return status == SHELL_OK;
}

static void describe_shell(claw_t *claw, sink_t prompt) {
    sink_print(prompt,
               "run_shell is a small shell on this device, not Linux. It has quotes, $VAR, *, |, <, >, >>, ;, && "
               "and ||, but no if, loop or $( ). Each call starts in " CLAW_USER_HOME
               ". To schedule a line, make a script whose action is: shell LINE\nIts only commands:");
    const shell_command_t *command = NULL;
    for (size_t i = 0; (command = shell_command_at(shell_of(claw), i)) != NULL; i++) {
        if (!command->interactive) {
            sink_print(prompt, "%s ", i > 0 ? ";" : "");
            shell_put_usage(prompt, command);
        }
    }
    sink_print(prompt, "\n");
}

static const claw_param_t run_shell_params[] = {{.name = "command", .most = LIMIT_SHELL_LINE_BYTES}, {0}};

static const claw_tool_t shell_tools[] = {
    {.name = "run_shell",
     .about = "Run a line in the device's shell. Removing, moving, overwriting and downloading ask first.",
     .params = run_shell_params,
     .run = run_shell},
    {0},
};

static const claw_command_t shell_commands[] = {
    {.name = "shell", .usage = "LINE", .help = "Runs a line in the shell.", .run = shell_command},
    {0},
};

static const claw_setting_t shell_settings[] = {
    {"shell.seconds", "300", "how long a line may run with no terminal", CLAW_SETTING_NUMBER, 1, 86400, NULL},
    {.name = "web.trusted", .help = "hosts that a script or the model may reach without asking, or all"},
    {0},
};

const claw_module_t shell_module = {
    .tools = shell_tools,
    .settings = shell_settings,
    .commands = shell_commands,
    .describe = describe_shell,
    .poll = shell_poll_startup,
    .on_message = shell_remote_on_message,
    .tick = shell_remote_tick,
};
