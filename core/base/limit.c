// The table of limits.
#include "core/base/limit.h"

#include "core/base/resources.h"
#include "core/base/text.h"

#include <ctype.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Nesting is recursion, so the stack bounds how far its limit can be raised.
enum { DEEPEST_NESTING = 500 };

static struct {
    const char *variable, *unit;
    int64_t value, highest;
    bool unreadable;
} limits[] = {
    [GG_LIMIT_NESTING] = {"GRADGATE_MAX_NESTING", "levels of nesting", 64, DEEPEST_NESTING},
    [GG_LIMIT_NODES] = {"GRADGATE_MAX_NODES", "nodes", 2000000, 1000000000},
    [GG_LIMIT_YAML_ITEMS] = {"GRADGATE_MAX_YAML_ITEMS", "YAML items, aliases expanded,", 2000000,
                             1000000000},
    [GG_LIMIT_SWEEP] = {"GRADGATE_MAX_SWEEP", "cases in one sweep", 10000, 1000000000},
    [GG_LIMIT_TRIPS] = {"GRADGATE_MAX_TRIPS", "trips of one loop", 100000, 1000000000},
    [GG_LIMIT_MEMORY] = {"GRADGATE_MAX_MEMORY", "bytes of memory", 0, (int64_t)1 << 60},
    [GG_LIMIT_NOISE] = {"GRADGATE_MAX_NOISE", "elements", 1 << 26, (int64_t)1 << 60},
    [GG_LIMIT_EXPOSED] = {"GRADGATE_MAX_EXPOSED", "elements", 1 << 26, (int64_t)1 << 60},
    [GG_LIMIT_INLINE] = {"GRADGATE_MAX_INLINE", "bytes", 2000000000, INT32_MAX},
};

// 2000000, 2e6, or 8G with K, M, G and T as powers of 1024. 0 for anything else.
static double parse_amount(const char *text) {
    static const char suffixes[] = "KMGT";
    char *end;
    double amount = strtod(text, &end);
    const char *suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    amount = ldexp(amount, suffix ? 10 * (int)(suffix - suffixes + 1) : 0);
    return !end[suffix != NULL] && amount >= 1 ? amount : 0;
}

static void read_limits(void) {
    limits[GG_LIMIT_MEMORY].value = gg_available_memory();
    for (int i = 0; i < GG_COUNT(limits); i++) {
        const char *text = getenv(limits[i].variable);
        double amount = text && *text ? parse_amount(text) : (double)limits[i].value;
        limits[i].unreadable = amount == 0;
        if (amount > 0)
            limits[i].value = (int64_t)fmin(amount, (double)limits[i].highest);
    }
}

int64_t gg_limit_value(gg_limit limit) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_limits);
    return limits[limit].value;
}

gg_status gg_limit_check(gg_limit limit, double amount) {
    int64_t most = gg_limit_value(limit);
    const char *variable = limits[limit].variable;
    GG_REQUIRE(!limits[limit].unreadable, "%s is '%s', but must be a number such as 5000 or 8G",
               variable, getenv(variable));
    GG_REQUIRE(amount <= (double)most || most < limits[limit].highest,
               "%.0f %s are over the limit of %lld, the highest that %s can set", amount,
               limits[limit].unit, (long long)most, variable);
    GG_REQUIRE(amount <= (double)most, "%.0f %s are over the limit of %lld; set %s to raise it",
               amount, limits[limit].unit, (long long)most, variable);
    return GG_OK;
}
