// One call to a model, whoever provides it.
#pragma once

#include "runtime/module.h"

typedef struct {
    // The records from offset to the end of the file. They are well formed: they start with a user record, end with a
    // user record or a result, and every call has its result. A user record may follow any record but a reply's part.
    const char *transcript;
    uint32_t offset;
    uint32_t turn_offset; // of the last user record
    uint32_t size;        // of the file

    void (*prompt)(claw_t *claw, sink_t sink); // writes the system prompt, in whole characters, the same each time
    // Comes before each HTTP request, retries included. Returns false after saying why there must be none.
    bool (*permit)(claw_t *claw, sink_t why);

    sink_t text; // takes the answer as it arrives, in whole characters; nothing is retried once it has taken any
    sink_t why;  // takes the cause of a failure, and the next step

    // What the call found.
    uint32_t added; // bytes of the transcript, whole or not; zero if the reply has neither text nor call
    uint32_t calls;
    uint32_t input_tokens, output_tokens;
    uint32_t cached_tokens; // of the input
    bool cut_short;         // the model ran out of tokens; the reply is its text so far, and no call
    bool unreadable;        // the transcript was
} claw_model_call_t;

// Sends the request with the tools of claw_tools_next, and parses the reply as it arrives, retrying where that can
// help. CLAW_OK means that the stream ended cleanly, and that any reply has been added to the transcript: thinking,
// text and call records, then an end record. Every call has an id and a name of under CLAW_NAME_BYTES, and arguments
// that are a JSON object. CLAW_TOO_BIG means that the server wants less context. Anything but CLAW_OK and CLAW_STOPPED
// writes to why.
claw_status_t claw_model_call(claw_t *claw, claw_model_call_t *call);

// Reports whether the current backend has what it needs, such as its key, or says what to set.
bool claw_model_ready(claw_t *claw, sink_t why);

// Declares the settings backend, BACKEND.key, BACKEND.model and BACKEND.base_url, and the models command.
extern const claw_module_t claw_model_module;
