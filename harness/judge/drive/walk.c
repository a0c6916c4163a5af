// The walk over a program that both levels of backend share. It offers each operation to the
// backend, opens those that it does not take whole, and runs on the reference what is left.
#include "harness/judge/drive/drive.h"

#include <math.h>
#include <zlib.h>

typedef struct {
    gg_device_run *run;
    const gg_driver *driver;
    gg_tensor **held; // by value
    int *last_reader; // by value: the top-level operation, or past the end for a target
    bool stop;
} walk;

static gg_status fetch(walk *w, const gg_value *value, gg_tensor **tensor) {
    if (value && !w->held[value->id] && value->given) {
        GG_TRY(gg_tensor_rounded(value->given, &w->held[value->id]));
        w->run->stored[value->id] = true;
    }
    *tensor = value ? w->held[value->id] : NULL;
    return GG_OK;
}

static void release(walk *w, const gg_value *value) {
    if (!w->held[value->id])
        return;
    gg_tensors_release(&w->held[value->id], 1);
    if (w->driver->release)
        w->driver->release(w->driver->context, value);
}

// Values inside a body have no reader at the top level, so they go with it.
static void release_after(walk *w, const gg_operation *operation, int position) {
    for (int i = 0; i < operation->body.count; i++)
        release_after(w, operation->body.items[i], position);
    for (int i = 0; i < operation->input_count + operation->output_count; i++) {
        const gg_value *value = gg_operation_value(operation, i);
        if (value && w->last_reader[value->id] <= position)
            release(w, value);
    }
}

static gg_status keep_outputs(walk *w, const gg_operation *operation, gg_tensor *const *outputs) {
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *value = operation->outputs[i];
        if (!value)
            continue;
        // What follows was traced for another shape, so it cannot run.
        if (gg_compare_form(w->run->arena, value->type, &value->shape, outputs[i])) {
            w->stop = true;
            w->run->stopped =
                gg_format(w->run->arena,
                          "the shape of '%s' depends on values that rounding changed", value->name);
            return GG_OK;
        }
        GG_TRY(gg_tensor_stored(outputs[i], &w->held[value->id]));
        w->run->stored[value->id] = true;
        if (w->driver->kept)
            w->driver->kept[value->id] =
                gg_tensor_keep(w->run->arena, gg_tensor_retain(w->held[value->id]));
    }
    return GG_OK;
}

static bool opens(const gg_operation *operation) {
    return operation->role == GG_BACKWARD ||
           (operation->role == GG_COMPOSITE && operation->call.op->flags & GG_OP_OPEN);
}

// A backend that lacks a node is not tested by the gradient of that node.
static bool follows_fallback(const walk *w, const gg_operation *operation) {
    return operation->role == GG_BACKWARD && !w->driver->quiet_fallback &&
           w->run->ran_on[operation->forward->id] == GG_RAN_ON_REFERENCE &&
           !gg_operation_is_bookkeeping(operation->forward);
}

static void add_to_digest(gg_device_run *run, const gg_operation *operation,
                          const gg_attempt *attempt) {
    uint32_t digest = 0;
    for (int i = 0; i < operation->output_count; i++) {
        const gg_tensor *y = attempt->outputs[i];
        if (y)
            digest =
                (uint32_t)crc32_z(digest, y->packed ? (Bytef *)y->packed : (Bytef *)y->elements,
                                  (size_t)y->count * (y->packed ? (size_t)gg_dtype_bytes(y->type)
                                                                : sizeof(gg_element)));
    }
    run->digests[operation->id] = digest;
}

// A provisional attempt leaves no trace in the run unless it passes.
static gg_status check(walk *w, gg_arena *arena, const gg_operation *operation,
                       gg_tensor *const *inputs, gg_node_outputs *attempts, gg_tensor **outputs) {
    gg_device_run *run = w->run, trial = *run;
    if (attempts->provisional && !run->culprit.operation) {
        trial.explains = false;
        GG_TRY(gg_check_node(&trial, arena, operation, inputs, attempts, outputs));
        if (!trial.culprit.operation) {
            trial.explains = run->explains;
            *run = trial;
            return GG_OK;
        }
        GG_TRY(w->driver->reconsider(w->driver->context, arena, operation, inputs, attempts));
    }
    return gg_check_node(run, arena, operation, inputs, attempts, outputs);
}

static gg_status visit(walk *w, const gg_operation *operation);

static gg_status visit_in(walk *w, gg_arena *arena, const gg_operation *operation,
                          gg_tensor **inputs) {
    gg_device_run *run = w->run;
    for (int i = 0; i < operation->input_count; i++)
        GG_TRY(fetch(w, operation->inputs[i], &inputs[i]));
    gg_node_outputs attempts = {0};
    bool on_reference = follows_fallback(w, operation);
    if (!on_reference)
        GG_TRY(w->driver->run(w->driver->context, arena, operation, inputs, &attempts));
    if (!attempts.count && !on_reference && opens(operation)) {
        run->ran_on[operation->id] = GG_RAN_IN_PARTS;
        for (int i = 0; i < operation->body.count && !w->stop; i++)
            GG_TRY(visit(w, operation->body.items[i]));
        return GG_OK;
    }
    run->ran_on[operation->id] = attempts.count ? GG_RAN_WHOLE : GG_RAN_ON_REFERENCE;
    if (!attempts.count && !on_reference && !w->driver->quiet_fallback &&
        !gg_operation_is_bookkeeping(operation))
        GG_PUSH(run->arena, run->fallbacks.items, run->fallbacks.count, (gg_operation *)operation);
    if (attempts.count && run->digests)
        add_to_digest(run, operation, attempts.items);
    gg_tensor **outputs = GG_NEW(arena, gg_tensor *, operation->output_count);
    GG_TRY(check(w, arena, operation, inputs, &attempts, outputs));
    gg_spread_unjudged(run, operation);
    return keep_outputs(w, operation,
                        attempts.passed_on ? attempts.passed_on
                        : attempts.count   ? attempts.items[0].outputs
                                           : outputs);
}

