// Picks values out of a streaming JSON document by where they are in it. Memory does not depend on the document.
//
// A table of routes describes the containers of interest, which the caller numbers as nodes. This finds the 7 in
// {"result": [{"id": 7}]}:
//
//   {JSON_ROOT, "result", LIST}, {LIST, "", ITEM}, {ITEM, "id", JSON_NO_NODE, SLOT_ID}, {0}
#pragma once

#include "json_reader.h"

#define JSON_PATH_DEPTH 12 // of the deepest node
#define JSON_PATH_KEY_BYTES 28

enum { JSON_NO_NODE, JSON_ROOT, JSON_FIRST_NODE };

// A table of these ends with one that has no parent.
typedef struct {
    uint8_t parent;
    char key[JSON_PATH_KEY_BYTES]; // empty for the elements of an array
    uint8_t node;                  // the number of the value, if it is a container whose members have routes
    uint8_t slot;                  // for the caller: where the value goes
} json_route_t;

typedef struct {
    json_reader_t reader;                      // give it the input with json_feed and json_finish
    const json_route_t *routes, *more_routes;  // the second table is optional, and is searched after the first
    const json_route_t *route;                 // of the value that comes next or is being read, or NULL
    const json_route_t *open[JSON_PATH_DEPTH]; // the routes of the nodes that are open
    char key[JSON_PATH_KEY_BYTES];
    uint8_t key_size;
    uint8_t depth;  // nodes that are open
    bool continues; // the last match was partial
} json_path_t;

typedef struct {
    json_token_t token;
    const json_route_t *route; // of the value that the token belongs to; never NULL
    bool first;                // the token starts that value
    bool nested;               // the value is a container that is no node, so all its tokens come, keys included
} json_match_t;

// Starts a document whose top value is the node JSON_ROOT.
void json_path_begin(json_path_t *path, const json_route_t *routes);

// Finds the next token of a value that has a route. Returns false if the token is JSON_MORE, JSON_DONE or JSON_ERROR.
bool json_path_next(json_path_t *path, json_match_t *match);
