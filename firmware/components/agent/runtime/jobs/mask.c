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
#define SECRET_NAMES                                                                                                 \
    "token, secret, password, passwd, passphrase, pass, pwd, credential, credentials, auth, authorization, cookie, " \
    "apikey"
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

// Reports whether a name such as DB_PASSWORD, X-Api-Key or clientSecret ends in a telling word. "key" alone is prose.
static bool names_a_secret(span_t name, bool after_api) {
    char last[16];
    size_t start = name.size;
    while (start > 0 && isalpha((unsigned char)name.bytes[start - 1]) &&
           !(start < name.size && isupper((unsigned char)name.bytes[start]) &&
             islower((unsigned char)name.bytes[start - 1]))) {
        start--;
    }
    span_t word = {last, name.size - start < sizeof last ? name.size - start : 0};
    for (size_t i = 0; i < word.size; i++) {
        last[i] = (char)tolower((unsigned char)name.bytes[start + i]);
    }
    return span_is_among(word, SECRET_NAMES) || (span_is(word, "key") && (start > 0 || after_api));
}

// Hides the value that follows a name, past any quote or scheme.
static char *hide_value(char *at) {
    at += strspn(at, " :=*`");
    char quote = *at == '"' || *at == '\'' ? *at++ : '\0';
    at += strncmp(at, "Bearer ", 7) == 0 || strncmp(at, "Basic ", 6) == 0 ? strcspn(at, " ") + 1 : 0;
    return hide(at, strcspn(at, quote != '\0' ? (char[]){quote, '\0'} : " \"'`"));
}

// Hides the secret that the word at the start of a text is or announces, if any, and returns where to go on.
static char *mask_word(const char *text, char *at, size_t size) {
    span_t word = {at, size};
    char *after = at + size;
    char *sign = after + strspn(after, "\"'*` ");
    bool after_api = at - text >= 4 && span_is_among((span_t){at - 4, 3}, "API, api, Api");
    bool bot_token = size >= 8 && strspn(at, "0123456789") == size && strncmp(after, ":AA", 3) == 0;
    if (is_token(word) || bot_token) {
        size += bot_token ? 1 + strspn(after + 1, TOKEN_LETTERS) : 0;
        return hide(at, size - (at[size - 1] == '.'));
    }
    if (span_is(word, "-----BEGIN") && strstr(after, "PRIVATE KEY") != NULL) {
        return hide(at, strlen(at));
    }
    if (strncmp(after, "://", 3) == 0) {
        char *colon = after + 3 + strcspn(after + 3, ":/@ ");
        bool has_password = *colon == ':' && colon[1 + strspn(colon + 1, "0123456789")] != '/'; // or else a port
        size_t password = has_password ? strcspn(colon + 1, "@ ") : 0;
        return password > 0 && colon[1 + password] == '@' ? hide(colon + 1, password) : after;
    }
    bool flag = at[0] == '-' && *after == ' ' && after[1] != '-';
    bool bearer = span_is(word, "Bearer") && *after == ' ' && strcspn(after + 1, " ") > strlen("authentication,");
    if (bearer || ((*sign == ':' || *sign == '=' || flag) && names_a_secret(word, after_api))) {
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
