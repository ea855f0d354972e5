#include "backend.h"

#include <string.h>

#include "catalogue.h"
#include "crc.h"
#include "failure.h"
#include "plan.h"
#include "request.h"

#define BACKEND_NAMES "anthropic, openai, openrouter, gemini, ollama, llamacpp or compatible"
#define MODEL_PLACE "{model}"

static const claw_backend_t backends[] = {
    {"anthropic", &claw_anthropic_api, "https://api.anthropic.com/v1/messages", NULL, false},
    {"openai", &claw_openai_api, "https://api.openai.com/v1/responses", "max_completion_tokens", false},
    {"openrouter", &claw_openai_api, "https://openrouter.ai/api/v1/chat/completions", "max_tokens", true},
    {"gemini", &claw_gemini_api,
     "https://generativelanguage.googleapis.com/v1beta/models/" MODEL_PLACE ":streamGenerateContent?alt=sse", NULL,
     false},
    {"ollama", &claw_openai_api, NULL, "max_tokens", false},
    {"llamacpp", &claw_openai_api, NULL, "max_tokens", false},
    {"compatible", &claw_openai_api, NULL, "max_tokens", false},
};

const claw_backend_t *claw_backend(const char *name) {
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
        if (strcmp(backends[i].name, name) == 0) {
            return &backends[i];
        }
    }
    return NULL;
}

static bool check_backend(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    if (claw_backend(value) == NULL) {
        sink_print(why, "backend is " BACKEND_NAMES);
        return false;
    }
    return true;
}

// Reports whether a text is printable ASCII with no space and none of these characters.
static bool is_plain(const char *text, const char *banned) {
    for (; *text != '\0'; text++) {
        if (*text <= ' ' || *text > '~' || strchr(banned, *text) != NULL) {
            return false;
        }
    }
    return true;
}

// A model's name may become part of a URL.
static bool check_model(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    if (!is_plain(value, "?#%\"\\")) {
        sink_print(why, "a model's name has no space, quote, ?, # or %%; `claw models` lists some");
        return false;
    }
    return true;
}

static bool check_url(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    bool has_scheme =
        strncmp(value, "https://", strlen("https://")) == 0 || strncmp(value, "http://", strlen("http://")) == 0;
    const char *host = has_scheme ? strchr(value, '/') + 2 : "";
    const char *path = host + strcspn(host, "/?@");
    if (path == host || path[0] != '/' || path[1] == '\0' || !is_plain(value, "#\"\\")) {
        sink_print(why, "base_url is the whole endpoint, with no user name or space, such as "
                        "http://192.168.1.20:11434/v1/chat/completions");
        return false;
    }
    return true;
}

const claw_backend_t *claw_chosen_backend(claw_t *claw, sink_t why) {
    char name[16] = "";
    claw_config(claw, "backend", name, sizeof name);
    return check_backend(claw, name, why) ? claw_backend(name) : NULL;
}

bool claw_backend_setting(claw_t *claw, const claw_backend_t *backend, const char *name, char out[CLAW_VALUE_BYTES]) {
    char setting[32];
    text_format(setting, sizeof setting, "%s.%s", backend->name, name);
    out[0] = '\0';
    return claw_config(claw, setting, out, CLAW_VALUE_BYTES);
}

static void fill_in_url(claw_target_t *target, const char *url) {
    const char *place = strstr(url, MODEL_PLACE);
    if (place == NULL) {
        text_format(target->url, sizeof target->url, "%s", url);
        return;
    }
    // Google's own lists give each name with this in front.
    size_t listed = strncmp(target->model, "models/", strlen("models/")) == 0 ? strlen("models/") : 0;
    text_format(target->url, sizeof target->url, "%.*s%s%s", (int)(place - url), url, target->model + listed,
                place + strlen(MODEL_PLACE));
}

// Returns where a URL's path ends with this, or NULL.
static char *path_ending(char *url, const char *ending) {
    size_t end = strcspn(url, "?");
    size_t size = strlen(ending);
    return end >= size && memcmp(url + end - size, ending, size) == 0 ? url + end - size : NULL;
}

