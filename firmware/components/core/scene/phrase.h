// Short strings made of words and numbers, without printf and its stack.
#pragma once

#include <stdint.h>

typedef struct {
    char text[64];
} phrase_t;

phrase_t phrase_of(const char *words);
void phrase_add(phrase_t *phrase, const char *words);

// Returns the number between two words, or as much as fits.
phrase_t phrase_number(const char *before, uint32_t number, const char *after);

// Adds an item to a list that is joined by middle dots. An empty item adds nothing.
void phrase_list(phrase_t *list, const char *item);
