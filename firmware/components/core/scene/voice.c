#include "screens.h"
#include "status.h"
#include "widgets.h"

#define BARS 7
#define BAR_W 6
#define BAR_FRAME_MS 40u
#define BAR_QUIET_PERCENT 25
#define SPARKLES 3
#define SPARKLE_MS 300u

// Returns a sine between 35 and 100 percent, by Bhaskara's approximation.
static int sway(uint32_t degrees) {
    int half = (int)(degrees % 180);
    int arch = half * (180 - half);
    int sine = 4000 * arch / (40500 - arch);
    return (67500 + (degrees % 360 < 180 ? sine : -sine) * 65 / 2) / 1000;
}

// The bars sway even in silence, to show that the dial is listening, and grow with the microphone's level.
void widget_voice_bars(canvas_t *canvas, int middle_x, int middle_y, int percent) {
    static const uint8_t heights[BARS] = {16, 52, 79, 121, 79, 52, 16};
    uint32_t elapsed = canvas->dial->now - canvas->dial->voice.since;
    int loudness = BAR_QUIET_PERCENT + (100 - BAR_QUIET_PERCENT) * canvas->dial->voice.level / UINT8_MAX;
    for (int i = 0; i < BARS; i++) {
        int height = heights[i] * loudness * sway(elapsed / BAR_FRAME_MS * 12 + (uint32_t)i * 40) / 10000;
        height = height * percent / 100;
        height = height > BAR_W ? height : BAR_W;
        int x = middle_x + (i - BARS / 2) * 224 * percent / 1000;
        draw_box(canvas, (rect_t){x - BAR_W / 2, middle_y - height / 2, BAR_W, height}, ROUND, COLOR_WORKING);
    }
    draw_every(canvas, elapsed, BAR_FRAME_MS);
}

void widget_sparkles(canvas_t *canvas, int middle_x, int y, scene_icon_t resting, scene_icon_t lit) {
    uint32_t elapsed = canvas->dial->now - canvas->dial->voice.since;
    int pitch = scene_icon_sizes[resting] * 33 / 20;
    for (int i = 0; i < SPARKLES; i++) {
        bool on = elapsed / SPARKLE_MS % SPARKLES == (uint32_t)i;
        draw_icon(canvas, on ? lit : resting, middle_x + (i - SPARKLES / 2) * pitch, y,
                  on ? COLOR_WORKING : COLOR_WHITE);
    }
    draw_every(canvas, elapsed, SPARKLE_MS);
}

bool widget_countdown(canvas_t *canvas, rect_t track) {
    const uint32_t frame_ms = 100;
    const dial_voice_t *voice = &canvas->dial->voice;
    uint32_t elapsed = canvas->dial->now - voice->since;
    uint32_t gone = elapsed - elapsed % frame_ms;
    draw_box(canvas, track, ROUND, COLOR_TRACK_EDGE);
    track.w -= (int)((uint32_t)(track.w - track.h) * gone / voice->preview_ms);
    draw_box(canvas, track, ROUND, COLOR_WORKING);
    draw_every(canvas, elapsed, frame_ms);
    return elapsed >= LIMIT_GUARD_MS;
}

static void draw_caption(canvas_t *canvas, const char *caption, int y) {
    const dial_session_t *target = dial_voice_target(canvas->dial);
    draw_centred(canvas, caption, FONT_SMALL, rect_centred(y, 0, 26), COLOR_MUTED);
    if (target != NULL) {
        text_style_t style = text_centred(FONT_STRONG, 300, COLOR_TEXT);
        text_draw_name(canvas, target->name, &style, y + 26);
    }
}

static void draw_words(canvas_t *canvas) {
    static const button_t discard = {"Discard", DIAL_TAP_CLOSE, COLOR_DANGER, COLOR_RED};
    static const button_t send = {"Send", DIAL_TAP_YES, COLOR_VOICE, COLOR_WORKING};
    text_style_t style = text_centred(FONT_BODY, 380, COLOR_TEXT);
    span_t transcript = span_of(canvas->dial->voice.transcript);
    text_draw_cut(canvas, transcript, &style, 242 - text_height(transcript, &style, 5) / 2, 5);
    if (canvas->dial->voice.preview) {
        bool may_send = widget_countdown(canvas, rect_centred(404, 160, 6));
        widget_button(canvas, &discard, (rect_t){86, 332, 142, 56}, FONT_BODY, true);
        widget_button(canvas, &send, (rect_t){240, 332, 142, 56}, FONT_BODY, may_send);
    } else {
        widget_sparkles(canvas, MIDDLE_X, 370, ICON_SPARKLE, ICON_SPARKLE_LARGE);
    }
}

void screen_voice(canvas_t *canvas) {
    const dial_voice_t *voice = &canvas->dial->voice;
    bool routed = voice->target == DIAL_NONE;
    if (voice->phase == DIAL_VOICE_RECORDING) {
        widget_close(canvas, true);
        draw_caption(canvas, routed ? "Listening" : "Speaking to", 92);
        widget_voice_bars(canvas, MIDDLE_X, MIDDLE_Y, 100);
        draw_centred(canvas, "Tap to send", FONT_BODY, rect_centred(340, 0, 32), COLOR_MUTED);
    } else if (!voice->heard) {
        phrase_t next = status_next(canvas->dial);
        widget_close(canvas, true);
        draw_caption(canvas, routed ? "Transcribing" : "Transcribing for", 92);
        widget_sparkles(canvas, MIDDLE_X, MIDDLE_Y, ICON_SPARKLE, ICON_SPARKLE_LARGE);
        if (next.text[0] != '\0') {
            widget_button(canvas, &(button_t){next.text, DIAL_TAP_NEXT_REQUEST, COLOR_YELLOW, COLOR_BLACK},
                          rect_centred(384, 150, 48), FONT_SMALL, true);
        }
    } else {
        draw_caption(canvas, "Sending to", 92);
        draw_words(canvas);
    }
}
