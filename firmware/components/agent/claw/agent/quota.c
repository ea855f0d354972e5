// The caps on requests to the model. The counts are stored, so that a restart does not lift them. To spare the flash
// they are stored a few requests ahead, and a restart counts those as made.
#include "internal.h"
#include "runtime/table.h"

#define HOUR_S 3600
#define DAY_S 86400
#define MOST_AHEAD 8

typedef struct {
    int64_t last; // the time of the last request
    int64_t in_hour, in_day;
    bool covered; // the stored counts already include one more
} quota_t;

// While UTC is unknown, time runs on from the last request before this start.
static int64_t quota_now(claw_t *claw, int64_t last) {
    int64_t utc = claw->port.utc(claw->port.context);
    claw_health_t health = {0};
    claw->port.health(claw->port.context, &health);
    if (claw_state(claw)->agent.quota_epoch == 0) {
        claw_state(claw)->agent.quota_epoch = last > 0 ? last : 1;
    }
    return utc != 0 ? utc : claw_state(claw)->agent.quota_epoch + health.uptime_s;
}

// Returns the counts as they stand now.
static quota_t load_quota(claw_t *claw) {
    char text[64];
    quota_t stored = {0};
    claw_table_get(claw, CLAW_STATE, "requests", text, sizeof text);
    span_t rest = span_of(text);
    span_to_number(span_word(&rest), &stored.last);
    span_to_number(span_word(&rest), &stored.in_hour);
    span_to_number(span_word(&rest), &stored.in_day);
    int64_t now = quota_now(claw, stored.last);
    int32_t spare = stored.in_hour >= claw_state(claw)->agent.quota_spare ? claw_state(claw)->agent.quota_spare : 0;
    bool same_hour = now / HOUR_S == stored.last / HOUR_S;
    return (quota_t){now, same_hour ? stored.in_hour - spare : 0,
                     now / DAY_S == stored.last / DAY_S ? stored.in_day - spare : 0, same_hour && spare > 0};
}

bool claw_quota_permit(claw_t *claw, sink_t why) {
    quota_t quota = load_quota(claw);
    int hourly = (int)claw_config_number(claw, "requests_per_hour");
    int daily = (int)claw_config_number(claw, "requests_per_day");
    if (quota.in_day >= daily) {
        claw_say(claw, why, &claw_agent_texts[SAY_DAILY], daily);
        return false;
    }
    if (quota.in_hour >= hourly) {
        claw_say(claw, why, &claw_agent_texts[SAY_HOURLY], hourly);
        return false;
    }
    claw_agent_t *agent = &claw_state(claw)->agent;
    agent->counts.requests++;
    if (quota.covered) {
        agent->quota_spare--;
        return true;
    }
    // A restart costs a twentieth of a cap at most.
    int ahead = (hourly < daily ? hourly : daily) / 20;
    ahead = ahead < MOST_AHEAD ? ahead : MOST_AHEAD;
    char text[64];
    text_format(text, sizeof text, "%lld %lld %lld", (long long)quota.last, (long long)quota.in_hour + 1 + ahead,
                (long long)quota.in_day + 1 + ahead);
    bool stored = claw_stored(claw, claw_table_set(claw, CLAW_STATE, "requests", text), why);
    agent->quota_spare = stored ? ahead : agent->quota_spare;
    return stored;
}

void claw_quota_report(claw_t *claw, sink_t out) {
    quota_t quota = load_quota(claw);
    sink_print(out, "requests this hour: %lld of %d\n", (long long)quota.in_hour,
               (int)claw_config_number(claw, "requests_per_hour"));
    sink_print(out, "requests today: %lld of %d\n", (long long)quota.in_day,
               (int)claw_config_number(claw, "requests_per_day"));
}
