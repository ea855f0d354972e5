// The exchange's memory. It is declared here so that a port can own it; only the exchange reads or writes it.
#pragma once

#include "app.h"

typedef enum {
    EXCHANGE_UNSET, // no network is stored
    EXCHANGE_JOINING,
    EXCHANGE_JOINED,
    EXCHANGE_ABSENT,  // the network was not found
    EXCHANGE_REFUSED, // it would not take the password
    EXCHANGE_UNSAVED, // the network could not be stored
    EXCHANGE_LEFT,    // the person has disconnected from the stored network
    EXCHANGE_FAILED,  // the radio did not start
} exchange_network_t;

typedef struct {
    void *context;
    const char *certificate; // PEM, which must stay in place; empty until exchange_identify
    uint16_t tcp_port;

    // Stores a network and starts joining it, or with an empty name forgets the stored one. It returns false if it
    // could not store that. It must not block for long or call the exchange.
    bool (*join)(void *context, const char *ssid, const char *pass);

    // Lends EXCHANGE_SOUND_BYTES for a recording and returns them, or NULL if there is no room. Takes them back if
    // wanted is false.
    uint8_t *(*lend)(void *context, bool wanted);
} exchange_port_t;

// Three quarters of a second.
#define EXCHANGE_SOUND_BYTES 6000

typedef struct {
    uint8_t *bytes; // NULL unless there is a recording
    size_t size;
    size_t sent;    // how many of them the reply below carries
    uint32_t reply; // its seq
    uint32_t at;    // how many bytes of the recording came before these
    uint32_t lease; // of the hub
    int predicted, step;
    uint8_t half; // the low half of the next byte
    bool has_half;
} exchange_sound_t;

// Whatever is bound for a client has a `reply`: the seq of the reply that carries it, or zero until there is one.

typedef struct {
    effect_t effect;
    const char *error; // If it is set, the command is an error and the effect holds only its ids.
    uint32_t reply;
} exchange_command_t;

#define EXCHANGE_COMMANDS 10

// One of a client's latest requests, which may yet be repeated.
typedef struct {
    uint32_t seq, crc;
    bool replied;
    bool eventful;    // its reply had commands
    bool hello, pong; // its reply had these
} exchange_recent_t;

typedef struct {
    uint32_t lease; // never the same for two clients; zero for a free place
    char name[LIMIT_EXCHANGE_NAME_BYTES + 1];
    char token[LIMIT_TOKEN_BYTES + 1];
    uint32_t link; // a hub's; zero for a client that speaks as an adapter
    uint32_t heard_at;
    exchange_recent_t recent[2]; // the newer first
    exchange_command_t commands[EXCHANGE_COMMANDS];
    uint8_t command_count;
    uint8_t reserved; // as a hub was last told
    bool owes_hello, owes_pong;
} exchange_client_t;

typedef enum { EXCHANGE_OPEN, EXCHANGE_ANSWERED, EXCHANGE_CLOSED, EXCHANGE_STOPPED } exchange_outcome_t;

// An adapter's request, from its question until its client has the outcome. Its bytes in the pool are its names (the
// asker's id for it and each question's key, all terminated) and then its card.
typedef struct {
    char id[LIMIT_ID_BYTES + 1]; // its session's
    uint32_t serial;             // its id on the dial
    uint32_t names_crc, card_crc;
    uint32_t reply;
    uint16_t names_size, card_size;
    uint8_t source;
    uint8_t kind;     // card_kind_t
    uint8_t outcome;  // exchange_outcome_t
    uint8_t decision; // decision_t
    uint8_t picks[LIMIT_QUESTIONS];
    bool resent; // its outcome was in a reply that seems to have been lost
} exchange_request_t;

typedef struct {
    app_t *app;
    exchange_port_t port;
    exchange_client_t clients[LIMIT_EXCHANGE_CLIENTS];
    char owners[DIAL_SOURCES][LIMIT_OWNER_BYTES + 1]; // from each source's last welcome
    uint32_t serial;                                  // numbers leases and requests

    exchange_request_t requests[LIMIT_EXCHANGE_REQUESTS]; // oldest first
    size_t request_count;
    char pool[LIMIT_CARD_BYTES];

    char typed[LIMIT_TYPED_BYTES + 1]; // the text of the one command that is a prompt

    exchange_sound_t sound;

    exchange_network_t network;
    char ssid[LIMIT_SSID_BYTES + 1];
    uint32_t asked;    // the n of the last wifi message
    uint8_t greetings; // the app's, at the last report
    bool changed;      // since the last report
} exchange_t;

_Static_assert(sizeof(exchange_t) <= (size_t)15 * 1024, "the exchange has 15 KB");
