// A turn: the model replies and its tools run, round after round, until it has nothing more to call. Each step is
// stored before the next, so a turn that fails can be continued.
#include <string.h>

#include "claw/model.h"
#include "crc.h"
#include "internal.h"
#include "runtime/tile.h"

typedef struct {
    claw_t *claw;
    sink_t out, why;
    text_buffer_t recap;
    bool fresh;          // this round has given no text yet
    bool in_line;        // the text so far does not end in a line break
    bool replied;        // the transcript holds a reply of this turn
    bool unreadable;     // it is not as it was left, though its size is
    uint32_t last_calls; // a checksum of the last round's
    int repeats;
} turn_t;

// The recap is the start of the last round that said anything.
static void take_text(void *context, const void *bytes, size_t size) {
    turn_t *turn = context;
    if (size == 0) {
        return;
    }
    if (turn->fresh) {
        sink_put(turn->out, span_of(turn->in_line ? "\n" : ""));
        turn->recap = text_buffer(turn->recap.bytes, turn->recap.capacity);
        turn->fresh = false;
    }
    span_t text = {bytes, size};
    sink_put(text_buffer_sink(&turn->recap), text);
    sink_put(turn->out, text);
    turn->in_line = text.bytes[size - 1] != '\n';
}

// Calls the model. While the server says that the context is too large, it halves the history and tries again.
static claw_status_t call_model(turn_t *turn, claw_model_call_t *call) {
    claw_t *claw = turn->claw;
    const claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    claw_counts_t *counts = &claw_state(claw)->agent.counts;
    claw_transcript_fit(claw, (uint32_t)claw_config_number(claw, "context_budget"));
    for (;;) {
        // No tool is running, so the result's memory can hold the error until no retry is left.
        text_buffer_t complaint = text_buffer(claw_state(claw)->agent.result, sizeof claw_state(claw)->agent.result);
        *call = (claw_model_call_t){.transcript = transcript->path,
                                    .offset = transcript->offset,
                                    .turn_offset = transcript->turn_offset,
                                    .size = transcript->size,
                                    .prompt = claw_write_prompt,
                                    .permit = claw_quota_permit,
                                    .text = {take_text, turn},
                                    .why = text_buffer_sink(&complaint)};
        turn->fresh = true;
        claw_status_t status = claw_model_call(claw, call);
        counts->input_tokens += call->input_tokens;
        counts->cached_tokens += call->cached_tokens;
        counts->output_tokens += call->output_tokens;
        if (status == CLAW_TOO_BIG) {
            claw_transcript_halve(claw);
        }
        if (status != CLAW_TOO_BIG || transcript->offset == call->offset) {
            sink_put(turn->why, span_of(status != CLAW_OK ? complaint.bytes : ""));
            return status;
        }
    }
}

static void write_to_checksum(void *context, const void *bytes, size_t size) {
    *(uint32_t *)context = crc32_update(*(uint32_t *)context, bytes, size);
}

static void count_repeats(turn_t *turn, claw_file_t reply, uint32_t offset) {
    uint32_t calls = CRC32_START;
    claw_asked_t asked;
    while (claw_next_call(reply, &offset, &asked)) {
        write_to_checksum(&calls, asked.name, strlen(asked.name) + 1);
        claw_copy(reply, asked.arguments, (sink_t){write_to_checksum, &calls});
    }
    turn->repeats = calls == turn->last_calls ? turn->repeats + 1 : 0;
    turn->last_calls = calls;
}

// Makes room for a note at the end of a result that did not fit.
static void note_cut(claw_t *claw, text_buffer_t *result) {
    char note[128];
    text_buffer_t buffer = text_buffer(note, sizeof note);
    sink_print(text_buffer_sink(&buffer), "\n");
    claw_say(claw, text_buffer_sink(&buffer), &claw_agent_texts[SAY_RESULT_CUT]);
    result->size = span_whole((span_t){result->bytes, result->size - buffer.size}).size;
    result->cut = false;
    sink_put(text_buffer_sink(result), span_of(note));
}