static gg_status visit(walk *w, const gg_operation *operation) {
    gg_device_run *run = w->run;
    gg_arena arena = {0};
    gg_tensor **inputs = GG_NEW(&arena, gg_tensor *, operation->input_count);
    gg_status status = visit_in(w, &arena, operation, inputs);
    if (gg_is_backends_fault(status))
        gg_blame_for_error(run, operation);
    if (run->culprit.operation && !run->culprit.step && !operation->parent) {
        run->culprit.step = operation;
        run->culprit.step_inputs = GG_NEW(run->arena, gg_tensor *, operation->input_count);
        for (int i = 0; i < operation->input_count; i++)
            run->culprit.step_inputs[i] = gg_tensor_keep(run->arena, gg_tensor_retain(inputs[i]));
    }
    gg_arena_free(&arena);
    return status;
}

static bool is_same_kernel(const gg_culprit *culprit, const gg_operation *operation) {
    return gg_phase_of(culprit->operation) == gg_phase_of(operation) &&
           gg_equal(gg_operation_origin(culprit->operation)->call.node->op_type,
                    gg_operation_origin(operation)->call.node->op_type);
}

// A NaN may come from the culprit, and what a kernel makes of that is no news.
static bool may_be_another_culprit(const walk *w, const gg_operation *operation) {
    const gg_device_run *run = w->run;
    bool may = run->culprit.operation && run->explains && run->node_checks &&
               !is_same_kernel(&run->culprit, operation);
    for (int i = 0; may && i < run->later_count; i++)
        may = !is_same_kernel(&run->later[i], operation);
    for (int i = 0; may && i < operation->input_count; i++) {
        const gg_tensor *x = operation->inputs[i] ? w->held[operation->inputs[i]->id] : NULL;
        may = !x || !gg_is_floating(x->type) || !x->count ||
              !isnan(gg_tensor_at(x, gg_tensor_extreme(x)));
    }
    return may;
}

// So that a fault which a team has accepted hides no other.
static gg_status visit_past_culprit(walk *w, const gg_operation *operation) {
    gg_device_run *run = w->run, before = *run;
    run->culprit = (gg_culprit){0};
    run->explains = false;
    gg_status status = visit(w, operation);
    if (run->culprit.operation)
        GG_PUSH(run->arena, run->later, run->later_count, run->culprit);
    run->culprit = before.culprit;
    run->explains = before.explains;
    run->node_error_count = before.node_error_count;
    return status;
}

static gg_status walk_program(walk *w) {
    gg_device_run *run = w->run;
    const gg_traced_case *traced = run->traced;
    const gg_operations *top = &traced->program->top;
    for (int k = 0; k < top->count; k++)
        for (int i = 0; i < top->items[k]->input_count; i++)
            if (top->items[k]->inputs[i])
                w->last_reader[top->items[k]->inputs[i]->id] = k;
    bool keeps_targets = !run->sample || !run->releases || run->passes;
    for (int i = 0; keeps_targets && i < traced->target_count; i++)
        if (traced->targets[i].value)
            w->last_reader[traced->targets[i].value->id] = top->count;
    for (int k = 0; k < top->count && !w->stop; k++) {
        if (w->driver->approach)
            GG_TRY(w->driver->approach(w->driver->context, k));
        GG_TRY((may_be_another_culprit(w, top->items[k]) ? visit_past_culprit
                                                         : visit)(w, top->items[k]));
        release_after(w, top->items[k], k);
    }
    run->complete = !w->stop;
    for (int i = 0; run->complete && keeps_targets && i < traced->target_count; i++) {
        GG_TRY(fetch(w, traced->targets[i].value, &run->actual[i]));
        gg_tensor_keep(run->arena, gg_tensor_retain(run->actual[i]));
    }
    run->checked =
        gg_arena_copy(run->arena, run->actual, traced->target_count, sizeof(gg_tensor *));
    return GG_OK;
}

gg_status gg_drive(gg_device_run *run, const gg_driver *driver) {
    int count = run->traced->program->value_count;
    walk w = {.run = run,
              .driver = driver,
              .held = GG_NEW(run->arena, gg_tensor *, count),
              .last_reader = GG_NEW(run->arena, int, count)};
    gg_status status = walk_program(&w);
    gg_tensors_release(w.held, count);
    // After a culprit, its wrong values may well be invalid for a later node.
    return status == GG_INVALID && run->culprit.operation ? GG_OK : status;
}

gg_status gg_drive_reference(gg_device_run *run) {
    const gg_traced_case *traced = run->traced;
    run->context.float64 |= !traced->loaded->rounded_constants;
    run->complete = run->is_reference = true;
    gg_exact_pass exact = {
        .pass = {.wanted = gg_target_values(traced), .wanted_count = traced->target_count},
        .record = run->branches,
        .arena = run->arena,
        .results_in = run->arena};
    return gg_simulate_exact(&run->context, &exact, run->actual);
}
