// First what no node can be blamed for, the adapter and the types; then the search.
#include "harness/judge/locate/locate.h"

#include "harness/judge/locate/bisect.h"
#include "harness/judge/locate/controls.h"

// A type that the case's inputs or outputs have, and that the backend fails on in any model.
static const char *broken_type(const gg_passes *passes, const gg_model_pass *pass) {
    gg_arena *arena = passes->run->arena;
    const gg_graph *graph = &pass->production.model.graph;
    if (gg_try_type(passes, GG_FLOAT32) == GG_TYPE_BROKEN)
        return "every model fails";
    for (int i = 0; i < graph->input_count + graph->output_count; i++) {
        gg_dtype type = i < graph->input_count ? pass->production.call.inputs[i]->type
                                               : graph->outputs[i - graph->input_count].type;
        if (gg_try_type(passes, type) == GG_TYPE_BROKEN)
            return gg_format(arena, "every model with %s fails", gg_dtype_name(type));
    }
    return NULL;
}

static bool is_no_nodes_fault(const gg_passes *passes, const gg_model_pass *pass) {
    gg_device_run *run = passes->run;
    const char *broken = broken_type(passes, pass);
    if (broken)
        gg_note(run, "no node is to blame: %s, even one that only copies its input", broken);
    if (broken && !run->cause)
        run->cause = broken;
    return broken;
}

// Small integers lose nothing in a narrower type.
static bool needs_all_bits(const gg_passes *passes, const gg_value *value) {
    const gg_tensor *tensor = gg_shown_tensor(passes, value);
    return value->type == GG_FLOAT64 ||
           (!gg_is_floating(value->type) && tensor && !(value->fixed && value->known) &&
            gg_tensor_peak(tensor) > 0x1p24);
}

static const char *narrowed_among(const gg_passes *passes, const gg_operation *operation) {
    for (int i = 0; i < operation->input_count + operation->output_count; i++) {
        const gg_value *value = gg_operation_value(operation, i);
        if (value && needs_all_bits(passes, value) &&
            gg_try_type(passes, value->type) == GG_TYPE_NARROWED)
            return gg_format(passes->run->arena, "%s is narrowed", gg_dtype_name(value->type));
    }
    return NULL;
}

// Of the culprit, or else of any node.
static const char *narrowed_type(const gg_passes *passes) {
    const gg_culprit *culprit = &passes->run->culprit;
    const gg_operations *list =
        culprit->group.count ? &culprit->group : &passes->run->traced->program->top;
    if (culprit->operation && !culprit->group.count)
        return narrowed_among(passes, culprit->operation);
    const char *cause = NULL;
    for (int i = 0; i < list->count && !cause; i++)
        cause = narrowed_among(passes, list->items[i]);
    return cause;
}

// The culprit's own name does not say which nodes of a gradient or a function these are.
static const char *together_text(gg_arena *arena, const gg_operations *group) {
    gg_strings operators = {0};
    bool is_within = false;
    for (int i = 0; i < group->count; i++) {
        is_within |= group->items[i] != gg_operation_origin(group->items[i]);
        gg_strings_add(arena, &operators, group->items[i]->call.node->op_type);
    }
    return gg_format(arena, "%s fail together, but not apart: ",
                     is_within ? gg_strings_join(arena, &operators, ", ") : "these nodes");
}

// `what` is the whole model's failure.
static bool blame_fewest(gg_passes *passes, const gg_model_pass *pass, const gg_symptom *symptom,
                         const char *what) {
    gg_device_run *run = passes->run;
    gg_operations group = gg_find_group(passes, pass, symptom);
    if (!group.count)
        return false;
    bool is_error = symptom->status != GG_OK;
    const char *finding = group.count > 1 ? together_text(run->arena, &group)
                          : is_error      ? ""
                                          : "it fails as a model of its own: ";
    gg_blame(run, group.items[0], is_error ? GG_ENDS_IN_AN_ERROR : NULL,
             gg_format(run->arena, "%s%s", finding, what));
    run->culprit.is_error = is_error;
    if (group.count > 1)
        run->culprit.group = group;
    return true;
}

// The first target of the pass that fails, though what the walk passed on for it does not.
static int wrong_target(const gg_passes *passes, const gg_model_pass *pass,
                        const gg_verdict *verdict) {
    const gg_production *production = &pass->production;
    for (int i = 0; verdict->tensors && i < production->model.graph.output_count; i++) {
        int target = production->targets[i];
        const gg_tensor_verdict *v = &verdict->tensors[target];
        const gg_tensor *checked = passes->run->checked[target];
        if (v->status == GG_TENSOR_FAIL &&
            (!v->worst.known || !gg_verdict_rejects(verdict, target, checked)))
            return target;
    }
    return -1;
}

