#include "runtime/question.h"

#include "internal.h"
#include "runtime/guard.h"
#include "runtime/queue.h"
#include "runtime/state.h"

// A record's size comes before its text, so it has a fixed width and is filled in afterwards.
#define SIZE_DIGITS 4
#define MOST_DECISION_BYTES (64 * 1024)
_Static_assert(LIMIT_CARD_BYTES <= 9999, "a record's size has four digits");

void claw_card_begin(claw_t *claw, claw_card_t *card) {
    *card = (claw_card_t){.claw = claw, .text = text_buffer(claw->card, LIMIT_CARD_BYTES)};
}

static void end_record(claw_card_t *card) {
    size_t size = card->text.size - card->record;
    for (size_t i = 0; card->record > 0 && !card->text.cut && i < SIZE_DIGITS; i++, size /= 10) {
        card->text.bytes[card->record - 2 - i] = (char)('0' + size % 10);
    }
}

sink_t claw_card_add(claw_card_t *card, char tag) {
    sink_t sink = text_buffer_sink(&card->text);
    end_record(card);
    sink_print(sink, "%c0000:", tag);
    card->record = card->text.size;
    card->options = (uint8_t)(card->options + (tag == CARD_OPTION));
    return sink;
}

bool claw_answer(claw_t *claw, uint32_t serial, int choice) {
    claw_asking_t *asking = &claw->shared.asking;
    claw_lock(claw);
    bool taken = serial != 0 && serial == asking->serial && !asking->answered && choice >= CLAW_UNANSWERED &&
                 choice < asking->choices;
    if (taken) {
        asking->answered = true;
        asking->choice = choice;
    }
    claw_unlock(claw);
    claw->port.wake(claw->port.context);
    return taken;
}

bool claw_settled(claw_t *claw) {
    claw_lock(claw);
    bool answered = claw->shared.asking.answered;
    claw_unlock(claw);
    return answered || claw_stopped(claw);
}

// Opens a question, or with all zeroes closes it. Returns what was open.
static claw_asking_t exchange_asking(claw_t *claw, claw_asking_t next) {
    claw_lock(claw);
    claw_asking_t last = claw->shared.asking;
    claw->shared.asking = next;
    claw_unlock(claw);
    claw->port.wake_dial(claw->port.context);
    return last;
}

static void await_answer(claw_t *claw, uint32_t ms) {
    const claw_job_t *job = &claw->job;
    if (job->channel->listen == NULL) {
        claw_wait(claw, ms, claw_settled);
        return;
    }
    uint32_t began = claw->port.millis(claw->port.context);
    for (uint32_t waited = 0; waited < ms && !claw_settled(claw);
         waited = claw->port.millis(claw->port.context) - began) {
        job->channel->listen(claw, job, ms - waited);
    }
}

// The note waits in storage for a hub, since a card may be answered while the computer is off.
__attribute__((noinline)) static void note_decision(const claw_card_t *card, const claw_question_t *question,
                                                    int choice) {
    claw_t *claw = card->claw;
    claw_entry_t notes = {0};
    span_t title = span_of("A question");
    if (claw_stat(claw, CLAW_DECISIONS, &notes) == CLAW_OK && notes.size > MOST_DECISION_BYTES) {
        return;
    }
    card_find(question->card, CARD_TITLE, &title);
    const char *kind = !question->approval ? "pick" : choice == CLAW_ALLOW ? "allow" : "deny";
    claw_writer_t writer;
    claw_append(claw, &writer, CLAW_DECISIONS);
    // The line break comes first too, in case a power cut tore the last line.
    sink_print(claw_writer_sink(&writer), "\n%u %lld %s %.*s%s%.*s\n", (unsigned)question->serial,
               (long long)claw->port.utc(claw->port.context), kind, (int)title.size, title.bytes,
               card->subject.size > 0 ? ": " : "", (int)card->subject.size, card->subject.bytes);
    claw_commit(&writer); // Full storage must not keep the person from allowing a removal.
}

static claw_status_t ask_person(claw_card_t *card, bool approval, int *choice, sink_t why) {
    claw_t *claw = card->claw;
    const claw_job_t *job = &claw->job;
    end_record(card);
    claw_question_t question = {
        claw->port.random(claw->port.context) | 1u, {card->text.bytes, card->text.size}, approval};
    // A card that was cut would ask about something other than what is going to happen.
    if (card->text.cut || !card_is_valid(question.card, approval ? CARD_APPROVE : CARD_ASK)) {
        sink_print(why, "That is too long to show on the dial, so nothing was done. Keep it under 8 KB.");
        return CLAW_TOO_BIG;
    }
    if (job->channel == NULL) {
        claw_say(claw, why, &claw_guard_texts[GUARD_UNANSWERED]);
        return CLAW_DECLINED;
    }
    exchange_asking(claw, (claw_asking_t){.serial = question.serial,
                                          .size = (uint16_t)question.card.size,
                                          .choices = approval ? 2 : card->options,
                                          .approval = approval,
                                          .choice = CLAW_UNANSWERED});
    if (job->channel->ask != NULL) {
        job->channel->ask(claw, job, &question);
    }
    await_answer(claw, (uint32_t)claw_config_number(claw, "ask_seconds") * 1000);
    *choice = exchange_asking(claw, (claw_asking_t){0}).choice;
    bool stopped = claw_stopped(claw);
    *choice = stopped ? CLAW_UNANSWERED : *choice;
    if (job->channel->settle != NULL) {
        job->channel->settle(claw, job, *choice);
    }
    if (*choice != CLAW_UNANSWERED) {
        note_decision(card, &question, *choice);
        return CLAW_OK;
    }
    claw_say(claw, why, &claw_guard_texts[GUARD_UNANSWERED]);
    return stopped ? CLAW_STOPPED : CLAW_DECLINED;
}

claw_status_t claw_card_ask(claw_card_t *card, int *choice, sink_t why) {
    return ask_person(card, false, choice, why);
}

claw_status_t claw_card_approve(claw_card_t *card, sink_t why) {
    return card->claw->job.kind == CLAW_COMMAND ? CLAW_OK : claw_card_confirm(card, why);
}

claw_status_t claw_card_confirm(claw_card_t *card, sink_t why) {
    int choice = CLAW_UNANSWERED;
    claw_status_t status = ask_person(card, true, &choice, why);
    if (status == CLAW_OK && choice != CLAW_ALLOW) {
        claw_say(card->claw, why, &claw_guard_texts[GUARD_DENIED]);
        return CLAW_DECLINED;
    }
    return status;
}

claw_status_t claw_approve(claw_t *claw, const char *title, span_t body, sink_t why) {
    claw_card_t card;
    claw_card_begin(claw, &card);
    sink_put(claw_card_add(&card, CARD_TITLE), span_of(title));
    sink_put(claw_card_add(&card, CARD_BODY), body);
    card.subject = body.size > 0 && body.bytes[0] == '/' ? body : card.subject;
    return claw_card_approve(&card, why);
}
