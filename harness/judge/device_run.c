// What the drivers, the node checks and the verdict note in a run.
#include "harness/judge/device_run.h"

#include "harness/case/arithmetic.h"
#include "reference/program/export.h"

#include <math.h>

void gg_device_run_start(gg_device_run *run, gg_arena *arena, const gg_traced_case *traced,
                         const gg_rules *rules, bool node_checks) {
    const gg_program *program = traced->program;
    *run = (gg_device_run){
        .arena = arena,
        .traced = traced,
        .context = {.program = program,
                    .rules = rules,
                    .key = traced->key,
                    .float64 = gg_program_is_float64(program)},
        .node_checks = node_checks,
        .actual = GG_NEW(arena, gg_tensor *, traced->target_count),
        .ran_on = GG_NEW(arena, gg_ran_on, program->operation_count),
        .branches = GG_NEW(arena, gg_branch *, program->operation_count),
        .shifts = GG_NEW(arena, gg_tensor *, program->value_count),
        .stored = GG_NEW(arena, bool, program->value_count),
        .unjudged = GG_NEW(arena, gg_unjudged, program->value_count),
    };
    run->context.ran_on = run->ran_on;
    run->context.arithmetic = GG_NEW(arena, gg_arithmetic, program->operation_count);
}

static bool is_exported(const gg_operation *operation) {
    bool is_node = gg_exports_whole(operation, GG_KEEP_DEFINITIONS);
    for (const gg_operation *outer = operation->parent; outer; outer = outer->parent)
        is_node &= !gg_exports_whole(outer, GG_KEEP_DEFINITIONS);
    return is_node;
}

// A body has the arithmetic of its node, and a backward step that of its forward one, unless a
// later rule names the kernel itself. A graph-level backend gets the kernels of such a step as
// nodes.
static gg_status settle_each(gg_device_run *run, gg_device *device, const gg_operations *list,
                             const gg_strings *around, bool *is_loose) {
    gg_pass_context *context = &run->context;
    for (int i = 0; i < list->count; i++) {
        const gg_operation *operation = list->items[i],
                           *node = operation->role == GG_BACKWARD ? operation->forward : operation;
        const gg_operation *source = operation->parent ? operation->parent : operation->forward;
        gg_arithmetic *own = &context->arithmetic[operation->id];
        bool is_own_node = !source || (gg_is_graph_level(device) && is_exported(operation));
        if (is_own_node)
            GG_TRY(gg_device_arithmetic(device, node, own));
        *is_loose |= is_own_node && gg_arithmetic_is_loose(own);
        if (source)
            *own = is_own_node && gg_arithmetic_is_loose(own)
                       ? gg_arithmetic_join(*own, context->arithmetic[source->id])
                       : context->arithmetic[source->id];
        gg_strings chain = {GG_NEW(run->arena, const char *, around->count + 1), around->count + 1};
        for (int k = 0; k < chain.count; k++)
            chain.items[k] = k < around->count ? around->items[k] : node->call.node->op_type;
        gg_rules_arithmetic(context->rules, &chain, own);
        context->float64 &= !gg_arithmetic_narrows_float64(own);
        GG_TRY(settle_each(run, device, &operation->body, &chain, is_loose));
    }
    return GG_OK;
}

gg_status gg_settle_arithmetic(gg_device_run *run, gg_device *device) {
    gg_rules *rules = gg_arena_copy(run->arena, run->context.rules, 1, sizeof *rules);
    run->context.rules = rules;
    return settle_each(run, device, &run->traced->program->top, &(gg_strings){0},
                       &rules->backend_is_loose);
}

void gg_note_limits(gg_device_run *run, const double *shares) {
    for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
        run->limits[test] = fmax(run->limits[test], shares[test]);
}

void gg_note_node_error(gg_device_run *run, const gg_operation *operation, double used) {
    gg_node_error *last =
        run->node_error_count ? &run->node_errors[run->node_error_count - 1] : NULL;
    if (last && last->operation == operation)
        last->used = fmax(last->used, used);
    else
        GG_PUSH(run->arena, run->node_errors, run->node_error_count,
                (gg_node_error){operation, used});
    run->node_used = fmax(run->node_used, used);
}

void gg_note(gg_device_run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_strings_add(run->arena, &run->notes, gg_format_list(run->arena, format, arguments));
    va_end(arguments);
}

gg_phase gg_phase_of(const gg_operation *operation) {
    return gg_operation_is_backward(operation) ? GG_PHASE_BACKWARD : GG_PHASE_FORWARD;
}

void gg_blame(gg_device_run *run, const gg_operation *operation, const char *symptom,
              const char *message) {
    if (!run->culprit.operation)
        run->culprit = (gg_culprit){.operation = operation,
                                    .symptom = gg_text_copy(run->arena, symptom),
                                    .message = gg_text_copy(run->arena, message),
                                    .phase = gg_phase_of(operation)};
}

void gg_blame_for_error(gg_device_run *run, const gg_operation *operation) {
    bool is_first = !run->culprit.operation;
    gg_blame(run, operation, GG_ENDS_IN_AN_ERROR, gg_error_message());
    run->culprit.is_error |= is_first;
}

const char *gg_result_name(gg_arena *arena, const gg_operation *operation, int index) {
    // The value of a composite is named after the kernel in its body that gives it.
    if (operation->role == GG_COMPOSITE && !operation->parent &&
        index < operation->call.node->outputs.count)
        return operation->call.node->outputs.items[index];
    return operation->role == GG_BACKWARD
               ? gg_format(arena, "grad/%s", operation->inputs[index]->name)
               : operation->outputs[index]->name;
}

void gg_leave_unjudged(gg_device_run *run, const gg_operation *operation, gg_unjudged why) {
    for (int i = 0; i < operation->output_count; i++) {
        gg_unjudged *own = operation->outputs[i] ? &run->unjudged[operation->outputs[i]->id] : NULL;
        if (own && (!own->reason || (own->is_draw && !why.is_draw)))
            *own = why;
    }
}

void gg_spread_unjudged(gg_device_run *run, const gg_operation *operation) {
    for (int i = 0; i < operation->input_count; i++)
        if (operation->inputs[i] && run->unjudged[operation->inputs[i]->id].reason &&
            !(operation->role == GG_KERNEL && gg_input_is(&operation->call, i, GG_UNREAD)))
            gg_leave_unjudged(run, operation, run->unjudged[operation->inputs[i]->id]);
}

void gg_leave_random_unjudged(gg_device_run *run, const char *consequence) {
    const gg_operations *top = &run->traced->program->top;
    for (int i = 0; i < top->count; i++) {
        const gg_operation *operation = top->items[i];
        const char *name = gg_operation_origin(operation)->call.node->name;
        if (gg_operation_is_random(operation))
            gg_leave_unjudged(
                run, operation,
                (gg_unjudged){gg_format(run->arena, "node '%s' draws random numbers, so %s", name,
                                        consequence),
                              .is_draw = true});
        gg_spread_unjudged(run, operation);
    }
}
