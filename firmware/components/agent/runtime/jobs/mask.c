// Masks credentials on the tile, as the hub does for other sessions' tiles. A card is never masked.
#include <ctype.h>
#include <string.h>

#include "internal.h"
#include "runtime/state.h"

#define MASK "***"
#define TOKEN_LETTERS "-_.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define TOKEN_STARTS                                                                                              \
    "sk-, sk_live_, sk_test_, rk_live_, rk_test_, ghp_, gho_, ghu_, ghs_, ghr_, github_pat_, glpat-, xox, AKIA, " \
    "ASIA, AIza, npm_, hf_, gsk_, xai-, pypi-, eyJ"
#define SHORTEST_TOKEN 19
// A name announces a secret if it holds one of the first, or ends in one of the second.
#define SECRET_PARTS "token, secret, password, passwd, passphrase, credential, authorization, cookie, signature"
#define SECRET_ENDS "_key, -key, apikey, accesskey, masterkey, privatekey, _pass, -pass, pwd, auth, _pat, -otp"
#define SHORTEST_STORED_KEY 8

// Replaces a run of a text, and returns what follows the mask. A run that is shorter than the mask keeps its size.
static char *hide(char *at, size_t size) {
    size_t stars = size < strlen(MASK) ? size : strlen(MASK);
    memset(at, '*', stars);
    memmove(at + stars, at + size, strlen(at + size) + 1);
    return at + stars;
}

static void hide_stored_keys(claw_t *claw, char *text) {
    char key[CLAW_VALUE_BYTES];
    CLAW_EACH_MODULE(claw, module) {
        CLAW_EACH(const claw_setting_t, setting, module->settings) {
            bool held = setting->kind == CLAW_SETTING_SECRET && claw_config(claw, setting->name, key, sizeof key);
            for (char *at = text; held && strlen(key) >= SHORTEST_STORED_KEY && (at = strstr(at, key)) != NULL;) {
                at = hide(at, strlen(key));
            }
        }
    }
}

static bool is_token(span_t word) {
    span_t starts = span_of(TOKEN_STARTS);
    for (span_t start; word.size >= SHORTEST_TOKEN && (start = span_word(&starts)).size > 0;) {
        if (memcmp(word.bytes, start.bytes, start.size) == 0) {
            return true;
        }
    }
    return false;
}

// Copies a text in lower case, as far as it fits.
static span_t lower_case(text_buffer_t buffer, span_t text) {
    for (size_t i = 0; i < text.size; i++) {
        sink_put(text_buffer_sink(&buffer), (span_t){&(char){(char)tolower((unsigned char)text.bytes[i])}, 1});
    }
    return (span_t){buffer.bytes, buffer.size};
}

// "key" alone is prose, unless it follows "API" or is in a URL's query.
static bool names_a_secret(const char *text, span_t name) {
    char lower[48];
    char part[16];
    const char *at = name.bytes;
    bool after_api = at - text >= 4 && span_is(lower_case(TEXT_BUFFER(part), (span_t){at - 4, 3}), "api");
    span_t plain = lower_case(TEXT_BUFFER(lower), name);
    bool found = span_is_among(plain, "key, sig") && (after_api || (at > text && strchr("?&", at[-1]) != NULL));
    span_t word;
    for (span_t rest = span_of(SECRET_PARTS); (word = span_word(&rest)).size > 0;) {
        found = found || strstr(lower, lower_case(TEXT_BUFFER(part), word).bytes) != NULL;
    }
    for (span_t rest = span_of(SECRET_ENDS); (word = span_word(&rest)).size > 0;) {
        found =
            found || (plain.size >= word.size && memcmp(lower + plain.size - word.size, word.bytes, word.size) == 0);
    }
    return found;
}

// Hides the value that follows a name, past any quote or scheme.
static char *hide_value(char *at) {
    char scheme[8];
    at += strspn(at, " :=*`\\");
    char ends[] = " \"'`&";
    if (*at == '"' || *at == '\'') {
        memcpy(ends, (char[]){*at++, '\0'}, 2);
    }
    size_t size = strcspn(at, " ");
    if (at[size] == ' ' && span_is_among(lower_case(TEXT_BUFFER(scheme), (span_t){at, size}), "bearer, basic, token")) {
        at += size + 1;
    }
    for (size = 0; at[size] != '\0' && strchr(ends, at[size]) == NULL; size++) {
        size += at[size] == '\\' && at[size + 1] != '\0';
    }
    return hide(at, size);
}

// Hides the password in "user:password", which with a host must come before an @.
static char *hide_login(char *at, bool with_host) {
    char *colon = at + strcspn(at, ":/@ ");
    if (*colon != ':' || colon[1 + strspn(colon + 1, "0123456789")] == '/') { // or that is a port
        return at;
    }
    size_t size = strcspn(colon + 1, " ");
    while (with_host && size > 0 && colon[1 + size] != '@') {
        size--;
    }
    return hide(colon + 1, size);
}

// Hides the secret that the word at the start of a text is or announces, if any, and returns where to go on.
static char *mask_word(const char *text, char *at, size_t size) {
    span_t word = {at, size};
    char *after = at + size;
    char *sign = after + strspn(after, "\"'*`]\\ ");
    bool bot_token = size >= 8 && strspn(at, "0123456789") == size && strncmp(after, ":AA", 3) == 0;
    if (is_token(word) || bot_token) {
        size += bot_token ? 1 + strspn(after + 1, TOKEN_LETTERS) : 0;
        return hide(at, size - (at[size - 1] == '.'));
    }
    if (span_is(word, "-----BEGIN") && strstr(after, "PRIVATE KEY") != NULL) {
        return hide(at, strlen(at));
    }
    if (strncmp(after, "://", 3) == 0) {
        return hide_login(after + 3, true);
    }
    if (span_is_among(word, "-u, --user") && *after == ' ') {
        return hide_login(after + 1, false);
    }
    bool flag = at[0] == '-' && *after == ' ' && after[1] != '-';
    bool bearer = span_is(word, "Bearer") && *after == ' ' && strcspn(after + 1, " ") > strlen("authentication,");
    if (bearer || ((*sign == ':' || *sign == '=' || flag) && names_a_secret(text, word))) {
        return hide_value(bearer || flag ? after : sign);
    }
    return after;
}

void claw_mask(claw_t *claw, char *text, bool cut) {
    // Half of a credential may not look like one.
    for (size_t size = strlen(text); cut && size > 0 && strchr(TOKEN_LETTERS ":", text[size - 1]) != NULL;) {
        text[--size] = '\0';
    }
    hide_stored_keys(claw, text);
    for (char *at = text; *(at += strcspn(at, TOKEN_LETTERS)) != '\0';) {
        at = mask_word(text, at, strspn(at, TOKEN_LETTERS));
    }
}
