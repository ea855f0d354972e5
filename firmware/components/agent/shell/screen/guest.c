// The screen's side on the dial's task, where it is the app's guest.
#include "app.h"
#include "internal.h"
#include "runtime/queue.h"
#include "runtime/state.h"
#include "shell/terminal.h"

// The most output that one tick takes, so that a flood leaves the dial time for everything else.
#define TICK_BYTES 2048

void screen_init(screen_t *screen, shell_t *shell, screen_console_t *console) {
    *screen = (screen_t){.shell = shell, .console = console};
}

screen_t *screen_of_claw(claw_t *claw) {
    return shell_extension_context(shell_of(claw), screen_commands);
}

static bool shows_picture(const screen_t *screen) {
    return screen->picture.width > 0 && (screen->console_wanted || !screen->picture_is_typed_for);
}

static app_guest_view_t view_screen(void *context) {
    screen_t *screen = context;
    const scene_surface_t *grid = screen->console_wanted ? &screen->console->vt.surface : NULL;
    return (app_guest_view_t){shows_picture(screen) ? &screen->picture : grid, screen->console_wanted};
}

static void dismiss_picture(screen_t *screen) {
    claw_t *claw = screen->shell->claw;
    uint32_t now = claw->port.millis(claw->port.context);
    claw_lock(claw);
    screen->dismissed = true;
    screen->dismissed_at = now;
    claw_unlock(claw);
    screen->picture.width = 0;
}

static bool open_console(screen_t *screen) {
    screen_console_t *console = screen->console;
    if (shell_terminal_is_open(&console->terminal)) {
        return true;
    }
    vt_reset(&console->vt);
    return shell_terminal_open(screen->shell, &console->terminal, (shell_size_t){VT_COLUMNS, VT_ROWS});
}

// A picture that the console started hides and returns with the console. Any other picture is dismissed.
static void toggle_screen(void *context) {
    screen_t *screen = context;
    if (shows_picture(screen) && !screen->picture_is_typed_for) {
        dismiss_picture(screen);
    } else if (screen->console != NULL) {
        screen->console_wanted = !screen->console_wanted && open_console(screen);
    }
}

static void type_at_console(void *context, board_key_t key) {
    static const char *const sequences[] = {"\x1b[3~", "\x1b[A", "\x1b[B", "\x1b[D", "\x1b[C"}; // from Delete on
    screen_t *screen = context;
    char letter = (char)(key.code == BOARD_KEY_BACKSPACE ? SHELL_KEY_BACKSPACE : key.code);
    if ((key.modifiers & BOARD_KEY_CTRL) != 0 && key.code >= '@') {
        letter = (char)(key.code & 0x1F);
    }
    span_t bytes =
        key.code >= BOARD_KEY_DELETE ? span_of(sequences[key.code - BOARD_KEY_DELETE]) : (span_t){&letter, 1};
    shell_terminal_type(&screen->console->terminal, bytes.bytes, bytes.size);
}

// Returns whether more output may be waiting.
static bool serve_console(screen_t *screen) {
    screen_console_t *console = screen->console;
    char bytes[256];
    size_t size = 1;
    for (size_t taken = 0; size > 0 && taken < TICK_BYTES; taken += size) {
        size = shell_terminal_show(&console->terminal, bytes, sizeof bytes);
        vt_write(&console->vt, bytes, size);
    }
    vt_publish(&console->vt);
    screen->console_wanted = screen->console_wanted && shell_terminal_is_open(&console->terminal);
    return size > 0;
}

// A frame that one tick takes has been drawn by the next. Returns whether one was taken.
static bool serve_picture(screen_t *screen, app_t *app) {
    claw_t *claw = screen->shell->claw;
    scene_surface_t *picture = &screen->picture;
    bool was_open = picture->width > 0;
    claw_lock(claw);
    bool finished = screen->drawn != picture->revision;
    bool taken = screen->posted != picture->revision;
    screen->drawn = picture->revision;
    screen->picture_is_typed_for = screen->typed_for;
    *picture = (scene_surface_t){.revision = screen->posted};
    if (screen->gfx != NULL && !screen->dismissed) {
        picture->pixels = screen->gfx->image.pixels;
        picture->palette = screen->gfx->palette;
        picture->width = (uint16_t)screen->gfx->image.width;
        picture->height = picture->changed_to = (uint16_t)screen->gfx->image.height;
    }
    claw_unlock(claw);
    if (finished) {
        claw->port.wake(claw->port.context);
    }
    if (picture->width > 0 && !was_open) {
        app_wake(app);
    }
    return taken;
}

static uint32_t tick_screen(claw_t *claw, app_t *app) {
    screen_t *screen = screen_of_claw(claw);
    bool typed_at = screen->console != NULL && app_form(app) == DIAL_FORM_KEYBOARD;
    app_host(app, &(app_guest_t){screen, typed_at ? "terminal" : NULL, view_screen, toggle_screen, type_at_console});
    bool more = typed_at && serve_console(screen);
    return serve_picture(screen, app) || more ? 0 : UINT32_MAX;
}

const claw_module_t screen_module = {.tick = tick_screen};
