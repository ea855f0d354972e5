// Turns a word as it was written into arguments. What a variable or a pattern gives is never split or read again, so
// no file's name can become an operator.
#include <string.h>

#include "core.h"

typedef struct {
    text_buffer_t text;
    bool quoted;
    bool has_pattern;        // it has a * or a ? that is not quoted
    bool has_quoted_pattern; // it has one that is
    bool has_class;          // it has [ and then ]
    bool has_quoted_bracket; // which makes all its brackets plain text
    span_t unset;            // the name of a variable in it that has no value
} expansion_t;

static void add_text(expansion_t *word, span_t text, bool quoted) {
    bool special = memchr(text.bytes, '*', text.size) != NULL || memchr(text.bytes, '?', text.size) != NULL;
    bool closes = memchr(text.bytes, ']', text.size) != NULL;
    word->has_quoted_bracket |= quoted && (closes || memchr(text.bytes, '[', text.size) != NULL);
    word->has_class |= closes && strchr(word->text.bytes, '[') != NULL;
    word->has_pattern = word->has_pattern || (special && !quoted);
    word->has_quoted_pattern = word->has_quoted_pattern || (special && quoted);
    sink_put(text_buffer_sink(&word->text), text);
}

// Adds the value of the variable whose $ is at the start, and returns how many bytes name it.
static size_t add_variable(expansion_t *word, const shell_call_t *base, const char *at) {
    bool braced = at[1] == '{';
    const char *name = at + 1 + braced;
    size_t size = 1;
    const char *value = NULL;
    if (*name == '?' || *name == '#') {
        int arguments = base->argc > 0 ? base->argc - 1 : 0;
        sink_print(text_buffer_sink(&word->text), "%d", *name == '?' ? base->scope->status : arguments);
    } else if (*name >= '0' && *name <= '9') {
        value = *name - '0' < base->argc ? base->argv[*name - '0'] : NULL;
    } else {
        size = shell_name_size(name);
        value = size > 0 ? shell_variable(base->scope, (span_t){name, size}) : "$";
    }
    word->unset = value == NULL && *name != '?' && *name != '#' ? (span_t){name, size} : word->unset;
    add_text(word, span_of(value != NULL ? value : ""), true);
    return size + (braced ? 3 : 1);
}

static void unquote(expansion_t *word, const shell_call_t *base, span_t raw) {
    const char *at = raw.bytes;
    if (*at == '~' && (raw.size == 1 || at[1] == '/')) {
        add_text(word, span_of(CLAW_USER_HOME), true);
        at++;
    }
    for (char quote = '\0'; at < raw.bytes + raw.size;) {
        if (*at == '\\' && (quote == '\0' || (quote == '"' && strchr("$`\"\\", at[1]) != NULL))) {
            add_text(word, (span_t){at + 1, 1}, true);
            at += 2;
        } else if (*at == '$' && quote != '\'') {
            at += add_variable(word, base, at);
        } else if (*at == quote || (quote == '\0' && (*at == '\'' || *at == '"'))) {
            quote = (char)(*at++ ^ quote);
            word->quoted = true;
        } else {
            add_text(word, (span_t){at++, 1}, quote != '\0');
        }
    }
}

static bool refuse_words(shell_frame_t *frame) {
    shell_fail(&frame->call, "too many arguments: there is room for %d words in %d bytes", SHELL_WORDS - 1,
               SHELL_WORD_BYTES);
    return false;
}

static text_buffer_t free_bytes(shell_t *shell) {
    return text_buffer(shell->work->word_bytes + shell->work->word_size,
                       sizeof shell->work->word_bytes - shell->work->word_size);
}

// A byte is always left over, which the next word's buffer needs.
static bool keep_word(shell_frame_t *frame, const text_buffer_t *text) {
    shell_t *shell = frame->base.shell;
    if (text->cut || text->size + 1 == text->capacity || shell->work->word_count == SHELL_WORDS) {
        return refuse_words(frame);
    }
    shell->work->words[shell->work->word_count++] = text->bytes;
    shell->work->word_size += text->size + 1;
    return true;
}

bool shell_end_words(shell_frame_t *frame) {
    shell_t *shell = frame->base.shell;
    if (shell->work->word_count == SHELL_WORDS) {
        return refuse_words(frame);
    }
    shell->work->words[shell->work->word_count++] = NULL;
    return true;
}

