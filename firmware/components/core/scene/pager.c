#include "pager.h"

// Text stays this close to the middle of the round panel.
#define SAFE_RADIUS 226

void pager_start(pager_t *pager, const page_format_t *format, uint16_t wanted, int top, int bottom) {
    *pager = (pager_t){
        .format = format, .wanted = wanted, .top = top, .bottom = bottom, .y = top, .options_page = UINT16_MAX};
}

uint16_t pager_pages(const pager_t *pager) {
    return (uint16_t)(pager->page + (pager->filled > 0 || pager->page == 0));
}

static void turn_page(pager_t *pager) {
    if (pager->filled > 0) {
        pager->page++;
        pager->y = pager->top;
        pager->filled = 0;
    }
}

static bool has_room(const pager_t *pager, int height) {
    return pager->filled < PAGE_LINES && pager->y + height <= pager->bottom;
}

static int line_height(const pager_t *pager, page_role_t role) {
    return scene_faces[pager->format->roles[role].font].height;
}

// Returns how far from the middle a line may reach on the round panel.
static int half_chord(int y, int height) {
    int rise = y < MIDDLE_Y - height / 2 ? MIDDLE_Y - y : y + height - MIDDLE_Y;
    int half = SAFE_RADIUS;
    while (half > 0 && half * half + rise * rise > SAFE_RADIUS * SAFE_RADIUS) {
        half--;
    }
    return half;
}

// Returns the style of a line where the pager has got to, indented.
static text_style_t style_here(const pager_t *pager, page_role_t role, int indent) {
    text_style_t style = page_style(pager->format, role);
    if (page_is_option(role)) {
        style.w -= pager->ticks ? pager->format->icon_w + 4 : 0;
    } else if (pager->format->round && !page_has_panel(role)) {
        int half = half_chord(pager->y, line_height(pager, role));
        int right = style.x + style.w < MIDDLE_X + half ? style.x + style.w : MIDDLE_X + half;
        style.x = style.x > MIDDLE_X - half ? style.x : MIDDLE_X - half;
        style.w = right - style.x;
    }
    style.x += indent;
    style.w -= indent;
    return style;
}

