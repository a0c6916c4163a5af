// --write-expect. An entry of the file gives way only if the run has judged all that it stands for.
// Any other stays, and is followed by exact entries where it is no longer true.
#include "harness/run/known_failures.h"

#include "core/base/file.h"
#include "core/formats/yaml.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// One case on one backend in one type, over its seeds.
typedef struct {
    gg_subject subject;
    gg_rule entry; // as today's results would have it
    bool passes, fails;
    int last, last_kept; // of the file's entries that select it, or -1
    bool is_written;
} series;

typedef struct {
    gg_arena *arena;
    const gg_plan *plan;
    bool is_whole;
    series **series;
    int series_count;

    gg_rules old;
    const gg_yaml *yaml;
    gg_strings comments;
    bool *is_kept;
} update;

static gg_strings only(gg_arena *arena, const char *text) {
    gg_strings list = {0};
    gg_strings_add(arena, &list, text);
    return list;
}

static const char *selector_of(const update *u, const gg_result *result) {
    gg_backend_spec spec = {.name = result->backend.name, .options = result->backend.options};
    return gg_plan_selector(u->arena, u->plan, &spec);
}

static void add_result(update *u, gg_map *by_key, const gg_judged *judged) {
    gg_arena *arena = u->arena;
    const gg_result *result = judged->result;
    bool fails = gg_result_has_failure(result);
    if (!fails && result->outcome != GG_OUTCOME_PASS && result->outcome != GG_OUTCOME_XPASS)
        return;
    const char *backend = selector_of(u, result), *dtype = gg_dtype_name(result->dtype);
    const char *key = gg_format(arena, "%s\n%s\n%s", judged->origin->name, backend, dtype);
    series *s = gg_map_get(by_key, key);
    if (!s) {
        s = GG_NEW(arena, series, 1);
        *s = (series){.subject = gg_subject_of(judged->origin, result),
                      .entry = {.cases = only(arena, gg_glob_of(arena, judged->origin->name)),
                                .backends = only(arena, backend),
                                .dtypes = only(arena, dtype),
                                .failure.error = NAN},
                      .last = -1,
                      .last_kept = -1};
        gg_map_put(arena, by_key, key, s);
        GG_PUSH(arena, u->series, u->series_count, s);
    }
    s->passes |= !fails;
    s->fails |= fails;
    if (!fails)
        return;
    gg_failure failure = gg_result_failure(arena, result);
    gg_failure_join(arena, &s->entry.failure, &failure);
    const char *reason =
        result->reason ? result->reason : gg_strings_join(arena, &result->message, "\n");
    if (!s->entry.reason || result->reason)
        s->entry.reason =
            result->reason ? reason : gg_format(arena, "%.*s", (int)strcspn(reason, "\n"), reason);
}

typedef struct {
    series **items;
    int count;
} series_list;

static bool has_series(const series_list *list, const char *case_glob, const char *dtype_glob) {
    for (int i = 0; i < list->count; i++) {
        const gg_subject *subject = &list->items[i]->subject;
        if (gg_case_matches(subject->origin, &(gg_strings){&case_glob, 1}) &&
            gg_glob_matches(dtype_glob, gg_dtype_name(subject->dtype)))
            return true;
    }
    return false;
}

static bool has_each_type(const update *u, const gg_rule *entry, const series_list *selected,
                          const char *case_glob) {
    bool has = entry->dtypes.count || (u->is_whole && !u->plan->selection->dtypes.count &&
                                       has_series(selected, case_glob, "*"));
    for (int t = 0; t < entry->dtypes.count; t++)
        has &= has_series(selected, case_glob, entry->dtypes.items[t]);
    return has;
}

static bool are_literal(const gg_strings *globs) {
    bool all = globs->count;
    for (int i = 0; i < globs->count; i++)
        all &= gg_glob_is_literal(globs->items[i]);
    return all;
}

// A wildcard may also be for cases in other paths.
static bool are_its_cases_judged(const update *u, const gg_rule *entry,
                                 const series_list *selected) {
    const gg_cases *found = &u->plan->found;
    bool all = are_literal(&entry->cases) || !u->plan->selection->paths.count;
    for (int i = 0; all && i < entry->cases.count; i++)
        all = has_each_type(u, entry, selected, entry->cases.items[i]);
    for (const gg_case *c = found->items; all && c < found->items + found->count; c++)
        if (!entry->cases.count || gg_case_matches(c, &entry->cases))
            all = has_each_type(u, entry, selected, gg_glob_of(u->arena, c->name));
    return all;
}

