// Regular expressions. All the places that a match may have reached advance together, as the bits of one word, so
// there is no backtracking and no recursion.
#include <string.h>

#include "commands.h"

#define PLACE(index) ((uint64_t)1 << (index))

static const struct {
    const char *name;
    const char *ranges; // the first and the last character of each
} named_classes[] = {
    {"[:alnum:]", "09AZaz"}, {"[:alpha:]", "AZaz"},     {"[:blank:]", "\t\t  "}, {"[:digit:]", "09"},
    {"[:lower:]", "az"},     {"[:punct:]", "!/:@[`{~"}, {"[:space:]", "\t\r  "}, {"[:upper:]", "AZ"},
};

size_t shell_named_class(const char *text, const char **ranges) {
    for (size_t i = 0; i < sizeof named_classes / sizeof *named_classes; i++) {
        if (strncmp(text, named_classes[i].name, strlen(named_classes[i].name)) == 0) {
            *ranges = named_classes[i].ranges;
            return strlen(named_classes[i].name);
        }
    }
    return 0;
}

static uint32_t take_character(const char **at) {
    uint32_t code = 0;
    *at += utf8_decode((span_t){*at, UTF8_MAX_BYTES}, &code); // it stops at the terminator, which continues nothing
    return code;
}

static bool is_in_ranges(const char *ranges, uint32_t code) {
    for (; *ranges != '\0'; ranges += 2) {
        if (code >= (uint8_t)ranges[0] && code <= (uint8_t)ranges[1]) {
            return true;
        }
    }
    return false;
}

// Reads a bracket's members and tests two codes against them. Returns what follows it, or NULL if it is malformed.
static const char *scan_bracket(const char *at, uint32_t code, uint32_t other, bool *holds) {
    bool negated = at[1] == '^';
    bool member = false;
    at += 1 + negated;
    do {
        const char *ranges = NULL;
        at += shell_named_class(at, &ranges);
        if (ranges != NULL) {
            member = member || is_in_ranges(ranges, code) || is_in_ranges(ranges, other);
            continue;
        }
        if (*at == '\0' || (at[0] == '[' && at[1] != '\0' && strchr(":=.", at[1]) != NULL)) {
            return NULL;
        }
        uint32_t first = take_character(&at);
        bool range = at[0] == '-' && at[1] != ']' && at[1] != '\0';
        at += range;
        uint32_t last = range ? take_character(&at) : first;
        member = member || (code >= first && code <= last) || (other >= first && other <= last);
    } while (*at != ']');
    *holds = member != negated;
    return at + 1;
}

// Returns the size of an operator that an extended expression writes bare, and a basic one after a backslash.
static size_t operator_size(const char *at, const char *operators, char dialect) {
    size_t escaped = dialect == 'G';
    return dialect != 'F' && (!escaped || at[0] == '\\') && at[escaped] != '\0' &&
                   strchr(operators, at[escaped]) != NULL
               ? escaped + 1
               : 0;
}

// Adds one atom, and returns what follows it, or NULL if it is not one that is known.
static const char *add_atom(shell_pattern_t *pattern, const char *at, char dialect) {
    bool holds = false;
    bool special = dialect != 'F';
    uint64_t place = PLACE(pattern->count);
    pattern->atoms[pattern->count++] = at;
    if (special && *at == '[') {
        return scan_bracket(at, 0, 0, &holds);
    }
    if (special && (*at == '.' || (at[0] == '\\' && at[1] != '\0' && strchr("sSwW", at[1]) != NULL))) {
        return at + (*at == '.' ? 1 : 2);
    }
    bool escaped = special && *at == '\\';
    if (operator_size(at, "(){", dialect) > 0 || (dialect == 'E' && strchr("^$", *at) != NULL) || *at == '\n' ||
        (escaped && (at[1] == '\0' || is_in_ranges("09AZaz<<>>``''", (uint8_t)at[1])))) {
        return NULL;
    }
    at = pattern->atoms[pattern->count - 1] += escaped;
    pattern->literal |= place;
    take_character(&at);
    return at;
}

static const char *add_repeats(shell_pattern_t *pattern, const char *at, char dialect) {
    uint64_t place = PLACE(pattern->count - 1);
    for (size_t size = 0; (size = dialect != 'F' && *at == '*' ? 1 : operator_size(at, "+?", dialect)) > 0;) {
        at += size;
        pattern->optional |= at[-1] != '+' ? place : 0;
        pattern->repeated |= at[-1] != '?' ? place : 0;
    }
    return at;
}

