#include "runtime/config.h"

#include <string.h>

#include "runtime/module.h"
#include "runtime/state.h"
#include "runtime/table.h"

// People set these before `backend` as often as after it. Until their backend is known, they are unbound: stored
// under the bare name, and good for whichever backend is the current one.
static const char *const unbound_names[] = {"model", "base_url"};
#define UNBOUND_COUNT (sizeof unbound_names / sizeof unbound_names[0])

static const claw_setting_t *find_declared(claw_t *claw, const char *name) {
    CLAW_EACH_MODULE(claw, module) {
        CLAW_EACH(const claw_setting_t, setting, module->settings) {
            if (strcmp(setting->name, name) == 0) {
                return setting;
            }
        }
    }
    return NULL;
}

static const char *table_of(const claw_setting_t *setting) {
    return setting->kind == CLAW_SETTING_SECRET ? CLAW_KEYS : CLAW_CONFIG;
}

static bool read_setting(claw_t *claw, const claw_setting_t *setting, char *out, size_t capacity) {
    out[0] = '\0';
    if (setting != NULL && claw_table_get(claw, table_of(setting), setting->name, out, capacity) == CLAW_ABSENT) {
        return setting->default_value != NULL && text_format(out, capacity, "%s", setting->default_value) &&
               out[0] != '\0';
    }
    return out[0] != '\0';
}

const claw_setting_t *claw_setting(claw_t *claw, const char *name) {
    const claw_setting_t *setting = find_declared(claw, name);
    char backend[CLAW_KEY_BYTES];
    char dotted[CLAW_KEY_BYTES];
    if (setting == NULL && read_setting(claw, find_declared(claw, "backend"), backend, sizeof backend) &&
        text_format(dotted, sizeof dotted, "%s.%s", backend, name)) {
        return find_declared(claw, dotted);
    }
    return setting;
}

// Returns the bare name of the current backend's model or base_url, and NULL for any other setting.
static const char *unbound_name_of(claw_t *claw, const claw_setting_t *setting) {
    const char *dot = setting != NULL ? strchr(setting->name, '.') : NULL;
    for (size_t i = 0; dot != NULL && i < UNBOUND_COUNT; i++) {
        if (strcmp(dot + 1, unbound_names[i]) == 0 && claw_setting(claw, unbound_names[i]) == setting) {
            return unbound_names[i];
        }
    }
    return NULL;
}

bool claw_config(claw_t *claw, const char *name, char *out, size_t capacity) {
    const claw_setting_t *setting = claw_setting(claw, name);
    const char *unbound = unbound_name_of(claw, setting);
    if (unbound != NULL && claw_table_get(claw, CLAW_CONFIG, unbound, out, capacity) != CLAW_ABSENT) {
        return out[0] != '\0';
    }
    return read_setting(claw, setting, out, capacity);
}

static bool read_in_range(const claw_setting_t *setting, const char *text, int64_t *number) {
    return span_to_number(span_of(text), number) && *number >= setting->least && *number <= setting->most;
}

int32_t claw_config_number(claw_t *claw, const char *name) {
    const claw_setting_t *setting = claw_setting(claw, name);
    char text[24];
    int64_t number = 0;
    if (setting == NULL) {
        return 0;
    }
    read_setting(claw, setting, text, sizeof text);
    if (!read_in_range(setting, text, &number)) {
        number = 0;
        span_to_number(span_of(setting->default_value != NULL ? setting->default_value : ""), &number);
    }
    return (int32_t)number;
}

bool claw_config_switch(claw_t *claw, const char *name) {
    char text[8];
    return claw_config(claw, name, text, sizeof text) && strcmp(text, "true") == 0;
}

bool claw_config_readable(claw_t *claw, sink_t why) {
    return claw_table_readable(claw, CLAW_CONFIG, why) && claw_table_readable(claw, CLAW_KEYS, why) &&
           claw_table_readable(claw, CLAW_STATE, why);
}

// A value may end up in a header or a URL, where a control character would start something else.
static bool is_one_line(const char *value, bool ascii_word) {
    for (const unsigned char *at = (const unsigned char *)value; *at != '\0'; at++) {
        if (*at < ' ' || *at == 0x7F || (ascii_word && (*at == ' ' || *at > '~'))) {
            return false;
        }
    }
    return true;
}

static bool check_value(claw_t *claw, const claw_setting_t *setting, const char *value, sink_t why) {
    int64_t number = 0;
    bool secret = setting->kind == CLAW_SETTING_SECRET;
    if (strlen(value) >= CLAW_VALUE_BYTES) {
        sink_print(why, "%s takes at most %d bytes.", setting->name, CLAW_VALUE_BYTES - 1);
    } else if (!is_one_line(value, secret)) {
        sink_print(why, "%s must be %s.", setting->name, secret ? "ASCII with no spaces" : "one line of text");
    } else if (setting->kind == CLAW_SETTING_NUMBER && !read_in_range(setting, value, &number)) {
        sink_print(why, "%s must be a whole number from %d to %d.", setting->name, (int)setting->least,
                   (int)setting->most);
    } else if (setting->kind == CLAW_SETTING_SWITCH && !span_is_among(span_of(value), "true, false")) {
        sink_print(why, "%s must be true or false.", setting->name);
    } else {
        return setting->check == NULL || setting->check(claw, value, why);
    }
    return false;
}