// A bare name is also for the same backend under other options.
static bool is_for_one_backend(const update *u, const gg_rule *entry, const series *s) {
    gg_backend_identity backend = {.name = s->subject.backend, .options = s->subject.options};
    return entry->backends.count == 1 && are_literal(&entry->backends) &&
           (!gg_equal(entry->backends.items[0], backend.name) ||
            gg_equal(gg_backend_label(u->arena, &backend, GG_LABEL_SHORT), backend.name));
}

static bool is_out_of_sight(const update *u, const gg_rule *entry) {
    for (int i = 0; u->plan->options->no_grad && i < entry->failure.culprits.count; i++)
        if (strstr(entry->failure.culprits.items[i], " backward") ||
            gg_starts_with(entry->failure.culprits.items[i], "wrong gradients"))
            return true;
    return false;
}

static void weigh_entry(update *u, int index) {
    gg_rule *entry = u->old.items[index];
    series_list selected = {0};
    bool all_pass = !gg_known_failure_may_pass(entry);
    for (int i = 0; i < u->series_count; i++)
        if (gg_rule_selects(entry, &u->series[i]->subject)) {
            GG_PUSH(u->arena, selected.items, selected.count, u->series[i]);
            all_pass &= !u->series[i]->fails;
        }
    bool is_exact = selected.count && are_literal(&entry->cases) && are_literal(&entry->dtypes) &&
                    is_for_one_backend(u, entry, selected.items[0]);
    u->is_kept[index] = !selected.count || !(is_exact || all_pass) || is_out_of_sight(u, entry) ||
                        !are_its_cases_judged(u, entry, &selected);
    for (int i = 0; i < selected.count; i++) {
        selected.items[i]->last = index;
        if (u->is_kept[index])
            selected.items[i]->last_kept = index;
    }
}

// Completes its entry from the old one, and says whether the file needs it.
static bool settle(const update *u, series *s) {
    const gg_rule *old = s->last < 0 ? NULL : u->old.items[s->last];
    const gg_rule *kept = s->last_kept < 0 ? NULL : u->old.items[s->last_kept];
    gg_rule *own = &s->entry;
    if (old && (!s->fails || gg_failure_is_alike(&old->failure, &own->failure)))
        own->reason = old->reason;
    own->sometimes = (s->fails && s->passes) || (old && old->sometimes);
    if (old && old->sometimes && !gg_failure_says_nothing(&old->failure))
        gg_failure_join(u->arena, &own->failure, &old->failure);
    if (!old || old != kept) {
        if (s->fails || own->sometimes)
            return true;
    } else if (s->fails) {
        return gg_failure_says_nothing(&old->failure) ||
               !gg_failure_covers(&old->failure, &own->failure) ||
               (s->passes && !gg_known_failure_may_pass(old));
    }
    if (!kept || gg_known_failure_may_pass(kept) || is_out_of_sight(u, kept))
        return false;
    own->failure.statuses = only(u->arena, gg_outcome_name(GG_OUTCOME_PASS));
    own->reason = "an exception to a wider entry above";
    return true;
}

static void add_field(gg_arena *arena, gg_strings *lines, const char *key, gg_strings texts,
                      bool in_quotes) {
    gg_strings items = {0};
    for (int i = 0; i < texts.count; i++)
        gg_strings_add(arena, &items,
                       in_quotes || !gg_glob_is_literal(texts.items[i])
                           ? gg_yaml_quote(arena, texts.items[i])
                           : texts.items[i]);
    if (items.count)
        gg_strings_add(arena, lines,
                       gg_format(arena, items.count > 1 ? "%s: [%s]" : "%s: %s", key,
                                 gg_strings_join(arena, &items, ", ")));
}

