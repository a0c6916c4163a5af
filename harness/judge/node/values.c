// The steps of a comparison, from the cheapest to the dearest. Each is taken only if the backend
// has not passed yet.
#include "harness/judge/node/values.h"

#include "harness/judge/explain.h"
#include "harness/judge/node/sample.h"
#include "harness/judge/noise/bias.h"
#include "harness/judge/overflow.h"

#include <float.h>
#include <math.h>

bool gg_node_has_subgradients(const gg_node_check *c) {
    const gg_operation *node = c->operation->role == GG_BACKWARD ? c->operation->forward : NULL;
    return node && node->call.op->subgradients && node->role == GG_KERNEL &&
           !gg_rules_demand_pytorch(c->context.rules, node->call.node->op_type);
}

static gg_finding worst_of(const gg_node_check *c, const gg_scores *scores) {
    gg_finding worst = {0};
    for (int k = 0; k < c->operation->output_count; k++) {
        for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
            worst.shares[test] = fmax(worst.shares[test], scores[k].shares[test]);
        if (scores[k].comparison.overflowed && !worst.overflowed)
            worst.overflowed = c->expected[k]->type;
        if (scores[k].comparison.used > worst.scores.comparison.used) {
            worst.output = k;
            worst.scores = scores[k];
        }
    }
    return worst;
}

static gg_finding hold_to_bounds(const gg_node_check *c, gg_tensor *const *actual,
                                 const gg_tensor **expected, gg_scores *scores) {
    for (int k = 0; k < c->operation->output_count; k++) {
        if (!c->operation->outputs[k])
            continue;
        expected[k] = c->after_overflow ? gg_open_overflow(c->arena, c->expected[k], actual[k])
                                        : c->expected[k];
        scores[k] = (gg_scores){.comparison = gg_compare(expected[k], actual[k], &c->bounds[k]),
                                .allowance = c->bounds[k]};
    }
    return worst_of(c, scores);
}

// A bound that allows several roundings would let a truncation through.
static void test_bias(const gg_node_check *c, gg_tensor *const *actual, gg_finding *f) {
    for (int k = 0; k < c->operation->output_count && !gg_is_wrong(f); k++) {
        gg_bias bias =
            c->operation->outputs[k] ? gg_bias_measure(c->expected[k], actual[k]) : (gg_bias){0};
        if (bias.share <= 1)
            continue;
        f->output = k;
        f->scores = (gg_scores){.comparison = gg_compare(c->expected[k], actual[k], &c->bounds[k]),
                                .allowance = c->bounds[k],
                                .finding = gg_bias_text(c->arena, bias)};
        f->scores.comparison.used = bias.share;
        f->scores.comparison.test = GG_TEST_SCALE;
    }
}

static gg_status compare_on_inputs(gg_node_check *c, const gg_attempt *attempt, gg_finding *f) {
    gg_tensor **actual = attempt->outputs;
    bool is_kernel = c->operation->role == GG_KERNEL;
    const gg_tensor **expected = GG_NEW(c->arena, const gg_tensor *, c->operation->output_count);
    gg_scores *scores = GG_NEW(c->arena, gg_scores, c->operation->output_count);
    if (c->after_overflow || (is_kernel && c->call.op->reorder))
        GG_TRY(gg_tensors_widen(c->arena, actual, c->operation->output_count));
    if (is_kernel && c->call.op->reorder)
        c->call.op->reorder(&c->call, actual);
    *f = hold_to_bounds(c, actual, expected, scores);
    if (gg_is_wrong(f))
        GG_TRY(gg_tensors_widen(c->arena, actual, c->operation->output_count));
    if (gg_is_wrong(f) &&
        (is_kernel || (gg_node_has_subgradients(c) && !attempt->how[0] && !c->context.trial))) {
        GG_TRY((is_kernel ? gg_node_allow_special_values : gg_node_allow_subgradients)(c, actual));
        *f = hold_to_bounds(c, actual, expected, scores);
    }
    if (!c->run->node_checks)
        return GG_OK;
    if (!gg_is_wrong(f)) {
        test_bias(c, actual, f);
        return GG_OK;
    }
    GG_TRY(gg_node_score(c, expected, actual, scores));
    *f = worst_of(c, scores);
    return GG_OK;
}

