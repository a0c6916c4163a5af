// What a judged round adds to a result.
#include "harness/judge/judge.h"

#include "harness/case/arithmetic.h"

#include <math.h>
#include <sys/param.h>

enum { MOST_BARS = 48 };

static gg_site site_of(gg_arena *arena, const gg_operation *operation) {
    const gg_node *node = gg_operation_origin(operation)->call.node;
    return (gg_site){.node = gg_text_copy(arena, node->name),
                     .op = gg_text_copy(arena, gg_node_operator(arena, node)),
                     .phase = gg_phase_of(operation)};
}

static gg_result_culprit *keep_culprit(gg_result *result, const gg_culprit *culprit) {
    gg_arena *arena = &result->arena;
    const gg_operation *origin = gg_operation_origin(culprit->operation);
    const gg_node *node = origin->call.node;
    gg_result_culprit *kept = GG_NEW(arena, gg_result_culprit, 1);
    *kept = (gg_result_culprit){.site = site_of(arena, culprit->operation),
                                .message = gg_text_copy(arena, culprit->message),
                                .worst = gg_worst_copy(arena, culprit->worst),
                                .symptom = gg_text_copy(arena, culprit->symptom),
                                .is_error = culprit->is_error,
                                .is_node = true,
                                .opset = origin->call.version};
    kept->site.phase = culprit->phase;
    if (culprit->operation != origin && culprit->operation->role != GG_BACKWARD &&
        !culprit->group.count)
        kept->kernel = gg_text_copy(arena, culprit->operation->call.node->op_type);
    for (int i = 0; i < origin->input_count; i++) {
        const gg_value *x = origin->inputs[i];
        if (x)
            gg_strings_add(
                arena, &kept->inputs,
                gg_format(arena, "%s %s", x->name, gg_type_text(arena, x->type, &x->shape)));
    }
    for (int i = 0; i < node->attribute_count; i++)
        gg_strings_add(arena, &kept->attributes,
                       gg_format(arena, "%s=%s", node->attributes[i].name,
                                 gg_attribute_text(arena, &node->attributes[i])));
    for (int i = 0; i < culprit->group.count; i++)
        gg_result_remark(result, &kept->group,
                         gg_operation_origin(culprit->group.items[i])->call.node->name);
    return kept;
}

static void add_forward(gg_result *result, const gg_device_run *run, const gg_operations *list) {
    for (int i = 0; i < list->count; i++) {
        const gg_operation *operation = list->items[i];
        if (gg_operation_is_backward(operation))
            continue;
        if (run->ran_on[operation->id] == GG_RAN_WHOLE)
            gg_result_remark(result, &result->forward,
                             gg_node_operator(run->arena, operation->call.node));
        else if (run->ran_on[operation->id] == GG_RAN_IN_PARTS)
            add_forward(result, run, &operation->body);
    }
}

static void add_operators(gg_result *result, const gg_device_run *run) {
    int64_t *fallbacks = GG_NEW(run->arena, int64_t, result->operator_count + run->fallbacks.count);
    for (int i = 0; i < run->fallbacks.count; i++) {
        gg_result_operator *op = gg_result_operator_named(
            result, gg_node_operator(run->arena, run->fallbacks.items[i]->call.node));
        int64_t count = ++fallbacks[op - result->operators];
        op->fallbacks = MAX(op->fallbacks, count);
    }
    const gg_operations *top = &run->traced->program->top;
    add_forward(result, run, top);
    for (int i = 0; i < top->count; i++) {
        const gg_operation *step = top->items[i];
        gg_ran_on ran_on = run->ran_on[step->id];
        if (step->role != GG_BACKWARD || (ran_on != GG_RAN_WHOLE && ran_on != GG_RAN_IN_PARTS))
            continue;
        gg_result_operator *op = gg_result_operator_named(
            result, gg_node_operator(run->arena, step->forward->call.node));
        op->own_backward |= ran_on == GG_RAN_WHOLE;
        op->graph_backward |= ran_on == GG_RAN_IN_PARTS;
    }
}

// Of the culprit's result, or else of the tensor that is furthest off. NULL if nothing fails.
static const gg_error_map *choose_map(const gg_round_record *record) {
    const gg_device_run *run = &record->run;
    const gg_tensor_verdict *all = record->verdict.tensors, *worst = NULL;
    if (run->culprit.error_map)
        return run->culprit.error_map;
    for (int i = 0; all && i < record->traced.target_count; i++)
        if (all[i].status == GG_TENSOR_FAIL && all[i].worst.known &&
            (!worst || all[i].worst.used > worst->worst.used))
            worst = &all[i];
    if (!worst)
        return NULL;
    int target = (int)(worst - all);
    gg_scores scores = gg_verdict_score(run->arena, &record->verdict, target, run->actual[target]);
    return gg_map_error(run->arena, worst->name, record->verdict.expected[target],
                        run->actual[target], &scores.allowance);
}

