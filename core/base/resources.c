// Limits that are set from outside.
#include "core/base/resources.h"

#include "core/base/file.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// The number at that place in the file's first line. "max", -1 and a missing file are infinity.
static double number_in(gg_arena *arena, const char *folder, const char *name, int place) {
    char line[128] = "", *rest = line;
    FILE *file = fopen(gg_path_join(arena, folder, name), "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    while (place-- > 0 && rest)
        strsep(&rest, " ");
    double number = rest ? strtod(rest, NULL) : 0;
    return number > 0 ? number : INFINITY;
}

static double memory_of(gg_arena *arena, const char *folder) {
    return fmin(number_in(arena, folder, "memory.max", 0),
                number_in(arena, folder, "memory.limit_in_bytes", 0));
}

static double processors_of(gg_arena *arena, const char *folder) {
    return fmin(number_in(arena, folder, "cpu.max", 0) / number_in(arena, folder, "cpu.max", 1),
                number_in(arena, folder, "cpu.cfs_quota_us", 0) /
                    number_in(arena, folder, "cpu.cfs_period_us", 0));
}

// A line is "4:memory:/a/b", or in version 2 "0::/a/b". In a container the path may be the host's,
// and only the top exists.
static double tightest(const char *root, double (*limit_of)(gg_arena *, const char *)) {
    gg_arena arena = {0};
    double least = INFINITY;
    FILE *groups = fopen(gg_format(&arena, "%s/proc/self/cgroup", root), "re");
    for (char line[4096]; groups && fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        for (char *path = strsep(&rest, "\n"), *end = path ? strchr(path, '\0') : NULL; end;
             end = strrchr(path, '/')) {
            *end = '\0';
            least = fmin(least, limit_of(&arena, gg_format(&arena, "%s/sys/fs/cgroup/%s%s", root,
                                                           controllers, path)));
        }
    }
    if (groups)
        fclose(groups);
    gg_arena_free(&arena);
    return least;
}

double gg_cgroup_memory(const char *root) {
    return tightest(root, memory_of);
}

double gg_cgroup_processors(const char *root) {
    return tightest(root, processors_of);
}

// What the process has mapped already counts against `ulimit -v` and `ulimit -d`. Of the rest only
// half holds tensors, since freed blocks and the memory shared with workers keep their addresses.
int64_t gg_available_memory(void) {
    static const struct {
        int resource, place_in_statm;
    } limits[] = {{RLIMIT_AS, 0}, {RLIMIT_DATA, 5}};
    gg_arena arena = {0};
    double page = (double)sysconf(_SC_PAGESIZE);
    double bytes = fmin((double)sysconf(_SC_PHYS_PAGES) * page, gg_cgroup_memory(""));
    for (int i = 0; i < GG_COUNT(limits); i++) {
        struct rlimit limit;
        if (getrlimit(limits[i].resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
            continue;
        double mapped = page * number_in(&arena, "/proc/self", "statm", limits[i].place_in_statm);
        bytes =
            fmin(bytes, fmax(((double)limit.rlim_cur - (isinf(mapped) ? 0 : mapped)) / 2, page));
    }
    gg_arena_free(&arena);
    return (int64_t)bytes;
}

int gg_available_processors(void) {
    cpu_set_t allowed;
    double count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(fmin(count, ceil(gg_cgroup_processors(""))), 1);
}
