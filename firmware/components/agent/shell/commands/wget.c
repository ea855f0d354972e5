// Downloads. The body streams to storage, and the file appears only if all of it came.
#include <string.h>

#include "commands.h"
#include "runtime/http.h"

#define REDIRECTS 5
#define SILENCE_MS 30000

typedef struct {
    shell_call_t *call;
    claw_http_t http;
    sink_t out;
    const claw_writer_t *writer; // NULL for standard output
} download_t;

static bool is_success(int status) {
    return status >= 200 && status < 300;
}

static bool take_body(void *context, span_t bytes) {
    download_t *download = context;
    if (!is_success(download->http.response.status)) {
        return false;
    }
    sink_put(download->out, bytes);
    return !shell_interrupted(download->call) && (download->writer == NULL || download->writer->status == CLAW_OK);
}

static bool may_download(shell_call_t *call, const char *url) {
    return shell_may_fetch(call, &(claw_http_t){.request = {.method = "GET", .url = url}});
}

static size_t origin_size(const char *url) {
    const char *host = strstr(url, "//") + 2;
    return (size_t)(host - url) + strcspn(host, "/?#");
}

// Returns the size of a URL up to the start of its last name.
static size_t folder_size(const char *url) {
    size_t size = strcspn(url, "?#");
    while (size > origin_size(url) && url[size - 1] != '/') {
        size--;
    }
    return size;
}

// Replaces a URL with the one that a Location header means by it.
static bool follow_location(shell_call_t *call, char *url, const char *location) {
    bool was_secure = strncmp(url, "https:", 6) == 0;
    bool absolute = location[strcspn(location, ":/?")] == ':';
    size_t kept = absolute                          ? 0
                  : strncmp(location, "//", 2) == 0 ? strcspn(url, "/")
                  : location[0] == '/'              ? origin_size(url)
                  : location[0] == '?'              ? strcspn(url, "?#")
                                                    : folder_size(url);
    bool bare = !absolute && location[0] != '/' && kept == origin_size(url);
    if (strlen(location) + 1 == SHELL_TEXT_BYTES ||
        !text_format(url + kept, SHELL_TEXT_BYTES - kept, "%s%s", bare ? "/" : "", location)) {
        shell_fail(call, "the server redirects to a URL that is too long");
        return false;
    }
    if (was_secure && strncmp(url, "https:", 6) != 0) {
        shell_fail(call, "the server redirects from https to a URL that is not secure");
        return false;
    }
    return may_download(call, url);
}

static bool fetch(download_t *download, char *url) {
    shell_call_t *call = download->call;
    char *location = call->shell->work->text[1];
    for (int redirects = 0; redirects <= REDIRECTS; redirects++) {
        location[0] = '\0';
        download->http = (claw_http_t){.request = {.method = "GET",
                                                   .url = url,
                                                   .timeout_ms = SILENCE_MS,
                                                   .location = location,
                                                   .location_bytes = SHELL_TEXT_BYTES},
                                       .take = take_body,
                                       .context = download};
        claw_status_t status = claw_http(call->claw, &download->http);
        int answer = download->http.response.status;
        if (status != CLAW_OK) {
            shell_fail(call, "%s", status == CLAW_FULL ? "there is not enough memory" : claw_status_text(status));
            return false;
        }
        if (is_success(answer)) {
            return !shell_interrupted(call);
        }
        if (answer / 100 != 3 || location[0] == '\0') {
            shell_fail(call, "the server answered with status %d", answer);
            return false;
        }
        if (!follow_location(call, url, location)) {
            return false;
        }
    }
    shell_fail(call, "the server redirects more than %d times", REDIRECTS);
    return false;
}

// A name that came from the URL was not chosen, so it replaces nothing.
static bool choose_path(shell_call_t *call, const char *url, const char *word, char path[CLAW_PATH_BYTES]) {
    if (word != NULL) {
        return shell_path(call, word, path);
    }
    char name[CLAW_PATH_BYTES];
    claw_entry_t entry;
    const char *last = url + folder_size(url);
    utf8_copy(name, sizeof name, (span_t){last, strcspn(last, "?#")});
    if (!shell_path(call, name[0] != '\0' ? name : "index.html", path)) {
        return false;
    }
    if (claw_stat(call->claw, path, &entry) == CLAW_OK) {
        shell_fail(call, "%s exists already. Name the file to replace it.", path);
        return false;
    }
    return true;
}

__attribute__((noinline)) static bool fetch_to_file(download_t *download, char *url, const char *path, bool quiet) {
    shell_call_t *call = download->call;
    claw_change_t change;
    if (!shell_went(call, claw_user_change(call->claw, &change, span_of(path), false, shell_why(call)))) {
        return false;
    }
    download->out = claw_writer_sink(&change.writer);
    download->writer = &change.writer;
    bool saved = shell_settle(call, &change, fetch(download, url));
    *download = (download_t){0};
    if (saved && !quiet) {
        sink_print(call->err, "%s: %u bytes\n", path, (unsigned)change.writer.size);
    }
    return saved;
}

int shell_wget(shell_call_t *call) {
    shell_options_t options;
    if (!shell_options(call, "qO:", 1, &options)) {
        return SHELL_MISUSED;
    }
    if (call->argc > 3 - shell_has(&options, 'O')) {
        return shell_usage(call);
    }
    const char *word = shell_has(&options, 'O') ? options.values[0] : call->argv[2];
    char *url = call->shell->work->text[0];
    char path[CLAW_PATH_BYTES];
    download_t download = {.call = call, .out = call->out};
    text_format(url, SHELL_TEXT_BYTES, "%s", call->argv[1]);
    bool done = may_download(call, url) && (word != NULL && strcmp(word, "-") == 0
                                                ? fetch(&download, url)
                                                : choose_path(call, url, word, path) &&
                                                      fetch_to_file(&download, url, path, shell_has(&options, 'q')));
    return done ? SHELL_OK : SHELL_FAILED;
}