// NULL if no input has a subnormal number of float32.
static gg_tensor **flushed_inputs(const gg_node_check *c) {
    gg_tensor **inputs =
        gg_arena_copy(c->arena, c->inputs, c->operation->input_count, sizeof(gg_tensor *));
    bool any = false;
    for (int k = 0; k < c->operation->input_count; k++) {
        const gg_tensor *x = c->inputs[k];
        for (int64_t i = 0;
             x && x->real && (x->type == GG_FLOAT32 || x->type == GG_BFLOAT16) && i < x->count;
             i++) {
            if (x->real[i] == 0 || !(fabs(x->real[i]) < FLT_MIN))
                continue;
            if (inputs[k] == x && gg_tensor_copy(x, &inputs[k]) != GG_OK)
                return NULL;
            any = true;
            inputs[k]->real[i] *= 0;
        }
        if (inputs[k] != x)
            gg_tensor_keep(c->arena, inputs[k]);
    }
    return any ? inputs : NULL;
}

// A backward kernel need not read a result that has overflowed its type: it may compute it anew,
// and wider. NULL if none has.
static gg_tensor **inputs_before_overflow(const gg_node_check *c) {
    const gg_operation *node = c->operation->role == GG_BACKWARD ? c->operation->forward : NULL;
    const gg_tensor *stored = node && node->role == GG_KERNEL ? c->inputs[node->input_count] : NULL;
    gg_call call;
    gg_tensor *y;
    if (!stored || !gg_is_real(stored->type) || !gg_has_overflowed(stored) ||
        gg_evaluate(c->arena, node, c->inputs, &call) != GG_OK ||
        gg_tensor_copy(stored, &y) != GG_OK)
        return NULL;
    gg_tensor **inputs =
        gg_arena_copy(c->arena, c->inputs, c->operation->input_count, sizeof(gg_tensor *));
    inputs[node->input_count] = gg_tensor_keep(c->arena, y);
    for (int64_t i = 0; i < y->count; i++)
        y->real[i] = isinf(y->real[i]) ? call.out[0]->real[i] : y->real[i];
    return inputs;
}

gg_status gg_node_compare(gg_node_check *c, const gg_attempt *attempt, gg_finding *finding) {
    gg_tensor **(*const other_inputs[])(const gg_node_check *) = {flushed_inputs,
                                                                  inputs_before_overflow};
    GG_TRY(compare_on_inputs(c, attempt, finding));
    if (gg_is_wrong(finding)) {
        GG_TRY(gg_tensors_widen(c->arena, attempt->outputs, c->operation->output_count));
        GG_TRY(gg_tensors_widen(c->arena, c->inputs, c->operation->input_count));
    }
    for (int i = 0; i < GG_COUNT(other_inputs) && gg_is_wrong(finding); i++) {
        gg_node_check other = *c;
        gg_finding second;
        other.noisy = NULL;
        if ((other.inputs = other_inputs[i](c)) && gg_node_expect(&other) == GG_OK &&
            gg_node_bound(&other) == GG_OK &&
            compare_on_inputs(&other, attempt, &second) == GG_OK && !gg_is_wrong(&second))
            *finding = second;
    }
    return GG_OK;
}

typedef struct {
    const gg_node_check *c;
    const gg_attempt *attempt;
} failure;

static double used_under(void *context, const gg_arithmetic *trial) {
    const failure *failed = context;
    gg_arena arena = {0};
    gg_node_check c = *failed->c;
    c.context = gg_context_under(&c.context, trial);
    c.arena = c.call.arena = &arena;
    c.expected = gg_arena_copy(&arena, c.expected, c.operation->output_count, sizeof(gg_tensor *));
    c.noisy = NULL;
    c.most_passes = 1;
    gg_finding f;
    bool ran = gg_node_bound(&c) == GG_OK && compare_on_inputs(&c, failed->attempt, &f) == GG_OK;
    c.most_passes = GG_MOST_PASSES;
    if (ran && c.noisy && gg_is_wrong(&f) && f.scores.comparison.used < GG_HOPELESS)
        ran = compare_on_inputs(&c, failed->attempt, &f) == GG_OK;
    gg_arena_free(&arena);
    return ran ? f.scores.comparison.used : INFINITY;
}

// The search makes dozens of trials, so for a large node a sample takes them.
const gg_arithmetic *gg_node_explain(const gg_node_check *c, const gg_attempt *attempt,
                                     int result) {
    const gg_arithmetic *found;
    if (gg_explain_by_sample(c, attempt, result, &found) &&
        (!found || used_under(&(failure){c, attempt}, found) <= 1))
        return found;
    return gg_explain(c->run->arena, &c->context.arithmetic[c->operation->id], used_under,
                      &(failure){c, attempt});
}
