// The pages of an approval and of its Always confirmation.
#include "pager.h"
#include "screens.h"

#define PAGE_TOP 86
#define PAGE_BOTTOM 316
#define RECORD_GAP 5
#define RECORD_SPREAD 6
#define PANEL_W 372
#define PANEL_PADDING 8
#define FOLDER_INDENT 26

static text_style_t record_style(char tag) {
    switch (tag) {
    case CARD_TITLE:
        return (text_style_t){FONT_STRONG, TEXT_PROSE, COLOR_TEXT, MIDDLE_X - 168, 336, true};
    case CARD_NOTE:
        return (text_style_t){FONT_SMALL, TEXT_PROSE, COLOR_YELLOW, MIDDLE_X - 168, 336, true};
    case CARD_FOLDER:
        return (text_style_t){FONT_SMALL,          TEXT_EXACT, COLOR_MUTED, MIDDLE_X - 168 + FOLDER_INDENT,
                              336 - FOLDER_INDENT, true};
    default:
        return (text_style_t){FONT_MONO, TEXT_EXACT, COLOR_TEXT, MIDDLE_X - 174, 351, false};
    }
}

static int record_padding(char tag) {
    return pager_has_panel(tag) ? PANEL_PADDING : 0;
}

static int records_on_page(const pager_t *pager) {
    int records = 0;
    for (int i = 0; i < pager->count; i++) {
        records += pager->lines[i].opens;
    }
    return records;
}

// An indent shows only against the panel's edge, so an indented line is never centred.
static bool is_one_liner(const page_line_t *placed) {
    return placed->tag != CARD_DIFF && placed->opens && placed->line.last && placed->line.text.bytes[0] != ' ';
}

static void draw_panel(canvas_t *canvas, const pager_t *pager, int first, int y) {
    int height = pager_record_lines(pager, first) * scene_faces[FONT_MONO].height + 2 * PANEL_PADDING;
    draw_box(canvas, rect_centred(y - PANEL_PADDING, PANEL_W, height), 18, COLOR_SHEET);
}

position_t screen_approval(canvas_t *canvas) {
    static const page_format_t format = {PAGE_TOP, PAGE_BOTTOM, RECORD_GAP, record_style, record_padding};
    pager_t pager;
    pager_start(&pager, &format, canvas->dial);
    dial_extent_t extent = pager_place_approval(&pager, canvas->dial);
    canvas->scene->extent = extent;
    canvas->splits = PAGE_LINES;

    // A page with room to spare spreads its records a little and sits in the middle.
    int spare = PAGE_BOTTOM - pager.bottom;
    int spread = spare / PAGE_LINES < RECORD_SPREAD ? spare / PAGE_LINES : RECORD_SPREAD;
    int shift = spare / 2 - spread * (records_on_page(&pager) + 1) / 2;
    for (int i = 0; i < pager.count; i++) {
        const page_line_t *placed = &pager.lines[i];
        shift += placed->opens ? spread : 0;
        int y = placed->y + shift;
        if (placed->opens && pager_has_panel(placed->tag)) {
            draw_panel(canvas, &pager, i, y);
        }
        text_style_t style = record_style(placed->tag);
        style.color = placed->color;
        style.centred = style.centred || (pager.wanted == 0 && is_one_liner(placed));
        int x = text_draw_line(canvas, placed->line, &style, y);
        if (placed->opens && placed->tag == CARD_FOLDER) {
            draw_icon(canvas, ICON_FOLDER, x - FOLDER_INDENT + 10, y + 13, COLOR_MUTED);
        }
    }
    return (position_t){pager.wanted, extent.pages};
}
