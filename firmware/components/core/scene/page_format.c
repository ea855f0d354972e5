#include "page_format.h"

#include "widgets.h"

#define CENTRED(face, width) \
    { .font = (face), .x = MIDDLE_X - (width) / 2, .w = (width), .centred = true }
#define FLUSH(face, left, width) \
    { .font = (face), .x = (left), .w = (width) }
#define BOXED(face, left, width, space, highest) \
    { .font = (face), .x = (left), .w = (width), .padding = (space), .top = (highest) }

#define ROUND_PAGE                                                                                            \
    .top = 80, .bottom = 332, .low_bottom = COLUMN_Y + COLUMN_H, .panel_x = 49, .panel_w = 370, .radius = 12, \
    .option_x = COLUMN_X, .option_w = COLUMN_W, .icon_w = 24, .folder = ICON_FOLDER, .branch = ICON_BRANCH,   \
    .tick = ICON_TICK, .round = true

const page_format_t page_roomy = {
    .roles = {[ROLE_TITLE] = CENTRED(FONT_STRONG, 350),
              [ROLE_PROMPT] = CENTRED(FONT_STRONG, 360),
              [ROLE_NOTE] = CENTRED(FONT_SMALL, 372),
              [ROLE_FOLDER] = CENTRED(FONT_SMALL, 372),
              [ROLE_BRANCH] = CENTRED(FONT_SMALL, 372),
              [ROLE_CODE] = BOXED(FONT_MONO, 59, 351, 8, 90),
              [ROLE_DIFF] = BOXED(FONT_MONO, 59, 351, 8, 90),
              [ROLE_HEADING] = FLUSH(FONT_NAME, 62, 360),
              [ROLE_PARAGRAPH] = FLUSH(FONT_SMALL, 62, 360),
              [ROLE_ITEM] = FLUSH(FONT_SMALL, 62, 360),
              [ROLE_REASON] = CENTRED(FONT_PROSE, 384),
              [ROLE_WORDS] = CENTRED(FONT_BODY, 372),
              [ROLE_OPTION] = BOXED(FONT_BODY, COLUMN_X + 18, COLUMN_W - 26, 11, COLUMN_Y),
              [ROLE_HINT] = BOXED(FONT_SMALL, COLUMN_X + 18, COLUMN_W - 26, 11, COLUMN_Y)},
    .gap = 8,
    ROUND_PAGE,
};

const page_format_t page_dense = {
    .roles = {[ROLE_TITLE] = CENTRED(FONT_NAME, 350),
              [ROLE_PROMPT] = CENTRED(FONT_NAME, 380),
              [ROLE_NOTE] = CENTRED(FONT_PROSE, 400),
              [ROLE_FOLDER] = CENTRED(FONT_PROSE, 400),
              [ROLE_BRANCH] = CENTRED(FONT_PROSE, 400),
              [ROLE_CODE] = BOXED(FONT_DENSE, 57, 354, 4, 90),
              [ROLE_DIFF] = BOXED(FONT_DENSE, 57, 354, 4, 90),
              [ROLE_HEADING] = BOXED(FONT_NAME, 57, 384, 0, 93),
              [ROLE_PARAGRAPH] = BOXED(FONT_PROSE, 57, 384, 0, 93),
              [ROLE_ITEM] = BOXED(FONT_PROSE, 57, 384, 0, 93),
              [ROLE_REASON] = CENTRED(FONT_PROSE, 392),
              [ROLE_WORDS] = CENTRED(FONT_SMALL, 384),
              [ROLE_OPTION] = BOXED(FONT_NAME, COLUMN_X + 14, COLUMN_W - 16, 10, COLUMN_Y),
              [ROLE_HINT] = BOXED(FONT_PROSE, COLUMN_X + 14, COLUMN_W - 16, 10, COLUMN_Y)},
    .gap = 4,
    ROUND_PAGE,
};

const page_format_t page_compact = {
    .roles = {[ROLE_TITLE] = FLUSH(FONT_BOLD, 8, 229),
              [ROLE_PROMPT] = FLUSH(FONT_BOLD, 8, 229),
              [ROLE_NOTE] = FLUSH(FONT_LABEL, 8, 229),
              [ROLE_FOLDER] = FLUSH(FONT_LABEL, 8, 229),
              [ROLE_BRANCH] = FLUSH(FONT_LABEL, 8, 229),
              [ROLE_CODE] = BOXED(FONT_CODE, 8, 229, 2, 0),
              [ROLE_DIFF] = BOXED(FONT_CODE, 8, 229, 2, 0),
              [ROLE_HEADING] = FLUSH(FONT_BOLD, 6, 234),
              [ROLE_PARAGRAPH] = FLUSH(FONT_LABEL, 6, 234),
              [ROLE_ITEM] = FLUSH(FONT_LABEL, 6, 234),
              [ROLE_REASON] = FLUSH(FONT_LABEL, 8, 229),
              [ROLE_WORDS] = FLUSH(FONT_TEXT, 8, 229),
              [ROLE_OPTION] = BOXED(FONT_TEXT, 10, 223, 1, 0),
              [ROLE_HINT] = BOXED(FONT_LABEL, 10, 223, 1, 0)},
    .top = 18,
    .bottom = 112,
    .low_bottom = 112,
    .gap = 2,
    .panel_x = 3,
    .panel_w = DIAL_COMPACT_WIDTH - 6,
    .option_x = 3,
    .option_w = DIAL_COMPACT_WIDTH - 6,
    .radius = 6,
    .icon_w = 16,
    .folder = ICON_MINI_FOLDER,
    .branch = ICON_MINI_BRANCH,
    .tick = ICON_MINI_TICK,
};

text_style_t page_style(const page_format_t *format, page_role_t role) {
    static const struct {
        text_mode_t mode;
        uint32_t color;
    } looks[ROLES] = {
        [ROLE_TITLE] = {TEXT_PROSE, COLOR_TEXT},     [ROLE_PROMPT] = {TEXT_RICH, COLOR_TEXT},
        [ROLE_NOTE] = {TEXT_PROSE, COLOR_YELLOW},    [ROLE_FOLDER] = {TEXT_EXACT, COLOR_MUTED},
        [ROLE_BRANCH] = {TEXT_EXACT, COLOR_MUTED},   [ROLE_CODE] = {TEXT_EXACT, COLOR_TEXT},
        [ROLE_DIFF] = {TEXT_EXACT, COLOR_TEXT},      [ROLE_HEADING] = {TEXT_RICH, COLOR_WHITE},
        [ROLE_PARAGRAPH] = {TEXT_RICH, COLOR_PROSE}, [ROLE_ITEM] = {TEXT_RICH, COLOR_PROSE},
        [ROLE_REASON] = {TEXT_PLAIN, COLOR_MUTED},   [ROLE_WORDS] = {TEXT_RICH, COLOR_TEXT},
        [ROLE_OPTION] = {TEXT_PROSE, COLOR_TEXT},    [ROLE_HINT] = {TEXT_PROSE, COLOR_PROSE},
    };
    const role_format_t *set = &format->roles[role];
    return (text_style_t){(scene_font_t)set->font, looks[role].mode, looks[role].color, set->x, set->w, set->centred};
}

bool page_has_panel(page_role_t role) {
    return role == ROLE_CODE || role == ROLE_DIFF;
}

bool page_is_option(page_role_t role) {
    return role == ROLE_OPTION || role == ROLE_HINT;
}
