// Joins results files. Shards go back into the order of the run that they were cut from.
#include "reports/merge.h"

#include "core/base/file.h"
#include "core/base/map.h"
#include "reports/fields.h"
#include "reports/fuzz.h"
#include "reports/reports.h"
#include "reports/spell.h"

#include <math.h>
#include <stdlib.h>

enum { DEEPEST_FOLDER = 8, SHARDS_NAMED = 8 };

typedef struct {
    const char *path;
    json_t *run;
} part;

// The shards of one run.
typedef struct {
    int order, count;
    const char **paths; // by index; NULL for one that has not come
    const char *first_path;
} family;

typedef struct {
    int order;
    long long position;
    json_t *result;
} placed;

typedef struct {
    gg_arena *arena;
    part *parts;
    family **families;
    placed *results;
    int part_count, family_count, result_count;
    gg_map family_by_plan, part_by_result;
    gg_strings gaps;
} merger;

static gg_status add_file(merger *m, const char *path) {
    json_t *run;
    GG_TRY(gg_run_load(m->arena, path, &run));
    GG_PUSH(m->arena, m->parts, m->part_count, (part){path, run});
    return GG_OK;
}

// A merged report that lies above other results is what an earlier merge made of them.
static bool is_merged(gg_arena *arena, const char *path) {
    json_t *run;
    return gg_run_load(arena, path, &run) == GG_OK && json_object_get(run, "runs");
}

static gg_status find_below(gg_arena *arena, const char *folder, int depth, gg_strings *files) {
    gg_strings names;
    int before = files->count;
    GG_TRY(gg_folder_list(arena, folder, &names));
    for (int i = 0; i < names.count && depth < DEEPEST_FOLDER; i++) {
        const char *inner = gg_path_join(arena, folder, names.items[i]);
        if (gg_is_folder(inner))
            GG_TRY(find_below(arena, inner, depth + 1, files));
    }
    const char *own = gg_path_join(arena, folder, "results.json");
    if (gg_strings_have(&names, "results.json") &&
        (files->count == before || !is_merged(arena, own)))
        gg_strings_add(arena, files, own);
    return GG_OK;
}

gg_status gg_runs_find(gg_arena *arena, const char *path, gg_strings *files) {
    int before = files->count;
    if (gg_is_folder(path))
        GG_TRY(find_below(arena, path, 0, files));
    else
        gg_strings_add(arena, files, path);
    GG_REQUIRE(files->count > before, "%s: there is no results.json in this folder", path);
    return GG_OK;
}

static gg_status add_shard(merger *m, const part *p, const json_t *shard, int *order) {
    int index = (int)gg_field_integer(shard, "index"),
        count = (int)gg_field_integer(shard, "count");
    const char *plan = gg_format(m->arena, "%d %s", count, gg_field_text(shard, "plan"));
    family *f = gg_map_get(&m->family_by_plan, plan);
    if (!f) {
        f = GG_NEW(m->arena, family, 1);
        *f = (family){*order, count, GG_NEW(m->arena, const char *, count), p->path};
        gg_map_put(m->arena, &m->family_by_plan, plan, f);
        GG_PUSH(m->arena, m->families, m->family_count, f);
    }
    GG_REQUIRE(!f->paths[index - 1], "shard %d/%d comes twice: in %s and in %s", index, count,
               f->paths[index - 1], p->path);
    f->paths[index - 1] = p->path;
    *order = f->order;
    return GG_OK;
}

static gg_status add_part(merger *m, const part *p) {
    const json_t *shard = json_object_get(p->run, "shard"),
                 *results = json_object_get(p->run, "results"),
                 *positions = json_object_get(shard, "positions");
    int order = (int)(p - m->parts);
    if (shard)
        GG_TRY(add_shard(m, p, shard, &order));
    if (json_object_get(p->run, "incomplete"))
        gg_strings_add(m->arena, &m->gaps,
                       gg_format(m->arena, "%s: %s", p->path, gg_field_text(p->run, "incomplete")));
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        const char *title =
            gg_format(m->arena, "'%s' on %s in %s with seed %lld", gg_field_text(result, "case"),
                      gg_field_backend(m->arena, result), gg_field_text(result, "dtype"),
                      gg_field_integer(result, "seed"));
        const char *key = gg_format(m->arena, "%s\n%s", title, gg_field_text(result, "file"));
        const part *other = gg_map_get(&m->part_by_result, key);
        GG_REQUIRE(!other || other == p, "%s comes twice: in %s and in %s", title, other->path,
                   p->path);
        gg_map_put(m->arena, &m->part_by_result, key, p);
        long long position =
            shard ? json_integer_value(json_array_get(positions, i)) : (long long)i;
        GG_PUSH(m->arena, m->results, m->result_count, (placed){order, position, result});
    }
    return GG_OK;
}

