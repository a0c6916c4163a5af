// results.json: read, merged, compared with a baseline, and shown in every report.
#include "tests/fuzz/fuzz.h"

#include "reports/merge.h"
#include "reports/reports.h"

#include <stdlib.h>
#include <string.h>

static const char stored[] = GG_SOURCE_DIR "/tests/compatibility/results.json";

static void add_json(gg_arena *arena, gg_samples *samples, const json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    gg_samples_add(arena, samples, "", (gg_bytes){(const uint8_t *)text, strlen(text)});
    free(text);
}

// Each stored result as a run of its own, and as a shard.
static void sample(gg_arena *arena, gg_samples *samples) {
    json_t *run;
    GG_PROMISE(gg_run_load(arena, stored, &run) == GG_OK);
    json_t *results = gg_json_hold(arena, json_incref(json_object_get(run, "results")));
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_object_set_new(run, "results", json_pack("[O]", json_array_get(results, i)));
        json_object_del(run, "shard");
        add_json(arena, samples, run);
        json_object_set_new(
            run, "shard",
            json_pack("{si si ss s[i]}", "index", 1, "count", 2, "plan", "ab", "positions", 0));
        add_json(arena, samples, run);
    }
}

static void check_console(const json_t *run) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    gg_console_report(stream, run, true);
    fclose(stream);
    GG_PROMISE(!strpbrk(text, "\x1b\a\r\b"));
    free(text);
}

static gg_status read_results(gg_arena *arena, gg_bytes input) {
    const char *path = gg_fuzz_write(arena, "input.json", input);
    json_t *run, *baseline, *again;
    GG_TRY(gg_runs_merge(arena, &(gg_strings){&path, 1}, &run));
    if (input.size % 2) {
        GG_PROMISE(gg_run_load(arena, input.size % 4 == 1 ? stored : path, &baseline) == GG_OK);
        gg_run_compare(run, baseline, "baseline");
    }
    check_console(run);
    GG_PROMISE(gg_reports_write(run, gg_fuzz_path(arena, "report")) == GG_OK);
    GG_PROMISE(gg_run_load(arena, gg_fuzz_path(arena, "report/results.json"), &again) == GG_OK);
    return GG_OK;
}

const gg_fuzz_target gg_fuzz_results = {"results", sample, read_results};