// Ollama's Chat Completions cannot be given a context size, and drops what does not fit, so its own API stands in.
static const claw_api_t *choose_api(const claw_backend_t *backend, char *url) {
    static const char compatible[] = "/v1/chat/completions";
    static const char own[] = "/api/chat";
    if (backend->api != &claw_openai_api) {
        return backend->api;
    }
    char *path = strcmp(backend->name, "ollama") == 0 ? path_ending(url, compatible) : NULL;
    if (path != NULL) {
        memmove(path + strlen(own), path + strlen(compatible), strlen(path + strlen(compatible)) + 1);
        memcpy(path, own, sizeof own - 1);
    }
    if (path_ending(url, own) != NULL) {
        return &claw_ollama_api;
    }
    return path_ending(url, "/responses") != NULL ? &claw_responses_api : &claw_openai_api;
}

bool claw_target_load(claw_t *claw, claw_target_t *target, sink_t why) {
    const claw_backend_t *backend = claw_chosen_backend(claw, why);
    if (backend == NULL) {
        return false;
    }
    target->backend = backend;
    text_format(target->credential, sizeof target->credential, "%s", backend->api->key_prefix);
    char *key = target->credential + strlen(target->credential);
    target->key = key;

    char url[CLAW_VALUE_BYTES];
    bool has_url = claw_backend_setting(claw, backend, "base_url", url);
    bool has_key = claw_backend_setting(claw, backend, "key", key);
    bool has_model = claw_backend_setting(claw, backend, "model", target->model);
    // A server of the user's own may want no key.
    if (!has_url && (backend->url == NULL || !has_key)) {
        claw_say(claw, why, &claw_model_texts[backend->url == NULL ? CLAW_SAY_NO_URL : CLAW_SAY_NO_KEY], backend->name,
                 backend->name);
        return false;
    }
    if (!has_model) {
        claw_say(claw, why, &claw_model_texts[CLAW_SAY_NO_MODEL], backend->name, backend->name);
        return false;
    }
    fill_in_url(target, has_url ? url : backend->url);
    target->api = choose_api(backend, target->url);

    // A signature is good only for the model and the server that made it.
    uint16_t hash = crc16_update(CRC16_START, target->url, strlen(target->url));
    hash = crc16_update(hash, target->model, strlen(target->model));
    text_format(target->origin, sizeof target->origin, "%s:%04x", backend->name, (unsigned)hash);
    return true;
}

#define BACKEND_SETTINGS(backend, model)                                                               \
    {.name = backend ".key", .help = "API key", .kind = CLAW_SETTING_SECRET},                          \
        {.name = backend ".model", .default_value = (model), .help = "model", .check = check_model}, { \
        .name = backend ".base_url", .help = "whole URL of the endpoint", .check = check_url           \
    }

static const claw_setting_t model_settings[] = {
    {.name = "backend", .default_value = "anthropic", .help = BACKEND_NAMES, .check = check_backend},
    {"max_tokens", "4096", "longest reply, in tokens", CLAW_SETTING_NUMBER, 1, 128000, NULL},
    {"timeout_ms", "60000", "longest silence of the model's server", CLAW_SETTING_NUMBER, 100, 900000, NULL},
    {.name = "thinking",
     .default_value = "auto",
     .help = "auto, off, low, medium or high",
     .check = claw_check_thinking},
    BACKEND_SETTINGS("anthropic", "claude-sonnet-5"),
    BACKEND_SETTINGS("openai", "gpt-5.4-mini"),
    BACKEND_SETTINGS("openrouter", "anthropic/claude-haiku-4.5"),
    BACKEND_SETTINGS("gemini", "gemini-3.5-flash"),
    BACKEND_SETTINGS("ollama", "qwen3"),
    BACKEND_SETTINGS("llamacpp", "default"),
    BACKEND_SETTINGS("compatible", NULL),
    {0},
};

static const claw_command_t model_commands[] = {
    {.name = "models",
     .usage = "[json | set JSON | reset]",
     .help = "Lists the models, or replaces the catalogue.",
     .run = claw_catalogue_command},
    {0},
};

const claw_module_t claw_model_module = {
    .settings = model_settings, .texts = claw_model_texts, .commands = model_commands};
