// How each part of a card is set, on each panel.
#pragma once

#include "text.h"

typedef enum {
    ROLE_TITLE,
    ROLE_PROMPT,
    ROLE_NOTE,
    ROLE_FOLDER,
    ROLE_BRANCH,
    ROLE_CODE,
    ROLE_DIFF,
    ROLE_HEADING,
    ROLE_PARAGRAPH,
    ROLE_ITEM,
    ROLE_REASON,
    ROLE_WORDS,
    ROLE_OPTION,
    ROLE_HINT,
    ROLES,
} page_role_t;

typedef struct {
    uint8_t font;    // scene_font_t
    uint8_t padding; // of its box, above and below
    int16_t x, w;    // of its text
    int16_t top;     // the highest that its box may start, where the glass is too narrow above
    bool centred;
} role_format_t;

typedef struct {
    role_format_t roles[ROLES];
    int top, bottom;
    int low_bottom; // of a page that has only one row of buttons under it
    int gap;        // between records
    int panel_x, panel_w;
    int option_x, option_w;
    int radius;
    int icon_w; // the room for a folder's icon or an option's tick
    scene_icon_t folder, branch, tick;
    bool round;
} page_format_t;

// The round panel has large type for a card that then fits one page, and small type for all others.
extern const page_format_t page_roomy, page_dense, page_compact;

// Returns a role's style, in the whole of its column.
text_style_t page_style(const page_format_t *format, page_role_t role);

bool page_has_panel(page_role_t role);
bool page_is_option(page_role_t role);
