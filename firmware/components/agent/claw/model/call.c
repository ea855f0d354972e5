// One call to a model: send the request, parse the reply, and try again where that can help.
#include <string.h>

#include "claw/state.h"
#include "plan.h"
#include "request.h"
#include "runtime/http.h"
#include "runtime/table.h"

#define MODEL_RETRIES 3
#define FIRST_BACKOFF_MS 1000u
#define LONGEST_RETRY_WAIT_MS 60000u

// Names the model that was last seen to end thinking which had no opening tag.
#define UNOPENED_KEY "think.unopened"

typedef struct {
    claw_http_t http;
    claw_header_t headers[3];
    claw_reply_t *reply;
    claw_staged_t staged;
    claw_status_t stored; // whether the transcript could be read
    bool sent;            // the request has left
    bool writing;         // the transcript is open for the reply
    uint32_t added;       // bytes of the reply that earlier openings of it have left there
} model_exchange_t;

static claw_status_t write_request(void *context, sink_t sink) {
    model_exchange_t *exchange = context;
    exchange->staged.file.claw->staging = true;
    exchange->stored = claw_stage(&exchange->staged, sink);
    exchange->staged.file.claw->staging = false;
    return exchange->stored;
}

static void write_records(void *context, const void *bytes, size_t size) {
    model_exchange_t *exchange = context;
    claw_t *claw = exchange->staged.file.claw;
    claw_writer_t *writer = &claw_state(claw)->scratch.model.transcript;
    if (!exchange->writing) {
        claw_append(claw, writer, exchange->staged.call->transcript);
        exchange->writing = true;
    }
    sink_put(claw_writer_sink(writer), (span_t){bytes, size});
}

// Closes the transcript, and cuts off whatever was added to it past so many bytes.
static claw_status_t close_records(model_exchange_t *exchange, uint32_t standing) {
    claw_t *claw = exchange->staged.file.claw;
    claw_writer_t *writer = &claw_state(claw)->scratch.model.transcript;
    const claw_model_call_t *call = exchange->staged.call;
    if (!exchange->writing) {
        return CLAW_OK;
    }
    exchange->writing = false;
    exchange->added += writer->size;
    claw_status_t status = claw_commit(writer);
    if (status == CLAW_OK && standing < exchange->added) {
        status = claw->port.truncate(claw->port.context, call->transcript, call->size + standing);
        exchange->added = status == CLAW_OK ? standing : exchange->added;
    }
    return status;
}

// An open file takes memory, and the transcript cannot be read while the reply is added to it.
static void end_request(model_exchange_t *exchange) {
    claw_t *claw = exchange->staged.file.claw;
    if (exchange->sent) {
        return;
    }
    exchange->sent = true;
    claw_release(claw);
    claw_close(exchange->staged.file);
    if (exchange->http.response.status == 200) {
        claw_source_t source = {exchange->staged.target->origin, exchange->staged.prefix,
                                claw->port.random(claw->port.context)};
        claw_reply_store_in(exchange->reply, source, (sink_t){write_records, exchange});
    } else {
        exchange->reply->text = (sink_t){0}; // Whatever comes with an error is no answer.
    }
}

static bool take_reply(void *context, span_t bytes) {
    model_exchange_t *exchange = context;
    end_request(exchange);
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

static void note_reply(claw_t *claw, claw_model_call_t *call, claw_verdict_t verdict) {
    const claw_target_t *target = &claw_state(claw)->scratch.model.target;
    claw_reply_t *reply = &claw_state(claw)->scratch.model.reply;
    call->cut_short = verdict == CLAW_REPLY_CUT_SHORT;
    call->cached_tokens = tokens_in(reply, CLAW_SLOT_CACHED_TOKENS);
    call->input_tokens = tokens_in(reply, CLAW_SLOT_INPUT_TOKENS) + tokens_in(reply, CLAW_SLOT_CACHING_TOKENS) +
                         (target->api->counts_cache_apart ? call->cached_tokens : 0);
    call->output_tokens = tokens_in(reply, CLAW_SLOT_OUTPUT_TOKENS) + tokens_in(reply, CLAW_SLOT_THOUGHT_TOKENS);
}

static claw_status_t keep_reply(model_exchange_t *exchange, claw_model_call_t *call, claw_verdict_t verdict) {
    claw_reply_t *reply = exchange->reply;
    uint32_t standing = claw_reply_standing(reply, verdict);
    claw_status_t status = standing < reply->records.json.size ? close_records(exchange, standing) : CLAW_OK;
    if (status == CLAW_OK && !claw_reply_is_empty(reply, verdict)) {
        call->calls = claw_reply_write(reply, verdict);
        status = close_records(exchange, UINT32_MAX);
    }
    return status == CLAW_OK ? claw_reply_storage(reply) : status;
}

// Reports whether the model's template may open its thinking for it. Its text is then held back until that has ended.
__attribute__((noinline)) static bool may_think_unopened(claw_t *claw, const claw_target_t *target) {
    static const char *const names[] = {"think", "Think", "-r1", "-R1", "qwq", "QwQ"};
    char seen[sizeof target->origin];
    claw_table_get(claw, CLAW_STATE, UNOPENED_KEY, seen, sizeof seen);
    bool may = strcmp(seen, target->origin) == 0;
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        may = may || strstr(target->model, names[i]) != NULL;
    }
    return may && (target->api == &claw_openai_api || target->api == &claw_ollama_api);
}

static claw_failure_t attempt_request(claw_t *claw, claw_model_call_t *call) {
    claw_model_state_t *model = &claw_state(claw)->scratch.model;
    model_exchange_t exchange = {.staged = {call, &model->target, &model->plan}};
    prepare_exchange(claw, &exchange);
    claw_reply_begin(exchange.reply, claw, model->target.api->dialect, call->text);
    bool holds = may_think_unopened(claw, &model->target);
    exchange.reply->tags.holds = holds;
    claw_status_t status = claw_take(claw, &exchange.staged.file, call->transcript);
    if (status != CLAW_OK) {
        return claw_storage_failure(status);
    }
    status = claw_http(claw, &exchange.http);
    end_request(&exchange);
    claw_verdict_t verdict = claw_reply_finish(exchange.reply);

    bool whole = status == CLAW_OK && exchange.http.response.status == 200 && verdict <= CLAW_REPLY_CUT_SHORT;
    claw_failure_t failure = {.status = whole ? CLAW_OK : CLAW_STOPPED};
    if (whole) {
        note_reply(claw, call, verdict);
    } else if (status != CLAW_STOPPED && exchange.stored == CLAW_OK) {
        failure = claw_diagnose(claw, status, &exchange.http.response, verdict);
    }
    claw_status_t kept = whole ? keep_reply(&exchange, call, verdict) : close_records(&exchange, 0);
    kept = exchange.stored != CLAW_OK ? exchange.stored : kept;
    call->added = exchange.added;
    call->unreadable = exchange.stored == CLAW_INVALID;
    claw_reply_discard(exchange.reply);
    if (exchange.reply->tags.unopened && !holds) {
        claw_table_set(claw, CLAW_STATE, UNOPENED_KEY, model->target.origin);
    }
    return kept != CLAW_OK ? claw_storage_failure(kept) : failure;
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
