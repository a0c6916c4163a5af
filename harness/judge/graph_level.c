// The driver for graph-level backends. Exposing intermediates switches fusions off, so each model
// runs twice: exposed, for the node checks and the branches, and as in production, for the verdict.
// The backward pass is a second model that takes the exposed values, or the backend's own autodiff.
#include "harness/judge/model_run.h"

typedef struct {
    gg_observation *o;
    gg_worker *worker;
    gg_operations forward, backward; // the loss is part of the second
    bool backward_exposed;
    gg_tensor **exposed; // by value
    const char **faults; // by value
} driver;

static gg_tensor *tensor_of(const driver *d, const gg_value *value) {
    return value->given ? value->given : d->exposed[value->id];
}

static gg_status run_exported(driver *d, const gg_export *request, gg_exported *exported,
                              gg_model_run *run) {
    gg_arena *arena = d->o->arena;
    GG_TRY(gg_export_model(d->o->trial->builder, request, exported));
    const gg_graph *graph = &exported->model.graph;
    gg_tensor **inputs = GG_NEW(arena, gg_tensor *, graph->input_count);
    for (int i = 0; i < graph->input_count; i++) {
        const gg_value *value = exported->inputs[i];
        inputs[i] = tensor_of(d, value);
        if (gg_compare_form(arena, value->type, &value->shape, inputs[i]))
            return GG_FAIL(GG_UNSUPPORTED, "the forward model gave no valid '%s'", value->name);
    }
    *run = (gg_model_run){&exported->model, !request->outputs.count, inputs};
    return graph->output_count ? gg_run_model(arena, d->worker, run) : GG_OK;
}

static gg_status run_exposed(driver *d, gg_export request) {
    gg_exported exported;
    gg_model_run run;
    GG_TRY(run_exported(d, &request, &exported, &run));
    if (request.operations.items == d->forward.items)
        d->o->own_autodiff = run.has_autodiff;
    for (int i = 0; i < exported.model.graph.output_count; i++) {
        d->exposed[exported.outputs[i]->id] = run.results[i];
        d->faults[exported.outputs[i]->id] = run.faults[i];
    }
    return GG_OK;
}

static gg_export forward_request(const driver *d) {
    const gg_trial *trial = d->o->trial;
    return (gg_export){d->forward,
                       trial->problem->model.opset,
                       GG_KEEP_DEFINITIONS,
                       {trial->inputs.values, trial->inputs.count}};
}

static gg_export backward_request(const driver *d) {
    return (gg_export){d->backward, GG_GRADIENT_OPSET, GG_KEEP_DEFINITIONS,
                       .feeds_parameters = true};
}

static bool was_exposed(const driver *d, const gg_operation *operation) {
    return d->backward_exposed || !d->backward.count || operation->id < d->backward.items[0]->id;
}

static gg_status look_up(void *context, gg_arena *arena, const gg_operation *operation,
                         gg_tensor *const *inputs, gg_attempts *attempts) {
    driver *d = context;
    // What the reference computes in the backend's place is kept too: the loss's cotangent.
    for (int i = 0;
         d->o->own_autodiff && operation->role == GG_BACKWARD && i < operation->input_count; i++)
        for (int k = 0; inputs[i] && k < d->o->trial->outputs.count; k++)
            if (operation->inputs[i] == d->o->trial->cotangents[k])
                d->exposed[operation->inputs[i]->id] =
                    gg_tensor_keep(d->o->arena, gg_tensor_retain(inputs[i]));
    if (!was_exposed(d, operation) || !gg_exports_whole(operation, GG_KEEP_DEFINITIONS))
        return GG_OK;
    gg_attempt attempt = {"", GG_NEW(arena, gg_tensor *, operation->output_count), NULL};
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *value = operation->outputs[i];
        attempt.outputs[i] = value ? d->exposed[value->id] : NULL;
        if (value && d->faults[value->id])
            attempt.fault = d->faults[value->id];
    }
    GG_PUSH(arena, attempts->items, attempts->count, attempt);
    return GG_OK;
}

static gg_status take_result(gg_observation *o, const gg_model_run *run, int result, int target) {
    if (run->faults[result])
        return GG_FAIL(GG_MISBEHAVED, "%s", run->faults[result]);
    o->actual[target] = run->results[result];
    return GG_OK;
}