static void locate_values(gg_passes *passes, const gg_model_pass *pass, const gg_verdict *verdict) {
    gg_device_run *run = passes->run;
    int target = wrong_target(passes, pass, verdict);
    if (target < 0 || run->culprit.operation)
        return;
    const gg_tensor_verdict *v = &verdict->tensors[target];
    gg_symptom symptom = {.verdict = verdict, .target = target};
    if (is_no_nodes_fault(passes, pass) ||
        !blame_fewest(passes, pass, &symptom, gg_failure_text(run->arena, v)))
        return;
    run->culprit.worst = v->worst;
    run->culprit.symptom = v->worst.known ? NULL : GG_WRONG_FORM;
}

static const char *stray_text(const gg_passes *passes) {
    gg_arena *arena = passes->run->arena;
    gg_tensor_verdict v = {.name = passes->stray.value->name,
                           .worst = passes->stray.worst,
                           .message = passes->stray.worst.over ? NULL : "is wrong"};
    return gg_format(arena, "with every value as an output, %s", gg_failure_text(arena, &v));
}

static gg_status locate_stray(gg_passes *passes) {
    gg_device_run *run = passes->run;
    const gg_stray *stray = &passes->stray;
    const char *what = stray_text(passes);
    if (!blame_fewest(passes, stray->pass, &(gg_symptom){.stray = stray->value}, what)) {
        run->cause = run->cause ? run->cause : "wrong values with every value as an output";
        return GG_FAIL(GG_MISBEHAVED, "%s", what);
    }
    run->culprit.worst = stray->worst;
    return GG_OK;
}

// A search for what hangs would wait for each try.
static void locate_error(gg_passes *passes, gg_status status, const char *error) {
    const gg_model_pass *pass = passes->failed;
    if (status == GG_TIMED_OUT || passes->run->culprit.operation)
        return;
    gg_symptom symptom = {.status = status,
                          .error = passes->needs_history ? pass->error.message : error};
    if (!is_no_nodes_fault(passes, pass))
        blame_fewest(passes, pass, &symptom, error);
}

// Other inputs that fail by themselves are a case of their own, with a culprit of its own.
static void locate_on_other_inputs(const gg_passes *passes, const char *error) {
    gg_device_run *run = passes->run, *other = GG_NEW(run->arena, gg_device_run, 1);
    gg_device_run_start(other, run->arena, passes->other, run->context.rules, true);
    passes->device->seconds_left = passes->seconds;
    if (gg_settle_arithmetic(other, passes->device) != GG_OK)
        return;
    gg_verdict verdict = {0};
    gg_status status = gg_drive_graph_level(other, passes->device);
    if (status == GG_OK && other->complete && gg_reach_verdict(other, false, &verdict) != GG_OK)
        return;
    gg_locate(other->passes, status, &verdict, true);
    if (!other->culprit.operation)
        return;
    run->culprit = other->culprit;
    run->cause = other->cause;
    if (run->culprit.is_error)
        run->culprit.message = error;
}

gg_status gg_locate(gg_passes *passes, gg_status status, const gg_verdict *verdict, bool searches) {
    gg_device_run *run = passes->run;
    if (!run->node_checks || status == GG_INVALID || status == GG_SYSTEM)
        return status;
    if (!searches)
        return passes->stray.value && status == GG_OK
                   ? GG_FAIL(GG_MISBEHAVED, "%s", stray_text(passes))
                   : status;
    gg_saved_error error = gg_error_save(run->arena);
    if (passes->other && status != GG_TIMED_OUT)
        locate_on_other_inputs(passes, error.message);
    if (passes->failed)
        locate_error(passes, status, error.message);
    locate_values(passes, &passes->forward, verdict);
    locate_values(passes, &passes->backward, verdict);
    if (passes->stray.value && !run->culprit.operation && !gg_is_backends_fault(status)) {
        status = locate_stray(passes);
        error = gg_error_save(run->arena);
    }
    bool fails = run->culprit.operation || gg_is_backends_fault(status) ||
                 gg_first_failure(verdict, run->traced->target_count);
    if (fails && !run->cause && !passes->failed && !passes->other)
        run->cause = narrowed_type(passes);
    gg_error_restore(error);
    return status;
}
