// Some indices are picked along each axis of a result that has a label. Every tensor is cut down to
// those, and the smaller node that this makes is traced and checked like any other.
#include "harness/judge/node/sample.h"

#include "harness/judge/node/picks.h"
#include "reference/program/differentiate.h"

#include <math.h>
#include <sys/param.h>

typedef struct {
    gg_device_run *run;
    gg_arena *arena;
    const gg_operation *operation, *node; // the second is the first, or its forward node
    gg_tensor *const *inputs;
    const gg_node_outputs *attempts;
    int64_t wanted;
    bool explains;
    gg_axis_labels labels;

    // So far.
    bool has_failed;
    const gg_arithmetic *explained_by;
    double used, limits[GG_TEST_COUNT];
    int64_t checked;
    const char *overflow;
} sampling;

static bool is_backward(const sampling *s) {
    return s->operation != s->node;
}

// A backward step reads its node's inputs, outputs and cotangents.
static const gg_labels *input_labels(const sampling *s, int index) {
    const gg_operation *node = s->node;
    return index < node->input_count
               ? &s->labels.in[index]
               : &s->labels.out[(index - node->input_count) % node->output_count];
}

static const gg_labels *result_labels(const sampling *s, int index) {
    return is_backward(s) ? &s->labels.in[index] : &s->labels.out[index];
}

// Of a backward step, the smaller one gives only the gradient of input `result`.
static gg_status trace_smaller(const sampling *s, gg_builder *b, gg_tensor *const *inputs,
                               int result, const gg_operation **smaller) {
    const gg_operation *node = s->node;
    gg_value **given = GG_NEW(s->arena, gg_value *, s->operation->input_count),
             **outputs = GG_NEW(s->arena, gg_value *, node->output_count), *gradient;
    for (int i = 0; i < s->operation->input_count; i++) {
        const gg_value *own = s->operation->inputs[i];
        if (!own)
            continue;
        given[i] = gg_given(b, own->name, inputs[i]);
        if (own->known)
            GG_TRY(gg_value_known(b->program, given[i], &(const gg_tensor *){0}));
    }
    GG_TRY(gg_apply(b, node->call.node, node->call.emitted ? NULL : s->run->traced->scope, given,
                    outputs));
    *smaller = b->program->top.items[0];
    if (!is_backward(s))
        return GG_OK;
    GG_TRY(gg_differentiate(b, (gg_values){outputs, node->output_count},
                            GG_COTANGENTS(s->operation, given), (gg_values){given + result, 1},
                            &gradient));
    *smaller = (*smaller)->backward;
    GG_REQUIRE(*smaller && (*smaller)->outputs[result], "it has no such gradient");
    return GG_OK;
}

static gg_status cut_attempts(sampling *s, const gg_picks *picks, const gg_operation *smaller,
                              gg_node_outputs *cut) {
    for (int i = 0; i < s->attempts->count; i++) {
        gg_attempt attempt = s->attempts->items[i];
        attempt.outputs = GG_NEW(s->arena, gg_tensor *, smaller->output_count);
        for (int k = 0; k < smaller->output_count; k++) {
            if (!smaller->outputs[k])
                continue;
            GG_TRY(gg_cut_to_picks(s->arena, s->attempts->items[i].outputs[k], result_labels(s, k),
                                   picks, &attempt.outputs[k]));
            s->checked += i ? 0 : attempt.outputs[k]->count;
        }
        GG_PUSH(s->arena, cut->items, cut->count, attempt);
    }
    return GG_OK;
}

