// Runs the reply parser over bodies from stdin, with storage in memory.
//
// A job is a line "DIALECT CHUNK ROOM SIZE" and then SIZE bytes. A positive CHUNK is the size of each read, and any
// other is a seed for sizes that vary. ROOM is the bytes that storage holds. The answer is one line of JSON.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "claw/model/reply.h"
#include "claw/state.h"

#define CAPACITY (64 << 20)
#define STACK_BYTES (256 << 10)
#define PAINT 0x5A

typedef struct {
    char bytes[CAPACITY];
    size_t size;
    bool exists, open;
} store_t;

static store_t files[2], said, records;
static claw_state_t state;
static size_t room;

static void append(void *context, const void *bytes, size_t size) {
    store_t *store = context;
    if (size > CAPACITY - store->size) {
        abort();
    }
    memcpy(store->bytes + store->size, bytes, size);
    store->size += size;
}

static void append_characters(void *context, const void *bytes, size_t size) {
    if (size > 0 && (*(const char *)bytes & 0xC0) == 0x80) {
        abort();
    }
    append(context, bytes, size);
}

static int file_at(const char *path) {
    return strcmp(path, CLAW_TMP "/spool") == 0;
}

static claw_status_t open_file(void *context, const char *path, claw_mode_t mode, int *file) {
    *file = file_at(path);
    store_t *store = &files[*file];
    if (store->open) {
        abort();
    }
    store->size = mode == CLAW_CREATE ? 0 : store->size;
    store->exists = store->open = true;
    return CLAW_OK;
}

static claw_status_t read_file(void *context, int file, uint32_t offset, void *bytes, size_t *size) {
    *size = *size < files[file].size - offset ? *size : files[file].size - offset;
    memcpy(bytes, files[file].bytes + offset, *size);
    return CLAW_OK;
}

static claw_status_t write_file(void *context, int file, const void *bytes, size_t size) {
    if (files[0].size + files[1].size + size > room) {
        return CLAW_FULL;
    }
    append(&files[file], bytes, size);
    return CLAW_OK;
}

static claw_status_t close_file(void *context, int file) {
    files[file].open = false;
    return CLAW_OK;
}

static claw_status_t remove_file(void *context, const char *path) {
    files[file_at(path)].exists = false;
    return CLAW_OK;
}

typedef struct {
    const claw_dialect_t *dialect;
    long chunk;
    span_t body;
    claw_verdict_t verdict;
    const char *top; // of the stack, as the parser finds it
} job_t;

static void *parse(void *context) {
    job_t *job = context;
    claw_reply_t *reply = &state.scratch.model.reply;
    job->top = __builtin_frame_address(0);
    claw_reply_begin(reply, &state.runtime, job->dialect, (sink_t){append_characters, &said});
    claw_reply_store_in(reply, (claw_source_t){.origin = "here"}, (sink_t){append, &records});
    uint32_t seed = (uint32_t)-job->chunk;
    for (size_t at = 0, size = 0; at < job->body.size; at += size) {
        seed = seed * 1664525 + 1013904223;
        size = job->chunk > 0 ? (size_t)job->chunk : 1 + (seed >> 8) % (1u << (seed >> 29));
        size = size < job->body.size - at ? size : job->body.size - at;
        if (!claw_reply_feed(reply, (span_t){job->body.bytes + at, size})) {
            break;
        }
    }
    job->verdict = claw_reply_finish(reply);
    // A reply that failed is written too, without its calls, so that tests can see how far it came.
    bool silent = records.size > 0 && claw_reply_is_empty(reply, job->verdict);
    records.size =
        claw_reply_standing(reply, job->verdict == CLAW_REPLY_WHOLE ? CLAW_REPLY_WHOLE : CLAW_REPLY_CUT_SHORT);
    reply->part_count = silent ? 0 : reply->part_count;
    claw_reply_write(reply, job->verdict);
    claw_reply_discard(reply);
    return NULL;
}

