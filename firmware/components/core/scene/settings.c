#include "phrase.h"
#include "screens.h"
#include "text.h"
#include "widgets.h"

#define SETTING_H 55
#define SETTING_PITCH 60

static void draw_setting(canvas_t *canvas, const setting_t *setting, int y) {
    rect_t rect = {COLUMN_X, y, COLUMN_W, SETTING_H};
    widget_column_control(canvas, draw_box(canvas, rect, 22, COLOR_SHEET), rect, (dial_control_t){setting->tap, 0},
                          span_of(setting->name));
    draw_icon(canvas, setting->icon, rect.x + 33, y + SETTING_H / 2, COLOR_ACCENT);
    int baseline = y + SETTING_H / 2 + 9;
    draw_text(canvas, span_of(setting->name), FONT_BODY, rect.x + 62, baseline - scene_faces[FONT_BODY].baseline,
              COLOR_TEXT);
    span_t value = span_of(setting->value);
    draw_text(canvas, value, FONT_SMALL, rect.x + rect.w - 20 - glyph_measure(value, FONT_SMALL),
              baseline - scene_faces[FONT_SMALL].baseline, COLOR_MUTED);
}

void screen_settings(canvas_t *canvas) {
    const dial_settings_t *now = &canvas->dial->settings;
    phrase_t brightness = phrase_number("", now->brightness, "%");
    const setting_t settings[] = {
        {"Brightness", brightness.text, ICON_BRIGHTNESS, DIAL_TAP_BRIGHTNESS},
        {"Mute", now->muted ? "On" : "Off", now->muted ? ICON_MUTED : ICON_SOUND, DIAL_TAP_MUTE},
        {"Language", fact_language(canvas->dial), ICON_LANGUAGE, DIAL_TAP_LANGUAGE},
        {"Swipe", now->swipe_reversed ? "Reversed" : "Natural", ICON_SWIPE, DIAL_TAP_SWIPE},
        {"Calibrate touch", "", ICON_CALIBRATE, DIAL_TAP_CALIBRATE},
        {"Self-test", "", ICON_OVERVIEW, DIAL_TAP_SELFTEST},
    };
    int count = (int)(sizeof settings / sizeof settings[0]);
    widget_close(canvas, true);
    widget_heading(canvas, "Settings");
    int y = widget_column_begin(canvas, (count - 1) * SETTING_PITCH + SETTING_H + 4) + 4;
    for (int i = 0; i < count; i++) {
        draw_setting(canvas, &settings[i], y + i * SETTING_PITCH);
    }
    widget_column_end(canvas);

    text_style_t footer = text_centred(FONT_SMALL, 170, COLOR_DISABLED);
    text_draw_name(canvas, "Agent Dial", &footer, 390);
    text_draw_name(canvas, canvas->dial->device.version, &footer, 414);
}