// Closes the transcript, which cannot be read while the result is added to it.
static claw_status_t answer_call(turn_t *turn, claw_file_t reply, const claw_asked_t *asked) {
    claw_t *claw = turn->claw;
    const claw_job_t *job = &claw->job;
    bool runs = turn->repeats == 0 && !claw_stopped(claw);
    if (runs) {
        claw_tile_show(claw, CLAW_WORKING, asked->name);
    }
    if (runs && job->channel->tool != NULL) {
        job->channel->tool(claw, job, asked->name);
    }
    text_buffer_t result = text_buffer(claw_state(claw)->agent.result, sizeof claw_state(claw)->agent.result);
    claw_call_t call = {claw, NULL, asked->name, reply, asked->arguments, text_buffer_sink(&result)};
    bool done = false;
    // The channel may have heard a stop just now.
    if (runs && !claw_stopped(claw)) {
        claw_state(claw)->agent.counts.calls++;
        done = claw_tool_run(&call);
    } else {
        claw_say(claw, call.result, &claw_agent_texts[turn->repeats > 0 ? SAY_REPEATED : SAY_NOT_RUN]);
    }
    claw_close(reply);
    if (result.cut) {
        note_cut(claw, &result);
    }
    return claw_transcript_add_result(
        claw, asked, result.size > 0 ? (span_t){result.bytes, result.size} : span_of("(nothing)"), !done);
}

static claw_status_t answer_calls(turn_t *turn, uint32_t offset, uint32_t count) {
    claw_status_t status = CLAW_OK;
    for (uint32_t i = 0; status == CLAW_OK && i < count; i++) {
        claw_file_t reply;
        claw_asked_t asked;
        status = claw_open(turn->claw, &reply, claw_state(turn->claw)->agent.transcript.path);
        if (status != CLAW_OK) {
            return status;
        }
        if (i == 0) {
            count_repeats(turn, reply, offset);
        }
        if (!claw_next_call(reply, &offset, &asked)) {
            claw_close(reply);
            return CLAW_FAILED;
        }
        status = answer_call(turn, reply, &asked);
    }
    return status;
}

typedef enum { ROUND_AGAIN, ROUND_DONE, ROUND_FAILED } round_t;

static round_t fail_round(const turn_t *turn, int text) {
    claw_say(turn->claw, turn->why, &claw_agent_texts[text]);
    return ROUND_FAILED;
}

static round_t run_round(turn_t *turn) {
    claw_t *claw = turn->claw;
    claw_model_call_t call = {0};
    claw_tile_show(claw, CLAW_WORKING, "Thinking");
    if (claw_stopped(claw) || call_model(turn, &call) != CLAW_OK) {
        if (call.added > 0) {
            claw_transcript_cut(claw, call.size);
        }
        turn->unreadable = call.unreadable;
        return ROUND_FAILED;
    }
    claw_state(claw)->agent.transcript.size += call.added;
    turn->replied = turn->replied || call.added > 0;
    if (!claw_stored(claw, answer_calls(turn, call.size, call.calls), turn->why)) {
        claw_transcript_forget(claw);
        return ROUND_FAILED;
    }
    if (call.cut_short) {
        return fail_round(turn, SAY_CUT_SHORT);
    }
    // Models often have nothing to add once their tools have done the work.
    if (call.calls == 0) {
        return turn->replied ? ROUND_DONE : fail_round(turn, SAY_EMPTY);
    }
    return turn->repeats < 2 ? ROUND_AGAIN : fail_round(turn, SAY_LOOPING);
}

static bool prepare(claw_t *claw, span_t text, sink_t why) {
    if (text.size == 0) {
        sink_print(why, "There is nothing to answer. Give some text.");
        return false;
    }
    return claw_config_valid(claw, why) && claw_model_ready(claw, why) && claw_transcript_open(claw, why) &&
           claw_stored(claw, claw_session_tidy(claw), why) && claw_transcript_open(claw, why) &&
           claw_stored(claw, claw_transcript_add_user(claw, text), why);
}

bool claw_turn(claw_t *claw, sink_t out, sink_t why) {
    turn_t turn = {claw, out, why,
                   .recap = text_buffer(claw_state(claw)->agent.recap, sizeof claw_state(claw)->agent.recap)};
    if (!prepare(claw, span_trim(claw->job.text), why)) {
        return false;
    }
    claw_state(claw)->agent.counts.turns++;
    claw_transcript_t *transcript = &claw_state(claw)->agent.transcript;
    uint32_t replayed_from = transcript->offset;
    int most = (int)claw_config_number(claw, "max_rounds");
    round_t round = ROUND_AGAIN;
    for (int played = 0; round == ROUND_AGAIN && played < most; played++) {
        round = run_round(&turn);
    }
    if (round == ROUND_AGAIN) {
        claw_say(claw, why, &claw_agent_texts[SAY_ROUNDS], most);
    }
    // A turn that did nothing leaves no trace, so that asking again does not ask twice.
    if (!turn.replied) {
        claw_transcript_cut(claw, transcript->turn_offset);
        transcript->offset = replayed_from;
    } else {
        claw_config_bind_to_backend(claw);
    }
    if (turn.unreadable) {
        claw_transcript_forget(claw);
    }
    return round == ROUND_DONE;
}
