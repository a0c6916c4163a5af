// Taking the folder of a report, and clearing it.
#include "harness/cli/out_folder.h"

#include "core/base/file.h"
#include "reports/fields.h"
#include "reports/merge.h"
#include "reports/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static const char default_path[] = "gradgate-report";

const char *gg_out_path(const gg_options *options) {
    return options->out ? options->out : default_path;
}

// False if another process has it. A file system without locks cannot tell.
static bool lock(gg_out_folder *folder) {
    folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0 || flock(folder->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    close(folder->lock);
    folder->lock = -1;
    return false;
}

static gg_status take(gg_options *options, const gg_shard *shard, gg_out_folder *folder) {
    bool may_move = !options->out && !shard->shares_out;
    for (int number = 2;; number++) {
        const char *path =
            gg_shard_folder(options->arena, shard, gg_out_path(options), shard->index);
        *folder = (gg_out_folder){path, -1, !gg_is_folder(path)};
        GG_TRY(gg_folder_create(path));
        if (lock(folder))
            break;
        folder->is_new = false;
        GG_REQUIRE(may_move,
                   "%s: another gradgate is writing its report there; give each its own --out",
                   path);
        options->out = gg_format(options->arena, "%s-%d", default_path, number);
    }
    options->owns_out = true;
    return GG_OK;
}

void gg_out_leave(const gg_out_folder *folder) {
    if (folder->is_new)
        rmdir(folder->path);
    if (folder->lock >= 0)
        close(folder->lock);
}

static const char *results_in(gg_arena *arena, const char *folder) {
    return gg_path_join(arena, folder, "results.json");
}

// NULL if there is none that can be read.
static const json_t *earlier_run(gg_arena *arena, const char *folder) {
    json_t *run;
    gg_status status = gg_run_load(arena, results_in(arena, folder), &run);
    gg_file_release(results_in(arena, folder));
    return status == GG_OK ? run : NULL;
}

// Shards of one run may follow each other in one folder, and `report` then finds them all.
static gg_status clear(gg_arena *arena, const gg_shard *shard, const char *folder) {
    const json_t *earlier = shard->count > 1 && !shard->shares_out
                                ? json_object_get(earlier_run(arena, folder), "shard")
                                : NULL;
    gg_shard sibling = {.count = shard->count, .shares_out = true};
    if (earlier && gg_field_integer(earlier, "count") == shard->count)
        GG_TRY(gg_reports_move(folder, gg_shard_folder(arena, &sibling, folder,
                                                       (int)gg_field_integer(earlier, "index"))));
    gg_reports_remove(folder);
    gg_strings names = {0};
    gg_folder_list(arena, folder, &names);
    const char *own = gg_shard_folder(arena, &sibling, ".", shard->index),
               *siblings = gg_format(arena, "shard-*-of-%d", shard->count);
    for (int i = 0; i < names.count; i++) {
        gg_out_folder inner = {gg_path_join(arena, folder, names.items[i]), -1, true};
        if (!gg_glob_matches("shard-*-of-*", names.items[i]) ||
            (gg_glob_matches(siblings, names.items[i]) && !gg_equal(names.items[i], own)) ||
            !lock(&inner))
            continue;
        gg_reports_remove(inner.path);
        gg_out_leave(&inner);
    }
    return GG_OK;
}

gg_status gg_out_take(gg_options *options, const gg_shard *shard, gg_out_folder *folder) {
    GG_TRY(take(options, shard, folder));
    return clear(options->arena, shard, folder->path);
}

// Whether `gradgate report` would read the folder's own results from this path.
static bool is_read_from(gg_arena *arena, const char *folder, const char *path) {
    gg_strings files = {0};
    const char *own = gg_path_real(arena, results_in(arena, folder));
    gg_runs_find(arena, path, &files);
    for (int i = 0; i < files.count; i++)
        if (gg_equal(gg_path_real(arena, files.items[i]), own))
            return true;
    return false;
}

static bool holds_baseline(const gg_options *options) {
    return options->baseline &&
           is_read_from(options->arena, gg_out_path(options), options->baseline);
}

static bool holds_results(const gg_options *options) {
    bool holds = false;
    for (int i = 0; i < options->selection.paths.count; i++)
        holds |=
            is_read_from(options->arena, gg_out_path(options), options->selection.paths.items[i]);
    return holds;
}

gg_status gg_out_take_for_report(gg_options *options, const json_t *merged, gg_out_folder *folder) {
    GG_TRY(take(options, &(gg_shard){0}, folder));
    const char *path = results_in(options->arena, folder->path);
    GG_REQUIRE(!holds_baseline(options),
               "%s: this is the baseline, and would be lost; give another --out", path);
    if (!holds_results(options)) {
        gg_file_release(path);
        gg_reports_remove(folder->path);
        return GG_OK;
    }
    const json_t *own = earlier_run(options->arena, folder->path);
    GG_REQUIRE(gg_field_integer(json_object_get(own, "shard"), "count") <= 1 &&
                   json_array_size(json_object_get(own, "results")) ==
                       json_array_size(json_object_get(merged, "results")),
               "%s: this is one of the results to merge, and would be lost; give another --out",
               path);
    return GG_OK;
}

void gg_out_withdraw(const gg_options *options, bool reads_results) {
    gg_arena *arena = options->arena;
    gg_shard shard;
    if (gg_shard_parse(options->shard, &shard) != GG_OK)
        shard = (gg_shard){0};
    gg_out_folder folder = {gg_shard_folder(arena, &shard, gg_out_path(options), shard.index)};
    if (options->owns_out || !gg_is_folder(folder.path) || !lock(&folder))
        return;
    if (!reads_results)
        clear(arena, &shard, folder.path);
    else if (!holds_baseline(options) && !holds_results(options))
        gg_reports_remove(folder.path);
    gg_out_leave(&folder);
}
