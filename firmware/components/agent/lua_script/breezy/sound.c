// The speaker. A script holds a pitch for as long as it waits, so no sound outlasts it.
#include <ctype.h>
#include <string.h>

#include "breezy.h"
#include "runtime/queue.h"

#define LOWEST_HZ 20
#define HIGHEST_HZ 5000
#define LONGEST_SOUND_MS 60000
#define WHOLE_NOTE_MS_AT_1_BPM 240000
#define TOP_OCTAVE 7
#define SHORTEST_NOTE 32

typedef struct {
    uint16_t hz; // 0 for a rest
    uint32_t ms;
} note_t;

static int beep(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    claw_t *claw = vm->call.claw;
    script_spend(L, SCRIPT_PORT_STEPS);
    claw_lock(claw);
    vm->script->beeping = true;
    claw_unlock(claw);
    claw->port.wake_dial(claw->port.context);
    return 0;
}

static void set_tone(script_vm_t *vm, uint16_t hz) {
    claw_t *claw = vm->call.claw;
    claw_lock(claw);
    vm->script->tone = hz;
    claw_unlock(claw);
    claw->port.wake_dial(claw->port.context);
}

// Nothing that can end the script comes between the start of the tone and its end.
static void hold_note(lua_State *L, note_t note) {
    script_vm_t *vm = script_vm(L);
    uint32_t since = script_millis(vm);
    set_tone(vm, note.hz);
    shell_sleep(&vm->call, note.ms);
    set_tone(vm, 0);
    script_waited(L, since);
}

static int play_tone(lua_State *L) {
    uint16_t hz = (uint16_t)script_check_range(L, 1, LOWEST_HZ, HIGHEST_HZ);
    hold_note(L, (note_t){hz, (uint32_t)script_check_range(L, 2, 0, LONGEST_SOUND_MS)});
    return 0;
}

// Reads a pitch such as C4, F#5 or Bb3, or R for a rest.
static bool read_pitch(span_t name, uint16_t *hz) {
    static const char letters[] = "C D EF G A B";
    // The semitones of the top octave, from the B below it to the C above.
    static const uint16_t top_hz[] = {1976, 2093, 2217, 2349, 2489, 2637, 2794,
                                      2960, 3136, 3322, 3520, 3729, 3951, 4186};
    *hz = 0;
    if (name.size < 2 || name.size > 3) {
        return span_is_among(name, "R, r");
    }
    const char *letter = memchr(letters, toupper((unsigned char)name.bytes[0]), sizeof letters - 1);
    int shift = (name.bytes[1] == '#') - (name.bytes[1] == 'b');
    int octave = name.bytes[name.size - 1] - '0';
    if (letter == NULL || (name.size == 3) != (shift != 0) || octave < 1 || octave > TOP_OCTAVE) {
        return false;
    }
    int divisor = 1 << (TOP_OCTAVE - octave);
    *hz = (uint16_t)((top_hz[letter - letters + 1 + shift] + divisor / 2) / divisor);
    return true;
}

// Takes the next note off a tune, or returns false at its end.
static bool take_note(lua_State *L, span_t *tune, int bpm, note_t *note) {
    span_t word = span_word(tune);
    if (word.size == 0) {
        return false;
    }
    const char *colon = memchr(word.bytes, ':', word.size);
    span_t name = {word.bytes, colon != NULL ? (size_t)(colon - word.bytes) : word.size};
    span_t length = colon != NULL ? (span_t){colon + 1, word.size - name.size - 1} : span_of("4");
    int64_t parts = 0;
    if (!read_pitch(name, &note->hz) || !span_to_number(length, &parts) || parts < 1 || parts > SHORTEST_NOTE) {
        luaL_error(L, "%s is no note. Write one such as C4, F#5:8 or R:2, in octave 1 to %d, with a length of 1 to %d.",
                   lua_pushlstring(L, word.bytes, word.size), TOP_OCTAVE, SHORTEST_NOTE);
        return false;
    }
    note->ms = (uint32_t)(WHOLE_NOTE_MS_AT_1_BPM / (bpm * (int)parts));
    return true;
}

// The whole tune is checked before any of it is played.
static int play_notes(lua_State *L) {
    const span_t tune = script_check_span(L, 1);
    int bpm = script_opt_range(L, 2, 20, 300, 120);
    note_t note = {0};
    uint32_t ms = 0;
    for (span_t rest = tune; take_note(L, &rest, bpm, &note);) {
        ms += note.ms;
        luaL_argcheck(L, ms <= LONGEST_SOUND_MS, 1, "a tune lasts a minute at most");
    }
    script_spend(L, (int64_t)(tune.size / SCRIPT_STEP_BYTES));
    for (span_t rest = tune; take_note(L, &rest, bpm, &note);) {
        uint32_t gap = note.ms / 8; // or two notes of one pitch would sound as one
        hold_note(L, (note_t){note.hz, note.ms - gap});
        hold_note(L, (note_t){0, gap});
    }
    return 0;
}

const breezy_function_t breezy_sound[] = {
    {"beep", "(). It plays the dial's cue, at most once a second, and not while the dial is muted.", beep},
    {"tone",
     "(hz, ms). It takes 20 to 5000 Hz and up to a minute, and waits. It is silent while the dial is muted or records.",
     play_tone},
    {"play_notes",
     "(\"C4 F#4:8 Bb4:2 R:4\" [, bpm=120]). It plays up to a minute of tones. Octaves are 1 to 7, R rests, and :8 is "
     "an eighth note; the default is :4.",
     play_notes},
    {0},
};
