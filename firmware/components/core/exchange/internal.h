// What the exchange's files share.
#pragma once

#include "exchange.h"

// value.c: reads JSON in place and in any order, once value_is_json has passed it. A value is its own span of that
// text, and is empty if it is absent or null.

enum { VALUE_STRING = '"', VALUE_ARRAY = '[', VALUE_OBJECT = '{', VALUE_TRUE = 't', VALUE_FALSE = 'f' };

bool value_is_json(span_t text);
bool value_is(span_t value, char kind);

// Returns what lies between the brackets of an array or an object, and nothing for any other value.
span_t value_inside(span_t value);

// Takes the first value, or key, off *rest.
bool value_next(span_t *rest, span_t *value);

// Returns an object's last member with this key.
span_t value_member(span_t object, const char *key);

// Decodes a string into a sink, if that has a function, and returns its size.
size_t value_write(span_t string, sink_t sink);

// Copies a string. Returns false if it is none, does not fit or holds a zero; the copy is then empty or cut.
bool value_copy(span_t string, char *out, size_t capacity);

// Compares a string with a short text.
bool value_says(span_t string, const char *text);

// Reads a whole number from 0 to INT32_MAX. An absent one is zero.
bool value_number(span_t value, uint32_t *number);

// clients.c

uint8_t client_source(const exchange_t *exchange, const exchange_client_t *client);

// Reports whether a token is a paired computer's, in a time that does not depend on any token's content.
bool client_is_paired(const exchange_t *exchange, span_t token);

// Finds a client, or gives it a place. Returns NULL if there is none.
exchange_client_t *client_admit(exchange_t *exchange, span_t token, const char *name, uint32_t link);

// Drops those that are silent or revoked, and returns the milliseconds until the next may fall silent.
uint32_t client_expire(exchange_t *exchange);

// commands.c

void command_add(exchange_client_t *client, const effect_t *effect, const char *error);

// Adds a prompt with a copy of the draft, which may change before it is written. Returns false if there is no room.
bool command_add_prompt(exchange_t *exchange, exchange_client_t *client, const effect_t *effect);

// Reports whether anything waits for a reply to carry it.
bool command_waits(const exchange_t *exchange, const exchange_client_t *client);

// Gives all that waits to the reply to the client's newest request.
void command_assign(exchange_t *exchange, exchange_client_t *client);

// Lets what the newest reply carried wait for another.
void command_take_back(exchange_t *exchange, exchange_client_t *client);

// Forgets what was carried by replies that can no longer be asked for.
void command_release(exchange_t *exchange, exchange_client_t *client);
void command_write(json_writer_t *json, const exchange_t *exchange, const exchange_client_t *client, uint32_t seq);

// hub.c

void hub_receive(exchange_t *exchange, exchange_client_t *client, char *text, size_t size);

// Notes whose a source is. If that hub was on another link, its sessions follow it here.
void hub_welcomed(exchange_t *exchange, uint8_t source, span_t owner);

// adapter.c

void adapter_connect(exchange_t *exchange, uint8_t source);
void adapter_receive(exchange_t *exchange, exchange_client_t *client, char *text, size_t size);

// question.c: from an adapter's question to the bytes that the pool holds

// Counts and sums bytes, and stores them too unless out is NULL.
typedef struct {
    char *out;
    size_t size;
    uint32_t crc;
} tally_t;

typedef struct {
    span_t message;
    card_kind_t kind;
    bool always, diff; // these records have room
} question_t;

// Returns what is wrong with a question, or NULL.
const char *question_fault(span_t message);

// Chooses the card of a question that has no fault. With its names, it fits an empty pool.
question_t question_plan(span_t message, uint8_t caps);
tally_t question_names(const question_t *question, char *out);
tally_t question_card(const question_t *question, char *out);

// requests.c

// Returns why the request was not opened, or NULL.
const char *held_open(exchange_t *exchange, const dial_session_t *session, span_t message);

// Ends a session's open requests undecided: the one that its asker calls own_id, or all if that is NULL.
void held_end(exchange_t *exchange, const dial_session_t *session, const span_t *own_id, exchange_outcome_t outcome);
void held_remove(exchange_t *exchange, size_t index);
void held_apply_effect(exchange_t *exchange, const effect_t *effect);

// Gives each adapter's session the header of its oldest open request, and closes requests whose session has gone.
void held_sync(exchange_t *exchange);
void held_write_outcome(json_writer_t *json, const exchange_t *exchange, const exchange_request_t *request);

// network.c

// Takes a wifi message. Returns false if it is not valid.
bool network_choose(exchange_t *exchange, const message_t *message);

// Sends wifi.state over USB after each greeting and each change.
void network_report(exchange_t *exchange);

// recording.c

void recording_begin(exchange_t *exchange, const exchange_client_t *client);

// This is a source's on_audio.
bool recording_add(void *context, const int16_t *samples, size_t count);

// These four do for a recording what the command_ functions of the same names do.
bool recording_waits(const exchange_t *exchange, const exchange_client_t *client);
void recording_assign(exchange_t *exchange, const exchange_client_t *client);
void recording_release(exchange_t *exchange, const exchange_client_t *client);
void recording_write(json_writer_t *json, const exchange_t *exchange, const exchange_client_t *client, uint32_t seq);

// Gives the memory back once the recording has gone.
void recording_poll(exchange_t *exchange);
