// gradgate shrink.
#include "harness/cli/commands.h"

#include "harness/run/shrink.h"

gg_status gg_command_shrink(gg_options *options, int *exit_status) {
    gg_plan plan;
    gg_shrunk shrunk;
    const char *out = options->out ? options->out : "repro";
    GG_REQUIRE(options->selection.paths.count, "shrink needs the PATH of a failing case");
    GG_TRY(gg_options_cases(options, &plan));
    gg_status status = gg_options_jobs(&plan, false);
    if (status == GG_OK)
        status = gg_shrink_first_failure(&plan, out, &shrunk);
    gg_options_finish(&plan);
    GG_TRY(status);
    gg_print_line(stdout, shrunk.outcome, false);
    gg_print_line(
        stdout, gg_format(options->arena, "wrote %s; run it with: %s", out, shrunk.command), false);
    *exit_status = GG_EXIT_PASS;
    return GG_OK;
}
