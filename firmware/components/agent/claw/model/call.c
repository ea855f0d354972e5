// One call to a model: send the request, parse the reply, and try again where that can help.
#include <string.h>

#include "claw/state.h"
#include "plan.h"
#include "request.h"
#include "runtime/http.h"

#define MODEL_RETRIES 3
#define FIRST_BACKOFF_MS 1000u
#define LONGEST_RETRY_WAIT_MS 60000u

typedef struct {
    claw_http_t http;
    claw_header_t headers[3];
    claw_reply_t *reply;
    claw_staged_t staged;
    claw_status_t stored; // whether the transcript could be read
} model_exchange_t;

static claw_status_t write_request(void *context, sink_t sink) {
    model_exchange_t *exchange = context;
    exchange->stored = claw_stage(&exchange->staged, sink);
    return exchange->stored;
}

static bool take_reply(void *context, span_t bytes) {
    model_exchange_t *exchange = context;
    claw_release(exchange->staged.file.claw); // The request has left, and an open file takes memory.
    if (exchange->http.response.status != 200) {
        exchange->reply->text = (sink_t){0}; // Whatever comes with an error is no answer.
    }
    return claw_reply_feed(exchange->reply, bytes);
}

static void prepare_exchange(claw_t *claw, model_exchange_t *exchange) {
    const claw_target_t *target = &claw_state(claw)->scratch.model.target;
    const claw_api_t *api = target->api;
    size_t count = 0;
    exchange->headers[count++] = (claw_header_t){"Content-Type", "application/json"};
    if (target->key[0] != '\0') {
        exchange->headers[count++] = (claw_header_t){api->key_header, target->credential};
    }
    if (api->version.name != NULL) {
        exchange->headers[count++] = api->version;
    }
    exchange->reply = &claw_state(claw)->scratch.model.reply;
    exchange->http = (claw_http_t){
        .request = {.method = "POST",
                    .url = target->url,
                    .headers = exchange->headers,
                    .header_count = count,
                    .timeout_ms = (uint32_t)claw_config_number(claw, "timeout_ms")},
        .write_body = write_request,
        .take = take_reply,
        .context = exchange,
    };
}

static uint32_t tokens_in(claw_reply_t *reply, claw_slot_t slot) {
    return (uint32_t)claw_reply_number(reply, slot, 0);
}

static claw_failure_t keep_reply(claw_t *claw, claw_model_call_t *call, claw_verdict_t verdict, uint32_t prefix) {
    const claw_target_t *target = &claw_state(claw)->scratch.model.target;
    claw_reply_t *reply = &claw_state(claw)->scratch.model.reply;
    call->cut_short = verdict == CLAW_REPLY_CUT_SHORT;
    call->cached_tokens = tokens_in(reply, CLAW_SLOT_CACHED_TOKENS);
    call->input_tokens = tokens_in(reply, CLAW_SLOT_INPUT_TOKENS) + tokens_in(reply, CLAW_SLOT_CACHING_TOKENS) +
                         (target->api->counts_cache_apart ? call->cached_tokens : 0);
    call->output_tokens = tokens_in(reply, CLAW_SLOT_OUTPUT_TOKENS) + tokens_in(reply, CLAW_SLOT_THOUGHT_TOKENS);
    if (claw_reply_is_empty(reply, verdict)) {
        return (claw_failure_t){.status = CLAW_OK};
    }
    claw_writer_t writer;
    claw_append(claw, &writer, call->transcript);
    claw_source_t source = {target->origin, prefix, claw->port.random(claw->port.context)};
    call->calls = claw_reply_write(reply, verdict, source, claw_writer_sink(&writer));
    call->added = writer.size;
    claw_status_t status = claw_commit(&writer);
    status = status == CLAW_OK ? claw_reply_storage(reply) : status;
    return status == CLAW_OK ? (claw_failure_t){.status = CLAW_OK} : claw_storage_failure(status);
}

static claw_failure_t attempt_request(claw_t *claw, claw_model_call_t *call) {
    claw_model_state_t *model = &claw_state(claw)->scratch.model;
    model_exchange_t exchange = {.staged = {call, &model->target, &model->plan}};
    prepare_exchange(claw, &exchange);
    claw_reply_begin(exchange.reply, claw, model->target.api->dialect, call->text);
    claw_status_t status = claw_open(claw, &exchange.staged.file, call->transcript);
    if (status != CLAW_OK) {
        return claw_storage_failure(status);
    }
    status = claw_http(claw, &exchange.http);
    claw_release(claw);
    claw_close(exchange.staged.file);
    claw_verdict_t verdict = claw_reply_finish(exchange.reply);

    claw_failure_t failure = {.status = CLAW_STOPPED};
    if (exchange.stored != CLAW_OK) {
        failure = claw_storage_failure(exchange.stored);
    } else if (status == CLAW_OK && exchange.http.response.status == 200 && verdict <= CLAW_REPLY_CUT_SHORT) {
        failure = keep_reply(claw, call, verdict, exchange.staged.prefix);
    } else if (status != CLAW_STOPPED) {
        failure = claw_diagnose(claw, status, &exchange.http.response, verdict);
    }
    claw_reply_discard(exchange.reply);
    return failure;
}

static uint32_t backoff_ms(claw_t *claw, unsigned retries) {
    // Up to a quarter comes off at random, so that dials which failed together do not come back together.
    uint32_t whole = FIRST_BACKOFF_MS << retries;
    return whole - claw->port.random(claw->port.context) % (whole / 4);
}

static claw_status_t send_request(claw_t *claw, claw_model_call_t *call) {
    claw_model_state_t *model = &claw_state(claw)->scratch.model;
    model->plan = claw_plan(claw, &model->target);
    for (unsigned retries = 0;;) {
        if (!call->permit(claw, call->why)) {
            return CLAW_DECLINED;
        }
        claw_failure_t failure = attempt_request(claw, call);
        if (failure.status == CLAW_OK || failure.status == CLAW_STOPPED) {
            return failure.status;
        }
        if (!model->reply.spoke && claw_plan_relax(&model->plan, failure.saying)) {
            continue;
        }
        // A second answer could not take back what the person has seen of the first.
        if (!failure.passing || model->reply.spoke || retries == MODEL_RETRIES ||
            failure.wait_ms > LONGEST_RETRY_WAIT_MS) {
            claw_explain(claw, &failure, call->why);
            return failure.status;
        }
        if (claw_wait(claw, failure.wait_ms > 0 ? failure.wait_ms : backoff_ms(claw, retries), claw_stopped)) {
            return CLAW_STOPPED;
        }
        retries++;
    }
}

claw_status_t claw_model_call(claw_t *claw, claw_model_call_t *call) {
    claw_target_t *target = &claw_state(claw)->scratch.model.target;
    claw_status_t status = claw_target_load(claw, target, call->why) ? send_request(claw, call) : CLAW_ABSENT;
    memset(target->credential, 0, sizeof target->credential); // The card is about to get this memory.
    return status;
}

bool claw_model_ready(claw_t *claw, sink_t why) {
    claw_target_t *target = &claw_state(claw)->scratch.model.target;
    bool ready = claw_target_load(claw, target, why);
    memset(target->credential, 0, sizeof target->credential);
    return ready;
}