static void keep_line(pager_t *pager, page_role_t role, text_line_t line, const text_style_t *style, bool opens) {
    if (pager->page == pager->wanted) {
        pager->lines[pager->count++] = (page_line_t){.line = line,
                                                     .color = style->color,
                                                     .x = (int16_t)style->x,
                                                     .w = (int16_t)style->w,
                                                     .y = (int16_t)pager->y,
                                                     .role = (uint8_t)role,
                                                     .option = pager->option,
                                                     .centred = style->centred,
                                                     .opens = opens};
    }
    pager->filled++;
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

// An item's later lines start under the text after its bullet.
static int hanging_indent(const pager_t *pager, span_t item) {
    const int most = 72;
    span_t bullet = {item.bytes, 0};
    for (bool inked = false; bullet.size < item.size;) {
        bool blank = item.bytes[bullet.size++] == ' ';
        if (blank && inked) {
            break;
        }
        inked = !blank;
    }
    int width = glyph_measure(bullet, page_style(pager->format, ROLE_ITEM).font);
    return width < most ? width : most;
}

// Moves to where a record's next line goes, and returns whether that opens the record on its page.
static bool make_room(pager_t *pager, page_role_t role, bool opens) {
    const role_format_t *set = &pager->format->roles[role];
    int height = line_height(pager, role) + set->padding;
    // A heading stays with what it heads.
    int wanted = role == ROLE_HEADING && opens ? 2 * height + pager->format->gap : height;
    if (!has_room(pager, wanted + (opens ? set->padding : 0))) {
        turn_page(pager);
        opens = true;
    }
    if (opens) {
        pager->y = (pager->y > set->top ? pager->y : set->top) + set->padding;
    }
    return opens;
}

void pager_place(pager_t *pager, page_role_t role, span_t text) {
    int indent = role == ROLE_FOLDER || role == ROLE_BRANCH ? pager->format->icon_w : 0;
    int later_indent = role == ROLE_ITEM ? hanging_indent(pager, text) : indent;
    uint32_t color = page_style(pager->format, role).color;
    text_ink_t ink = INK_PLAIN;
    for (bool opens = true, starts_line = true; text.size > 0; opens = false, indent = later_indent) {
        opens = make_room(pager, role, opens);
        color = role == ROLE_DIFF && starts_line ? diff_color(text.bytes[0]) : color;
        text_style_t style = style_here(pager, role, indent);
        style.color = color;
        text_line_t line = text_break(&text, &style);
        line.ink = (uint8_t)ink;
        ink = style.mode == TEXT_RICH ? text_ink_after(line) : INK_PLAIN;
        keep_line(pager, role, line, &style, opens);
        pager->y += line_height(pager, role);
        pager->y += line.last ? pager->format->roles[role].padding + pager->format->gap : 0;
        starts_line = line.broken;
    }
}

static bool fits_line(span_t text, const text_style_t *style) {
    text_line_t line = text_break(&text, style);
    return line.last && !line.broken;
}

void pager_place_folder(pager_t *pager, span_t folder, span_t branch) {
    int icon = pager->format->icon_w;
    text_style_t style = style_here(pager, ROLE_FOLDER, icon);
    int folder_w = glyph_measure_spelled(folder, style.font, style.mode);
    int branch_w = glyph_measure_spelled(branch, style.font, style.mode);
    int spare = style.w - folder_w - icon * 3 / 2 - branch_w;
    if (folder.size == 0 || branch.size == 0 || spare < 0 || !fits_line(folder, &style) || !fits_line(branch, &style) ||
        pager->filled + 1 >= PAGE_LINES || !has_room(pager, line_height(pager, ROLE_FOLDER))) {
        branch.size = pager->format->round ? branch.size : 0;
        pager_place(pager, ROLE_FOLDER, folder);
        pager->y -= folder.size > 0 && branch.size > 0 ? pager->format->gap : 0;
        pager_place(pager, ROLE_BRANCH, branch);
        return;
    }
    style.x += style.centred ? spare / 2 : 0;
    style.centred = false;
    keep_line(pager, ROLE_FOLDER, (text_line_t){.text = folder, .last = true}, &style, true);
    style.x += folder_w + icon * 3 / 2;
    keep_line(pager, ROLE_BRANCH, (text_line_t){.text = branch, .last = true}, &style, true);
    pager->y += line_height(pager, ROLE_FOLDER) + pager->format->gap;
}

// The last line that fits keeps all the rest, which is cut as it is drawn.
void pager_place_reason(pager_t *pager, span_t text) {
    int height = line_height(pager, ROLE_REASON);
    for (; text.size > 0 && has_room(pager, height); pager->y += height) {
        text_style_t style = style_here(pager, ROLE_REASON, 0);
        span_t rest = text;
        text_line_t line = text_break(&text, &style);
        if (pager->filled + 1 == PAGE_LINES || !has_room(pager, 2 * height)) {
            line.text = rest;
        }
        keep_line(pager, ROLE_REASON, line, &style, true);
    }
    pager->cut = text.size > 0;
}

static int option_text_height(const pager_t *pager, page_role_t role, span_t text) {
    text_style_t style = style_here(pager, role, 0);
    return text_height(text, &style, PAGE_LINES);
}

// A hint follows its option with no gap, as the two share a box.
void pager_place_option(pager_t *pager, uint8_t option, span_t label, span_t hint) {
    const role_format_t *set = &pager->format->roles[ROLE_OPTION];
    label = label.size > 0 ? label : span_of(" ");
    int height =
        option_text_height(pager, ROLE_OPTION, label) + option_text_height(pager, ROLE_HINT, hint) + 2 * set->padding;
    int top = pager->top > set->top ? pager->top : set->top;
    if (!has_room(pager, height) && top + height <= pager->bottom) {
        turn_page(pager);
    }
    pager->option = option;
    pager_place(pager, ROLE_OPTION, label);
    if (hint.size > 0) {
        pager->y -= pager->format->gap + 2 * set->padding;
        pager_place(pager, ROLE_HINT, hint);
    }
    pager->options_page = pager->page < pager->options_page ? pager->page : pager->options_page;
    if (pager->page == pager->wanted) {
        pager->lines[pager->count - 1].ends = true;
    }
}
