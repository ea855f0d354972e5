// A request can carry the user's files away, or reach into their network, so it asks as a removal does.
#include <string.h>

#include "core.h"

// Returns a URL's host with its port, or nothing unless the URL is so plain that no client could read another.
static span_t host_of(const char *url) {
    size_t scheme = strncmp(url, "https://", 8) == 0 ? 8 : strncmp(url, "http://", 7) == 0 ? 7 : 0;
    const char *host = url + scheme;
    size_t size = strspn(host, "-.:[]0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    bool plain = scheme > 0 && strchr("/?#", host[size]) != NULL;
    for (const char *at = host; *at != '\0'; at++) {
        plain = plain && (uint8_t)*at > ' ' && (uint8_t)*at < 0x7F;
    }
    return (span_t){host, plain ? size : 0};
}

bool shell_may_fetch(shell_call_t *call, const char *url) {
    span_t host = host_of(url);
    if (host.size == 0) {
        shell_fail(call, "give a URL such as https://example.com/file, with no user name, and %%20 for a space");
        return false;
    }
    char trusted[CLAW_VALUE_BYTES];
    claw_config(call->claw, "web.trusted", trusted, sizeof trusted);
    if (strcmp(trusted, "all") == 0 || span_is_among(host, trusted) ||
        claw_approve(call->claw, "Use the network", span_of(url), shell_why(call)) == CLAW_OK) {
        return true;
    }
    shell_explain(call);
    return false;
}
