// The card for a change to a file. It shows all that changes, or the change is refused.
#include "internal.h"
#include "runtime/question.h"
#include "runtime/state.h"

typedef struct {
    sink_t sink;
    char sign;
    bool in_line;
} signer_t;

static void write_signed(void *context, const void *bytes, size_t size) {
    signer_t *signer = context;
    for (const char *at = bytes; at < (const char *)bytes + size; at++) {
        sink_put(signer->sink, (span_t){&signer->sign, !signer->in_line});
        sink_put(signer->sink, (span_t){at, 1});
        signer->in_line = *at != '\n';
    }
}

claw_status_t claw_write_lines(claw_file_t file, claw_extent_t extent, char sign, sink_t diff) {
    signer_t signer = {diff, sign, false};
    extent.size = extent.size < LIMIT_CARD_BYTES ? extent.size : LIMIT_CARD_BYTES; // which overfills any card
    claw_status_t status = claw_copy(file, extent, (sink_t){write_signed, &signer});
    sink_put(diff, (span_t){"\n", signer.in_line});
    return status;
}

void claw_write_text_lines(span_t text, char sign, sink_t diff) {
    signer_t signer = {diff, sign, false};
    write_signed(&signer, text.bytes, text.size < LIMIT_CARD_BYTES ? text.size : LIMIT_CARD_BYTES);
    sink_put(diff, (span_t){"\n", signer.in_line});
}

typedef struct {
    claw_file_t files[2]; // the old and the new
    uint32_t sizes[2];
    uint32_t head, tail; // bytes of whole lines that both start and end with
    unsigned head_lines;
} comparison_t;

// Compares up to so many bytes from one end. A failed read counts as a difference.
static void find_common_lines(comparison_t *both, uint32_t most, bool from_end) {
    char bytes[2][64];
    for (uint32_t done = 0; done < most;) {
        size_t size = most - done < sizeof bytes[0] ? most - done : sizeof bytes[0];
        for (int i = 0; i < 2; i++) {
            size_t got = size;
            uint32_t offset = from_end ? both->sizes[i] - done - (uint32_t)size : done;
            if (claw_read(both->files[i], offset, bytes[i], &got) != CLAW_OK || got < size) {
                return;
            }
        }
        for (size_t i = 0; i < size; i++, done++) {
            size_t at = from_end ? size - 1 - i : i;
            if (bytes[0][at] != bytes[1][at]) {
                return;
            }
            if (bytes[0][at] == '\n' && from_end) {
                both->tail = done;
            } else if (bytes[0][at] == '\n') {
                both->head = done + 1;
                both->head_lines++;
            }
        }
    }
}

static claw_status_t write_difference(comparison_t *both, sink_t diff) {
    uint32_t shorter = both->sizes[both->sizes[1] < both->sizes[0]];
    find_common_lines(both, shorter, false);
    find_common_lines(both, shorter - both->head + (both->head > 0), true); // with the line break before the tail
    sink_print(diff, "@ line %u\n", both->head_lines + 1);
    claw_status_t status = CLAW_OK;
    for (int i = 0; i < 2 && status == CLAW_OK; i++) {
        claw_extent_t changed = {both->head, both->sizes[i] - both->head - both->tail};
        status = claw_write_lines(both->files[i], changed, "-+"[i], diff);
    }
    return status;
}

// Returns the sink for its diff.
static sink_t begin_change_card(const claw_change_t *change, uint32_t old_size, claw_card_t *card) {
    claw_card_begin(change->writer.claw, card);
    sink_put(claw_card_add(card, CARD_TITLE), span_of(change->append ? "Add to a file" : "Overwrite file"));
    if (!change->append) {
        sink_print(claw_card_add(card, CARD_NOTE), "Replaces %u bytes with %u", (unsigned)old_size,
                   (unsigned)change->writer.size);
    }
    card->subject = span_of(change->path);
    sink_put(claw_card_add(card, CARD_BODY), card->subject);
    return claw_card_add(card, CARD_DIFF);
}

// The card has the lines that differ, or if those are too many, all of the new content.
static claw_status_t write_change_card(claw_change_t *change, uint32_t old_size, claw_card_t *card) {
    comparison_t both = {.sizes = {old_size, change->writer.size}};
    claw_status_t status = claw_seal(&change->writer, &both.files[1]);
    if (status != CLAW_OK) {
        return status;
    }
    bool compared = !change->append && claw_open(change->writer.claw, &both.files[0], change->path) == CLAW_OK;
    if (compared) {
        status = write_difference(&both, begin_change_card(change, old_size, card));
        claw_close(both.files[0]);
    }
    if (!compared || card->text.cut) {
        status = claw_write_lines(both.files[1], CLAW_WHOLE, '+', begin_change_card(change, old_size, card));
    }
    claw_close(both.files[1]);
    return status;
}

claw_status_t claw_approve_change(claw_change_t *change, uint32_t old_size, sink_t why) {
    claw_card_t card;
    claw_status_t status = write_change_card(change, old_size, &card);
    if (status != CLAW_OK) {
        sink_print(why, "Cannot write %s: %s.", change->path, claw_status_text(status));
        return status;
    }
    if (card.text.cut) {
        sink_print(
            why,
            "The dial shows about 9 KB of a change at most, so %s was left as it was. Change less at a time, or remove "
            "the file and then write it.",
            change->path);
        return CLAW_TOO_BIG;
    }
    return claw_card_confirm(&card, why);
}