// Parses on a painted stack, and returns how much of it was used.
__attribute__((no_sanitize("address"))) static int64_t parse_on_new_stack(job_t *job) {
    static _Alignas(16384) volatile char stack[STACK_BYTES];
    for (size_t i = 0; i < STACK_BYTES; i++) {
        stack[i] = PAINT;
    }
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0 || pthread_attr_setstack(&attributes, (void *)stack, STACK_BYTES) != 0 ||
        pthread_create(&thread, &attributes, parse, job) != 0 || pthread_join(thread, NULL) != 0) {
        abort();
    }
    size_t untouched = 0;
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    return job->top - (const char *)&stack[untouched];
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void print(void *context, const void *bytes, size_t size) {
    fwrite(bytes, 1, size, stdout);
}

// It goes as hexadecimal, because the JSON writer would mend any bad UTF-8.
static void put_bytes(json_writer_t *json, const char *key, const store_t *store) {
    json_begin_string(json, key);
    for (size_t i = 0; i < store->size; i++) {
        putchar("0123456789abcdef"[store->bytes[i] >> 4 & 15]);
        putchar("0123456789abcdef"[store->bytes[i] & 15]);
    }
    json_end_string(json);
}

static void run_job(job_t *job, bool measure_stack) {
    claw_reply_t *reply = &state.scratch.model.reply;
    json_writer_t json = {.sink = {print, NULL}};
    files[0].size = files[1].size = said.size = records.size = 0;
    json_begin_object(&json, NULL);
    int64_t start = nanoseconds();
    if (measure_stack) {
        json_put_number(&json, "StackBytes", parse_on_new_stack(job));
    } else {
        parse(job);
    }
    json_put_number(&json, "Took", nanoseconds() - start);
    if (files[0].exists || files[1].exists || files[0].open || files[1].open) {
        abort();
    }
    json_put_number(&json, "StateBytes", sizeof *reply);
    json_put_number(&json, "StoredBytes", (int64_t)(files[0].size + files[1].size));
    json_put_number(&json, "Verdict", job->verdict);
    json_put_bool(&json, "Ended", reply->ended);
    json_put_string(&json, "Stop", claw_reply_word(reply, CLAW_SLOT_STOP));
    json_put_string(&json, "ErrorCode", claw_reply_word(reply, CLAW_SLOT_ERROR_CODE));
    json_put_string(&json, "ErrorType", claw_reply_word(reply, CLAW_SLOT_ERROR_TYPE));
    json_put_string(&json, "RetryDelay", claw_reply_word(reply, CLAW_SLOT_RETRY_DELAY));
    json_put_string(&json, "Message", reply->message);
    put_bytes(&json, "Said", &said);
    put_bytes(&json, "Records", &records);
    json_end_object(&json);
    putchar('\n');
    fflush(stdout);
}

static const claw_dialect_t *dialect_named(const char *name) {
    static const char *const names[] = {"anthropic", "openai", "responses", "gemini", "ollama"};
    const claw_dialect_t *const dialects[] = {&claw_anthropic_dialect, &claw_openai_dialect, &claw_responses_dialect,
                                              &claw_gemini_dialect, &claw_ollama_dialect};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(name, names[i]) == 0) {
            return dialects[i];
        }
    }
    abort();
}

// With any argument it measures the stack.
int main(int argc, char **argv) {
    state.runtime.port = (claw_port_t){
        .open = open_file, .read = read_file, .write = write_file, .close = close_file, .remove = remove_file};
    job_t job;
    char dialect[16];
    while (scanf("%15s %ld %zu %zu", dialect, &job.chunk, &room, &job.body.size) == 4 && getchar() == '\n') {
        char *body = malloc(job.body.size); // of just that size, so that a sanitizer sees any read past it
        if (fread(body, 1, job.body.size, stdin) != job.body.size) {
            abort();
        }
        job.body.bytes = body;
        job.dialect = dialect_named(dialect);
        run_job(&job, argc > 1);
        free(body);
    }
    return 0;
}