static void note_missing_shards(merger *m, const family *f) {
    gg_strings missing = {0};
    for (int i = 0; i < f->count; i++)
        if (!f->paths[i])
            gg_strings_add(m->arena, &missing, gg_format(m->arena, "%d/%d", i + 1, f->count));
    if (!missing.count)
        return;
    const char *hint =
        m->family_count > 1 ? " (shards of one run have the same cases, backends and seeds)" : "";
    gg_strings_add(m->arena, &m->gaps,
                   gg_format(m->arena, "shard%s %s %s missing beside %s%s",
                             missing.count > 1 ? "s" : "",
                             gg_spell_some(m->arena, &missing, SHARDS_NAMED),
                             missing.count > 1 ? "are" : "is", f->first_path, hint));
}

static int in_order(const void *left, const void *right) {
    const placed *a = left, *b = right;
    return a->order != b->order ? a->order - b->order
                                : (a->position > b->position) - (a->position < b->position);
}

// The items of every part's list, each once.
static json_t *united(const merger *m, const char *key) {
    json_t *all = json_array();
    for (const part *p = m->parts; p < m->parts + m->part_count; p++) {
        const json_t *list = json_object_get(p->run, key);
        for (size_t i = 0; i < json_array_size(list); i++) {
            size_t k = 0;
            while (k < json_array_size(all) &&
                   !json_equal(json_array_get(all, k), json_array_get(list, i)))
                k++;
            if (k == json_array_size(all))
                json_array_append(all, json_array_get(list, i));
        }
    }
    return all;
}

static void add_origin(json_t *runs, const json_t *run) {
    static const char *const keys[] = {"gradgate", "command", "seconds"};
    if (json_object_get(run, "runs")) {
        json_array_extend(runs, json_object_get(run, "runs"));
        return;
    }
    json_t *origin = json_object();
    for (int i = 0; i < GG_COUNT(keys); i++)
        json_object_set(origin, keys[i], json_object_get(run, keys[i]));
    json_array_append_new(runs, origin);
}

static double score_kink_distance(const json_t *mutation) {
    return gg_field_number(mutation, "score") - gg_field_number(mutation, "min_score");
}

// Scores do not add up. The weakest is kept, so that a gate that failed still does.
static json_t *weakest_score(const merger *m) {
    json_t *weakest = NULL;
    for (const part *p = m->parts; p < m->parts + m->part_count; p++) {
        json_t *mutation = json_object_get(p->run, "mutation");
        if (json_is_object(mutation) &&
            (!weakest || score_kink_distance(mutation) < score_kink_distance(weakest)))
            weakest = mutation;
    }
    return weakest;
}

static json_t *assemble(merger *m) {
    json_t *runs = json_array(), *results = json_array();
    double seconds = 0;
    for (const part *p = m->parts; p < m->parts + m->part_count; p++) {
        add_origin(runs, p->run);
        seconds = fmax(seconds, gg_field_number(p->run, "seconds"));
    }
    if (m->result_count)
        qsort(m->results, (size_t)m->result_count, sizeof *m->results, in_order);
    for (int i = 0; i < m->result_count; i++)
        json_array_append(results, m->results[i].result);
    json_t *run = json_pack("{si sf so so so}", "format", GG_RESULTS_FORMAT, "seconds", seconds,
                            "runs", runs, "backends", united(m, "backends"), "results", results);
    json_t *warnings = gg_json_hold(m->arena, united(m, "warnings"));
    if (json_array_size(warnings))
        json_object_set(run, "warnings", warnings);
    json_object_set(run, "mutation", weakest_score(m));
    for (const part *p = m->parts; p < m->parts + m->part_count; p++)
        gg_fuzz_merge(run, p->run);
    if (m->gaps.count)
        json_object_set_new(run, "incomplete",
                            gg_json_text(gg_strings_join(m->arena, &m->gaps, "; ")));
    return run;
}

gg_status gg_runs_merge(gg_arena *arena, const gg_strings *paths, json_t **merged) {
    merger m = {arena};
    gg_strings files = {0};
    for (int i = 0; i < paths->count; i++)
        GG_TRY(gg_runs_find(arena, paths->items[i], &files));
    for (int i = 0; i < files.count; i++)
        GG_TRY(add_file(&m, files.items[i]));
    for (int i = 0; i < m.part_count; i++)
        GG_TRY(add_part(&m, &m.parts[i]));
    for (int i = 0; i < m.family_count; i++)
        note_missing_shards(&m, m.families[i]);
    *merged = gg_json_hold(arena, assemble(&m));
    return GG_OK;
}
