// Exposing a value is only an attempt: a runtime may fuse across it, drop it, or have no way to
// return it. So a node whose value is missing or seems wrong is run as a model of its own, and is
// judged on that. What the exposed model gave is then judged with the nodes before it.
#include "harness/judge/drive/exposed.h"

#include "core/base/limit.h"
#include "harness/judge/part.h"

#include <limits.h>
#include <math.h>

gg_exposure gg_exposure_start(gg_passes *passes) {
    gg_arena *arena = passes->run->arena;
    int count = passes->run->traced->program->value_count;
    return (gg_exposure){.passes = passes,
                         .exposed = GG_NEW(arena, gg_tensor *, count),
                         .checked = GG_NEW(arena, gg_tensor *, count),
                         .faults = GG_NEW(arena, const char *, count)};
}

static bool has_form(gg_arena *arena, const gg_value *value, const gg_tensor *tensor) {
    return !gg_compare_form(arena, value->type, &value->shape, tensor);
}

// A runtime may hand the next node such a value before it is rounded, though it exposes it rounded.
static bool may_stay_wide(const gg_value *value) {
    const gg_operation *kernel = value->producer;
    const gg_value *source = kernel && kernel->input_count ? kernel->inputs[0] : NULL;
    return value->type == GG_FLOAT16 || value->type == GG_BFLOAT16 ||
           (value->type == GG_FLOAT32 && source && source->type == GG_FLOAT64);
}

