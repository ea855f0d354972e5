// Moving the highlight over the controls of the scene on screen, and pressing one. On a card, what turns pages never
// presses, and what presses never turns a page.
#include "internal.h"

typedef enum { STOPS_OPTIONS = 1, STOPS_BUTTONS = 2, STOPS_ALL = 3 } stops_t;

static bool is_stop(const scene_node_t *node, stops_t stops) {
    if (node == NULL || node->tap == DIAL_TAP_NONE || node->tap == DIAL_TAP_MORE) {
        return false;
    }
    return (stops & (node->tap == DIAL_TAP_OPTION ? STOPS_OPTIONS : STOPS_BUTTONS)) != 0;
}

static dial_control_t control_of(const scene_node_t *node) {
    return (dial_control_t){(dial_tap_t)node->tap, node->argument};
}

// Moves to the next of some stops, or to the first if the highlight is on none. Returns false if there is none.
static bool move_highlight(app_t *app, stops_t stops, int step) {
    const scene_t *scene = &app->scene;
    int at = step > 0 ? -1 : scene->count;
    if (is_stop(scene_highlighted(scene), stops)) {
        at = scene->highlight - 1;
    }
    for (at += step; at >= 0 && at < scene->count; at += step) {
        if (is_stop(&scene->nodes[at], stops)) {
            dial_point(&app->dial, control_of(&scene->nodes[at]));
            return true;
        }
    }
    return false;
}

static void point_at(dial_t *dial, dial_tap_t tap) {
    dial_point(dial, (dial_control_t){tap, 0});
}

// Without Allow the highlight starts on Close, so that the keys which usually allow never deny by accident.
static void enter_buttons(dial_t *dial) {
    if (dial_card_offers(dial, DIAL_TAP_ALLOW)) {
        point_at(dial, DIAL_TAP_ALLOW);
    } else if (dial_card_offers(dial, DIAL_TAP_YES)) {
        point_at(dial, DIAL_TAP_YES);
    } else {
        point_at(dial, dial_card_offers(dial, DIAL_TAP_DONE) ? DIAL_TAP_DONE : DIAL_TAP_CLOSE);
    }
}

// One button goes through every option and page, then the buttons, and then starts again.
static void next_on_card(app_t *app) {
    dial_t *dial = &app->dial;
    bool more = dial_card_offers(dial, DIAL_TAP_MORE);
    if (is_stop(scene_highlighted(&app->scene), STOPS_BUTTONS)) {
        if (!move_highlight(app, STOPS_BUTTONS, 1)) {
            point_at(dial, DIAL_TAP_NONE);
            dial_turn_page(dial, more ? 0 : -dial->card.place.page);
        }
    } else if (!move_highlight(app, STOPS_OPTIONS, 1)) {
        if (more) {
            dial_turn_page(dial, 1);
        } else {
            enter_buttons(dial);
        }
    }
}

static void navigate_card(app_t *app, nav_t way) {
    dial_t *dial = &app->dial;
    const scene_node_t *highlighted = scene_highlighted(&app->scene);
    int step = way == NAV_UP || way == NAV_LEFT ? -1 : 1;
    if (way == NAV_UP || way == NAV_DOWN) {
        if ((way == NAV_UP && highlighted == NULL) || !move_highlight(app, STOPS_OPTIONS, step)) {
            dial_turn_page(dial, step);
        }
    } else if (way == NAV_NEXT) {
        next_on_card(app);
    } else if (is_stop(highlighted, STOPS_BUTTONS)) {
        move_highlight(app, STOPS_BUTTONS, step);
    } else if (way == NAV_RIGHT) {
        enter_buttons(dial);
    } else if (way != NAV_ENTER) {
        point_at(dial, DIAL_TAP_CLOSE); // This is also how two buttons reach Deny without reading on.
    }
}

// Nothing can be highlighted yet. A page turns, unless that would pass its options by.
static void turn_during_guard(dial_t *dial, nav_t way) {
    if (way == NAV_UP) {
        dial_turn_page(dial, -1);
    } else if ((way == NAV_DOWN || way == NAV_NEXT) && !dial_card_offers(dial, DIAL_TAP_OPTION)) {
        dial_turn_page(dial, 1);
    }
}

static void navigate_elsewhere(app_t *app, nav_t way) {
    dial_t *dial = &app->dial;
    bool home = dial->screen == DIAL_OVERVIEW || dial->screen == DIAL_AGENT;
    if (home && (way == NAV_UP || way == NAV_DOWN)) {
        dial_handle_gesture(dial, way == NAV_UP ? DIAL_LEFT : DIAL_RIGHT);
    } else if (way == NAV_NEXT) {
        // Past the last control comes the screen's own start, but for brightness, which starts at the current level.
        if (!move_highlight(app, STOPS_ALL, 1)) {
            dial_point(dial, (dial_control_t){dial->brightness_page ? DIAL_TAP_SLIDER : DIAL_TAP_NONE,
                                              LIMIT_BRIGHTNESS_FLOOR});
        }
    } else if (way != NAV_ENTER && way != NAV_PRESS) {
        move_highlight(app, STOPS_ALL, way == NAV_UP || way == NAV_LEFT ? -1 : 1);
    }
}

void highlight_navigate(app_t *app, nav_t way, const dial_origin_t *origin) {
    dial_t *dial = &app->dial;
    bool card = dial->screen == DIAL_QUESTION;
    // Quick keys may outrun the panel. On a card they are dropped, and elsewhere the panel catches up.
    if (!card && dial->shown_view != dial->view) {
        panel_refresh(app);
    }
    if (!dial_input_counts(dial, origin) || dial->shown_view != dial->view) {
        return;
    }
    const scene_node_t *highlighted = scene_highlighted(&app->scene);
    if (origin->early) {
        turn_during_guard(dial, way);
    } else if (way == NAV_BACK) {
        dial_handle_gesture(dial, dial->screen == DIAL_AGENT ? DIAL_PULL_UP : DIAL_BACK);
    } else if ((way == NAV_ENTER || way == NAV_PRESS) && highlighted != NULL) {
        dial->input.injected = dial->input.injected || (card && dial->cursor.injected);
        dial_handle_control(dial, control_of(highlighted));
    } else {
        (dial_shows_pages(dial) ? navigate_card : navigate_elsewhere)(app, way);
    }
}
