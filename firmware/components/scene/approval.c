// The pages of an approval and of its Always confirmation. One pass breaks the whole card into lines, counts the pages
// and keeps the lines of the one on show.
#include "screens.h"
#include "text.h"

#define PAGE_TOP 86
#define PAGE_BOTTOM 316
#define PAGE_LINES 8
#define RECORD_GAP 5
#define RECORD_SPREAD 6
#define PANEL_W 372
#define PANEL_PADDING 8
#define FOLDER_INDENT 26

typedef struct {
    text_line_t line;
    uint32_t color;
    int16_t y;
    char tag;
    bool opens; // it is the first of its record on this page
} page_line_t;

typedef struct {
    page_line_t lines[PAGE_LINES]; // of the wanted page
    int count;
    int bottom; // of the wanted page's content
    uint16_t wanted;
    uint16_t page; // being filled
    int y;
    int filled; // lines on that page
} pager_t;

static bool has_panel(char tag) {
    return tag == CARD_BODY || tag == CARD_DIFF || tag == CARD_ALWAYS;
}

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

static uint32_t diff_color(char first) {
    switch (first) {
    case '+':
        return COLOR_SUCCESS;
    case '-':
        return COLOR_RED;
    case '@':
        return COLOR_ACCENT;
    default:
        return COLOR_MUTED;
    }
}

static void turn_page(pager_t *pager) {
    if (pager->y > PAGE_TOP) {
        pager->page++;
        pager->y = PAGE_TOP;
        pager->filled = 0;
    }
}

static void place_record(pager_t *pager, char tag, span_t text) {
    text_style_t style = record_style(tag);
    int height = scene_faces[style.font].height;
    int padding = has_panel(tag) ? PANEL_PADDING : 0;
    bool opens = true;
    bool starts_line = true;
    while (text.size > 0) {
        if (tag == CARD_DIFF && starts_line) {
            style.color = diff_color(text.bytes[0]);
        }
        text_line_t line = text_break(&text, &style);
        if (pager->filled == PAGE_LINES || pager->y + (opens ? padding : 0) + height + padding > PAGE_BOTTOM) {
            turn_page(pager);
            opens = true;
        }
        pager->y += opens ? padding : 0;
        if (pager->page == pager->wanted) {
            pager->lines[pager->count++] = (page_line_t){line, style.color, (int16_t)pager->y, tag, opens};
            pager->bottom = pager->y + height + padding;
        }
        pager->y += height + (line.last ? padding + RECORD_GAP : 0);
        pager->filled++;
        opens = false;
        starts_line = line.broken;
    }
}

// Places every record that has one of these tags, in the order of the tags.
static void place_records(pager_t *pager, span_t card, const char *tags) {
    for (; *tags != '\0'; tags++) {
        card_record_t record;
        for (span_t rest = card; card_next(&rest, &record);) {
            if (record.tag == *tags) {
                place_record(pager, record.tag, record.text);
            }
        }
    }
}

static uint16_t pages_placed(const pager_t *pager) {
    return (uint16_t)(pager->page + (pager->y > PAGE_TOP || pager->page == 0));
}

// The folder comes before the command, as in a shell, so the last required page ends with the command's own end.
static dial_extent_t paginate(pager_t *pager, const dial_t *dial) {
    static const char required[] = {CARD_TITLE, CARD_FOLDER, CARD_NOTE, CARD_BODY, '\0'};
    static const char rule[] = {CARD_ALWAYS, '\0'};
    static const char diff[] = {CARD_DIFF, '\0'};
    span_t card = dial_card_text(dial);
    dial_extent_t extent = {0};
    if (dial->card.confirming) {
        place_record(pager, CARD_TITLE, span_of("Always allow this?"));
    }
    place_records(pager, card, dial->card.confirming ? rule : required);
    extent.required_pages = pages_placed(pager);
    if (!dial->card.confirming) {
        turn_page(pager);
        place_records(pager, card, diff);
    }
    extent.pages = pages_placed(pager);
    return extent;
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
    int lines = 1;
    while (first + lines < pager->count && !pager->lines[first + lines].opens) {
        lines++;
    }
    int height = lines * scene_faces[FONT_MONO].height + 2 * PANEL_PADDING;
    draw_box(canvas, rect_centred(y - PANEL_PADDING, PANEL_W, height), 18, COLOR_SHEET);
}

position_t screen_approval(canvas_t *canvas) {
    pager_t pager = {.wanted = canvas->dial->card.page, .y = PAGE_TOP};
    dial_extent_t extent = paginate(&pager, canvas->dial);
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
        if (placed->opens && has_panel(placed->tag)) {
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
