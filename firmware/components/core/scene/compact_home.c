// The compact Overview and tile.
#include "compact.h"
#include "status.h"

#define SMALL_BODY_Y 58

static void draw_mini_battery(canvas_t *canvas, const dial_device_t *device) {
    static const scene_icon_t icons[] = {ICON_MINI_BATTERY, ICON_MINI_BATTERY_HALF, ICON_MINI_BATTERY_LOW,
                                         ICON_MINI_CHARGING};
    battery_level_t level = fact_battery(device);
    uint32_t color = level == BATTERY_LOW ? COLOR_RED : COLOR_MUTED;
    phrase_t percent = phrase_number("", (uint32_t)device->battery, "%");
    int x = compact_note(canvas, percent.text, COMPACT_RIGHT, COMPACT_HEADING_Y, color);
    draw_icon(canvas, icons[level], x - 11, COMPACT_HEADING_Y + 7, device->charging ? COLOR_SUCCESS : color);
}

// The heading names the keys that nothing else on screen would reveal.
static void draw_key_hint(canvas_t *canvas) {
    const char *guest = canvas->dial->device.guest;
    if (compact_has_keyboard(canvas) && guest[0] == '\0') {
        return;
    }
    span_t hint = span_of(compact_has_keyboard(canvas) ? "Fn Tab: " : "B: next    A: press");
    int x = draw_text(canvas, hint, FONT_LABEL, COMPACT_MARGIN, COMPACT_HEADING_Y, COLOR_DISABLED);
    draw_text(canvas, span_of(guest), FONT_LABEL, x, COMPACT_HEADING_Y, COLOR_DISABLED);
}

static void draw_empty(canvas_t *canvas) {
    bool connected = dial_is_connected(canvas->dial);
    const char *title = connected ? "No sessions" : "Not connected";
    const char *command = connected ? "agent-dial install" : "agent-dial doctor";
    int x = COMPACT_MIDDLE - (32 + glyph_measure(span_of(title), FONT_NAME)) / 2;
    draw_icon(canvas, connected ? ICON_MINI_TERMINAL : ICON_MINI_UNPLUGGED, x + 12, 39, COLOR_DISABLED);
    draw_text(canvas, span_of(title), FONT_NAME, x + 32, 27, COLOR_TEXT);
    if (connected && canvas->dial->had_session) {
        compact_line(canvas, "Nothing needs you", FONT_LABEL, 59, COLOR_MUTED);
        return;
    }
    compact_line(canvas, connected ? "Start an agent. First time? Run" : "Plug in and start an agent, or run",
                 FONT_LABEL, 59, COLOR_MUTED);
    rect_t chip = {.y = 75, .w = glyph_measure(span_of(command), FONT_CODE) + 18, .h = 23};
    chip.x = COMPACT_MIDDLE - chip.w / 2;
    draw_box(canvas, chip, 7, COLOR_SHEET);
    draw_centred(canvas, command, FONT_CODE, chip, COLOR_ACCENT);
}

static void draw_tally(canvas_t *canvas) {
    uint32_t count = dial_tally(canvas->dial).sessions;
    compact_line(canvas, phrase_number("", count, count == 1 ? " session" : " sessions").text, FONT_NAME, 17,
                 COLOR_TEXT);
    text_style_t style = compact_centred(FONT_TEXT, COLOR_TEXT);
    widget_session_dots(canvas, COMPACT_MIDDLE, status_tally(canvas, &style, 42) + 3, 6, DIAL_NONE);
}

static void draw_inbox_badge(canvas_t *canvas, rect_t rect, uint32_t count) {
    phrase_t number = phrase_number("", count, "");
    int x = rect.x + (rect.w - 14 - glyph_measure(span_of(number.text), FONT_LABEL)) / 2;
    compact_control(canvas, rect, ROUND, COLOR_PRIMARY, (dial_control_t){DIAL_TAP_INBOX, 0}, span_of("Inbox"));
    draw_icon(canvas, ICON_MINI_BELL, x + 6, rect.y + rect.h / 2, COLOR_WHITE);
    draw_text(canvas, span_of(number.text), FONT_LABEL, x + 14, rect.y + (rect.h - 14) / 2, COLOR_WHITE);
}

void compact_overview(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    draw_key_hint(canvas);
    if (dial->device.battery >= 0) {
        draw_mini_battery(canvas, &dial->device);
    }
    (dial->count > 0 ? draw_tally : draw_empty)(canvas);
    label_t quota = fact_quota(canvas);
    compact_line(canvas, quota.words.text, FONT_LABEL, 99, quota.color);
    uint32_t rows = widget_inbox_count(dial);
    phrase_t inbox = phrase_number("Inbox ", rows, "");
    const button_t bar[] = {
        {dial->count > 0 ? "Open" : NULL, DIAL_TAP_TILE, COLOR_CARD, COLOR_TEXT},
        {rows > 0 ? inbox.text : "Inbox", DIAL_TAP_INBOX, rows > 0 ? COLOR_PRIMARY : COLOR_CARD, COLOR_TEXT},
        {dial->count > 0 ? "Voice" : NULL, DIAL_TAP_VOICE, COLOR_VOICE, COLOR_WORKING},
        {"Settings", DIAL_TAP_SETTINGS, COLOR_CARD, COLOR_TEXT},
    };
    compact_bar(canvas, bar, sizeof bar / sizeof bar[0]);
}

