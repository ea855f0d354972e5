#include "json_path.h"

#include <string.h>

static const json_route_t *find_route(const json_route_t *route, uint8_t parent, span_t key) {
    for (; route != NULL && route->parent != JSON_NO_NODE; route++) {
        if (route->parent == parent && route->key[0] == key.bytes[0] && route->key[key.size] == '\0' &&
            memcmp(route->key, key.bytes, key.size) == 0) {
            return route;
        }
    }
    return NULL;
}

static const json_route_t *route_to(const json_path_t *path, span_t key) {
    uint8_t parent = path->open[path->depth - 1]->node;
    const json_route_t *route = find_route(path->routes, parent, key);
    return route != NULL ? route : find_route(path->more_routes, parent, key);
}

static void take_key(json_path_t *path, const json_token_t *token) {
    span_t key = token->text;
    if (token->partial || path->key_size > 0) {
        size_t room = sizeof path->key - path->key_size;
        size_t taken = key.size < room ? key.size : room;
        memcpy(path->key + path->key_size, key.bytes, taken);
        key = (span_t){path->key, path->key_size + taken};
        path->key_size = token->partial ? (uint8_t)key.size : 0;
    }
    // A key that is empty, too long or padded with zero bytes must not pass for another.
    bool valid = !token->partial && key.size > 0 && key.size < sizeof path->key && key.bytes[key.size - 1] != '\0';
    path->route = valid ? route_to(path, key) : NULL;
}

// Inside an array no key comes to choose the next value's route.
static void expect_element(json_path_t *path) {
    path->route = path->depth == 0 || path->reader.objects & 1 ? NULL : route_to(path, (span_t){"", 0});
}

void json_path_begin(json_path_t *path, const json_route_t *routes) {
    static const json_route_t root = {.node = JSON_ROOT};
    *path = (json_path_t){.routes = routes, .route = &root};
}

bool json_path_next(json_path_t *path, json_match_t *match) {
    for (;;) {
        bool nested = path->reader.depth > path->depth;
        const json_route_t *route = path->route;
        match->token = json_next(&path->reader);
        json_kind_t kind = match->token.kind;
        if (kind <= JSON_ERROR) {
            return false;
        }
        if (!nested && kind == JSON_KEY) {
            take_key(path, &match->token);
            continue;
        }
        if (!nested && kind == JSON_CLOSE) {
            route = path->open[--path->depth];
            expect_element(path);
        } else if (route == NULL) {
            continue;
        } else if (!nested && kind <= JSON_ARRAY && route->node != JSON_NO_NODE && path->depth < JSON_PATH_DEPTH) {
            path->open[path->depth++] = route;
            expect_element(path);
        }
        match->route = route;
        match->first = !nested && !path->continues && kind != JSON_CLOSE;
        match->nested = nested || path->reader.depth > path->depth;
        path->continues = match->token.partial;
        return true;
    }
}