// Makes each node read those values from new inputs of the model instead, which saves running each
// alone. False if there are none.
static bool feed_back(const gg_exposure *e, gg_exported *exported, gg_tensor ***inputs) {
    gg_arena *arena = e->passes->run->arena;
    gg_graph *graph = &exported->model.graph;
    gg_map narrow = {0}, fed = {0};
    for (int i = 0; i < graph->output_count; i++) {
        const gg_value *value = exported->outputs[i];
        if (may_stay_wide(value) && has_form(arena, value, e->exposed[value->id]))
            gg_map_put(arena, &narrow, value->name, value);
    }
    for (gg_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        for (const char **name = node->inputs.items; name < node->inputs.items + node->inputs.count;
             name++) {
            const gg_value *value = gg_map_get(&narrow, *name);
            if (!value)
                continue;
            *name = gg_format(arena, "gradgate/fed/%d", value->id);
            if (gg_map_get(&fed, *name))
                continue;
            gg_map_put(arena, &fed, *name, value);
            int count = graph->input_count;
            GG_PUSH(arena, *inputs, count, e->exposed[value->id]);
            GG_PUSH(arena, graph->inputs, graph->input_count,
                    gg_port_of(*name, value->type, &value->shape));
        }
    return fed.count > 0;
}

// A runtime's time grows faster than the number of outputs, so a small node has a least cost too.
void gg_choose_stretch(gg_exposure *e, const gg_model_pass *pass, gg_operation **first) {
    enum { MOST_NODES = 2048 };
    const gg_operations *all = &pass->request.operations;
    double most = (double)gg_limit_value(GG_LIMIT_EXPOSED), elements = 0;
    e->stretch = (gg_operations){first, 0};
    while (first + e->stretch.count < all->items + all->count && elements < most) {
        const gg_operation *operation = first[e->stretch.count++];
        double own = 0;
        for (int i = 0; i < operation->input_count + operation->output_count; i++) {
            const gg_value *value = gg_operation_value(operation, i);
            if (value && (i >= operation->input_count || value->given))
                own += (double)gg_shape_count(&value->shape);
        }
        elements += fmax(own, most / MOST_NODES);
    }
}

// Weights and axes that the model computes from constants become initializers.
static gg_status export_part(const gg_passes *passes, const gg_model_pass *pass, gg_operations part,
                             gg_exported *exported, gg_tensor ***inputs) {
    gg_arena *arena = passes->run->arena;
    gg_value **fed = NULL;
    gg_export request = pass->request;
    request.operations = part;
    request.inputs.count = 0;
    for (int k = 0; k < part.count; k++)
        for (int i = 0; i < part.items[k]->input_count; i++) {
            gg_value *value = part.items[k]->inputs[i];
            if (value && !gg_is_initializer(passes, pass, value) &&
                !(value->producer && value->producer->id >= part.items[0]->id) &&
                part.items[k]->role != GG_BACKWARD)
                GG_PUSH(arena, fed, request.inputs.count, value);
        }
    request.inputs.items = fed;
    GG_TRY(gg_export_pass(passes, &request, exported, inputs));
    gg_graph *graph = &exported->model.graph;
    int kept = 0;
    for (int i = 0; i < graph->input_count; i++)
        if (gg_is_initializer(passes, pass, exported->inputs[i])) {
            GG_PUSH(arena, graph->initializers, graph->initializer_count,
                    (gg_initializer){graph->inputs[i].name, (*inputs)[i]});
        } else {
            (*inputs)[kept] = (*inputs)[i];
            graph->inputs[kept++] = graph->inputs[i];
        }
    graph->input_count = kept;
    return GG_OK;
}

gg_status gg_expose(gg_exposure *e, gg_model_pass *pass) {
    gg_passes *passes = e->passes;
    gg_device_run *run = passes->run;
    gg_exported exported;
    gg_tensor **inputs;
    e->visited = (gg_operations){0};
    GG_TRY(e->stretch.count == pass->request.operations.count
               ? gg_export_pass(passes, &pass->request, &exported, &inputs)
               : export_part(passes, pass, e->stretch, &exported, &inputs));
    const gg_graph *graph = &exported.model.graph;
    gg_model_call call = {
        .model = &exported.model, .exposed = true, .may_pack = true, .inputs = inputs};
    GG_TRY(gg_device_run_model(run->arena, passes->device, &call));
    run->own_autodiff |= pass == &passes->forward && call.has_autodiff;
    pass->is_one_node = graph->node_count == 1;
    for (int i = 0; i < graph->output_count; i++) {
        int id = exported.outputs[i]->id;
        e->exposed[id] = e->checked[id] = call.results[i];
        e->faults[id] = call.faults[i];
    }
    if (!feed_back(e, &exported, &inputs))
        return GG_OK;
    call.inputs = inputs;
    if (gg_try_model(run->arena, passes, &call) != GG_OK)
        return GG_OK;
    for (int i = 0; i < graph->output_count; i++) {
        int id = exported.outputs[i]->id;
        e->checked[id] = call.results[i];
        run->passed_on_unchecked |= !gg_same_bits(e->exposed[id], e->checked[id]);
    }
    return GG_OK;
}

static const gg_model_pass *pass_of(const gg_passes *passes, const gg_operation *operation) {
    const gg_operations *backward = &passes->backward.request.operations;
    return backward->count && operation->id >= backward->items[0]->id ? &passes->backward
                                                                      : &passes->forward;
}

static bool computes_from_inputs(const gg_passes *passes, const gg_operation *operation) {
    bool any = false;
    for (int i = 0; i < operation->output_count; i++)
        any |= operation->outputs[i] && !passes->is_constant[operation->outputs[i]->id];
    return any && !gg_operation_is_bookkeeping(operation);
}

// No attempt if the backend cannot run it so. Whether it can run it at all, the model as in
// production shows.
static void run_alone(gg_exposure *e, gg_arena *arena, const gg_operation *operation,
                      gg_node_outputs *attempts) {
    gg_exported exported;
    gg_tensor **inputs;
    *attempts = (gg_node_outputs){0};
    if (e->has_hung ||
        export_part(e->passes, pass_of(e->passes, operation),
                    (gg_operations){(gg_operation **)&operation, 1}, &exported, &inputs) != GG_OK)
        return;
    gg_model_call call = {
        .model = &exported.model, .exposed = true, .may_pack = true, .inputs = inputs};
    gg_status status = gg_try_model(arena, e->passes, &call);
    e->has_hung = status == GG_TIMED_OUT;
    gg_attempt attempt = {.how = "",
                          .outputs = GG_NEW(arena, gg_tensor *, operation->output_count)};
    bool is_whole = status == GG_OK;
    for (int i = 0, result = 0; is_whole && i < operation->output_count; i++) {
        if (!operation->outputs[i])
            continue;
        attempt.outputs[i] = call.results[result];
        attempt.fault = attempt.fault ? attempt.fault : call.faults[result];
        is_whole = has_form(arena, operation->outputs[i], call.results[result++]);
    }
    if (is_whole)
        GG_PUSH(arena, attempts->items, attempts->count, attempt);
    e->nodes_alone += is_whole;
}

gg_status gg_look_up(void *context, gg_arena *arena, const gg_operation *operation,
                     gg_tensor *const *inputs, gg_node_outputs *attempts) {
    gg_exposure *e = context;
    gg_device_run *run = e->passes->run;
    const gg_model_pass *pass = pass_of(e->passes, operation);
    if (run->own_autodiff && operation->role == GG_BACKWARD && pass == &e->passes->backward)
        return gg_differentiate_alone(e->passes, arena, operation, inputs, attempts);
    // What follows a stray value was computed from it, so the reference takes over.
    if (!pass->is_checked || e->passes->stray.value ||
        !gg_exports_whole(operation, GG_KEEP_DEFINITIONS))
        return GG_OK;
    GG_PUSH(run->arena, e->visited.items, e->visited.count, (gg_operation *)operation);

    gg_attempt attempt = {.how = "",
                          .outputs = GG_NEW(arena, gg_tensor *, operation->output_count)};
    gg_tensor **exposed = GG_NEW(arena, gg_tensor *, operation->output_count);
    bool is_whole = true;
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *value = operation->outputs[i];
        if (!value)
            continue;
        attempt.outputs[i] = e->checked[value->id];
        attempt.fault = attempt.fault ? attempt.fault : e->faults[value->id];
        exposed[i] = e->exposed[value->id];
        is_whole &=
            has_form(arena, value, exposed[i]) && has_form(arena, value, attempt.outputs[i]);
    }
    if (is_whole) {
        GG_PUSH(arena, attempts->items, attempts->count, attempt);
        attempts->passed_on = exposed;
        // A node that draws would draw other numbers alone.
        attempts->provisional =
            !pass->is_one_node && !attempt.fault && !gg_operation_is_random(operation);
    } else if (computes_from_inputs(e->passes, operation) && !run->culprit.operation) {
        run_alone(e, arena, operation, attempts);
        if (!attempts->count && pass->refusal == GG_UNSUPPORTED)
            GG_PUSH(run->arena, run->fallbacks.items, run->fallbacks.count,
                    (gg_operation *)operation);
        else
            run->nodes_unseen += !attempts->count;
    }
    return GG_OK;
}