// A node's failure is explained for its operator, and any other for all.
static void set_explanation(gg_result *result, const gg_device_run *run, const gg_error_map *map) {
    const gg_backend_identity *backend = &result->backend;
    gg_arena *arena = &result->arena;
    const char *op =
        run->culprit.error_map
            ? gg_text_copy(arena, gg_operation_origin(run->culprit.operation)->call.node->op_type)
            : NULL;
    const char *name =
        gg_glob_of(run->arena, gg_backend_label(run->arena, backend, GG_LABEL_SHORT));
    result->explained_by = GG_NEW(arena, gg_explanation, 1);
    *result->explained_by = (gg_explanation){
        .op = op,
        .arithmetic = *run->explained_by,
        .rule = gg_explanation_rule(arena, name, op, result->dtype, run->explained_by),
        .is_likely = gg_arithmetic_is_likely(run->explained_by) &&
                     !(map && (map->is_one_factor || map->is_local))};
}

// Where there are many checks, a bar stands for the worst of several in a row.
static void set_node_errors(gg_result *result, const gg_device_run *run) {
    int64_t count = result->node_error_count = MIN(run->node_error_count, MOST_BARS);
    result->node_errors = GG_NEW(&result->arena, gg_result_node, count);
    for (int64_t bar = 0; bar < count; bar++) {
        const gg_node_error *worst = run->node_errors + bar * run->node_error_count / count,
                            *end = run->node_errors + (bar + 1) * run->node_error_count / count;
        for (const gg_node_error *other = worst; other < end; other++)
            worst = other->used > worst->used ? other : worst;
        result->node_errors[bar] = (gg_result_node){
            .site = site_of(&result->arena, worst->operation), .used = worst->used};
    }
}

void gg_result_add_round(gg_result *result, const gg_round_record *record) {
    const gg_traced_case *traced = &record->traced;
    const gg_device_run *run = &record->run;
    for (int i = 0; i < traced->warnings.count; i++)
        gg_result_remark(result, &result->warnings, traced->warnings.items[i]);
    if (run->culprit.operation)
        result->culprit = keep_culprit(result, &run->culprit);
    for (int i = 0; i < run->later_count && run->culprit.operation; i++)
        GG_PUSH(&result->arena, result->later, result->later_count,
                *keep_culprit(result, &run->later[i]));
    if (run->cause)
        result->cause = gg_text_copy(&result->arena, run->cause);
    for (int i = 0; i < run->notes.count; i++)
        gg_result_remark(result, &result->notes, run->notes.items[i]);
    if (run->overflow)
        gg_result_remark(result, &result->notes,
                         gg_format(run->arena, "%s, as it should for these values", run->overflow));
    for (gg_test_kind test = 0; test < GG_TEST_COUNT; test++)
        result->limits[test] = fmax(result->limits[test], run->limits[test]);
    add_operators(result, run);
    const gg_error_map *map = choose_map(record);
    if (run->explained_by)
        set_explanation(result, run, map);
    if (map)
        gg_result_set_error_map(result, map);
    if (map && run->node_error_count > 1)
        set_node_errors(result, run);
    result->branches_followed += record->verdict.branches_followed;
    result->nodes_checked += run->nodes_checked;
    result->sample = run->sample;
    result->sampled.nodes += run->sampled.nodes;
    result->sampled.checked += run->sampled.checked;
    result->sampled.of_all += run->sampled.of_all;
    result->node_used = fmax(result->node_used, run->node_used);
    for (int i = 0; record->verdict.tensors && i < traced->target_count; i++)
        if (record->verdict.tensors[i].name)
            gg_result_add_tensor(result, &record->verdict.tensors[i]);
        else
            gg_result_remark(result, &result->no_gradient, traced->targets[i].name + sizeof "grad");
}

static void add_work(gg_result *result, const gg_device_run *run, const gg_operation *operation) {
    gg_ran_on ran_on = run->ran_on[operation->id];
    for (int i = 0; ran_on == GG_RAN_IN_PARTS && i < operation->body.count; i++)
        add_work(result, run, operation->body.items[i]);
    if (ran_on != GG_RAN_WHOLE &&
        (ran_on != GG_RAN_ON_REFERENCE || gg_operation_is_bookkeeping(operation)))
        return;
    gg_arena *arena = &result->arena;
    const gg_operation *origin = gg_operation_origin(operation);
    const char *key =
        gg_format(run->arena, "%d %s", gg_phase_of(operation), origin->call.node->name);
    gg_result_work *work = gg_map_get(&result->work_by_site, key);
    if (!work) {
        work = GG_NEW(arena, gg_result_work, 1);
        *work = (gg_result_work){.site = site_of(arena, operation),
                                 .is_gradient = origin->from_gradient};
        gg_map_put(arena, &result->work_by_site, gg_text_copy(arena, key), work);
        GG_PUSH(arena, result->work, result->work_count, work);
    }
    work->on_backend |= ran_on == GG_RAN_WHOLE;
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *y = operation->outputs[i];
        if (y && gg_is_real(y->type) && gg_shape_count(&y->shape))
            work->precision = MAX(work->precision, gg_dtype_describe(y->type)->precision);
    }
}

void gg_result_add_work(gg_result *result, const gg_round_record *record) {
    const gg_operations *top = &record->traced.program->top;
    for (int i = 0; i < top->count; i++)
        add_work(result, &record->run, top->items[i]);
}
