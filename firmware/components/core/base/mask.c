#include "mask.h"

#include <ctype.h>
#include <string.h>

#include "print.h"

#define MASK "***"
#define TOKEN_LETTERS "-_.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define TOKEN_STARTS                                                                                              \
    "sk-, sk_live_, sk_test_, rk_live_, rk_test_, ghp_, gho_, ghu_, ghs_, ghr_, github_pat_, glpat-, xox, AKIA, " \
    "ASIA, AIza, npm_, hf_, gsk_, xai-, pypi-, eyJ"
#define SHORTEST_TOKEN 19
#define MOST_ARGUMENTS 12 // between a program and its password
// A name announces a secret if it holds one of the first, or ends in one of the second.
#define SECRET_PARTS "token, secret, password, passwd, passphrase, credential, authorization, cookie, signature"
#define SECRET_ENDS                                                                                              \
    "_key, -key, apikey, accesskey, masterkey, privatekey, _pass, -pass, storepass, keypass, requirepass, pwd, " \
    "_pw, -pw, psk, auth, _pat, -otp"
#define PLAIN_NAMES "tokenizer, --sort-key, sort-key, primary-key, foreign-key, cache-key"

// A short option that is a password only to some programs, and to those whose names start like theirs.
typedef struct {
    const char *programs;
    const char *options; // whose value follows or is attached
    char separator;      // between a user and a password, in one argument
} password_option_t;

static const password_option_t password_options[] = {
    {"mysql, mariadb, 7z, rar, unrar, mongo, sshpass, login", "-p", 0},
    {"redis-cli, valkey-cli, keydb-cli", "-a", 0},
    {"zip, unzip, sqlcmd, bcp, mosquitto, ipmitool", "-P", 0},
    {"ldap, security", "-w", 0},
    {"openssl", "-k, -K", 0},
    {"nmcli", "password, psk, wifi-sec.psk", 0},
    {"secret", "-b, --body", 0},
    {"smbclient, rpcclient", "", '%'},
    {"lftp", "", ','},
    {"sqlplus", "", '/'},
};

char *mask_run(char *at, size_t size) {
    size_t stars = size < strlen(MASK) ? size : strlen(MASK);
    memset(at, '*', stars);
    memmove(at + stars, at + size, strlen(at + size) + 1);
    return at + stars;
}

// Returns the size of the first in a list that a word starts with, or zero.
static size_t listed_start(span_t word, const char *list) {
    span_t starts = span_of(list);
    for (span_t start; (start = span_word(&starts)).size > 0;) {
        if (word.size >= start.size && memcmp(word.bytes, start.bytes, start.size) == 0) {
            return start.size;
        }
    }
    return 0;
}

static bool is_token(span_t word) {
    return word.size >= SHORTEST_TOKEN && listed_start(word, TOKEN_STARTS) > 0;
}

// Copies a text in lower case, as far as it fits.
static span_t lower_case(text_buffer_t buffer, span_t text) {
    for (size_t i = 0; i < text.size; i++) {
        sink_put(text_buffer_sink(&buffer), (span_t){&(char){(char)tolower((unsigned char)text.bytes[i])}, 1});
    }
    return (span_t){buffer.bytes, buffer.size};
}

// Reports whether a place in a text comes straight after these words, in either case.
static bool follows(const char *text, const char *at, const char *words) {
    char lower[16];
    size_t size = strlen(words);
    return (size_t)(at - text) >= size && span_is(lower_case(TEXT_BUFFER(lower), (span_t){at - size, size}), words);
}

// "key" alone is prose, unless it follows "API" or is in a URL's query.
static bool names_a_secret(const char *text, span_t name) {
    char lower[48];
    char part[16];
    const char *at = name.bytes;
    span_t plain = lower_case(TEXT_BUFFER(lower), name);
    bool found =
        span_is_among(plain, "key, sig") && (follows(text, at, "api ") || (at > text && strchr("?&", at[-1]) != NULL));
    span_t word;
    for (span_t rest = span_of(SECRET_PARTS); (word = span_word(&rest)).size > 0;) {
        found = found || strstr(lower, lower_case(TEXT_BUFFER(part), word).bytes) != NULL;
    }
    for (span_t rest = span_of(SECRET_ENDS); (word = span_word(&rest)).size > 0;) {
        found =
            found || (plain.size >= word.size && memcmp(lower + plain.size - word.size, word.bytes, word.size) == 0);
    }
    return found && !span_is_among(plain, PLAIN_NAMES);
}

