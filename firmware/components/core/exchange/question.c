// An adapter's question becomes the card that a hub would make of it. What cannot be shown whole is never trimmed
// into something else: its card offers no way to agree.
#include <stdio.h>
#include <string.h>

#include "crc.h"
#include "internal.h"

static span_t first_item(span_t message) {
    span_t item = {0};
    span_t items = value_inside(value_member(message, "questions"));
    value_next(&items, &item);
    return item;
}

static size_t count_of(span_t list) {
    size_t count = 0;
    span_t value;
    for (span_t rest = value_inside(list); value_next(&rest, &value);) {
        count++;
    }
    return count;
}

static size_t size_of(span_t string) {
    return value_write(string, (sink_t){0});
}

static bool is_optional_text(span_t value) {
    return value.size == 0 || value_is(value, VALUE_STRING);
}

static bool is_optional_texts(span_t list) {
    bool valid = list.size == 0 || value_is(list, VALUE_ARRAY);
    span_t value;
    for (span_t rest = value_inside(list); value_next(&rest, &value);) {
        valid = valid && value_is(value, VALUE_STRING);
    }
    return valid;
}

static bool is_item(span_t item) {
    span_t multi = value_member(item, "multi");
    return value_is(item, VALUE_OBJECT) && is_optional_text(value_member(item, "q")) &&
           is_optional_texts(value_member(item, "options")) && is_optional_texts(value_member(item, "hints")) &&
           (multi.size == 0 || value_is(multi, VALUE_TRUE) || value_is(multi, VALUE_FALSE));
}

// Only the questions that a card can hold are ever answered, so only their keys have to differ.
static bool has_own_key(span_t item, span_t later) {
    char key[LIMIT_NOTE_BYTES + 1];
    char other[sizeof key];
    bool own = value_copy(value_member(item, "key"), key, sizeof key);
    for (size_t i = 1; own && i < LIMIT_QUESTIONS && value_next(&later, &item); i++) {
        own = !value_copy(value_member(item, "key"), other, sizeof other) || strcmp(key, other) != 0;
    }
    return own;
}

static bool has_request_id(span_t message) {
    char id[LIMIT_NOTE_BYTES + 1];
    return value_copy(value_member(message, "requestId"), id, sizeof id) && id[0] != '\0';
}

const char *question_fault(span_t message) {
    static const char *const texts[] = {"detail", "folder", "diff", "always"};
    const char *mistyped = "a field of the question has the wrong type";
    span_t items = value_member(message, "questions");
    if (!has_request_id(message)) {
        return "a question needs a requestId, a string of 1 to 256 bytes";
    }
    if (!value_is(items, VALUE_ARRAY) || count_of(items) == 0) {
        return "a question needs at least one entry in questions";
    }
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        if (!is_optional_text(value_member(message, texts[i]))) {
            return mistyped;
        }
    }
    span_t item;
    for (span_t rest = value_inside(items); value_next(&rest, &item);) {
        if (!is_item(item)) {
            return mistyped;
        }
        if (!has_own_key(item, rest)) {
            return "each entry in questions needs a key of its own, of at most 256 bytes";
        }
    }
    return is_optional_texts(value_member(message, "notes")) ? NULL : mistyped;
}

static void tally_add(void *context, const void *bytes, size_t size) {
    tally_t *tally = context;
    if (tally->out != NULL) {
        memcpy(tally->out + tally->size, bytes, size);
    }
    tally->size += size;
    tally->crc = crc32_update(tally->crc, bytes, size);
}

static void put_name(tally_t *tally, span_t string) {
    value_write(string, (sink_t){tally_add, tally});
    tally_add(tally, "", 1);
}

tally_t question_names(const question_t *question, char *out) {
    tally_t tally = {.out = out};
    put_name(&tally, value_member(question->message, "requestId"));
    span_t item;
    span_t rest = value_inside(value_member(question->message, "questions"));
    while (question->kind == CARD_ASK && value_next(&rest, &item)) {
        put_name(&tally, value_member(item, "key"));
    }
    return tally;
}

static void begin_record(tally_t *tally, char tag, size_t size) {
    char head[sizeof "T4294967295:"];
    tally_add(tally, head, (size_t)snprintf(head, sizeof head, "%c%u:", tag, (unsigned)size));
}

static void put_record(tally_t *tally, char tag, span_t string) {
    begin_record(tally, tag, size_of(string));
    value_write(string, (sink_t){tally_add, tally});
}

static void put_optional(tally_t *tally, char tag, span_t string) {
    if (size_of(string) > 0) {
        put_record(tally, tag, string);
    }
}

static void put_plain(tally_t *tally, char tag, const char *text) {
    begin_record(tally, tag, strlen(text));
    tally_add(tally, text, strlen(text));
}

static void note_ink(void *context, const void *bytes, size_t size) {
    *(bool *)context = *(bool *)context || !card_is_blank((span_t){bytes, size});
}

// Returns why an approval cannot be allowed from its card, or NULL.
static const char *why_withheld(const question_t *question) {
    span_t message = question->message;
    bool has_diff = size_of(value_member(message, "diff")) > 0;
    if ((has_diff && !question->diff) || value_is(value_member(message, "tooLarge"), VALUE_TRUE)) {
        return "Too long to allow here. Read it at the terminal.";
    }
    if (count_of(value_member(message, "files")) > 0) {
        return "Only a hub can show its files. Read it at the terminal.";
    }
    // A tool's title may be all there is to say.
    span_t kind = value_member(message, "kind");
    bool has_subject = false;
    size_t size = value_write(value_member(message, "detail"), (sink_t){note_ink, &has_subject});
    bool needs_subject = size > 0 || (size_of(kind) > 0 && !value_says(kind, "tool"));
    return needs_subject && !has_subject && !has_diff ? "It does not say what it is for. Answer it at the terminal."
                                                      : NULL;
}

