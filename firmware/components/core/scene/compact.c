#include "compact.h"

#include "screens.h"

#define RING 2
#define BAR_GAP 5
#define DISABLED_PERCENT 55

void compact_screen(canvas_t *canvas) {
    static void (*const screens[])(canvas_t *) = {
        [DIAL_OVERVIEW] = compact_overview, [DIAL_AGENT] = compact_tile,      [DIAL_QUESTION] = compact_card,
        [DIAL_INBOX] = compact_inbox,       [DIAL_CONFIRM] = compact_confirm, [DIAL_VOICE] = compact_voice,
        [DIAL_SETTINGS] = compact_settings, [DIAL_ANSWER] = compact_answer,
    };
    const dial_t *dial = canvas->dial;
    if (dial->cursor.view == dial->view) {
        canvas->cursor = dial->cursor.control;
    }
    // Nothing on a card is highlighted until the person moves there.
    canvas->first_leads = canvas->cursor.tap == DIAL_TAP_NONE && !dial_shows_pages(dial);
    if (dial->draft.open && dial_may_be_covered(dial)) {
        compact_draft(canvas);
    } else if (dial->selftest.running) {
        screen_selftest(canvas);
    } else {
        (dial->brightness_page ? compact_brightness : screens[dial->screen])(canvas);
    }
}

bool compact_has_keyboard(const canvas_t *canvas) {
    return canvas->dial->device.form == DIAL_FORM_KEYBOARD;
}

text_style_t compact_centred(scene_font_t font, uint32_t color) {
    return (text_style_t){font, TEXT_PLAIN, color, COMPACT_MARGIN, COMPACT_W, true};
}

void compact_line(canvas_t *canvas, const char *text, scene_font_t font, int y, uint32_t color) {
    text_style_t style = compact_centred(font, color);
    text_draw_name(canvas, text, &style, y);
}

int compact_note(canvas_t *canvas, const char *text, int x, int y, uint32_t color) {
    x -= glyph_measure(span_of(text), FONT_LABEL);
    draw_text(canvas, span_of(text), FONT_LABEL, x, y, color);
    return x;
}

void compact_control(canvas_t *canvas, rect_t rect, int radius, uint32_t fill, dial_control_t control, span_t label) {
    scene_t *scene = canvas->scene;
    bool pointed = canvas->cursor.tap == control.tap && canvas->cursor.argument == control.argument;
    bool highlighted = scene->highlight == 0 && (pointed || canvas->first_leads);
    if (highlighted) {
        rect_t ring = {rect.x - RING, rect.y - RING, rect.w + 2 * RING, rect.h + 2 * RING};
        draw_box(canvas, ring, radius + RING, COLOR_WHITE);
    }
    draw_control(canvas, draw_box(canvas, rect, radius, fill), control, label);
    if (highlighted && !scene->overflowed) {
        scene->highlight = (uint8_t)scene->count;
    }
}

static uint32_t faded(uint32_t color, bool enabled) {
    return enabled ? color : color_blend(color, COLOR_BLACK, DISABLED_PERCENT);
}

static void draw_compact_pill(canvas_t *canvas, const button_t *button, rect_t rect, bool enabled) {
    if (enabled) {
        compact_control(canvas, rect, ROUND, button->fill, (dial_control_t){button->tap, 0}, span_of(button->label));
    } else {
        draw_box(canvas, rect, ROUND, faded(button->fill, false));
    }
}

void compact_button(canvas_t *canvas, const button_t *button, rect_t rect, bool enabled) {
    draw_compact_pill(canvas, button, rect, enabled);
    draw_centred(canvas, button->label, FONT_LABEL, rect, faded(button->ink, enabled));
}

// Each gets the same room around its label, up to a point, and the row is centred.
void compact_bar(canvas_t *canvas, const button_t *buttons, size_t count) {
    const int most_padding = 36;
    int shown = 0;
    int width = -BAR_GAP;
    for (const button_t *button = buttons; button < buttons + count; button++) {
        if (button->label != NULL) {
            shown++;
            width += glyph_measure(span_of(button->label), FONT_LABEL) + BAR_GAP;
        }
    }
    int padding = shown > 0 ? (COMPACT_W - width) / shown : 0;
    padding = padding < most_padding ? padding : most_padding;
    rect_t rect = {COMPACT_MIDDLE - (width + shown * padding) / 2, COMPACT_BAR_Y, 0, COMPACT_BAR_H};
    for (const button_t *button = buttons; button < buttons + count; button++) {
        if (button->label != NULL) {
            rect.w = glyph_measure(span_of(button->label), FONT_LABEL) + padding;
            compact_button(canvas, button, rect, true);
            rect.x += rect.w + BAR_GAP;
        }
    }
}

void compact_close(canvas_t *canvas, bool enabled) {
    static const button_t close = {"Close", DIAL_TAP_CLOSE, COLOR_CARD, COLOR_TEXT};
    rect_t rect = {4, COMPACT_HEADING_Y, 20, 14};
    draw_compact_pill(canvas, &close, rect, enabled);
    draw_icon(canvas, ICON_MINI_CLOSE, rect.x + rect.w / 2, rect.y + rect.h / 2, faded(close.ink, enabled));
}

void compact_toast(canvas_t *canvas) {
    const int padding = 7;
    const int most_lines = 4;
    span_t text = span_of(canvas->dial->toast);
    text_style_t style = {FONT_TEXT, TEXT_PLAIN, COLOR_TEXT, COMPACT_MARGIN + padding, COMPACT_W - 2 * padding, true};
    int width = glyph_measure(text, style.font) + GLYPH_BREAK_WIDTH;
    rect_t box = {.w = (width < style.w ? width : style.w) + 2 * padding,
                  .h = text_height(text, &style, most_lines) + 2 * padding};
    box.x = COMPACT_MIDDLE - box.w / 2;
    box.y = COMPACT_BAR_Y - 5 - box.h;
    draw_box(canvas, box, 9, COLOR_CARD)->edge = COLOR_DISABLED;
    text_draw_cut(canvas, text, &style, box.y + padding, most_lines);
}
