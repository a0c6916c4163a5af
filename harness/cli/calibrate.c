// gradgate calibrate.
#include "harness/cli/commands.h"

#include "core/base/file.h"
#include "harness/run/calibration.h"
#include "harness/run/calibration_arithmetic.h"

enum { DEFAULT_SEEDS = 20 };

// NULL for standard output.
static const char *path_of(const gg_options *options) {
    const char *name = options->arithmetic ? "arithmetic.yaml" : "calibrated.yaml";
    return options->out && gg_is_folder(options->out)
               ? gg_path_join(options->arena, options->out, name)
               : options->out;
}

static gg_status add_jobs(const gg_options *options, gg_plan *plan) {
    GG_TRY(gg_options_jobs(plan, false));
    return options->out ? gg_file_check_output(path_of(options)) : GG_OK;
}

static gg_status deliver(const gg_options *options, gg_status (*write)(FILE *, const void *),
                         const void *rules) {
    const char *path = path_of(options);
    if (!path)
        return write(stdout, rules);
    GG_TRY(gg_file_stream(path, write, rules));
    gg_print_line(stdout, gg_format(options->arena, "wrote %s", path), false);
    return GG_OK;
}

static gg_status calibrate_tolerances(gg_options *options, int *exit_status) {
    gg_plan plan;
    const struct gg_calibration *rules;
    options->selection.rtol = options->selection.atol = "auto";
    if (options->selection.seeds < 0)
        options->selection.seeds = DEFAULT_SEEDS;
    GG_TRY(gg_options_cases(options, &plan));
    gg_status status = add_jobs(options, &plan);
    if (status == GG_OK)
        status = gg_calibrate(&plan, &rules);
    gg_options_finish(&plan);
    if (status == GG_MISBEHAVED) {
        gg_complain(gg_error_message());
        *exit_status = GG_EXIT_FAIL;
        return GG_OK;
    }
    GG_TRY(status);
    return deliver(options, gg_calibration_write, rules);
}

// The rules that were found are written even if failures remain.
static gg_status calibrate_arithmetic(gg_options *options, int *exit_status) {
    gg_plan plan;
    gg_arithmetic_calibration found;
    GG_TRY(gg_options_cases(options, &plan));
    gg_status status = add_jobs(options, &plan);
    if (status == GG_OK)
        status = gg_calibrate_arithmetic(&plan, gg_run_job, &found);
    gg_options_finish(&plan);
    GG_TRY(status);
    for (int i = 0; i < found.failures.count; i++)
        gg_print_line(stderr, found.failures.items[i], true);
    if (found.failures.count) {
        gg_complain(gg_format(options->arena, "no known arithmetic explains %d failure%s",
                              found.failures.count, found.failures.count == 1 ? "" : "s"));
        *exit_status = GG_EXIT_FAIL;
    }
    return deliver(options, gg_arithmetic_calibration_write, &found);
}

gg_status gg_command_calibrate(gg_options *options, int *exit_status) {
    return (options->arithmetic ? calibrate_arithmetic : calibrate_tolerances)(options,
                                                                               exit_status);
}
