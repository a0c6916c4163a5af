// The table of limits.
#include "core/limit.h"

#include "core/text.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    const char *variable, *unit;
    int64_t value;
} limits[] = {
    [GG_LIMIT_NESTING] = {"GRADGATE_MAX_NESTING", "levels of nesting", 64},
    [GG_LIMIT_NODES] = {"GRADGATE_MAX_NODES", "nodes", 2000000},
    [GG_LIMIT_YAML_ITEMS] = {"GRADGATE_MAX_YAML_ITEMS", "YAML items, aliases expanded,", 2000000},
    [GG_LIMIT_SWEEP] = {"GRADGATE_MAX_SWEEP", "cases in one sweep", 10000},
    [GG_LIMIT_TRIPS] = {"GRADGATE_MAX_TRIPS", "trips of one loop", 100000},
    [GG_LIMIT_MEMORY] = {"GRADGATE_MAX_MEMORY", "bytes of memory", 0},
};

static void read_limits(void) {
    limits[GG_LIMIT_MEMORY].value = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    for (int i = 0; i < GG_COUNT(limits); i++) {
        const char *text = getenv(limits[i].variable);
        int64_t value;
        if (text && gg_parse_integer(text, &value) && value > 0)
            limits[i].value = value;
    }
}

int64_t gg_limit_value(gg_limit limit) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_limits);
    return limits[limit].value;
}

gg_status gg_limit_check(gg_limit limit, double amount) {
    int64_t most = gg_limit_value(limit);
    GG_REQUIRE(amount <= (double)most, "%.0f %s are over the limit of %lld; set %s to raise it",
               amount, limits[limit].unit, (long long)most, limits[limit].variable);
    return GG_OK;
}
