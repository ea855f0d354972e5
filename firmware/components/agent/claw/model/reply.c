// Judges a reply once its stream is over.
#include <string.h>

#include "dialect.h"
#include "spool.h"

void claw_reply_begin(claw_reply_t *reply, claw_t *claw, const claw_dialect_t *dialect, sink_t text) {
    memset(reply, 0, sizeof *reply);
    reply->dialect = dialect;
    reply->text = text;
    reply->bytes = claw_spool(claw, CLAW_TMP "/spool", reply->bytes_tail, sizeof reply->bytes_tail);
    reply->claims = claw_spool(claw, CLAW_TMP "/claims", reply->claims_tail, sizeof reply->claims_tail);
}

void claw_reply_discard(claw_reply_t *reply) {
    claw_spool_discard(&reply->bytes);
    claw_spool_discard(&reply->claims);
}

claw_status_t claw_reply_storage(const claw_reply_t *reply) {
    return reply->bytes.status != CLAW_OK ? reply->bytes.status : reply->claims.status;
}

static bool stop_is_among(claw_reply_t *reply, const char *list) {
    return span_is_among(span_of(claw_reply_word(reply, CLAW_SLOT_STOP)), list);
}

bool claw_reply_blames_call(claw_reply_t *reply) {
    return stop_is_among(reply, "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS MALFORMED_RESPONSE");
}

static claw_verdict_t judge_stop(claw_reply_t *reply) {
    if (stop_is_among(reply,
                      "end_turn tool_use stop_sequence pause_turn stop tool_calls function_call eos eos_token STOP")) {
        return CLAW_REPLY_WHOLE;
    }
    if (stop_is_among(reply, "max_tokens max_output_tokens model_context_window_exceeded length MAX_TOKENS")) {
        return CLAW_REPLY_CUT_SHORT;
    }
    return claw_reply_blames_call(reply) ? CLAW_REPLY_BAD_CALL : CLAW_REPLY_WITHHELD;
}

static claw_verdict_t judge_reply(claw_reply_t *reply) {
    if (reply->failed) {
        return CLAW_REPLY_ERROR;
    }
    if (reply->garbled || reply->crowded) {
        return reply->crowded ? CLAW_REPLY_CROWDED : CLAW_REPLY_GARBLED;
    }
    bool stopped = claw_reply_word(reply, CLAW_SLOT_STOP)[0] != '\0';
    if (reply->document.open || !(reply->dialect->has_end_marker ? reply->ended && reply->recognised : stopped)) {
        return CLAW_REPLY_UNFINISHED;
    }
    claw_verdict_t verdict = stopped ? judge_stop(reply) : CLAW_REPLY_WHOLE;
    for (size_t i = 0; i < reply->part_count && verdict == CLAW_REPLY_WHOLE; i++) {
        const claw_reply_part_t *part = &reply->parts[i];
        // Some servers give no stop reason, but a proxy may also put an end marker on a stream that broke. Only whole
        // arguments tell the two apart.
        bool begun = stopped || claw_parts_has(part, CLAW_SLOT_ARGUMENTS);
        if (part->type == CLAW_RECORD_CALL && !(begun && claw_records_check_call(reply, part, true))) {
            verdict = stopped ? CLAW_REPLY_BAD_CALL : CLAW_REPLY_UNFINISHED;
        }
    }
    return verdict;
}

// The text may have ended on what looked like the start of a tag.
static void release_text(claw_reply_t *reply) {
    uint32_t start = claw_spool_size(&reply->bytes);
    claw_think_tags_release(reply);
    if (claw_spool_size(&reply->bytes) > start) {
        claw_parts_clear(reply);
        reply->held[CLAW_SLOT_TEXT] = (claw_extent_t){start, claw_spool_size(&reply->bytes) - start};
        reply->dialect->close(reply, reply->dialect->tagged_text);
    }
}

claw_verdict_t claw_reply_finish(claw_reply_t *reply) {
    claw_lines_finish(reply);
    claw_verdict_t verdict = judge_reply(reply);
    if (verdict <= CLAW_REPLY_CUT_SHORT) {
        release_text(reply);
        claw_parts_show_held(reply);
    }
    return claw_reply_storage(reply) == CLAW_OK ? verdict : CLAW_REPLY_UNSTORED;
}

bool claw_reply_is_empty(const claw_reply_t *reply, claw_verdict_t verdict) {
    return !reply->spoke && !(verdict == CLAW_REPLY_WHOLE && claw_parts_have_call(reply));
}
