#include "page.h"

#include "compact.h"

// The most that a card's heading and buttons take, on any panel.
#define FRAME_NODES 20

// Returns the last line on this page of the record or the option that a line starts.
static const page_line_t *last_in_box(const pager_t *pager, const page_line_t *line) {
    while (line + 1 < pager->lines + pager->count && (!line[1].opens || line[1].role == ROLE_HINT)) {
        line++;
    }
    return line;
}

static rect_t box_around(const pager_t *pager, const page_line_t *first, int x, int w) {
    const page_line_t *last = last_in_box(pager, first);
    const role_format_t *set = &pager->format->roles[last->role];
    int top = first->y - set->padding;
    return (rect_t){x, top, w, last->y + scene_faces[set->font].height + set->padding - top};
}

static bool is_picked(const dial_t *dial, uint8_t option) {
    uint8_t question = dial->card.place.question;
    return option < LIMIT_OPTIONS ? (dial->card.place.picks[question] >> option & 1) != 0
                                  : (dial->card.written >> question & 1) != 0;
}

// An option can be picked only on the page where it ends, by when all of it has been shown.
static void draw_option(canvas_t *canvas, const pager_t *pager, const page_line_t *first) {
    const dial_t *dial = canvas->dial;
    const page_format_t *format = pager->format;
    rect_t rect = box_around(pager, first, format->option_x, format->option_w);
    uint32_t fill = format->round ? COLOR_OPTION : COLOR_CARD;
    dial_control_t control = {DIAL_TAP_OPTION, first->option};
    char bytes[TEXT_LINE_BYTES];
    span_t label = glyph_spell(bytes, sizeof bytes, page_option_label(dial, first->option), FONT_BODY, TEXT_PROSE);
    label = label.size > 0 ? label : span_of(" ");
    if (!last_in_box(pager, first)->ends || !dial_card_heeds(dial, DIAL_TAP_OPTION)) {
        fill = COLOR_SHEET;
        draw_box(canvas, rect, format->radius, fill);
    } else if (format->round) {
        scene_node_t *box = draw_box(canvas, rect, format->radius, fill);
        box->edge = is_picked(dial, first->option) ? COLOR_SUCCESS : fill;
        draw_control(canvas, box, control, label);
    } else {
        compact_control(canvas, rect, format->radius, fill, control, label);
    }
    int x = rect.x + rect.w - format->icon_w * 5 / 6;
    int y = first->y + scene_faces[format->roles[first->role].font].height / 2;
    int ring = scene_icon_sizes[format->tick] - 4;
    if (pager->ticks && is_picked(dial, first->option)) {
        draw_icon(canvas, format->tick, x, y, COLOR_SUCCESS);
    } else if (pager->ticks) {
        draw_box(canvas, (rect_t){x - ring / 2, y - ring / 2, ring, ring}, ROUND, fill)->edge = COLOR_MUTED;
    }
}

// An indent shows only against the panel's edge, so an indented line is never centred.
static bool is_one_liner(const pager_t *pager, const page_line_t *placed) {
    return pager->format == &page_roomy && placed->role == ROLE_CODE && placed->opens && placed->line.last &&
           placed->line.text.size > 0 && placed->line.text.bytes[0] != ' ';
}

static void draw_line(canvas_t *canvas, const pager_t *pager, const page_line_t *placed) {
    const page_format_t *format = pager->format;
    page_role_t role = (page_role_t)placed->role;
    text_style_t style = page_style(format, role);
    style.color = role == ROLE_OPTION && placed->option >= LIMIT_OPTIONS ? COLOR_CODE : placed->color;
    style.x = placed->x;
    style.w = placed->w;
    style.centred = placed->centred || is_one_liner(pager, placed);
    if (role == ROLE_REASON) {
        text_draw_cut(canvas, placed->line.text, &style, placed->y, 1);
        return;
    }
    if (placed->opens && page_has_panel(role)) {
        draw_box(canvas, box_around(pager, placed, format->panel_x, format->panel_w), format->radius, COLOR_SHEET);
    } else if (placed->opens && (role == ROLE_OPTION || (role == ROLE_HINT && placed == pager->lines))) {
        draw_option(canvas, pager, placed);
    }
    int x = text_draw_line(canvas, placed->line, &style, placed->y);
    if (placed->opens && (role == ROLE_FOLDER || role == ROLE_BRANCH)) {
        draw_icon(canvas, role == ROLE_FOLDER ? format->folder : format->branch, x - format->icon_w / 2 - 1,
                  placed->y + scene_faces[style.font].height / 2, COLOR_MUTED);
    }
}

static void draw_caret(canvas_t *canvas, const pager_t *pager) {
    const page_line_t *last = &pager->lines[pager->count - 1];
    text_style_t style = page_style(pager->format, ROLE_WORDS);
    rect_t caret = {style.x, pager->y, 2, scene_faces[style.font].height};
    if (last->role == ROLE_WORDS) {
        caret.x += glyph_measure_spelled(last->line.text, style.font, style.mode) - 1;
        caret.y = last->y;
    }
    draw_box(canvas, caret, 0, COLOR_ACCENT);
}

static int count_spare_nodes(const pager_t *pager) {
    int spare = SCENE_NODES - FRAME_NODES;
    for (const page_line_t *placed = pager->lines; placed < pager->lines + pager->count; placed++) {
        page_role_t role = (page_role_t)placed->role;
        bool plain = page_style(pager->format, role).mode == TEXT_RICH;
        spare -= plain ? 1 : 2 + placed->opens * (page_is_option(role) ? 2 : 1);
    }
    return spare;
}

page_shown_t page_draw(canvas_t *canvas) {
    pager_t pager;
    page_lay_out(&pager, canvas->dial);
    canvas->scene->extent.pages = pager_pages(&pager);
    canvas->spare_nodes = count_spare_nodes(&pager);
    for (int i = 0; i < pager.count; i++) {
        draw_line(canvas, &pager, &pager.lines[i]);
    }
    if (dial_card_takes_keys(canvas->dial) && pager.count > 0) {
        draw_caret(canvas, &pager);
    }
    return (page_shown_t){{pager.wanted, pager_pages(&pager)},
                          pager.options_page != UINT16_MAX && pager.options_page > pager.wanted};
}
