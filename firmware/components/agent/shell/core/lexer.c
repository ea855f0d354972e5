// Cuts a line into words and operators. What other shells have and this one lacks is refused, since taking it for plain
// words would run something else than was meant.
#include <string.h>

#include "core.h"

#define RESERVED_WORDS "if, then, else, elif, fi, for, while, until, do, done, case, esac, function, {, }, !, [["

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
    if (at[0] == '$' && at[1] != '\0' && strchr("@*$!", at[1]) != NULL) {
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
    return lex_word(at);
}

const char *shell_check_syntax(const char *line) {
    bool empty = true;
    bool awaited = false; // an operator needs a command after it
    for (;;) {
        shell_token_t token = shell_lex(&line);
        bool joins = token.kind == SHELL_PIPE || token.kind == SHELL_AND || token.kind == SHELL_OR;
        if (token.kind == SHELL_BAD) {
            return token.text.bytes;
        }
        if (token.kind == SHELL_WORD && empty && span_is_among(token.text, RESERVED_WORDS)) {
            return "there are no conditionals, loops or functions. Use && and ||";
        }
        if (token.kind >= SHELL_PIPE && empty && (joins || awaited)) {
            return "|, && and || need a command on each side";
        }
        if (token.kind == SHELL_END) {
            return NULL;
        }
        empty = token.kind >= SHELL_PIPE;
        awaited = joins;
    }
}