static void put_approval(tally_t *tally, const question_t *question) {
    span_t message = question->message;
    put_record(tally, CARD_TITLE, value_member(first_item(message), "q"));
    span_t note;
    for (span_t rest = value_inside(value_member(message, "notes")); value_next(&rest, &note);) {
        put_optional(tally, CARD_NOTE, note);
    }
    put_optional(tally, CARD_BODY, value_member(message, "detail"));
    put_optional(tally, CARD_FOLDER, value_member(message, "folder"));
    if (question->diff) {
        put_optional(tally, CARD_DIFF, value_member(message, "diff"));
    }
    const char *withheld = why_withheld(question);
    if (withheld != NULL) {
        put_plain(tally, CARD_WITHHELD, withheld);
    } else if (question->always) {
        put_optional(tally, CARD_ALWAYS, value_member(message, "always"));
    }
}

static void put_line(tally_t *tally, size_t start, span_t string) {
    if (tally->size > start && size_of(string) > 0) {
        tally_add(tally, "\n", 1);
    }
    value_write(string, (sink_t){tally_add, tally});
}

// Above a question's options stand its notes and its detail, a line each.
static void put_preamble(tally_t *tally, span_t message) {
    size_t start = tally->size;
    span_t note;
    for (span_t rest = value_inside(value_member(message, "notes")); value_next(&rest, &note);) {
        put_line(tally, start, note);
    }
    put_line(tally, start, value_member(message, "detail"));
}

static void put_questions(tally_t *tally, span_t message) {
    tally_t preamble = {0};
    put_preamble(&preamble, message);
    if (preamble.size > 0) {
        begin_record(tally, CARD_BODY, preamble.size);
        put_preamble(tally, message);
    }
    span_t item;
    for (span_t items = value_inside(value_member(message, "questions")); value_next(&items, &item);) {
        bool multi = value_is(value_member(item, "multi"), VALUE_TRUE);
        put_record(tally, multi ? CARD_MULTI : CARD_SINGLE, value_member(item, "q"));
        span_t text;
        span_t hints = value_inside(value_member(item, "hints"));
        for (span_t options = value_inside(value_member(item, "options")); value_next(&options, &text);) {
            put_record(tally, CARD_OPTION, text);
            if (value_next(&hints, &text)) {
                put_optional(tally, CARD_HINT, text);
            }
        }
    }
}

static void put_title(tally_t *tally, span_t message) {
    span_t title = value_member(first_item(message), "q");
    if (size_of(title) <= LIMIT_PREVIEW_BYTES) {
        put_record(tally, CARD_TITLE, title);
    } else {
        put_plain(tally, CARD_TITLE, "A long request");
    }
}

tally_t question_card(const question_t *question, char *out) {
    tally_t tally = {.out = out};
    if (question->kind == CARD_APPROVE) {
        put_approval(&tally, question);
    } else if (question->kind == CARD_ASK) {
        put_questions(&tally, question->message);
    } else {
        put_title(&tally, question->message);
    }
    return tally;
}

static bool is_approval(span_t message) {
    span_t item = first_item(message);
    span_t rest = value_inside(value_member(item, "options"));
    span_t a;
    span_t b;
    return count_of(value_member(message, "questions")) == 1 && value_says(value_member(item, "key"), "decision") &&
           value_next(&rest, &a) && value_next(&rest, &b) && !value_next(&rest, &item) &&
           ((value_says(a, "Allow") && value_says(b, "Deny")) || (value_says(a, "Deny") && value_says(b, "Allow")));
}

static bool has_showable_options(span_t message) {
    span_t items = value_member(message, "questions");
    bool showable = count_of(items) <= LIMIT_QUESTIONS;
    span_t item;
    for (span_t rest = value_inside(items); value_next(&rest, &item);) {
        size_t options = count_of(value_member(item, "options"));
        showable = showable && options >= 1 && options <= LIMIT_OPTIONS;
    }
    return showable;
}

static bool fits_card(const question_t *question) {
    return size_of(value_member(question->message, "detail")) <= LIMIT_DETAIL_BYTES &&
           question_names(question, NULL).size + question_card(question, NULL).size <= LIMIT_CARD_BYTES;
}

question_t question_plan(span_t message, uint8_t caps) {
    bool approval = is_approval(message);
    if ((caps & (approval ? DIAL_CAN_APPROVE : DIAL_CAN_ANSWER)) == 0 || !has_showable_options(message)) {
        return (question_t){.message = message, .kind = CARD_TERMINAL};
    }
    // For want of room, an approval gives up its Always, and then its diff and with that its Allow.
    for (int spared = 0; spared <= (approval ? 2 : 0); spared++) {
        question_t question = {message, approval ? CARD_APPROVE : CARD_ASK, .always = spared < 1, .diff = spared < 2};
        if (fits_card(&question)) {
            return question;
        }
    }
    return (question_t){.message = message, .kind = approval ? CARD_OVERSIZE : CARD_TERMINAL};
}