static void draw_small_recap(canvas_t *canvas, const dial_session_t *session) {
    const int most_lines = 3;
    span_t recap = span_of(session->recap);
    text_style_t style = {FONT_TEXT, TEXT_PLAIN, COLOR_TEXT, COMPACT_MARGIN + 6, COMPACT_W - 10, false};
    if (text_height(recap, &style, most_lines + 1) > text_height(recap, &style, most_lines)) {
        style.font = FONT_LABEL;
    }
    rect_t panel = {COMPACT_MARGIN, SMALL_BODY_Y, COMPACT_W, text_height(recap, &style, most_lines) + 4};
    compact_control(canvas, panel, 8, COLOR_SHEET, (dial_control_t){DIAL_TAP_READ, 0}, span_of("Read"));
    if (dial_is_urgent(session)) {
        canvas->scene->nodes[canvas->scene->count - 1].edge = fact_headline(session).color;
    }
    status_text(canvas, session, recap, &style, panel.y + 2, most_lines);
}

static void draw_tile_body(canvas_t *canvas, const dial_session_t *session) {
    text_style_t style = {FONT_TEXT, TEXT_PLAIN, COLOR_MUTED, COMPACT_MARGIN, COMPACT_W, false};
    label_t headline = fact_headline(session);
    if (dial_is_waiting(session)) {
        draw_text(canvas, span_of(headline.words.text), FONT_BOLD, style.x, SMALL_BODY_Y, headline.color);
        text_draw_cut(canvas, span_of(session->request.preview), &style, SMALL_BODY_Y + 18, 2);
    } else if (session->working) {
        phrase_t time = fact_elapsed(canvas->dial->now - session->turn_began);
        int x = draw_text(canvas, span_of(fact_verb(canvas, session).text), FONT_BOLD, style.x, SMALL_BODY_Y,
                          COLOR_WORKING);
        draw_text(canvas, span_of(time.text), FONT_BOLD, x + 5, SMALL_BODY_Y, COLOR_WORKING);
        text_draw_cut(canvas, span_of(session->activity), &style, SMALL_BODY_Y + 18, 2);
    } else if (session->recap[0] != '\0') {
        draw_small_recap(canvas, session);
    } else {
        bool known = session->outcome != DIAL_OUTCOME_NONE;
        draw_text(canvas, span_of(known ? headline.words.text : "Idle"), FONT_BOLD, style.x, SMALL_BODY_Y,
                  known ? headline.color : COLOR_DISABLED);
    }
}

// A name shrinks before it is cut, so that more sessions can be told apart. The branch gets what room is left.
static void draw_tile_name(canvas_t *canvas, const dial_session_t *session) {
    const int least_branch_w = 40;
    bool large = glyph_measure(span_of(session->name), FONT_NAME) <= COMPACT_W;
    text_style_t style = {large ? FONT_NAME : FONT_BOLD, TEXT_PLAIN, COLOR_TEXT, COMPACT_MARGIN, COMPACT_W, false};
    text_draw_name(canvas, session->name, &style, large ? 17 : 23);
    int x = COMPACT_MARGIN + glyph_measure(span_of(session->name), style.font) + 7;
    if (COMPACT_RIGHT - x >= least_branch_w) {
        style = (text_style_t){FONT_LABEL, TEXT_PLAIN, COLOR_MUTED, x, COMPACT_RIGHT - x, false};
        text_draw_name(canvas, session->details.branch, &style, 25);
    }
}

void compact_tile(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    const dial_session_t *session = dial_focused(dial);
    if (session == NULL) {
        compact_overview(canvas);
        return;
    }
    int dot = dial->count > 8 ? 3 : 5;
    text_style_t harness = {FONT_LABEL, TEXT_PLAIN, COLOR_MUTED, COMPACT_MARGIN, 62, false};
    text_draw_cut(canvas, span_of(session->harness), &harness, COMPACT_HEADING_Y, 1);
    if (dial->count > 1) {
        widget_session_dots(canvas, COMPACT_MIDDLE, COMPACT_HEADING_Y + 7 - dot / 2, dot, dial->focus);
    }
    draw_tile_name(canvas, session);
    status_line(canvas, session, &(text_style_t){FONT_LABEL, TEXT_PLAIN, COLOR_MUTED, COMPACT_MARGIN, COMPACT_W, false},
                42);
    status_buttons(canvas, session, (rect_t){4, COMPACT_BAR_Y, DIAL_COMPACT_WIDTH - 8, COMPACT_BAR_H});
    draw_tile_body(canvas, session);
    uint32_t rows = widget_inbox_count(dial);
    if (rows > 0) {
        draw_inbox_badge(canvas, (rect_t){COMPACT_RIGHT - 36, COMPACT_HEADING_Y, 38, 15}, rows);
    }
}
