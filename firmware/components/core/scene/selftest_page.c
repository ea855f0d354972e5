// The self-test's pages, for the round panel and the compact one.
#include "compact.h"
#include "phrase.h"
#include "screens.h"

#define REPORT_COMMAND "agent-dial doctor --board"

// Where each piece goes on one kind of panel.
typedef struct {
    bool round;
    int middle, width; // of the text
    scene_font_t font;
    int text_y, text_lines;
    rect_t picture;
    int results_y, results_pitch;
} layout_t;

static const layout_t round_layout = {true, MIDDLE_X, 300, FONT_SMALL, 112, 3, {MIDDLE_X - 132, 204, 264, 56}, 104, 32};
static const layout_t compact_layout = {false, COMPACT_MIDDLE, 216, FONT_TEXT, 22, 3, {30, 80, 180, 24}, 20, 15};

static const char *const titles[] = {"Panel",      "Touch",   "Buttons", "Speaker",
                                     "Microphone", "Battery", "Wi-Fi",   "Self-test"};

static const char *describe_network(const dial_t *dial) {
    static const char *const texts[] = {
        [DIAL_NETWORK_UNSET] = "No network is stored. Give it one with agent-dial wifi.",
        [DIAL_NETWORK_JOINED] = "It has joined its network.",
        [DIAL_NETWORK_AWAY] = "It has not joined its network. agent-dial status says why.",
        [DIAL_NETWORK_FAILED] = "The radio did not start. Charge the board, then switch it off and on."};
    return texts[dial->device.network];
}

static const char *instruction(const dial_t *dial, const layout_t *layout) {
    switch (dial->selftest.step) {
    case SELFTEST_PANEL:
        return "Do you see red, green and blue, in that order, and a white mark at all four edges?";
    case SELFTEST_TOUCH:
        return "Tap the orange dot.";
    case SELFTEST_BUTTONS:
        if (dial->device.form == DIAL_FORM_KEYBOARD) {
            return "Move the ring to the blue button with the right arrow key, then press Enter.";
        }
        if (!layout->round) {
            return "Move the ring to the blue button with B, on the side, then press A.";
        }
        return dial->selftest.progress == 0 ? "Click the left pusher." : "Click the right pusher.";
    case SELFTEST_SPEAKER:
        return "Do you hear beeps?";
    case SELFTEST_MICROPHONE:
        return "Speak. Does the bar follow your voice? Nothing is kept.";
    case SELFTEST_BATTERY:
        if (dial->device.battery < 0) {
            return "There is no reading from the battery.";
        }
        return dial->device.charging ? "It is charging." : "It gives a reading.";
    default:
        return describe_network(dial);
    }
}

// A shifted picture loses one of these.
static void draw_edge_marks(canvas_t *canvas, const layout_t *layout) {
    int width = layout->round ? DIAL_WIDTH : DIAL_COMPACT_WIDTH;
    int height = layout->round ? DIAL_HEIGHT : DIAL_COMPACT_HEIGHT;
    int inset = layout->round ? 3 : 0;
    int thick = layout->round ? 4 : 2;
    int x = (layout->round ? width / 2 : width * 7 / 8) - 15; // clear of the ring on a compact panel's buttons
    draw_box(canvas, (rect_t){x, inset, 30, thick}, 0, COLOR_WHITE);
    draw_box(canvas, (rect_t){x, height - inset - thick, 30, thick}, 0, COLOR_WHITE);
    draw_box(canvas, (rect_t){inset, height / 2 - 15, thick, 30}, 0, COLOR_WHITE);
    draw_box(canvas, (rect_t){width - inset - thick, height / 2 - 15, thick, 30}, 0, COLOR_WHITE);
}

static void draw_colors(canvas_t *canvas, rect_t rect) {
    rect.w /= 3;
    for (uint32_t color = 0xFF0000; color != 0; color >>= 8, rect.x += rect.w) {
        draw_box(canvas, rect, 0, color);
    }
}

static void draw_meter(canvas_t *canvas, rect_t rect, int percent) {
    const int radius = 4;
    draw_box(canvas, rect, radius, COLOR_TRACK);
    rect.w = 2 * radius + (rect.w - 2 * radius) * percent / 100;
    draw_box(canvas, rect, radius, COLOR_PRIMARY);
}

// They lie towards the four edges, where a touch panel is most often off.
static void draw_touch_target(canvas_t *canvas, uint8_t index) {
    static const rect_t places[SELFTEST_TOUCH_TARGETS] = {
        {24, 203, 60, 60}, {384, 203, 60, 60}, {204, 386, 60, 60}, {204, 160, 60, 60}};
    draw_control(canvas, draw_box(canvas, places[index], ROUND, COLOR_ORANGE), (dial_control_t){DIAL_TAP_TARGET, index},
                 span_of("Dot"));
}

// The one to press comes second, so the highlight has to be moved to it.
static void draw_key_target(canvas_t *canvas, uint8_t index) {
    rect_t rect = {COMPACT_MIDDLE - 20, 80, 40, 24};
    const char *label = index == 0 ? "1" : "2";
    compact_control(canvas, rect, 8, COLOR_PRIMARY, (dial_control_t){DIAL_TAP_TARGET, index}, span_of(label));
    draw_centred(canvas, label, FONT_BOLD, rect, COLOR_WHITE);
}

