// A node check: the form of each attempt, its values, and the blame.
#include "harness/judge/node/distribution.h"
#include "harness/judge/node/masks.h"
#include "harness/judge/node/sample.h"
#include "harness/judge/node/values.h"
#include "harness/judge/overflow.h"

#include <inttypes.h>
#include <math.h>

// Of an attempt that failed after the plain call had passed.
static const char *layout_of(const gg_attempt *attempt, const char *otherwise) {
    return gg_starts_with(attempt->how, "in place") ? "in place"
           : gg_ends_with(attempt->how, " views")   ? "on strided views"
           : attempt->how[0]                        ? attempt->how
                                                    : otherwise;
}

static void blame_attempt(const gg_node_check *c, const gg_attempt *attempt, const char *symptom,
                          const char *what) {
    gg_blame(c->run, c->operation, symptom,
             attempt->how[0] ? gg_format(c->arena, "%s: %s", attempt->how, what) : what);
}

static const char *values_text(const gg_node_check *c, const char *name, const gg_worst *worst,
                               const char *finding) {
    const char *excess = gg_excess_text(c->arena, worst, "rounding bound");
    return !worst->over
               ? gg_format(c->arena, "%s %s%s", name, finding, excess)
               : gg_format(c->arena,
                           "%s%s is %s, expected %s%s; %" PRId64 " of %" PRId64 " elements", name,
                           GG_SHAPE_TEXT(&worst->index), worst->actual, worst->expected, excess,
                           worst->over, worst->count);
}

static void blame_values(const gg_node_check *c, const gg_attempt *attempt, const gg_finding *f) {
    gg_device_run *run = c->run;
    const gg_tensor *expected = c->expected[f->output], *actual = attempt->outputs[f->output];
    const char *name = gg_result_name(c->arena, c->operation, f->output);
    gg_worst worst = gg_worst_of(run->arena, &f->scores.comparison, expected, actual);
    blame_attempt(c, attempt, worst.used > GG_GROSS_ERROR ? layout_of(attempt, NULL) : NULL,
                  values_text(c, name, &worst, f->scores.finding));
    run->culprit.error_map = gg_map_error(run->arena, name, expected, actual, &f->scores.allowance);
    run->culprit.worst = worst;
    run->culprit.first_result = gg_tensor_keep(run->arena, gg_tensor_retain(attempt->outputs[0]));
    if (run->explains)
        run->explained_by = gg_node_explain(c, attempt, f->output);
}

static gg_status judge_values(gg_node_check *c, const gg_attempt *attempt, bool *is_right) {
    gg_device_run *run = c->run;
    gg_finding f;
    GG_TRY(gg_node_compare(c, attempt, &f));
    *is_right = !gg_is_wrong(&f);
    if (f.overflowed && !run->overflow)
        run->overflow =
            gg_format(run->arena, "%s overflows at node '%s'", gg_dtype_name(f.overflowed),
                      gg_operation_origin(c->operation)->call.node->name);
    if (!run->node_checks)
        return GG_OK;
    gg_note_limits(run, f.shares);
    gg_note_node_error(run, c->operation, f.scores.comparison.used);
    if (!*is_right)
        blame_values(c, attempt, &f);
    return GG_OK;
}

// What is wrong with an attempt, whatever its values: true if anything is.
static bool is_malformed(const gg_node_check *c, const gg_attempt *attempt) {
    const gg_operation *operation = c->operation;
    for (int k = 0; k < operation->output_count; k++) {
        const gg_value *value = operation->outputs[k];
        const gg_shape *shape = !value        ? NULL
                                : c->expected ? &c->expected[k]->shape
                                              : &value->shape;
        const char *wrong =
            value ? gg_compare_form(c->arena, value->type, shape, attempt->outputs[k]) : NULL;
        if (wrong) {
            blame_attempt(
                c, attempt, layout_of(attempt, GG_WRONG_FORM),
                gg_format(c->arena, "%s %s", gg_result_name(c->arena, operation, k), wrong));
            return true;
        }
    }
    if (attempt->fault)
        blame_attempt(c, attempt, layout_of(attempt, "misuses its buffers"), attempt->fault);
    return attempt->fault;
}

static bool can_jump(const gg_operation *operation) {
    return operation->role == GG_KERNEL && operation->call.op->kink_distance;
}

