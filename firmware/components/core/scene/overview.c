#include "phrase.h"
#include "screens.h"
#include "text.h"
#include "widgets.h"

static void draw_battery(canvas_t *canvas, const dial_device_t *device) {
    static const scene_icon_t icons[] = {ICON_BATTERY, ICON_BATTERY_HALF, ICON_BATTERY_LOW, ICON_CHARGING};
    scene_icon_t icon = icons[fact_battery(device)];
    uint32_t color = icon == ICON_BATTERY_LOW ? COLOR_RED : COLOR_MUTED;
    phrase_t percent = phrase_number("", (uint32_t)device->battery, "%");
    int x = MIDDLE_X - (30 + glyph_measure(span_of(percent.text), FONT_SMALL)) / 2;
    draw_icon(canvas, icon, x + 12, 43, device->charging ? COLOR_SUCCESS : color);
    draw_text(canvas, span_of(percent.text), FONT_SMALL, x + 30, 30, color);
}

static void draw_advice(canvas_t *canvas, scene_icon_t icon, const char *title, const char *hint, const char *command) {
    draw_icon(canvas, icon, MIDDLE_X, 114, COLOR_DISABLED);
    draw_centred(canvas, title, FONT_TITLE, rect_centred(154, 0, 48), COLOR_TEXT);
    draw_centred(canvas, hint, FONT_SMALL, rect_centred(210, 0, 26), COLOR_MUTED);
    rect_t chip = rect_centred(244, glyph_measure(span_of(command), FONT_MONO) + 32, 42);
    draw_box(canvas, chip, 14, COLOR_SHEET);
    draw_centred(canvas, command, FONT_MONO, chip, COLOR_ACCENT);
}

void screen_no_sessions(canvas_t *canvas) {
    draw_advice(canvas, ICON_TERMINAL, "No sessions", "Start a coding agent. First time? Run", "agent-dial install");
}

static void draw_session_count(canvas_t *canvas, int count) {
    phrase_t number = phrase_number("", (uint32_t)count, "");
    span_t word = span_of(count == 1 ? "session" : "sessions");
    int width = glyph_measure(span_of(number.text), FONT_NUMERALS) + 12 + glyph_measure(word, FONT_TITLE);
    int x = draw_text(canvas, span_of(number.text), FONT_NUMERALS, MIDDLE_X - width / 2, 118, COLOR_TEXT);
    int y = 118 + scene_faces[FONT_NUMERALS].baseline - scene_faces[FONT_TITLE].baseline;
    draw_text(canvas, word, FONT_TITLE, x + 12, y, COLOR_TEXT);
}

static void draw_sessions(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    tally_t tally = fact_tally(dial);
    scene_node_t *area = draw_box(canvas, rect_centred(100, 352, 196), 40, COLOR_BLACK);
    draw_control(canvas, area, (dial_control_t){DIAL_TAP_TILE, 0}, span_of("Next"));
    draw_session_count(canvas, dial->count);

    rect_t line = rect_centred(198, 0, 34);
    if (tally.working > 0 || tally.waiting == 0) {
        phrase_t busy = phrase_number("", tally.working, " working");
        draw_centred(canvas, tally.working > 0 ? busy.text : "All idle", FONT_BODY, line,
                     tally.working > 0 ? COLOR_WORKING : COLOR_MUTED);
        line.y += line.h;
    }
    if (tally.waiting > 0) {
        phrase_t asking = phrase_number("", tally.waiting, " waiting for you");
        draw_centred(canvas, asking.text, FONT_BODY, line, COLOR_YELLOW);
        line.y += line.h;
    }
    widget_session_dots(canvas, MIDDLE_X, line.y + 14, 8, DIAL_NONE);
}

static void draw_inbox_button(canvas_t *canvas) {
    static const button_t inbox = {"Inbox", DIAL_TAP_INBOX, COLOR_TRACK, COLOR_TEXT};
    widget_icon_button(canvas, &inbox, (rect_t){79, 308, 64, 64}, ICON_BELL, true);
    uint32_t count = widget_inbox_count(canvas->dial);
    if (count > 0) {
        phrase_t number = phrase_number("", count, "");
        rect_t badge = {123, 300, count < 10 ? 28 : 36, 28};
        draw_box(canvas, badge, ROUND, COLOR_PRIMARY);
        draw_centred(canvas, number.text, FONT_SMALL, badge, COLOR_WHITE);
    }
}

void screen_overview(canvas_t *canvas) {
    static const button_t settings = {"Settings", DIAL_TAP_SETTINGS, COLOR_TRACK, COLOR_TEXT};
    const dial_t *dial = canvas->dial;
    if (dial->device.battery >= 0) {
        draw_battery(canvas, &dial->device);
    }
    if (dial->count > 0) {
        draw_sessions(canvas);
    } else if (dial_is_connected(dial)) {
        screen_no_sessions(canvas);
    } else {
        draw_advice(canvas, ICON_UNPLUGGED, "Not connected", "Plug in and start a coding agent, or run",
                    "agent-dial doctor");
    }
    draw_inbox_button(canvas);
    widget_voice_button(canvas, (rect_t){190, 346, 88, 88}, dial->count > 0);
    widget_icon_button(canvas, &settings, (rect_t){325, 308, 64, 64}, ICON_SETTINGS, true);
}