// Hides the value that follows a name, past any quote or scheme.
static char *hide_value(char *at) {
    char scheme[8];
    at += strspn(at, " :=>*`\\");
    char ends[] = " \"'`&";
    at += strncmp(at, "'\\''", 4) == 0 ? 3 : 0;
    if (*at == '"' || *at == '\'') {
        memcpy(ends, (char[]){*at++, '\0'}, 2);
    }
    size_t size = strcspn(at, " ");
    if (at[size] == ' ' && span_is_among(lower_case(TEXT_BUFFER(scheme), (span_t){at, size}), "bearer, basic, token")) {
        at += size + strspn(at + size, " \\");
    }
    const char *end = at + strlen(at);
    for (size = 0; at[size] != '\0'; size++) {
        size_t apostrophe =
            ends[0] == '\'' ? listed_start((span_t){at + size, (size_t)(end - at) - size}, "'\\'', '\"'\"'") : 0;
        if (apostrophe == 0 && strchr(ends, at[size]) != NULL) {
            break;
        }
        size += apostrophe > 0 ? apostrophe - 1 : at[size] == '\\' && at[size + 1] != '\0';
    }
    return mask_run(at, size);
}

// Hides the password in a URL's "user:password@host", or a user that is long enough to be a key.
static char *hide_url_login(char *at) {
    char *colon = at + strcspn(at, ":/@ ");
    if (colon - at >= SHORTEST_TOKEN && (*colon == '@' || strncmp(colon, ":@", 2) == 0)) {
        return mask_run(at, (size_t)(colon - at));
    }
    if (*colon != ':' || colon[1 + strspn(colon + 1, "0123456789")] == '/') { // or that is a port
        return at;
    }
    size_t size = strcspn(colon + 1, " ");
    while (size > 0 && colon[1 + size] != '@') {
        size--;
    }
    return mask_run(colon + 1, size);
}

// Hides the password in an argument "user:password", or the user if there is no password.
static char *hide_login(char *at) {
    at += strspn(at, " =\\");
    char *colon = at + strcspn(at, ": ");
    if (*colon != ':') {
        return at;
    }
    if (colon[1] == ' ' || colon[1] == '\0') {
        return mask_run(at, (size_t)(colon - at));
    }
    bool quoted = (*at == '"' || *at == '\'') && colon[-1] != *at;
    return quoted ? mask_run(colon + 1, strcspn(colon + 1, (char[]){*at, '\0'})) : hide_value(colon);
}

static char *next_argument(char *at) {
    at += strspn(at, " ");
    return at + strcspn(at, " ");
}

// Hides the password among the arguments of a program that takes one in a way of its own.
static void hide_options(span_t program, char *at) {
    const password_option_t *end = password_options + sizeof password_options / sizeof *password_options;
    const password_option_t *kind = password_options;
    while (kind < end && listed_start(program, kind->programs) == 0) {
        kind++;
    }
    bool batch = span_is(program, "htpasswd");
    for (int count = 0; (kind < end || batch) && count < MOST_ARGUMENTS && *at == ' '; count++) {
        at += strspn(at, " ");
        span_t argument = {at, strcspn(at, " |;&")};
        if (batch && *at == '-' && memchr(at, 'b', argument.size) != NULL) {
            hide_value(next_argument(next_argument(at + argument.size))); // after the file and the user
            return;
        }
        size_t option = batch ? 0 : listed_start(argument, kind->options);
        char *separator = batch ? NULL : memchr(at, kind->separator, argument.size);
        if (separator != NULL ||
            (option > 0 && (option == argument.size || span_is_among((span_t){at, option}, "-p, -P, -w")))) {
            hide_value(separator != NULL ? separator + 1 : at + option);
            return;
        }
        at += argument.size;
    }
}