// An integer that passed with another value is one that the specification leaves open, such as a
// quotient by zero. Unless it is a branch, the reference cannot follow it.
static void leave_open_integers(const gg_node_check *c, const gg_attempt *attempt) {
    const gg_operation *kernel = c->operation;
    for (int k = 0; kernel->role == GG_KERNEL && k < kernel->output_count; k++)
        if (kernel->outputs[k] && !gg_is_floating(c->expected[k]->type) &&
            gg_compare(c->expected[k], attempt->outputs[k], &(gg_allowance){0}).over &&
            !(can_jump(kernel) && kernel->call.op->kink_distance(&c->call) < INFINITY))
            c->run->unjudged[kernel->outputs[k]->id].reason =
                gg_format(c->run->arena, "the specification leaves the result of node '%s' open",
                          kernel->call.node->name);
}

static bool repeats_first(const gg_node_check *c, const gg_node_outputs *attempts, int index) {
    bool same = index > 0;
    for (int k = 0; same && k < c->operation->output_count; k++)
        same = gg_same_bits(attempts->items[0].outputs[k], attempts->items[index].outputs[k]);
    return same;
}

static gg_status judge_attempts(gg_node_check *c, const gg_node_outputs *attempts, bool *is_right) {
    gg_device_run *run = c->run;
    if (run->culprit.operation)
        return GG_OK;
    GG_TRY(gg_node_bound(c));
    c->after_overflow = gg_follows_overflow(run, c->operation, c->inputs);
    run->nodes_checked += run->node_checks;
    for (int i = 0; i < attempts->count && !run->culprit.operation; i++)
        if (!is_malformed(c, &attempts->items[i]) && !repeats_first(c, attempts, i))
            GG_TRY(judge_values(c, &attempts->items[i], is_right));
    *is_right &= !run->culprit.operation;
    if (run->node_checks && *is_right)
        leave_open_integers(c, attempts->items);
    return GG_OK;
}

static gg_status check_whole(gg_device_run *run, gg_arena *arena, const gg_operation *operation,
                             gg_tensor *const *inputs, const gg_node_outputs *attempts,
                             gg_tensor **outputs) {
    gg_node_check c = {
        .run = run,
        .context = run->context,
        .most_passes = GG_MOST_PASSES,
        .arena = arena,
        .operation = operation,
        .inputs = gg_arena_copy(arena, inputs, operation->input_count, sizeof(gg_tensor *))};
    bool random = attempts->count && gg_operation_is_random(operation);
    if (random) {
        GG_TRY(gg_tensors_widen(arena, c.inputs, operation->input_count));
        GG_TRY(gg_tensors_widen(arena, attempts->items[0].outputs, operation->output_count));
    }
    // Calls in other layouts drew other masks.
    gg_node_outputs first = {
        .items = attempts->items, .count = 1, .passed_on = attempts->passed_on};
    if (random && gg_adopt_mask(run, operation, c.inputs, attempts)) {
        random = false;
        attempts = &first;
    }
    bool judged = attempts->count && !random;
    const char *unlikely =
        random && run->node_checks
            ? gg_test_distribution(arena, operation, c.inputs, attempts->items[0].outputs[0])
            : NULL;
    if (unlikely)
        gg_blame(run, operation, "unlikely random numbers", unlikely);
    if (random)
        gg_leave_unjudged(run, operation,
                          (gg_unjudged){gg_format(run->arena,
                                                  "node '%s' draws random numbers of its own, so "
                                                  "the values could not be compared",
                                                  gg_operation_origin(operation)->call.node->name),
                                        .is_draw = true});
    bool needed =
        (run->node_checks && !run->culprit.operation) ||
        (!run->sample && (gg_operation_any(operation, can_jump) || gg_node_has_subgradients(&c)));
    if (attempts->count && !(judged && needed)) {
        is_malformed(&c, attempts->items);
        return GG_OK;
    }
    GG_TRY(gg_node_expect(&c));
    bool is_right = false;
    if (judged)
        GG_TRY(judge_attempts(&c, attempts, &is_right));
    // The branch of a kernel that the backend ran is its own output, if that is within the bound.
    if (can_jump(operation) && !run->sample) {
        gg_tensor **taken = is_right ? attempts->items[0].outputs : c.exact;
        GG_TRY(gg_tensors_widen(arena, taken, operation->output_count));
        run->branches[operation->id] = gg_branch_keep(run->arena, operation, &c.call, taken);
    }
    for (int k = 0; !attempts->count && k < operation->output_count; k++)
        outputs[k] = c.expected[k];
    return GG_OK;
}

// A sample can only pass a node. If it does not, the whole decides, and gives the details.
gg_status gg_check_node(gg_device_run *run, gg_arena *arena, const gg_operation *operation,
                        gg_tensor *const *inputs, const gg_node_outputs *attempts,
                        gg_tensor **outputs) {
    if (run->sample && attempts->count && !run->culprit.operation &&
        gg_sample_passes(run, operation, inputs, attempts))
        return GG_OK;
    return check_whole(run, arena, operation, inputs, attempts, outputs);
}
