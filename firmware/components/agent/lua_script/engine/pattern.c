// Lua's matcher backtracks without limit and calls no hook. So each match is first rehearsed here, under the budget,
// and only one that ends soon enough and nests little enough is handed to Lua. Every result is still Lua's own.
#include <ctype.h>
#include <string.h>

#include "vm.h"

// Nothing interrupts the match that follows, so it must be well within a board's watchdog.
#define MATCH_STEPS 4000000

enum { CAPTURE_OPEN = -1, CAPTURE_POSITION = -2 };

// A pattern is malformed only once Lua gets to the fault, and there Lua raises the error itself.
typedef enum { GOING, MISMATCH, MATCHED, MALFORMED } outcome_t;

typedef struct {
    lua_State *L;
    script_trail_t *trail;
    span_t subject, pattern; // both have a terminator
    uint32_t at, item;
    uint32_t depth, captures;
    size_t steps;
} rehearsal_t;

static void count_steps(rehearsal_t *r, size_t steps) {
    r->steps += steps;
    if (r->steps > MATCH_STEPS) {
        script_end(r->L, SHELL_FAILED, "the pattern takes too long on this text. Anchor it, or use fewer * + and -.");
    }
    script_spend(r->L, (int64_t)steps);
}

static bool is_of_class(unsigned char byte, unsigned char name) {
    static const char names[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *known = memchr(names, tolower(name), sizeof names - 1);
    if (known == NULL && tolower(name) != 'z') {
        return byte == name;
    }
    bool member = known != NULL ? tests[known - names](byte) != 0 : byte == 0;
    return member != (isupper(name) != 0);
}

static bool is_of_set(unsigned char byte, const unsigned char *at, const unsigned char *close) {
    bool negated = *at == '^';
    bool found = false;
    for (at += negated; at < close && !found; at++) {
        if (*at == '%') {
            found = is_of_class(byte, *++at);
        } else if (at[1] == '-' && at + 2 < close) {
            found = at[0] <= byte && byte <= at[2];
            at += 2;
        } else {
            found = *at == byte;
        }
    }
    return found != negated;
}

// Returns the offset past a character, a class or a set, or zero if it has no end.
static uint32_t item_end(rehearsal_t *r, uint32_t item) {
    const char *pattern = r->pattern.bytes;
    uint32_t end = item + 1 + (pattern[item] == '%');
    if (pattern[item] == '[') {
        end += pattern[end] == '^';
        do {
            end += pattern[end] == '%' ? 2 : 1;
        } while (end < r->pattern.size && pattern[end] != ']');
        count_steps(r, (++end - item) / 4);
    }
    return end <= r->pattern.size ? end : 0;
}

static bool item_takes(rehearsal_t *r, uint32_t item, uint32_t end, char letter) {
    const unsigned char *pattern = (const unsigned char *)r->pattern.bytes;
    unsigned char byte = (unsigned char)letter;
    count_steps(r, 1 + (end - item) / 4);
    return pattern[item] == '['   ? is_of_set(byte, pattern + item + 1, pattern + end - 1)
           : pattern[item] == '%' ? is_of_class(byte, pattern[item + 1])
                                  : pattern[item] == '.' || pattern[item] == byte;
}

static bool take_one(rehearsal_t *r, uint32_t item, uint32_t end) {
    bool taken = r->at < r->subject.size && item_takes(r, item, end, r->subject.bytes[r->at]);
    r->at += taken;
    return taken;
}

static void push_choice(rehearsal_t *r, script_choice_t choice) {
    if (r->depth == SCRIPT_PATTERN_DEPTH) {
        luaL_error(r->L, "pattern too complex: at most %d brackets and repeats", SCRIPT_PATTERN_DEPTH);
    }
    r->trail->choices[r->depth++] = choice;
}

static outcome_t step_item(rehearsal_t *r) {
    uint32_t item = r->item;
    uint32_t start = r->at;
    uint32_t end = item_end(r, item);
    if (end == 0) {
        return MALFORMED;
    }
    char kind = r->pattern.bytes[end];
    bool repeats = kind != '\0' && strchr("?*+-", kind) != NULL;
    r->item = end + repeats;
    if (!take_one(r, item, end)) {
        return repeats && kind != '+' ? GOING : MISMATCH;
    }
    for (bool greedy = kind == '*' || kind == '+'; greedy;) {
        greedy = take_one(r, item, end);
    }
    if (repeats) {
        r->at = kind == '-' ? start : r->at;
        push_choice(r, (script_choice_t){r->at, item, start + (kind == '+'), kind});
    }
    return GOING;
}

static outcome_t step_open(rehearsal_t *r) {
    bool position = r->pattern.bytes[r->item + 1] == ')';
    if (r->captures == SCRIPT_CAPTURES) {
        return MALFORMED;
    }
    r->trail->captures[r->captures].start = r->at;
    r->trail->captures[r->captures++].size = position ? CAPTURE_POSITION : CAPTURE_OPEN;
    r->item += position ? 2 : 1;
    push_choice(r, (script_choice_t){.kind = '('});
    return GOING;
}

static outcome_t step_close(rehearsal_t *r) {
    for (uint32_t i = r->captures; i-- > 0;) {
        if (r->trail->captures[i].size == CAPTURE_OPEN) {
            r->trail->captures[i].size = (int32_t)(r->at - r->trail->captures[i].start);
            r->item++;
            push_choice(r, (script_choice_t){.item = i, .kind = ')'});
            return GOING;
        }
    }
    return MALFORMED;
}

static outcome_t step_balance(rehearsal_t *r) {
    const char *pair = r->pattern.bytes + r->item + 2;
    r->item += 4;
    if (r->item > r->pattern.size) {
        return MALFORMED;
    }
    int open = r->subject.bytes[r->at++] == pair[0];
    for (; open > 0 && r->at < r->subject.size; r->at++) {
        count_steps(r, 1);
        open += r->subject.bytes[r->at] == pair[1] ? -1 : r->subject.bytes[r->at] == pair[0];
        if (open == 0) {
            r->at++;
            return GOING;
        }
    }
    return MISMATCH;
}

static outcome_t step_frontier(rehearsal_t *r) {
    uint32_t set = r->item + 2;
    r->item = r->pattern.bytes[set] == '[' ? item_end(r, set) : 0;
    if (r->item == 0) {
        return MALFORMED;
    }
    const char *before = r->at > 0 ? r->subject.bytes + r->at - 1 : "";
    return !item_takes(r, set, r->item, *before) && item_takes(r, set, r->item, r->subject.bytes[r->at]) ? GOING
                                                                                                         : MISMATCH;
}

static outcome_t take_text(rehearsal_t *r, span_t text) {
    size_t same = 0;
    bool fits = text.size <= r->subject.size - r->at;
    while (fits && same < text.size && r->subject.bytes[r->at + same] == text.bytes[same]) {
        same++;
    }
    count_steps(r, same / 4);
    r->at += (uint32_t)same;
    return same == text.size ? GOING : MISMATCH;
}

static outcome_t step_reference(rehearsal_t *r) {
    uint32_t i = (uint32_t)(r->pattern.bytes[r->item + 1] - '1');
    r->item += 2;
    if (i >= r->captures || r->trail->captures[i].size == CAPTURE_OPEN) {
        return MALFORMED;
    }
    int32_t size = r->trail->captures[i].size;
    return size < 0 ? MISMATCH : take_text(r, (span_t){r->subject.bytes + r->trail->captures[i].start, (size_t)size});
}

static outcome_t step_pattern(rehearsal_t *r) {
    const char *item = r->pattern.bytes + r->item;
    count_steps(r, 1);
    if (r->item == r->pattern.size) {
        return MATCHED;
    }
    if (item[0] == '$' && r->item + 1 == r->pattern.size) {
        return r->at == r->subject.size ? MATCHED : MISMATCH;
    }
    if (item[0] != '%') {
        return item[0] == '(' ? step_open(r) : item[0] == ')' ? step_close(r) : step_item(r);
    }
    return item[1] == 'b'                    ? step_balance(r)
           : item[1] == 'f'                  ? step_frontier(r)
           : isdigit((unsigned char)item[1]) ? step_reference(r)
                                             : step_item(r);
}

// Tries the last choice another way, or else undoes it and returns MISMATCH.
static outcome_t backtrack(rehearsal_t *r) {
    script_choice_t *choice = &r->trail->choices[r->depth - 1];
    bool again = false;
    if (choice->kind == '(') {
        r->captures--;
    } else if (choice->kind == ')') {
        r->trail->captures[choice->item].size = CAPTURE_OPEN;
    } else {
        uint32_t end = item_end(r, choice->item);
        r->item = end + 1;
        r->at = choice->at;
        again = choice->kind == '-' ? take_one(r, choice->item, end) : r->at-- > choice->least;
        choice->at = r->at;
    }
    r->depth -= !again || choice->kind == '?';
    return again ? GOING : MISMATCH;
}

static outcome_t match_at(rehearsal_t *r, uint32_t start, uint32_t item) {
    outcome_t outcome = GOING;
    r->at = start;
    r->item = item;
    r->depth = r->captures = 0;
    while (outcome == GOING || (outcome == MISMATCH && r->depth > 0)) {
        outcome = outcome == GOING ? step_pattern(r) : backtrack(r);
    }
    return outcome;
}

static rehearsal_t begin_rehearsal(lua_State *L) {
    span_t subject = script_check_span(L, 1);
    return (rehearsal_t){L, &script_vm(L)->trail, subject, script_check_span(L, 2), 0, 0, 0, 0, 0};
}

static uint32_t start_offset(const rehearsal_t *r) {
    lua_Integer place = luaL_optinteger(r->L, 3, 1);
    lua_Integer size = (lua_Integer)r->subject.size;
    lua_Integer offset = place > 0 ? place - 1 : place == 0 || place < -size ? 0 : size + place;
    return (uint32_t)(offset > size ? size + 1 : offset);
}

// Looks for up to most matches, each of which costs some steps more.
static void rehearse(rehearsal_t *r, uint32_t start, bool anchors, lua_Integer most, size_t steps_each) {
    bool anchored = anchors && r->pattern.bytes[0] == '^';
    for (uint32_t last_end = UINT32_MAX; most > 0 && start <= r->subject.size;) {
        outcome_t outcome = match_at(r, start++, anchored);
        if (outcome == MATCHED && r->at != last_end) {
            count_steps(r, steps_each);
            start = last_end = r->at;
            most--;
        }
        most = anchored || outcome == MALFORMED ? 0 : most;
    }
}

static int guard_match(lua_State *L) {
    rehearsal_t r = begin_rehearsal(L);
    rehearse(&r, start_offset(&r), true, 1, 0);
    return script_pass_on(L);
}

static int guard_find(lua_State *L) {
    rehearsal_t r = begin_rehearsal(L);
    bool plain = true;
    for (const char *special = "^$*+?.([%-"; *special != '\0' && plain; special++) {
        plain = memchr(r.pattern.bytes, *special, r.pattern.size) == NULL;
    }
    if (!plain && !lua_toboolean(L, 4)) {
        return guard_match(L);
    }
    outcome_t outcome = MISMATCH;
    for (uint32_t start = start_offset(&r); start <= r.subject.size && outcome == MISMATCH; start++) {
        r.at = start;
        count_steps(&r, start % SCRIPT_STEP_BYTES == 0);
        outcome = take_text(&r, r.pattern);
    }
    return script_pass_on(L);
}

// Lua's iterator would repeat its last, fruitless search at every further call, so it is dropped after that one.
static int next_match(lua_State *L) {
    lua_settop(L, 0);
    if (lua_isnil(L, lua_upvalueindex(1))) {
        return 0;
    }
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushnil(L);
    lua_replace(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 0, LUA_MULTRET);
    if (lua_gettop(L) > 1) {
        lua_copy(L, 1, lua_upvalueindex(1));
    }
    return lua_gettop(L) - 1;
}

static int guard_gmatch(lua_State *L) {
    rehearsal_t r = begin_rehearsal(L);
    rehearse(&r, start_offset(&r), false, LUA_MAXINTEGER, 0);
    script_pass_on(L);
    lua_pushcclosure(L, next_match, 1);
    return 1;
}

static int guard_gsub(lua_State *L) {
    rehearsal_t r = begin_rehearsal(L);
    size_t replacement = lua_type(L, 3) == LUA_TSTRING ? (size_t)lua_rawlen(L, 3) : 0;
    rehearse(&r, 0, true, luaL_optinteger(L, 4, LUA_MAXINTEGER), replacement);
    script_make_room(L, r.subject.size);
    return script_pass_on(L);
}

const luaL_Reg script_pattern_guards[] = {
    {"find", guard_find}, {"match", guard_match}, {"gmatch", guard_gmatch}, {"gsub", guard_gsub}, {0},
};
