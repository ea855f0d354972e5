// The compact Overview and tile.
#include "compact.h"

#define STATUS_Y 49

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
    compact_line(canvas, connected ? "Start an agent. First time? Run" : "Plug in and start an agent, or run",
                 FONT_LABEL, 59, COLOR_MUTED);
    rect_t chip = {.y = 78, .w = glyph_measure(span_of(command), FONT_CODE) + 18, .h = 23};
    chip.x = COMPACT_MIDDLE - chip.w / 2;
    draw_box(canvas, chip, 7, COLOR_SHEET);
    draw_centred(canvas, command, FONT_CODE, chip, COLOR_ACCENT);
}

static void draw_tally(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    phrase_t number = phrase_number("", (uint32_t)dial->count, " ");
    span_t word = span_of(dial->count == 1 ? "session" : "sessions");
    int x = COMPACT_MIDDLE - (glyph_measure(span_of(number.text), FONT_TITLE) + glyph_measure(word, FONT_NAME)) / 2;
    x = draw_text(canvas, span_of(number.text), FONT_TITLE, x, 19, COLOR_TEXT);
    draw_text(canvas, word, FONT_NAME, x, 19 + scene_faces[FONT_TITLE].baseline - scene_faces[FONT_NAME].baseline,
              COLOR_TEXT);

    tally_t tally = fact_tally(dial);
    phrase_t working = tally.working > 0 ? phrase_number("", tally.working, " working") : (phrase_t){""};
    phrase_t waiting = phrase_number(tally.working > 0 ? "   " : "", tally.waiting, " waiting for you");
    span_t asks = span_of(tally.waiting > 0 ? waiting.text : "");
    x = COMPACT_MIDDLE - (glyph_measure(span_of(working.text), FONT_TEXT) + glyph_measure(asks, FONT_TEXT)) / 2;
    x = draw_text(canvas, span_of(working.text), FONT_TEXT, x, 69, COLOR_WORKING);
    draw_text(canvas, asks, FONT_TEXT, x, 69, COLOR_YELLOW);
    if (tally.working + tally.waiting == 0) {
        compact_line(canvas, "All idle", FONT_TEXT, 69, COLOR_MUTED);
    }
    widget_session_dots(canvas, COMPACT_MIDDLE, 95, 6, DIAL_NONE);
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

static void draw_tile_status(canvas_t *canvas, const dial_session_t *session) {
    text_style_t style = {FONT_TEXT, TEXT_PLAIN, COLOR_MUTED, COMPACT_MARGIN, COMPACT_W, false};
    if (dial_is_asking(session)) {
        draw_text(canvas, span_of("Waiting for you"), FONT_BOLD, style.x, STATUS_Y, COLOR_YELLOW);
        text_draw_cut(canvas, span_of(session->request.preview), &style, STATUS_Y + 20, 2);
    } else if (session->working) {
        uint32_t elapsed = canvas->dial->now - session->turn_began;
        phrase_t time = fact_elapsed(elapsed);
        int x =
            draw_text(canvas, span_of(fact_verb(canvas, session).text), FONT_BOLD, style.x, STATUS_Y, COLOR_WORKING);
        draw_text(canvas, span_of(time.text), FONT_BOLD, x + 5, STATUS_Y, COLOR_WORKING);
        text_draw_cut(canvas, span_of(session->activity), &style, STATUS_Y + 20, 2);
    } else if (session->recap[0] != '\0') {
        span_t recap = span_of(session->recap);
        style = (text_style_t){FONT_TEXT, TEXT_PLAIN, COLOR_TEXT, COMPACT_MARGIN + 8, COMPACT_W - 12, false};
        int most_lines = 3;
        if (text_height(recap, &style, most_lines + 1) > text_height(recap, &style, most_lines)) {
            style.font = FONT_LABEL;
            most_lines = 4;
        }
        rect_t panel = {COMPACT_MARGIN, STATUS_Y - 3, COMPACT_W, text_height(recap, &style, most_lines) + 8};
        draw_box(canvas, panel, 8, COLOR_SHEET);
        text_draw_cut(canvas, recap, &style, panel.y + 4, most_lines);
    } else {
        draw_text(canvas, span_of("Idle"), FONT_BOLD, style.x, STATUS_Y, COLOR_DISABLED);
    }
}

// A keyboard goes to the next session with its arrows, and so needs no button for that.
static void draw_tile_bar(canvas_t *canvas, const dial_session_t *session) {
    bool keyboard = compact_has_keyboard(canvas);
    bool asking = dial_is_asking(session);
    bool prompts = !asking && (session->caps & DIAL_CAN_PROMPT) != 0;
    bool stops = !asking && session->working && (session->caps & DIAL_CAN_STOP) != 0;
    const button_t bar[] = {
        {asking ? "Review" : NULL, DIAL_TAP_REVIEW, COLOR_PRIMARY, COLOR_WHITE},
        {keyboard && prompts ? "Type" : NULL, DIAL_TAP_TYPE, COLOR_CARD, COLOR_TEXT},
        {!keyboard && canvas->dial->count > 1 ? "Next" : NULL, DIAL_TAP_NEXT, COLOR_CARD, COLOR_TEXT},
        {prompts ? "Voice" : NULL, DIAL_TAP_VOICE, COLOR_VOICE, COLOR_WORKING},
        {stops ? "Stop" : NULL, DIAL_TAP_STOP, COLOR_DANGER, COLOR_RED},
        {"Overview", DIAL_TAP_OVERVIEW, COLOR_CARD, COLOR_TEXT},
    };
    compact_bar(canvas, bar, sizeof bar / sizeof bar[0]);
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
    // A name shrinks before it is cut, so that more sessions can be told apart.
    bool large = glyph_measure(span_of(session->name), FONT_NAME) <= COMPACT_W;
    text_style_t name = {large ? FONT_NAME : FONT_BOLD, TEXT_PLAIN, COLOR_TEXT, COMPACT_MARGIN, COMPACT_W, false};
    text_draw_name(canvas, session->name, &name, large ? 19 : 24);
    draw_tile_status(canvas, session);
    draw_tile_bar(canvas, session);
    uint32_t rows = widget_inbox_count(dial);
    if (rows > 0) {
        draw_inbox_badge(canvas, (rect_t){COMPACT_RIGHT - 36, COMPACT_HEADING_Y, 38, 15}, rows);
    }
}