static void write_entry(FILE *file, gg_arena *arena, const gg_rule *entry, int digits) {
    gg_strings lines = {0};
    double error = entry->failure.error;
    add_field(arena, &lines, "case", entry->cases, true);
    add_field(arena, &lines, "backend", entry->backends, true);
    add_field(arena, &lines, "dtype", entry->dtypes, false);
    add_field(arena, &lines, "status", entry->failure.statuses, false);
    add_field(arena, &lines, "culprit", entry->failure.culprits, true);
    if (!isnan(error))
        gg_strings_add(arena, &lines,
                       isinf(error) ? "error: .inf"
                                    : gg_format(arena, "error: %.*g", digits, error));
    if (entry->sometimes)
        gg_strings_add(arena, &lines, "sometimes: true");
    add_field(arena, &lines, "reason", only(arena, entry->reason), true);
    fprintf(file, "- %s\n", gg_strings_join(arena, &lines, "\n  "));
}

// Returns how many it wrote.
static int write_series_after(FILE *file, const update *u, int index) {
    int count = 0;
    for (int i = 0; i < u->series_count; i++)
        if (u->series[i]->last == index && u->series[i]->is_written) {
            write_entry(file, u->arena, &u->series[i]->entry, 2);
            count++;
        }
    return count;
}

static void write_comments(FILE *file, const update *u, int from, int to, bool opens_a_part) {
    for (int line = from; line < to && line < u->comments.count; line++) {
        if (!u->comments.items[line])
            continue;
        fprintf(file, "%s%s\n", opens_a_part ? "\n" : "", u->comments.items[line]);
        opens_a_part = false;
    }
}

static gg_status write_entries(FILE *file, const void *context) {
    const update *u = context;
    int written = 0, line = 1;
    if (!u->old.count && u->comments.count <= 2)
        fputs("# Known failures, for gradgate run --expect. Replace each reason with the cause.\n",
              file);
    for (int i = 0; i < u->old.count; i++) {
        int first = u->yaml->items[i]->line, end = gg_yaml_last_line(u->yaml->items[i]) + 1;
        bool lives_on = u->is_kept[i];
        for (int k = 0; k < u->series_count; k++)
            lives_on |= u->series[k]->last == i && u->series[k]->is_written;
        write_comments(file, u, line, lives_on ? end : first, written);
        line = end > line ? end : line;
        if (u->is_kept[i])
            write_entry(file, u->arena, u->old.items[i], 15);
        written += u->is_kept[i] + write_series_after(file, u, i);
    }
    write_comments(file, u, line, u->comments.count, written);
    if (written + write_series_after(file, u, -1) == 0)
        fputs("[]\n", file);
    return GG_OK;
}

// A stream, such as /dev/stdout, has nothing to keep.
static gg_status read_old(update *u, const char *path) {
    if (!gg_is_file(path) || gg_is_stream(path))
        return GG_OK;
    GG_TRY_AT(gg_known_failures_load(u->arena, path, &u->old), "--write-expect adds to its file");
    GG_TRY(gg_yaml_load(u->arena, path, &u->yaml));
    return gg_yaml_comments(u->arena, path, &u->comments);
}

gg_status gg_known_failures_check_file(gg_arena *arena, const char *path) {
    return read_old(&(update){.arena = arena}, path);
}

// Shards may end at the same time. Each write makes a new file, so the lock may be an old one's.
static int lock_file(const char *path) {
    for (;;) {
        struct stat own, named;
        int file = gg_is_stream(path) ? -1 : open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0 || flock(file, LOCK_EX) != 0 || fstat(file, &own) != 0 ||
            stat(path, &named) != 0 || own.st_ino == named.st_ino)
            return file;
        close(file);
    }
}

static gg_status update_file(update *u, const char *path) {
    GG_TRY(read_old(u, path));
    u->is_kept = GG_NEW(u->arena, bool, u->old.count);
    for (int i = 0; i < u->old.count; i++)
        weigh_entry(u, i);
    for (int i = 0; i < u->series_count; i++)
        u->series[i]->is_written = settle(u, u->series[i]);
    gg_file_release(path);
    return gg_file_stream(path, write_entries, u);
}

gg_status gg_known_failures_write(const char *path, const gg_plan *plan,
                                  const gg_judged_list *judged) {
    gg_arena arena = {0};
    gg_map by_key = {0};
    update u = {.arena = &arena, .plan = plan, .is_whole = judged->is_whole};
    for (int i = 0; i < judged->count; i++)
        add_result(&u, &by_key, &judged->items[i]);
    int lock = lock_file(path);
    gg_status status = update_file(&u, path);
    if (lock >= 0)
        close(lock);
    gg_arena_free(&arena);
    return status;
}
