// The compact inbox and Settings.
#include "compact.h"
#include "status.h"

#define LIST_Y 21
#define LIST_ROWS 3
#define LIST_ROW_H 35
#define LIST_PITCH 38
#define SETTING_ROWS 4
#define SETTING_ROW_H 25
#define LEVEL_STEP 20

// It comes last, so that the highlight starts on the first row.
static void draw_list_heading(canvas_t *canvas, const char *title, const char *note) {
    draw_text(canvas, span_of(title), FONT_LABEL, COMPACT_TITLE_X, COMPACT_HEADING_Y, COLOR_MUTED);
    text_style_t style = {FONT_LABEL, TEXT_PLAIN, COLOR_DISABLED, 0, glyph_measure(span_of(note), FONT_LABEL), false};
    style.w = style.w < COMPACT_MIDDLE ? style.w : COMPACT_MIDDLE;
    style.x = COMPACT_RIGHT - style.w;
    text_draw_name(canvas, note, &style, COMPACT_HEADING_Y);
    compact_close(canvas, true);
}

static rect_t list_row(int place) {
    return (rect_t){4, LIST_Y + place * LIST_PITCH, DIAL_COMPACT_WIDTH - 8, LIST_ROW_H};
}

static void draw_inbox_row(canvas_t *canvas, uint8_t index, rect_t rect) {
    const dial_session_t *session = &canvas->dial->sessions[index];
    char label[LIMIT_NAME_BYTES];
    compact_control(canvas, rect, 8, COLOR_CARD, (dial_control_t){DIAL_TAP_ROW, index},
                    glyph_spell(label, sizeof label, span_of(session->name), FONT_LABEL, TEXT_PLAIN));
    uint32_t color = fact_color(dial_state_of(session));
    phrase_t age = fact_row_age(canvas, session);
    int age_x = compact_note(canvas, age.text, rect.x + rect.w - 8, rect.y + 2, COLOR_MUTED);
    draw_box(canvas, (rect_t){rect.x + 8, rect.y + 7, 5, 5}, ROUND, color);
    text_style_t style = {FONT_LABEL, TEXT_PLAIN, color, rect.x + 17, age_x - 4 - (rect.x + 17), false};
    text_draw_name(canvas, session->name, &style, rect.y + 2);
    style = (text_style_t){FONT_TEXT, TEXT_PLAIN, COLOR_TEXT, rect.x + 8, rect.w - 14, false};
    status_text(canvas, session, fact_row_text(session), &style, rect.y + 16, 1);
}

// The rows on either side of the highlighted one are always drawn, so the highlight has somewhere to go.
void compact_inbox(canvas_t *canvas) {
    uint8_t rows[LIMIT_SESSIONS];
    int count = dial_rows(canvas->dial, rows);
    int at = canvas->cursor.tap == DIAL_TAP_CLOSE ? count - 1 : 0;
    for (int i = 0; i < count; i++) {
        at = canvas->cursor.tap == DIAL_TAP_ROW && canvas->cursor.argument == rows[i] ? i : at;
    }
    int first = at - 1 < count - LIST_ROWS ? at - 1 : count - LIST_ROWS;
    first = first > 0 ? first : 0;
    for (int i = first; i < count && i < first + LIST_ROWS; i++) {
        draw_inbox_row(canvas, rows[i], list_row(i - first));
    }
    if (count == 0) {
        draw_icon(canvas, ICON_MINI_INBOX, COMPACT_MIDDLE, 58, COLOR_DISABLED);
        compact_line(canvas, "Nothing new", FONT_TEXT, 80, COLOR_MUTED);
    }
    phrase_t position = fact_position("", (position_t){(uint32_t)at, (uint32_t)count});
    draw_list_heading(canvas, "Inbox", position.text);
}

void compact_settings(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    bool muted = dial->settings.muted;
    phrase_t brightness = phrase_number("", dial->settings.brightness, "%");
    const setting_t settings[SETTING_ROWS] = {
        {"Brightness", brightness.text, ICON_MINI_BRIGHTNESS, DIAL_TAP_BRIGHTNESS},
        {"Mute", muted ? "On" : "Off", muted ? ICON_MINI_MUTED : ICON_MINI_SOUND, DIAL_TAP_MUTE},
        {"Language", fact_language(dial), ICON_MINI_LANGUAGE, DIAL_TAP_LANGUAGE},
        {"Self-test", "", ICON_MINI_TICK, DIAL_TAP_SELFTEST},
    };
    for (int i = 0; i < SETTING_ROWS; i++) {
        rect_t rect = {4, LIST_Y + i * (SETTING_ROW_H + 3), DIAL_COMPACT_WIDTH - 8, SETTING_ROW_H};
        span_t name = span_of(settings[i].name);
        compact_control(canvas, rect, 8, COLOR_CARD, (dial_control_t){settings[i].tap, 0}, name);
        draw_icon(canvas, settings[i].icon, rect.x + 18, rect.y + rect.h / 2, COLOR_ACCENT);
        draw_text(canvas, name, FONT_TEXT, rect.x + 35, rect.y + 4, COLOR_TEXT);
        compact_note(canvas, settings[i].value, rect.x + rect.w - 10, rect.y + 6, COLOR_MUTED);
    }
    draw_list_heading(canvas, "Settings", dial->device.version);
}

void compact_brightness(canvas_t *canvas) {
    int percent = canvas->dial->settings.brightness;
    if (canvas->first_leads) {
        canvas->first_leads = false;
        canvas->cursor = (dial_control_t){DIAL_TAP_SLIDER, (uint8_t)(percent - percent % LEVEL_STEP)};
    }
    phrase_t value = phrase_number("", (uint32_t)percent, "%");
    compact_line(canvas, value.text, FONT_TITLE, 26, COLOR_TEXT);
    rect_t rect = {8, 86, 40, 34};
    for (int level = LEVEL_STEP; level <= 100; level += LEVEL_STEP, rect.x += rect.w + 6) {
        phrase_t label = phrase_number("", (uint32_t)level, "");
        compact_control(canvas, rect, 8, level <= percent ? COLOR_BRIGHTNESS : COLOR_CARD,
                        (dial_control_t){DIAL_TAP_SLIDER, (uint8_t)level}, span_of(label.text));
        draw_centred(canvas, label.text, FONT_LABEL, rect, COLOR_WHITE);
    }
    draw_list_heading(canvas, "Brightness", "");
}