static void draw_picture(canvas_t *canvas, const layout_t *layout) {
    const dial_t *dial = canvas->dial;
    uint8_t step = dial->selftest.step;
    if (step == SELFTEST_PANEL) {
        draw_colors(canvas, layout->picture);
    } else if (step == SELFTEST_TOUCH) {
        draw_touch_target(canvas, dial->selftest.progress);
    } else if (step == SELFTEST_BUTTONS && !layout->round) {
        draw_key_target(canvas, dial->selftest.progress);
    } else if (step == SELFTEST_MICROPHONE) {
        draw_meter(canvas, layout->picture, dial->voice.level * 100 / UINT8_MAX);
    } else if (step == SELFTEST_BATTERY && dial->device.battery >= 0) {
        phrase_t charge = phrase_number("", (uint32_t)dial->device.battery, "%");
        draw_meter(canvas, layout->picture, dial->device.battery);
        draw_centred(canvas, charge.text, layout->font, layout->picture, COLOR_WHITE);
    }
}

static void draw_buttons(canvas_t *canvas, const layout_t *layout) {
    uint8_t step = canvas->dial->selftest.step;
    button_t buttons[] = {{"Yes", DIAL_TAP_YES, COLOR_PRIMARY, COLOR_WHITE}, {"No", DIAL_TAP_NO, COLOR_NO, COLOR_TEXT}};
    size_t count = 1;
    if (step == SELFTEST_TOUCH || step == SELFTEST_BUTTONS) {
        buttons[0] = buttons[1];
        buttons[0].label = "It does not work";
    } else if (step >= SELFTEST_BATTERY) {
        buttons[0].label = "Next";
    } else {
        count = 2;
    }
    if (!layout->round) {
        compact_bar(canvas, buttons, count);
    } else if (count == 1) {
        widget_button(canvas, buttons, rect_centred(300, 240, 60), FONT_BODY, true);
    } else {
        widget_button(canvas, &buttons[1], (rect_t){MIDDLE_X - 136, 300, 128, 60}, FONT_BODY, true);
        widget_button(canvas, &buttons[0], (rect_t){MIDDLE_X + 8, 300, 128, 60}, FONT_BODY, true);
    }
}

static void draw_results(canvas_t *canvas, const layout_t *layout) {
    static const struct {
        const char *text;
        uint32_t color;
    } verdicts[] = {[SELFTEST_SKIPPED] = {"Not tested", COLOR_MUTED},
                    [SELFTEST_PASSED] = {"Works", COLOR_SUCCESS},
                    [SELFTEST_FAILED] = {"Failed", COLOR_RED}};
    int y = layout->results_y;
    int half = layout->width * 2 / 5;
    for (size_t part = 0; part < SELFTEST_PARTS; part++) {
        if (part != SELFTEST_TOUCH || layout->round) {
            uint8_t result = canvas->dial->selftest.results[part];
            span_t verdict = span_of(verdicts[result].text);
            draw_text(canvas, span_of(titles[part]), layout->font, layout->middle - half, y, COLOR_TEXT);
            draw_text(canvas, verdict, layout->font, layout->middle + half - glyph_measure(verdict, layout->font), y,
                      verdicts[result].color);
            y += layout->results_pitch;
        }
    }
    text_style_t style = {layout->round ? FONT_SMALL : FONT_LABEL, TEXT_PLAIN,    COLOR_MUTED,
                          layout->middle - layout->width / 2,      layout->width, true};
    if (layout->round) {
        text_draw_cut(canvas, span_of("For a report, run"), &style, y + 8, 1);
        y += scene_faces[style.font].height;
    }
    text_draw_cut(canvas, span_of(layout->round ? REPORT_COMMAND : "Report: " REPORT_COMMAND), &style, y + 8, 1);
}

void screen_selftest(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    const layout_t *layout = dial->device.form == DIAL_FORM_ROUND ? &round_layout : &compact_layout;
    uint8_t step = dial->selftest.step;
    if (step == SELFTEST_PANEL) {
        draw_edge_marks(canvas, layout);
    }
    if (step == SELFTEST_PARTS) {
        draw_results(canvas, layout);
    } else {
        text_style_t style = {layout->font,  TEXT_PLAIN, COLOR_TEXT, layout->middle - layout->width / 2,
                              layout->width, true};
        text_draw_cut(canvas, span_of(instruction(dial, layout)), &style, layout->text_y, layout->text_lines);
        draw_buttons(canvas, layout);
        draw_picture(canvas, layout);
    }
    if (layout->round) {
        widget_close(canvas, true);
        widget_heading(canvas, titles[step]);
    } else {
        draw_text(canvas, span_of(titles[step]), FONT_LABEL, COMPACT_TITLE_X, COMPACT_HEADING_Y, COLOR_MUTED);
        compact_close(canvas, true);
    }
}
