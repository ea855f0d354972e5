// The config command. It never shows a secret, nor any part of one.
#include "internal.h"
#include "runtime/file.h"

#define NAME_COLUMN 22

static void show_setting(claw_t *claw, const claw_setting_t *setting, sink_t out) {
    char value[CLAW_VALUE_BYTES];
    bool set = claw_config(claw, setting->name, value, sizeof value);
    const char *shown = setting->kind == CLAW_SETTING_SECRET ? "(set)" : value;
    sink_print(out, "%s ", setting->name);
    for (size_t column = span_of(setting->name).size + 1; column < NAME_COLUMN; column++) {
        sink_print(out, " ");
    }
    sink_print(out, "%s", set ? shown : "(not set)");
    sink_print(out, "%s%s\n", setting->help != NULL ? "  # " : "", setting->help != NULL ? setting->help : "");
}

static void show_settings(claw_t *claw, sink_t out) {
    CLAW_EACH_MODULE(claw, module) {
        CLAW_EACH(const claw_setting_t, setting, module->settings) {
            show_setting(claw, setting, out);
        }
    }
}

static bool show_config(claw_t *claw, const char *name, sink_t out, sink_t why) {
    if (!claw_config_readable(claw, why)) {
        return false;
    }
    if (name[0] == '\0') {
        show_settings(claw, out);
        return true;
    }
    const claw_setting_t *setting = claw_setting(claw, name);
    if (setting == NULL) {
        sink_print(why, CLAW_NO_SETTING);
        return false;
    }
    show_setting(claw, setting, out);
    return true;
}

bool claw_config_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    span_t verb = span_word(&rest);
    char name[CLAW_KEY_BYTES];
    utf8_copy(name, sizeof name, span_word(&rest));
    span_t given = span_trim(rest);
    if (verb.size == 0 || span_is(verb, "show")) {
        return show_config(claw, name, out, why);
    }
    bool sets = span_is(verb, "set") && given.size > 0;
    if (!sets && !(span_is(verb, "unset") && name[0] != '\0' && given.size == 0)) {
        return claw_usage(claw, "config", why);
    }
    // The extra bytes let a value that is too long stay too long.
    char value[CLAW_VALUE_BYTES + UTF8_MAX_BYTES];
    utf8_copy(value, sizeof value, given);
    if (!claw_config_set(claw, name, sets ? value : NULL, why)) {
        return false;
    }
    show_setting(claw, claw_setting(claw, name), out);
    if (span_is(span_of(name), "backend")) {
        show_config(claw, "model", out, why);
        show_config(claw, "base_url", out, why);
    }
    return true;
}