// The operation's exposed values, from what went into the last few operations.
static const gg_value *judge_with_earlier(const gg_exposure *e, gg_arena *arena,
                                          const gg_operation *operation, gg_tensor *const *exposed,
                                          int window, gg_worst *worst) {
    const gg_operations *visited = &e->visited;
    int first = window < visited->count ? visited->count - window : 0, count = 0;
    gg_value **inputs = NULL;
    gg_tensor **given = NULL;
    for (int k = first; k < visited->count; k++)
        for (int i = 0; i < visited->items[k]->input_count; i++) {
            gg_value *value = visited->items[k]->inputs[i];
            if (!value || !value->producer || value->producer->id >= visited->items[first]->id)
                continue;
            int same = count;
            GG_PUSH(arena, inputs, same, value);
            GG_PUSH(arena, given, count, gg_shown_tensor(e->passes, value));
        }
    gg_part part = {.inputs = {inputs, count},
                    .given = given,
                    .outputs = {operation->outputs, operation->output_count},
                    .actual = exposed};
    return gg_judge_part(e->passes->run, &part, worst);
}

// Most fusions are short, and a short part is quick to judge.
static gg_stray find_stray(const gg_exposure *e, gg_arena *arena, const gg_operation *operation,
                           gg_tensor *const *exposed) {
    static const int windows[] = {8, 64, INT_MAX};
    gg_stray stray = {.pass = pass_of(e->passes, operation)};
    for (int i = 0; i < GG_COUNT(windows); i++) {
        stray.value = judge_with_earlier(e, arena, operation, exposed, windows[i], &stray.worst);
        if (!stray.value || windows[i] >= e->visited.count)
            break;
    }
    return stray;
}

// A runtime may hold sizes in 32 bits, and only its results show whether that does harm.
static bool gives_only_sizes(const gg_operation *operation) {
    bool all = true;
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *value = operation->outputs[i];
        all &= !value || (value->fixed && value->type == GG_INT64);
    }
    return all;
}

gg_status gg_reconsider(void *context, gg_arena *arena, const gg_operation *operation,
                        gg_tensor *const *inputs, gg_node_outputs *attempts) {
    gg_exposure *e = context;
    gg_passes *passes = e->passes;
    gg_tensor **exposed = attempts->passed_on;
    *attempts = (gg_node_outputs){0};
    if (gives_only_sizes(operation))
        return GG_OK;
    run_alone(e, arena, operation, attempts);
    gg_device_run trial = *passes->run;
    trial.explains = false;
    if (attempts->count)
        GG_TRY(gg_check_node(&trial, arena, operation, inputs, attempts, NULL));
    if (trial.culprit.operation)
        return GG_OK;
    passes->stray = find_stray(e, arena, operation, exposed);
    if (!passes->stray.value)
        attempts->passed_on = exposed;
    return GG_OK;
}
