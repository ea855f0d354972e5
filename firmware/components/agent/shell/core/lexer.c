// Cuts a line into words and operators. What other shells have and this one lacks is refused, since taking it for plain
// words would run something else than was meant.
#include <string.h>

#include "core.h"

#define RESERVED_WORDS "if, then, else, elif, fi, for, while, until, do, done, case, esac, function, {, }, !, [["
// A script that used one of these would go on without its effect.
#define MISSING_BUILTINS                                                                                             \
    "alias, break, continue, declare, eval, exec, getopts, let, local, popd, pushd, read, readonly, return, shift, " \
    "trap, typeset, wait"

static const struct {
    const char *text;
    shell_token_kind_t kind;
    const char *fault;
} operators[] = {
    {"2>&1", SHELL_ERR_TO_OUT, NULL},
    {"1>&2", SHELL_OUT_TO_ERR, NULL},
    {">&2", SHELL_OUT_TO_ERR, NULL},
    {"2>", SHELL_ERR_TO, NULL},
    {"1>>", SHELL_APPEND, NULL},
    {"1>", SHELL_TO, NULL},
    {">>", SHELL_APPEND, NULL},
    {">", SHELL_TO, NULL},
    {"<<", SHELL_BAD, "there is no <<. Use echo and a pipe"},
    {"<", SHELL_FROM, NULL},
    {"&&", SHELL_AND, NULL},
    {"&", SHELL_BAD, "nothing runs in the background. Quote an & that is text"},
    {"||", SHELL_OR, NULL},
    {"|", SHELL_PIPE, NULL},
    {";", SHELL_THEN, NULL},
    {"\n", SHELL_THEN, NULL},
    {"(", SHELL_BAD, "there are no subshells. Quote a ( that is text"},
    {")", SHELL_BAD, "there are no subshells. Quote a ) that is text"},
};

static shell_token_t bad_token(const char *fault) {
    return (shell_token_t){SHELL_BAD, span_of(fault)};
}

// Returns NULL, or what is wrong with an expansion that starts here.
static const char *expansion_fault(const char *at) {
    if (at[0] == '`' || strncmp(at, "$(", 2) == 0) {
        return "a command's output cannot be substituted. Use a pipe or a file";
    }
    if (at[0] == '$' && at[1] != '\0' && strchr("@*$!-", at[1]) != NULL) {
        return "the special variables are $?, $# and $0 to $9";
    }
    if (strncmp(at, "${", 2) != 0) {
        return NULL;
    }
    size_t size = at[2] >= '0' && at[2] <= '9' ? 1 : shell_name_size(at + 2);
    return size > 0 && at[2 + size] == '}' ? NULL : "only a name may stand in ${ }";
}

static shell_token_t lex_word(const char **at) {
    const char *start = *at;
    char quote = '\0';
    for (; **at != '\0' && (quote != '\0' || strchr(" \t\r\n<>&|;()", **at) == NULL); (*at)++) {
        const char *fault = quote == '\'' ? NULL : expansion_fault(*at);
        if (quote == '\0' && strncmp(*at, "$'", 2) == 0) {
            fault = "there is no $' '. Use echo -e";
        }
        if (fault != NULL) {
            return bad_token(fault);
        }
        if (**at == '\\' && quote != '\'') {
            if (*++*at == '\0' || **at == '\n') {
                return bad_token("a line cannot go on after a backslash");
            }
        } else if (**at == quote) {
            quote = '\0';
        } else if (quote == '\0' && (**at == '\'' || **at == '"')) {
            quote = **at;
        }
    }
    return quote != '\0' ? bad_token("a quote is not closed")
                         : (shell_token_t){SHELL_WORD, {start, (size_t)(*at - start)}};
}

static shell_token_t lex_file(const char **at, shell_token_kind_t kind) {
    *at += strspn(*at, " \t");
    shell_token_t file = lex_word(at);
    if (kind == SHELL_ERR_TO && !span_is(file.text, "/dev/null")) {
        return bad_token("errors go only to /dev/null, or with the output: > FILE 2>&1");
    }
    if (file.kind == SHELL_BAD) {
        return file;
    }
    return file.text.size > 0 ? (shell_token_t){kind, file.text} : bad_token("a file's name must follow < or >");
}

shell_token_t shell_lex(const char **at) {
    *at += strspn(*at, " \t\r");
    *at += **at == '#' ? strcspn(*at, "\n") : 0;
    if (**at == '\0') {
        return (shell_token_t){.kind = SHELL_END};
    }
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
        span_t text = span_of(operators[i].text);
        shell_token_kind_t kind = operators[i].kind;
        if (strncmp(*at, text.bytes, text.size) == 0) {
            *at += text.size;
            return kind == SHELL_BAD      ? bad_token(operators[i].fault)
                   : kind <= SHELL_ERR_TO ? lex_file(at, kind)
                                          : (shell_token_t){kind, text};
        }
    }
    size_t digits = strspn(*at, "0123456789");
    if (digits == 1 && ((*at)[1] == '<' || (*at)[1] == '>')) {
        return bad_token("only 1> and 2> can be redirected. Put a space after a digit that is text");
    }
    return lex_word(at);
}

bool shell_is_assignment(const char *word) {
    size_t size = shell_name_size(word);
    return size > 0 && word[size] == '=';
}

// What the check knows of the command that it is in.
typedef struct {
    bool named, assigns, is_set;
    shell_set_t set;
} checked_t;

#define SET_FAULT "set takes -e, -u, -x and -o pipefail, or the same with +"

static const char *word_fault(checked_t *command, span_t word) {
    if (command->named) {
        return !command->is_set || shell_set_take(&command->set, word) ? NULL : SET_FAULT;
    }
    if (shell_is_assignment(word.bytes)) {
        command->assigns = true;
        return NULL;
    }
    command->named = true;
    command->is_set = span_is(word, "set");
    if (span_is_among(word, RESERVED_WORDS)) {
        return "there are no conditionals, loops or functions. Use && and ||";
    }
    if (span_is_among(word, MISSING_BUILTINS)) {
        return "this shell has none of: " MISSING_BUILTINS;
    }
    return command->assigns ? "put a ; between an assignment and a command" : NULL;
}

const char *shell_check_syntax(const char *line) {
    checked_t command = {0};
    bool empty = true;
    bool awaited = false; // an operator needs a command after it
    for (;;) {
        shell_token_t token = shell_lex(&line);
        bool joins = token.kind == SHELL_PIPE || token.kind == SHELL_AND || token.kind == SHELL_OR;
        const char *fault = token.kind == SHELL_WORD ? word_fault(&command, token.text) : NULL;
        if (token.kind == SHELL_BAD || fault != NULL) {
            return fault != NULL ? fault : token.text.bytes;
        }
        if (token.kind >= SHELL_PIPE && empty && (joins || awaited)) {
            return "|, && and || need a command on each side";
        }
        if (token.kind >= SHELL_PIPE && command.set.wants_name) {
            return SET_FAULT;
        }
        if (token.kind == SHELL_END) {
            return NULL;
        }
        empty = token.kind >= SHELL_PIPE;
        command = empty ? (checked_t){0} : command;
        awaited = joins;
    }
}
