// gradgate report, and the way that any run is handed to its user.
#include "harness/cli/commands.h"

#include "core/base/file.h"
#include "harness/cli/out_folder.h"
#include "reports/describe.h"
#include "reports/merge.h"
#include "reports/reports.h"

static int exit_status_of(gg_arena *arena, const json_t *run) {
    gg_digest digest = gg_digest_of(arena, run);
    gg_run_status status = gg_run_status_of(&digest);
    const char *incomplete = gg_field_text(run, "incomplete");
    for (int i = 0; i < digest.errors.count; i++)
        gg_complain(digest.errors.items[i]->key);
    if (digest.errors.count)
        return GG_EXIT_ERROR;
    // Of all that cuts a run short, only --fail-fast is a verdict.
    if (*incomplete && !json_is_true(json_object_get(run, "fail_fast"))) {
        gg_complain(gg_format(arena, "incomplete: %s", incomplete));
        return GG_EXIT_ERROR;
    }
    if (!gg_describe_nothing_judged(&digest))
        return status == GG_RUN_PASSED || status == GG_RUN_JUDGED_NOTHING ? GG_EXIT_PASS
                                                                          : GG_EXIT_FAIL;
    gg_complain(gg_describe_nothing_judged(&digest));
    return GG_EXIT_ERROR;
}

// The files come first, since the console may be a pipe whose reader has gone.
int gg_report_deliver(const gg_options *options, const json_t *run, const char *folder) {
    gg_arena arena = {0};
    const char *problem =
        gg_reports_write(run, folder) == GG_OK ? NULL : gg_format(&arena, "%s", gg_error_message());
    gg_console_report(stdout, run, options->verbose);
    int exit_status = exit_status_of(&arena, run);
    if (problem)
        gg_complain(problem);
    else
        gg_print_line(stdout,
                      gg_format(&arena, "report: %s", gg_path_join(&arena, folder, "index.html")),
                      false);
    fflush(stdout);
    gg_arena_free(&arena);
    return problem ? GG_EXIT_ERROR : exit_status;
}

static gg_status compare(const gg_options *options, json_t *run) {
    gg_strings paths = {0};
    json_t *baseline;
    gg_strings_add(options->arena, &paths, options->baseline);
    GG_TRY_AT(gg_runs_merge(options->arena, &paths, &baseline), "--baseline");
    gg_run_compare(run, baseline, options->baseline);
    return GG_OK;
}

gg_status gg_command_report(gg_options *options, int *exit_status) {
    json_t *run;
    GG_REQUIRE(options->selection.paths.count,
               "report needs a results.json, or a folder that holds some");
    GG_TRY(gg_runs_merge(options->arena, &options->selection.paths, &run));
    json_object_set_new(run, "gradgate", json_string(GG_VERSION));
    json_object_set_new(run, "command", gg_json_text(options->command_line));
    if (options->baseline)
        GG_TRY(compare(options, run));
    gg_out_folder folder;
    gg_status status = gg_out_take_for_report(options, run, &folder);
    if (status == GG_OK)
        *exit_status = gg_report_deliver(options, run, folder.path);
    gg_out_leave(&folder);
    return status;
}
