// The memory of a pattern's rehearsal.
#pragma once

#include <stdint.h>

#define SCRIPT_PATTERN_DEPTH 64
#define SCRIPT_CAPTURES 32 // as in Lua

// A place where Lua's matcher would call itself. The numbers are offsets.
typedef struct {
    uint32_t at;    // in the subject
    uint32_t item;  // in the pattern; for ')', which capture
    uint32_t least; // how far a greedy item can give way
    char kind;      // one of ( ) ? * + -
} script_choice_t;

typedef struct {
    script_choice_t choices[SCRIPT_PATTERN_DEPTH];
    struct {
        uint32_t start;
        int32_t size;
    } captures[SCRIPT_CAPTURES];
} script_trail_t;
