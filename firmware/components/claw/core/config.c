#include "claw/config.h"

#include <string.h>

#include "claw/part.h"
#include "claw/table.h"

#define CONFIG_PATH CLAW_HOME "/config.json"
#define KEYS_PATH CLAW_HOME "/keys.json"

static const claw_setting_t *find_declared(claw_t *claw, const char *name) {
    CLAW_EACH_PART(claw, part) {
        CLAW_EACH(const claw_setting_t, setting, part->settings) {
            if (strcmp(setting->name, name) == 0) {
                return setting;
            }
        }
    }
    return NULL;
}

static const char *table_of(const claw_setting_t *setting) {
    return setting->kind == CLAW_SETTING_SECRET ? KEYS_PATH : CONFIG_PATH;
}

static bool read_setting(claw_t *claw, const claw_setting_t *setting, char *out, size_t capacity) {
    out[0] = '\0';
    if (setting != NULL && claw_table_get(claw, table_of(setting), setting->name, out, capacity) == CLAW_ABSENT) {
        return setting->standard != NULL && claw_format(out, capacity, "%s", setting->standard) && out[0] != '\0';
    }
    return out[0] != '\0';
}

const claw_setting_t *claw_setting(claw_t *claw, const char *name) {
    const claw_setting_t *setting = find_declared(claw, name);
    char backend[CLAW_KEY_BYTES];
    char dotted[CLAW_KEY_BYTES];
    if (setting == NULL && read_setting(claw, find_declared(claw, "backend"), backend, sizeof backend) &&
        claw_format(dotted, sizeof dotted, "%s.%s", backend, name)) {
        return find_declared(claw, dotted);
    }
    return setting;
}

bool claw_config(claw_t *claw, const char *name, char *out, size_t capacity) {
    return read_setting(claw, claw_setting(claw, name), out, capacity);
}

static bool read_in_range(const claw_setting_t *setting, const char *text, int64_t *number) {
    return claw_parse_number(span_of(text), number) && *number >= setting->least && *number <= setting->most;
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
        claw_parse_number(span_of(setting->standard != NULL ? setting->standard : ""), &number);
    }
    return (int32_t)number;
}

bool claw_config_switch(claw_t *claw, const char *name) {
    char text[8];
    return claw_config(claw, name, text, sizeof text) && strcmp(text, "true") == 0;
}

bool claw_config_sound(claw_t *claw, sink_t why) {
    static const char *const paths[] = {CONFIG_PATH, KEYS_PATH, CLAW_STATE};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        claw_status_t status = claw_table_copy(claw, paths[i], "", (sink_t){0});
        if (status != CLAW_ABSENT) {
            claw_print(why,
                       "Cannot read %s: %s. It must be a flat JSON object of version 1. Mend it, update the firmware, "
                       "or start afresh with `agent-dial claw erase confirm`.",
                       paths[i], claw_status_text(status));
            return false;
        }
    }
    return true;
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
        claw_print(why, "%s takes at most %d bytes.", setting->name, CLAW_VALUE_BYTES - 1);
    } else if (!is_one_line(value, secret)) {
        claw_print(why, "%s must be %s.", setting->name, secret ? "ASCII with no spaces" : "one line of text");
    } else if (setting->kind == CLAW_SETTING_NUMBER && !read_in_range(setting, value, &number)) {
        claw_print(why, "%s must be a whole number from %d to %d.", setting->name, (int)setting->least,
                   (int)setting->most);
    } else if (setting->kind == CLAW_SETTING_SWITCH && !claw_is_among(span_of(value), "true, false")) {
        claw_print(why, "%s must be true or false.", setting->name);
    } else {
        return setting->check == NULL || setting->check(claw, value, why);
    }
    return false;
}

bool claw_config_set(claw_t *claw, const char *name, const char *value, sink_t why) {
    if (!claw_config_sound(claw, why)) {
        return false;
    }
    const claw_setting_t *setting = claw_setting(claw, name);
    if (setting == NULL) {
        // The name is not repeated, since it may be a key that was typed in the wrong place.
        claw_print(why, "There is no such setting. `agent-dial claw config show` lists them.");
        return false;
    }
    if (value != NULL && !check_value(claw, setting, value, why)) {
        return false;
    }
    claw_status_t status = claw_table_set(claw, table_of(setting), setting->name, value);
    if (status != CLAW_OK) {
        claw_print(why, "Cannot store %s: %s.", setting->name, claw_status_text(status));
        return false;
    }
    claw_configure(claw);
    return true;
}