// Checks a stored value as if it were being set. A name that no module declares may be another firmware's.
static bool check_stored(claw_t *claw, const char *path, const char *name, sink_t why) {
    const claw_setting_t *setting = claw_setting(claw, name);
    char value[CLAW_VALUE_BYTES + UTF8_MAX_BYTES];
    text_buffer_t buffer = text_buffer(value, sizeof value);
    claw_table_copy(claw, path, name, text_buffer_sink(&buffer));
    if (setting == NULL || check_value(claw, setting, value, (sink_t){0})) {
        return true;
    }
    sink_print(why, "%s has a bad %s, which `agent-dial claw config` can set or unset: ", path, name);
    return check_value(claw, setting, value, why);
}

bool claw_config_valid(claw_t *claw, sink_t why) {
    static const char *const paths[] = {CLAW_CONFIG, CLAW_KEYS};
    bool valid = claw_config_readable(claw, why);
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        for (char name[CLAW_KEY_BYTES] = ""; valid && claw_table_next(claw, paths[i], name);) {
            valid = check_stored(claw, paths[i], name, why);
        }
    }
    return valid;
}

static claw_status_t store_own_value(claw_t *claw, const claw_setting_t *setting, const char *value) {
    const char *unbound = unbound_name_of(claw, setting);
    claw_status_t status = claw_table_set(claw, table_of(setting), setting->name, value);
    return status == CLAW_OK && unbound != NULL ? claw_table_set(claw, CLAW_CONFIG, unbound, NULL) : status;
}

// Makes the unbound values the current backend's own.
static claw_status_t bind_unbound(claw_t *claw) {
    claw_status_t status = CLAW_OK;
    for (size_t i = 0; i < UNBOUND_COUNT && status == CLAW_OK; i++) {
        char value[CLAW_VALUE_BYTES];
        const claw_setting_t *setting = claw_setting(claw, unbound_names[i]);
        if (setting != NULL && claw_table_get(claw, CLAW_CONFIG, unbound_names[i], value, sizeof value) == CLAW_OK) {
            status = store_own_value(claw, setting, value);
        }
    }
    return status;
}

void claw_config_bind_to_backend(claw_t *claw) {
    claw->backend_chosen = false;
    bind_unbound(claw); // If that fails they stay in force, and the next reply tries again.
}

// Reports whether an endpoint is named as a backend's API names its own.
static bool is_endpoint_of(const char *url, const char *backend) {
    if (strcmp(backend, "anthropic") == 0 || strcmp(backend, "gemini") == 0) {
        return strstr(url, strcmp(backend, "gemini") == 0 ? "GenerateContent" : "/messages") != NULL;
    }
    return strstr(url, "/chat") != NULL || strstr(url, "/responses") != NULL;
}

// A server that was meant for the old backend must not get the new one's key.
static bool unbound_url_stays(claw_t *claw, const claw_setting_t *backend, const char *next) {
    char url[CLAW_VALUE_BYTES];
    char present[CLAW_KEY_BYTES];
    claw_table_get(claw, CLAW_CONFIG, "base_url", url, sizeof url);
    read_setting(claw, backend, present, sizeof present);
    return is_endpoint_of(url, present) && !is_endpoint_of(url, next != NULL ? next : backend->default_value);
}

static claw_status_t store_backend(claw_t *claw, const claw_setting_t *backend, const char *value) {
    claw_status_t status = unbound_url_stays(claw, backend, value) ? bind_unbound(claw) : CLAW_OK;
    status = status == CLAW_OK ? store_own_value(claw, backend, value) : status;
    claw->backend_chosen = status == CLAW_OK;
    return status == CLAW_OK ? bind_unbound(claw) : status;
}

static claw_status_t store_value(claw_t *claw, const claw_setting_t *setting, const char *name, const char *value) {
    if (strcmp(name, "backend") == 0) {
        return store_backend(claw, setting, value);
    }
    const char *unbound = unbound_name_of(claw, setting);
    if (value != NULL && unbound != NULL && strcmp(name, unbound) == 0 && !claw->backend_chosen) {
        return claw_table_set(claw, CLAW_CONFIG, unbound, value);
    }
    return store_own_value(claw, setting, value);
}

bool claw_config_set(claw_t *claw, const char *name, const char *value, sink_t why) {
    if (!claw_config_readable(claw, why)) {
        return false;
    }
    const claw_setting_t *setting = claw_setting(claw, name);
    if (setting == NULL) {
        sink_print(why, CLAW_NO_SETTING);
        return false;
    }
    if (value != NULL && !check_value(claw, setting, value, why)) {
        return false;
    }
    claw_status_t status = store_value(claw, setting, name, value);
    if (status != CLAW_OK) {
        sink_print(why, "Cannot store %s: %s.", setting->name, claw_status_text(status));
        return false;
    }
    claw_configure(claw);
    return true;
}