static bool ends_alternative(const char *at, char dialect) {
    return *at == '\0' || operator_size(at, "|", dialect) > 0;
}

// Its atoms are followed by a place with none, which stands for a match.
static const char *add_alternative(shell_pattern_t *pattern, const char *at, char dialect) {
    bool anchored = dialect != 'F' && *at == '^';
    *(anchored ? &pattern->line_starts : &pattern->starts) |= PLACE(pattern->count);
    at += anchored;
    while (!ends_alternative(at, dialect) && !(dialect != 'F' && *at == '$' && ends_alternative(at + 1, dialect))) {
        at = pattern->count < SHELL_ATOMS ? add_atom(pattern, at, dialect) : NULL;
        if (at == NULL) {
            return NULL;
        }
        at = add_repeats(pattern, at, dialect);
    }
    if (pattern->count == SHELL_ATOMS) {
        return NULL;
    }
    *(*at == '$' ? &pattern->line_ends : &pattern->ends) |= PLACE(pattern->count++);
    return at + (*at == '$');
}

bool shell_compile(shell_call_t *call, shell_pattern_t *pattern, const char *source, char dialect) {
    *pattern = (shell_pattern_t){0};
    source = add_alternative(pattern, source, dialect);
    while (source != NULL && *source != '\0') {
        source = add_alternative(pattern, source + operator_size(source, "|", dialect), dialect);
    }
    if (source == NULL) {
        shell_fail(call, "a pattern has up to %d items and knows . [ ] * + ? ^ $ | \\s \\w, but no groups or counts",
                   SHELL_ATOMS - 1);
    }
    return source != NULL;
}

static bool atom_takes(const shell_pattern_t *pattern, unsigned index, uint32_t code) {
    const char *atom = pattern->atoms[index];
    uint32_t other = pattern->any_case && is_in_ranges("AZaz", code) ? code ^ ('a' ^ 'A') : code;
    bool holds = true;
    if (pattern->literal & PLACE(index)) {
        uint32_t wanted = take_character(&atom);
        holds = wanted == code || wanted == other;
    } else if (*atom == '[') {
        scan_bracket(atom, code, other, &holds);
    } else if (*atom == '\\') {
        bool word = atom[1] == 'w' || atom[1] == 'W';
        holds = is_in_ranges(word ? "09AZ__az" : "\t\r  ", code) == (atom[1] >= 'a');
    }
    return holds;
}

static uint64_t skip_optional(const shell_pattern_t *pattern, uint64_t places) {
    for (uint64_t before = 0; before != places; places |= (places & pattern->optional) << 1) {
        before = places;
    }
    return places;
}

static uint64_t step_places(const shell_pattern_t *pattern, uint64_t places, uint32_t code) {
    uint64_t taking = 0;
    places &= ~(pattern->ends | pattern->line_ends);
    for (unsigned i = 0; places >> i != 0; i++) {
        taking |= (places & PLACE(i)) != 0 && atom_takes(pattern, i, code) ? PLACE(i) : 0;
    }
    return skip_optional(pattern, taking << 1 | (taking & pattern->repeated));
}

static size_t character_at(span_t line, size_t at, uint32_t *code) {
    return at < line.size ? utf8_decode((span_t){line.bytes + at, line.size - at}, code) : 1;
}

static bool match_at(const shell_pattern_t *pattern, span_t line, size_t at, size_t *to) {
    bool found = false;
    uint64_t places = skip_optional(pattern, pattern->starts | (at == 0 ? pattern->line_starts : 0));
    while (places != 0 && at <= line.size) {
        if (places & (pattern->ends | (at == line.size ? pattern->line_ends : 0))) {
            found = true;
            *to = at;
        }
        uint32_t code = 0;
        at += character_at(line, at, &code);
        places = step_places(pattern, places, code);
    }
    return found;
}

bool shell_match(const shell_pattern_t *pattern, span_t line, size_t *from, size_t *to) {
    for (uint32_t code = 0; *from <= line.size; *from += character_at(line, *from, &code)) {
        if (match_at(pattern, line, *from, to)) {
            return true;
        }
    }
    return false;
}
