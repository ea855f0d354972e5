#include "phrase.h"

#include <string.h>

#include "utf8.h"

void phrase_add(phrase_t *phrase, const char *words) {
    size_t size = strlen(phrase->text);
    utf8_copy(phrase->text + size, sizeof phrase->text - size, span_of(words));
}

phrase_t phrase_of(const char *words) {
    phrase_t phrase = {""};
    phrase_add(&phrase, words);
    return phrase;
}

phrase_t phrase_number(const char *before, uint32_t number, const char *after) {
    char digits[sizeof "4294967295"] = "";
    char *first = &digits[sizeof digits - 1];
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    phrase_t phrase = phrase_of(before);
    phrase_add(&phrase, first);
    phrase_add(&phrase, after);
    return phrase;
}

void phrase_list(phrase_t *list, const char *item) {
    if (list->text[0] != '\0' && item[0] != '\0') {
        phrase_add(list, " · ");
    }
    phrase_add(list, item);
}