// The first targets are the model's outputs, in order.
static gg_status run_in_production(driver *d) {
    gg_observation *o = d->o;
    const gg_trial *trial = o->trial;
    gg_model model = gg_trial_model(trial);
    gg_tensor **inputs = GG_NEW(o->arena, gg_tensor *, trial->inputs.count);
    gg_tensor **cotangents = GG_NEW(o->arena, gg_tensor *, trial->outputs.count);
    gg_model_run run = {&model, false, inputs, .cotangents = cotangents};
    for (int i = 0; i < trial->inputs.count; i++)
        inputs[i] = trial->inputs.values[i]->given;
    for (int i = 0; o->own_autodiff && i < trial->outputs.count; i++)
        cotangents[i] = trial->cotangents[i] ? tensor_of(d, trial->cotangents[i]) : NULL;
    for (int i = 0; o->own_autodiff && i < trial->target_count; i++)
        if (trial->targets[i].source)
            gg_strings_add(o->arena, &run.differentiated, trial->targets[i].name + sizeof "grad");
    GG_TRY(gg_run_model(o->arena, d->worker, &run));
    for (int i = 0, result = 0; i < trial->target_count; i++)
        if (i < trial->outputs.count || (o->own_autodiff && trial->targets[i].source))
            GG_TRY(take_result(o, &run, result++, i));
    return GG_OK;
}

static gg_status run_backward_in_production(driver *d) {
    gg_observation *o = d->o;
    const gg_trial *trial = o->trial;
    gg_export request = backward_request(d);
    gg_value **values = GG_NEW(o->arena, gg_value *, trial->target_count);
    const char **names = GG_NEW(o->arena, const char *, trial->target_count);
    int *targets = GG_NEW(o->arena, int, trial->target_count), count = 0;
    for (int i = trial->outputs.count; i < trial->target_count; i++)
        if ((values[count] = trial->targets[i].value)) {
            names[count] = trial->targets[i].name;
            targets[count++] = i;
        }
    request.outputs = (gg_values){values, count};
    request.output_names = names;
    gg_exported exported;
    gg_model_run run;
    if (count)
        GG_TRY(run_exported(d, &request, &exported, &run));
    for (int i = 0; i < count; i++)
        GG_TRY(take_result(o, &run, i, targets[i]));
    return GG_OK;
}

static gg_status require_tensors(const gg_trial *trial) {
    gg_model model = gg_trial_model(trial);
    const gg_graph *graph = &model.graph;
    for (int i = 0; i < graph->input_count + graph->output_count; i++) {
        const gg_port *port =
            i < graph->input_count ? &graph->inputs[i] : &graph->outputs[i - graph->input_count];
        if (port->is_sequence || port->is_optional)
            return GG_FAIL(GG_UNSUPPORTED,
                           "'%s' is a sequence or an optional, and only tensors cross to a backend",
                           port->name);
    }
    return GG_OK;
}

// A backend that refuses the backward model still has its forward pass judged.
static gg_status expose_backward(driver *d) {
    gg_status status = run_exposed(d, backward_request(d));
    d->backward_exposed = status == GG_OK;
    if (status != GG_UNSUPPORTED)
        return status;
    const char *reason =
        gg_format(d->o->arena, "the backward model is unsupported: %s", gg_error_message());
    for (int i = 0; i < d->backward.count; i++)
        gg_doubt(d->o, d->backward.items[i], reason);
    return GG_OK;
}

gg_status gg_observe_models(gg_observation *o, gg_worker *worker) {
    const gg_trial *trial = o->trial;
    const gg_operations *top = &trial->program->top;
    int split = trial->model_operations, values = trial->program->value_count;
    driver d = {o,
                worker,
                {top->items, split},
                {top->items + split, top->count - split},
                .exposed = GG_NEW(o->arena, gg_tensor *, values),
                .faults = GG_NEW(o->arena, const char *, values)};
    GG_TRY(require_tensors(trial));
    o->has_unseen_work = true;
    GG_TRY(run_exposed(&d, forward_request(&d)));
    if (d.backward.count && !o->own_autodiff)
        GG_TRY(expose_backward(&d));
    GG_TRY(gg_observe(o, &(gg_driver){look_up, NULL, &d, .quiet_fallback = true}));
    if (!o->complete)
        return GG_OK;
    for (int i = 0; !d.backward_exposed && i < d.backward.count; i++)
        o->manners[d.backward.items[i]->id] =
            o->own_autodiff && d.backward.items[i]->role == GG_BACKWARD &&
                    d.backward.items[i]->forward->id < d.backward.items[0]->id
                ? GG_RAN_WHOLE
                : GG_RAN_ON_REFERENCE;
    GG_TRY(run_in_production(&d));
    return d.backward_exposed ? run_backward_in_production(&d) : GG_OK;
}