// Reports whether the value after a word is a secret because of the words around them.
static bool introduces_a_secret(const char *text, span_t word, const char *after) {
    char lower[16];
    span_t plain = lower_case(TEXT_BUFFER(lower), word);
    const char *pipe = span_is_among(word, "echo, printf") ? strchr(after, '|') : NULL;
    if (pipe != NULL) {
        return strstr(pipe, "sudo -S") != NULL || strstr(pipe, "-stdin") != NULL || strstr(pipe, "chpasswd") != NULL;
    }
    if (span_is(plain, "pass")) {
        return *after == '=' || (*after == ':' && after[1] != ' ');
    }
    if (span_is_among(plain, "password, by") && strncmp(after, " '", 2) == 0) { // in SQL
        return span_is(plain, "password") || follows(text, word.bytes, "identified ");
    }
    if (span_is_among(word, "Bearer, Basic") && *after == ' ') {
        size_t size = strspn(after + 1, TOKEN_LETTERS "+/=");
        return size > 5 && strspn(after + 2, "abcdefghijklmnopqrstuvwxyz-") + 2 < size; // A plain word is prose.
    }
    const char *argument = word.bytes;
    while (argument > text && argument[-1] != ' ') {
        argument--;
    }
    return *after == ' ' && follows(text, argument, " set ") && strstr(text, "config") != NULL &&
           names_a_secret(text, word);
}

// Hides the secret that the word at the start of a text is or announces, if any, and returns where to go on.
static char *mask_word(const char *text, char *at, size_t size) {
    span_t word = {at, size};
    char *after = at + size;
    bool bot_token = size >= 8 && strspn(at, "0123456789") == size && strncmp(after, ":AA", 3) == 0;
    if (is_token(word) || bot_token) {
        size += bot_token ? 1 + strspn(after + 1, TOKEN_LETTERS) : 0;
        return mask_run(at, size - (at[size - 1] == '.'));
    }
    if (span_is(word, "-----BEGIN") && strstr(after, "PRIVATE KEY") != NULL) {
        return mask_run(at, strlen(at));
    }
    if (strncmp(after, "://", 3) == 0) {
        return hide_url_login(after + 3);
    }
    if (span_is(word, "hooks.slack.com") && strncmp(after, "/services/", 10) == 0) {
        return hide_value(after + 10);
    }
    bool short_user = at[0] == '-' && size <= 5 && after[-1] == 'u';
    if ((short_user || span_is_among(word, "--user, --proxy-user")) && (*after == ' ' || *after == '=')) {
        return hide_login(after);
    }
    if (introduces_a_secret(text, word, after)) {
        return hide_value(after);
    }
    hide_options(word, after);
    if (span_is_among(word, "Cookie, cookie") && *after == ':') {
        return mask_run(after + 1 + (after[1] == ' '), strcspn(after + 1 + (after[1] == ' '), "\"'"));
    }
    char *sign = after + strspn(after, "\"'*`]\\ ");
    bool flag = at[0] == '-' && *after == ' ' && after[1] != '-';
    if ((*sign == ':' || *sign == '=' || flag) && names_a_secret(text, word)) {
        return hide_value(flag ? after : sign);
    }
    return after;
}

void mask_drop_cut_word(char *text) {
    for (size_t size = strlen(text); size > 0 && strchr(TOKEN_LETTERS ":", text[size - 1]) != NULL;) {
        text[--size] = '\0';
    }
}

void mask_credentials(char *text) {
    for (char *at = text; *at != '\0'; at++) {
        if ((unsigned char)*at < ' ') {
            *at = ' ';
        }
    }
    for (char *at = text; *(at += strcspn(at, TOKEN_LETTERS)) != '\0';) {
        at = mask_word(text, at, strspn(at, TOKEN_LETTERS));
    }
}