static gg_status check_sample(sampling *s, int result) {
    const gg_device_run *run = s->run;
    gg_key key = gg_key_number(gg_key_name(run->traced->key, "sample"),
                               (uint64_t)s->operation->id << 16 | (uint64_t)result);
    gg_picks picks = gg_pick_sample(s->arena, key, s->attempts->items[0].outputs[result],
                                    result_labels(s, result), s->wanted);
    gg_tensor **inputs = GG_NEW(s->arena, gg_tensor *, s->operation->input_count);
    for (int i = 0; i < s->operation->input_count; i++)
        if (s->inputs[i])
            GG_TRY(gg_cut_to_picks(s->arena, s->inputs[i], input_labels(s, i), &picks, &inputs[i]));

    gg_traced_case traced = {.arena = s->arena,
                             .loaded = run->traced->loaded,
                             .key = key,
                             .builder = GG_NEW(s->arena, gg_builder, 1)};
    gg_builder_start(traced.builder, s->arena, key, &traced.loaded->model);
    traced.program = traced.builder->program;
    const gg_operation *smaller;
    gg_node_outputs attempts = {0};
    GG_TRY(trace_smaller(s, traced.builder, inputs, result, &smaller));
    GG_TRY(cut_attempts(s, &picks, smaller, &attempts));

    gg_device_run own;
    gg_device_run_start(&own, s->arena, &traced, run->context.rules, true);
    own.explains = s->explains;
    own.context.float64 = run->context.float64;
    for (int i = 0; i < traced.program->operation_count; i++)
        own.context.arithmetic[i] = run->context.arithmetic[s->operation->id];
    GG_TRY(gg_check_node(&own, s->arena, smaller, inputs, &attempts, NULL));
    s->used = fmax(s->used, own.node_used);
    for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
        s->limits[test] = fmax(s->limits[test], own.limits[test]);
    s->overflow = s->overflow ? s->overflow : own.overflow;
    s->has_failed = own.culprit.operation;
    s->explained_by = own.explained_by;
    return GG_OK;
}

static bool is_worth_cutting(const sampling *s) {
    bool worth = false;
    for (int k = 0; k < (is_backward(s) ? s->operation->output_count : 1); k++) {
        const gg_value *value = s->operation->outputs[k];
        worth |= value && gg_sample_count(&value->shape, result_labels(s, k), s->wanted) <
                              gg_shape_count(&value->shape);
    }
    return worth;
}

static bool are_well_formed(const sampling *s) {
    for (const gg_attempt *a = s->attempts->items; a < s->attempts->items + s->attempts->count; a++)
        for (int k = 0; k < s->operation->output_count; k++) {
            const gg_value *y = s->operation->outputs[k];
            if (a->fault || (y && gg_compare_form(s->arena, y->type, &y->shape, a->outputs[k])))
                return false;
        }
    return true;
}

static bool can_cut(sampling *s) {
    s->node = s->operation->role == GG_BACKWARD ? s->operation->forward : s->operation;
    if (s->node->role != GG_KERNEL || gg_operation_is_random(s->node))
        return false;
    s->labels = gg_labels_of(s->arena, &s->node->call);
    return is_worth_cutting(s) && are_well_formed(s);
}

static bool passes(sampling *s) {
    if (!can_cut(s))
        return false;
    for (int k = 0; k < (is_backward(s) ? s->operation->output_count : 1); k++)
        if (s->operation->outputs[k] && (check_sample(s, k) != GG_OK || s->has_failed))
            return false;
    return true;
}

bool gg_sample_passes(gg_device_run *run, const gg_operation *operation, gg_tensor *const *inputs,
                      const gg_node_outputs *attempts) {
    gg_arena arena = {0};
    sampling s = {.run = run,
                  .arena = &arena,
                  .operation = operation,
                  .inputs = inputs,
                  .attempts = attempts,
                  .wanted = run->sample};
    int64_t all = 0;
    for (int k = 0; k < operation->output_count; k++)
        all += operation->outputs[k] ? gg_shape_count(&operation->outputs[k]->shape) : 0;
    bool passed = passes(&s);
    run->sampled.of_all += all;
    run->sampled.checked += passed ? s.checked : all;
    if (passed) {
        run->sampled.nodes++;
        run->nodes_checked++;
        gg_note_node_error(run, operation, s.used);
        gg_note_limits(run, s.limits);
        run->overflow = run->overflow ? run->overflow : gg_text_copy(run->arena, s.overflow);
    }
    gg_arena_free(&arena);
    return passed;
}

bool gg_explain_by_sample(const gg_node_check *c, const gg_attempt *attempt, int result,
                          const gg_arithmetic **found) {
    enum { ELEMENTS = 1 << 15 };
    sampling s = {.run = c->run,
                  .arena = c->arena,
                  .operation = c->operation,
                  .inputs = c->inputs,
                  .attempts = &(gg_node_outputs){.items = (gg_attempt *)attempt, .count = 1},
                  .wanted = ELEMENTS,
                  .explains = true};
    if (attempt->outputs[result]->count < 4 * s.wanted || !can_cut(&s) ||
        check_sample(&s, is_backward(&s) ? result : 0) != GG_OK || !s.has_failed)
        return false;
    *found =
        s.explained_by ? gg_arena_copy(c->run->arena, s.explained_by, 1, sizeof **found) : NULL;
    return true;
}