static size_t character_size(const char *text) {
    uint32_t code = 0;
    return utf8_decode(span_of(text), &code);
}

static uint32_t take_character(const char **at) {
    uint32_t code = 0;
    *at += utf8_decode(span_of(*at), &code);
    return code;
}

// Returns how many bytes of a pattern match the start of a name, or zero. A [ that is never closed is plain text.
static size_t match_one(const char *pattern, const char *name, bool classes) {
    bool negated = pattern[0] == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *at = pattern + 1 + negated;
    const char *end = classes && pattern[0] == '[' && *at != '\0' ? strchr(at + 1, ']') : NULL;
    if (end == NULL) {
        return *pattern == '?' || *pattern == *name;
    }
    uint32_t code = take_character(&name);
    bool listed = false;
    while (at < end) {
        uint32_t low = take_character(&at);
        bool range = *at == '-' && at + 1 < end;
        at += range;
        uint32_t high = range ? take_character(&at) : low;
        listed = listed || (code >= low && code <= high);
    }
    return listed != negated ? (size_t)(end + 1 - pattern) : 0;
}

bool shell_glob(const char *pattern, const char *name, bool classes) {
    const char *after_star = NULL;
    const char *tried = NULL; // where that star's match ends
    while (*name != '\0') {
        size_t taken = 0;
        if (*pattern == '*') {
            after_star = ++pattern;
            tried = name;
        } else if ((taken = match_one(pattern, name, classes)) > 0) {
            name += *pattern == '?' || taken > 1 ? character_size(name) : 1;
            pattern += taken;
        } else if (after_star != NULL) {
            pattern = after_star;
            name = tried += character_size(tried);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

// Adds the files that match in the word's last name. With none, the word stands as it is.
static bool add_matches(shell_frame_t *frame, const text_buffer_t *word, bool classes) {
    shell_t *shell = frame->base.shell;
    char pattern[CLAW_PATH_BYTES];
    char folder[CLAW_PATH_BYTES];
    char stem[CLAW_PATH_BYTES];
    size_t before = shell->work->word_count;
    if (word->cut || !text_format(pattern, sizeof pattern, "%s", word->bytes)) {
        return keep_word(frame, word);
    }
    const char *name = strrchr(pattern, '/') != NULL ? strrchr(pattern, '/') + 1 : pattern;
    text_format(stem, sizeof stem, "%.*s", (int)(name - pattern), pattern);
    shell_call_t quiet = frame->base;
    quiet.err = (sink_t){0};
    bool reachable = shell_path(&quiet, stem[0] != '\0' ? stem : ".", folder);
    claw_status_t status = reachable ? CLAW_OK : CLAW_ABSENT;
    for (claw_entry_t entry = {.brief = true}; status == CLAW_OK;) {
        status = claw_read_entry(shell->claw, folder, &entry);
        if (status == CLAW_OK && shell_glob(name, entry.name, classes) && (entry.name[0] != '.' || name[0] == '.')) {
            // A name that starts with a dash must not become an option.
            text_buffer_t match = free_bytes(shell);
            sink_print(text_buffer_sink(&match), "%s%s", stem[0] == '\0' && entry.name[0] == '-' ? "./" : stem,
                       entry.name);
            if (!keep_word(frame, &match)) {
                return false;
            }
        }
    }
    if (status == CLAW_TOO_BIG) {
        shell_fail(&frame->base, "the pattern may miss a file in %s: %s", folder, claw_listing_fault(status));
    }
    return shell->work->word_count > before || keep_word(frame, word);
}

bool shell_expand(shell_frame_t *frame, span_t raw, bool patterns) {
    expansion_t word = {.text = free_bytes(frame->base.shell)};
    unquote(&word, &frame->base, raw);
    if (word.unset.size > 0 && (frame->base.scope->options & SHELL_NOUNSET) != 0) {
        shell_fail(&frame->call, "$%.*s is not set", (int)word.unset.size, word.unset.bytes);
        frame->ended = true;
        return false;
    }
    if (word.text.size == 0 && !word.quoted && !word.text.cut && patterns) {
        return true;
    }
    bool classes = word.has_class && !word.has_quoted_bracket;
    return patterns && (word.has_pattern || classes) && !word.has_quoted_pattern
               ? add_matches(frame, &word.text, classes)
               : keep_word(frame, &word.text);
}
