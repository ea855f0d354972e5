// A terminal's two queues, and the keys in one of them.
#include <string.h>

#include "internal.h"

#define LONGEST_SEQUENCE 16

size_t shell_queue_put(shell_queue_t *queue, const void *bytes, size_t size) {
    size_t room = sizeof queue->bytes - queue->size;
    size = size < room ? size : room;
    memcpy(queue->bytes + queue->size, bytes, size);
    queue->size += size;
    return size;
}

size_t shell_queue_take(shell_queue_t *queue, void *bytes, size_t capacity) {
    size_t size = queue->size < capacity ? queue->size : capacity;
    if (bytes != NULL) {
        memcpy(bytes, queue->bytes, size);
    }
    queue->size -= size;
    memmove(queue->bytes, queue->bytes + size, queue->size);
    return size;
}

// Names the key whose sequence, after its ESC [, is this.
static int32_t special_key(span_t sequence) {
    static const char letters[] = {'A', 'B', 'C', 'D', 'H', 'F'};
    static const int32_t numbered[] = {SHELL_KEY_HOME,    SHELL_KEY_NONE,      SHELL_KEY_DELETE, SHELL_KEY_END,
                                       SHELL_KEY_PAGE_UP, SHELL_KEY_PAGE_DOWN, SHELL_KEY_HOME,   SHELL_KEY_END};
    char first = sequence.bytes[0];
    char last = sequence.bytes[sequence.size - 1];
    const char *letter = memchr(letters, last, sizeof letters);
    if (letter != NULL) {
        return SHELL_KEY_UP + (int32_t)(letter - letters);
    }
    return last == '~' && sequence.size == 2 && first >= '1' && first <= '8' ? numbered[first - '1'] : SHELL_KEY_NONE;
}

// Returns the size of the key at the start of a text, or zero if it is not whole. One with no name is SHELL_KEY_NONE.
static size_t decode_key(span_t text, int32_t *key) {
    if (text.size >= 2 && text.bytes[0] == SHELL_KEY_ESCAPE && text.bytes[1] == '[') {
        for (size_t at = 2; at < text.size; at++) {
            if (text.bytes[at] < '0' || text.bytes[at] > '?' || at == LONGEST_SEQUENCE) {
                *key = special_key((span_t){text.bytes + 2, at - 1});
                return at + 1;
            }
        }
        return 0;
    }
    if (text.size == 0 || text.size < utf8_size(text.bytes[0])) {
        return 0;
    }
    uint32_t code = 0;
    size_t size = utf8_decode(text, &code);
    *key = code == '\b' ? SHELL_KEY_BACKSPACE : (int32_t)code;
    return size;
}

int32_t shell_take_key(shell_terminal_t *terminal) {
    for (;;) {
        int32_t key = SHELL_KEY_NONE;
        size_t size = decode_key((span_t){terminal->in.bytes, terminal->in.size}, &key);
        if (size == 0) {
            return SHELL_KEY_NONE;
        }
        shell_queue_take(&terminal->in, NULL, size);
        bool second_half = key == '\n' && terminal->after_return;
        terminal->after_return = key == '\r';
        if (key != SHELL_KEY_NONE && !second_half) {
            return key == '\n' ? SHELL_KEY_ENTER : key;
        }
    }
}
