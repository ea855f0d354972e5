#include "screens.h"
#include "status.h"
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
    draw_icon(canvas, icon, MIDDLE_X, 124, COLOR_DISABLED);
    draw_centred(canvas, title, FONT_TITLE, rect_centred(154, 0, 48), COLOR_TEXT);
    draw_centred(canvas, hint, FONT_SMALL, rect_centred(210, 0, 26), COLOR_MUTED);
    if (command == NULL) {
        return;
    }
    rect_t chip = rect_centred(244, glyph_measure(span_of(command), FONT_MONO) + 32, 42);
    draw_box(canvas, chip, 14, COLOR_SHEET);
    draw_centred(canvas, command, FONT_MONO, chip, COLOR_ACCENT);
}

static void draw_session_count(canvas_t *canvas, uint32_t count, int y) {
    phrase_t number = phrase_number("", count, "");
    span_t word = span_of(count == 1 ? "session" : "sessions");
    int width = glyph_measure(span_of(number.text), FONT_NUMERALS) + 12 + glyph_measure(word, FONT_TITLE);
    int x = draw_text(canvas, span_of(number.text), FONT_NUMERALS, MIDDLE_X - width / 2, y, COLOR_TEXT);
    y += scene_faces[FONT_NUMERALS].baseline - scene_faces[FONT_TITLE].baseline;
    draw_text(canvas, word, FONT_TITLE, x + 12, y, COLOR_TEXT);
}

static void draw_sessions(canvas_t *canvas) {
    scene_node_t *area = draw_box(canvas, rect_centred(100, 352, 196), 40, COLOR_BLACK);
    draw_control(canvas, area, (dial_control_t){DIAL_TAP_TILE, 0}, span_of("Next"));
    draw_session_count(canvas, dial_tally(canvas->dial).sessions, 102);
    text_style_t style = text_centred(FONT_BODY, 420, COLOR_TEXT);
    widget_session_dots(canvas, MIDDLE_X, status_tally(canvas, &style, 178) + 12, 8, DIAL_NONE);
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
    } else if (dial_is_connected(dial) && dial->had_session) {
        draw_advice(canvas, ICON_TERMINAL, "No sessions", "Nothing needs you", NULL);
    } else if (dial_is_connected(dial)) {
        draw_advice(canvas, ICON_TERMINAL, "No sessions", "Start a coding agent. First time? Run",
                    "agent-dial install");
    } else {
        draw_advice(canvas, ICON_UNPLUGGED, "Not connected", "Plug in and start a coding agent, or run",
                    "agent-dial doctor");
    }
    label_t quota = fact_quota(canvas);
    text_style_t style = text_centred(FONT_SMALL, 300, quota.color);
    text_draw_name(canvas, quota.words.text, &style, 68);
    draw_inbox_button(canvas);
    widget_voice_button(canvas, (rect_t){190, 346, 88, 88}, dial->count > 0);
    widget_icon_button(canvas, &settings, (rect_t){325, 308, 64, 64}, ICON_SETTINGS, true);
}
