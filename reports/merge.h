// From results files to one run, and what changed since an earlier one.
#pragma once

#include "core/base/text.h"
#include "core/formats/json.h"

enum { GG_RESULTS_FORMAT = 1, GG_MOST_SHARDS = 100000 };

// One results.json, checked so far that the writers can trust it. The arena holds it.
gg_status gg_run_load(gg_arena *arena, const char *path, json_t **run);

// The same from the JSON text of each result.
gg_status gg_run_of_results(gg_arena *arena, const char *const *results, size_t count,
                            const char *command, json_t **run);

// Files, or folders to search for them, as one run that the arena holds. A result that comes twice
// is refused. A shard that is missing makes the run incomplete.
gg_status gg_runs_merge(gg_arena *arena, const gg_strings *paths, json_t **merged);

// Adds `baseline` to the run.
void gg_run_compare(json_t *run, const json_t *baseline, const char *baseline_name);

// Appends the files that a path stands for in such a merge.
gg_status gg_runs_find(gg_arena *arena, const char *path, gg_strings *files);
