// A request can carry the user's files away, or reach into their network, so it asks as a removal does.
#include <string.h>

#include "core.h"
#include "runtime/question.h"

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

// The card has all that would leave the device.
static claw_status_t approve_request(shell_call_t *call, const claw_http_t *http, span_t host) {
    const claw_request_t *request = &http->request;
    bool only_reads = http->body.size == 0 && span_is_among(span_of(request->method), "GET, HEAD");
    char subject[CLAW_NAME_BYTES];
    claw_card_t card;
    claw_card_begin(call->claw, &card);
    sink_put(claw_card_add(&card, CARD_TITLE), span_of(only_reads ? "Use the network" : "Send over the network"));
    sink_t body = claw_card_add(&card, CARD_BODY);
    sink_print(body, "%s %s", request->method, request->url);
    for (size_t i = 0; i < request->header_count; i++) {
        sink_print(body, "\n%s: %s", request->headers[i].name, request->headers[i].value);
    }
    sink_print(body, "%s%.*s", http->body.size > 0 ? "\n\n" : "", (int)http->body.size, http->body.bytes);
    text_format(subject, sizeof subject, "%s %.*s", request->method, (int)host.size, host.bytes);
    card.subject = span_of(subject);
    claw_status_t status = claw_card_approve(&card, shell_why(call));
    if (status == CLAW_TOO_BIG) {
        sink_print(shell_why(call), " The user can also list the host in the setting web.trusted.");
    }
    return status;
}

bool shell_may_fetch(shell_call_t *call, const claw_http_t *http) {
    span_t host = host_of(http->request.url);
    if (host.size == 0) {
        shell_fail(call, "give a URL such as https://example.com/file, with no user name, and %%20 for a space");
        return false;
    }
    char trusted[CLAW_VALUE_BYTES];
    claw_config(call->claw, "web.trusted", trusted, sizeof trusted);
    if (strcmp(trusted, "all") == 0 || span_is_among(host, trusted) || approve_request(call, http, host) == CLAW_OK) {
        return true;
    }
    shell_explain(call);
    return false;
}
