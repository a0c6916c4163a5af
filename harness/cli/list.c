// gradgate list and gradgate backends.
#include "harness/cli/commands.h"

#include "reference/program/op.h"

gg_status gg_command_list(gg_options *options, int *exit_status) {
    gg_plan plan;
    GG_TRY(gg_options_cases(options, &plan));
    for (const gg_case *c = plan.cases.items; c < plan.cases.items + plan.cases.count; c++) {
        if (c->error) {
            gg_complain(c->error);
            *exit_status = GG_EXIT_ERROR;
        } else {
            gg_print_line(stdout, c->name, false);
        }
    }
    return GG_OK;
}

static void describe_backend(const gg_options *options, gg_backend_spec *spec) {
    gg_arena *arena = options->arena;
    for (int i = 0; options->list_faults && i < spec->faults.count; i++)
        puts(spec->faults.items[i]);
    if (options->list_faults)
        return;
    // One that lacks only an option, such as the name of a module, is there to be used.
    const char *state =
        spec->status == GG_OK ? gg_format(arena, "available  %s  %s", spec->version, spec->device)
        : spec->status == GG_INVALID ? gg_format(arena, "available with options: %s", spec->problem)
                                     : gg_format(arena, "not available: %s", spec->problem);
    gg_print_line(stdout, gg_format(arena, "%-14s %s", spec->name, state), true);
    for (const gg_op *const *op = gg_ops; spec->level == GG_LEVEL_REFERENCE && *op; op++)
        gg_strings_add(arena, &spec->operators, gg_op_full_name(arena, *op));
    if (options->list_operators && spec->operators.count)
        gg_print_line(stdout,
                      gg_format(arena, "    %s", gg_strings_join(arena, &spec->operators, " ")),
                      false);
}

gg_status gg_command_backends(gg_options *options, int *exit_status) {
    gg_arena *arena = options->arena;

    gg_strings texts = options->selection.backends;
    GG_REQUIRE(!options->selection.paths.count, "backends takes no path; name a plug-in with -b");
    if (!texts.count) {
        gg_strings names = gg_backend_names(arena);
        gg_strings_add(arena, &texts, "reference");
        for (int i = 0; i < names.count; i++)
            gg_strings_add(arena, &texts, names.items[i]);
    }
    for (int i = 0; i < texts.count; i++) {
        gg_backend_spec spec;
        gg_device device;
        GG_TRY(gg_backend_parse(arena, texts.items[i], 1, &spec));
        spec.listed_only = !options->selection.backends.count && !options->list_operators;
        gg_device_probe(arena, &spec, 0, &device);
        gg_device_stop(&device);
        if (options->selection.backends.count && spec.status != GG_OK && !options->list_faults) {
            spec.status = GG_UNSUPPORTED;
            *exit_status = GG_EXIT_ERROR;
        }
        describe_backend(options, &spec);
    }
    if (!options->selection.backends.count && !options->list_faults &&
        !gg_strings_have(&texts, "cuda"))
        printf("%-14s not available: install the CUDA Toolkit and build gradgate again\n", "cuda");
    return GG_OK;
}
