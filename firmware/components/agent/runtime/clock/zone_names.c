// Common names of time zones, with their present rules from the IANA time zone database.
#include "runtime/zone.h"

static const struct {
    const char *rule;
    const char *names;
} named_zones[] = {
    {"UTC0", "UTC"},
    {"GMT0BST,M3.5.0/1,M10.5.0", "Europe/London"},
    {"IST-1GMT0,M10.5.0,M3.5.0/1", "Europe/Dublin"},
    {"WET0WEST,M3.5.0/1,M10.5.0", "Europe/Lisbon"},
    {"CET-1CEST,M3.5.0,M10.5.0/3",
     "Europe/Amsterdam Europe/Belgrade Europe/Berlin Europe/Brussels Europe/Budapest Europe/Copenhagen Europe/Madrid "
     "Europe/Oslo Europe/Paris Europe/Prague Europe/Rome Europe/Stockholm Europe/Vienna Europe/Warsaw Europe/Zurich"},
    {"EET-2EEST,M3.5.0/3,M10.5.0/4", "Europe/Athens Europe/Bucharest Europe/Helsinki Europe/Kyiv Europe/Riga "
                                     "Europe/Sofia Europe/Tallinn Europe/Vilnius"},
    {"<+03>-3", "Europe/Istanbul Asia/Riyadh"},
    {"MSK-3", "Europe/Moscow"},
    {"EET-2EEST,M4.5.5/0,M10.5.4/24", "Africa/Cairo"},
    {"SAST-2", "Africa/Johannesburg"},
    {"WAT-1", "Africa/Lagos"},
    {"EAT-3", "Africa/Nairobi"},
    {"<+04>-4", "Asia/Dubai"},
    {"<+0330>-3:30", "Asia/Tehran"},
    {"IST-2IDT,M3.4.4/26,M10.5.0", "Asia/Jerusalem"},
    {"PKT-5", "Asia/Karachi"},
    {"IST-5:30", "Asia/Kolkata"},
    {"<+0545>-5:45", "Asia/Kathmandu"},
    {"<+06>-6", "Asia/Dhaka"},
    {"<+07>-7", "Asia/Bangkok Asia/Ho_Chi_Minh"},
    {"WIB-7", "Asia/Jakarta"},
    {"CST-8", "Asia/Shanghai Asia/Taipei"},
    {"HKT-8", "Asia/Hong_Kong"},
    {"<+08>-8", "Asia/Singapore Asia/Kuala_Lumpur"},
    {"PST-8", "Asia/Manila"},
    {"KST-9", "Asia/Seoul"},
    {"JST-9", "Asia/Tokyo"},
    {"AWST-8", "Australia/Perth"},
    {"ACST-9:30ACDT,M10.1.0,M4.1.0/3", "Australia/Adelaide"},
    {"AEST-10", "Australia/Brisbane"},
    {"AEST-10AEDT,M10.1.0,M4.1.0/3", "Australia/Melbourne Australia/Sydney"},
    {"NZST-12NZDT,M9.5.0,M4.1.0/3", "Pacific/Auckland"},
    {"HST10", "Pacific/Honolulu"},
    {"AKST9AKDT,M3.2.0,M11.1.0", "America/Anchorage"},
    {"PST8PDT,M3.2.0,M11.1.0", "America/Los_Angeles"},
    {"MST7MDT,M3.2.0,M11.1.0", "America/Denver"},
    {"MST7", "America/Phoenix"},
    {"CST6CDT,M3.2.0,M11.1.0", "America/Chicago"},
    {"CST6", "America/Mexico_City"},
    {"EST5EDT,M3.2.0,M11.1.0", "America/New_York America/Toronto"},
    {"AST4ADT,M3.2.0,M11.1.0", "America/Halifax"},
    {"<-05>5", "America/Bogota America/Lima"},
    {"<-04>4<-03>,M9.1.6/24,M4.1.6/24", "America/Santiago"},
    {"<-03>3", "America/Sao_Paulo America/Argentina/Buenos_Aires"},
};

const char *zone_rule_of(const char *name) {
    for (size_t i = 0; i < sizeof named_zones / sizeof named_zones[0]; i++) {
        span_t rest = span_of(named_zones[i].names);
        for (span_t word = span_word(&rest); word.size > 0; word = span_word(&rest)) {
            if (span_is(word, name)) {
                return named_zones[i].rule;
            }
        }
    }
    return NULL;
}
