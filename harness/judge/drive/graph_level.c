// The driver for graph-level backends. Each model runs twice: with its values exposed, for the node
// checks and the branches, and as in production, for the verdict. The backward pass is a second
// model that takes the forward values, or the backend's own autodiff, which is also asked for each
// node's gradients alone.
#include "harness/judge/drive/exposed.h"

#include <string.h>

// The first targets are the model's outputs, in order.
static void plan_forward_production(gg_passes *passes) {
    gg_arena *arena = passes->run->arena;
    const gg_traced_case *traced = passes->run->traced;
    gg_production *production = &passes->forward.production;
    *production = (gg_production){.model = gg_traced_model(traced),
                                  .call = gg_call_on(traced, &production->model),
                                  .targets = GG_NEW(arena, int, traced->target_count)};
    for (int i = 0; i < traced->outputs.count; i++)
        production->targets[i] = i;
}

// The walk has computed what the loss sends back.
static void ask_for_own_gradients(gg_passes *passes) {
    gg_arena *arena = passes->run->arena;
    const gg_traced_case *traced = passes->run->traced;
    gg_production *production = &passes->forward.production;
    gg_strings *differentiated = &production->call.differentiated;
    gg_tensor **cotangents = GG_NEW(arena, gg_tensor *, traced->outputs.count);
    production->call.cotangents = cotangents;
    for (int i = 0; i < traced->outputs.count; i++)
        if (traced->cotangents[i])
            cotangents[i] = gg_shown_tensor(passes, traced->cotangents[i]);
    for (int i = 0; i < traced->target_count; i++)
        if (traced->targets[i].source) {
            production->targets[traced->outputs.count + differentiated->count] = i;
            gg_strings_add(arena, differentiated, traced->targets[i].name + sizeof "grad");
        }
}

// It has no outputs if no target follows from it.
static gg_status plan_backward_production(gg_passes *passes) {
    gg_arena *arena = passes->run->arena;
    const gg_traced_case *traced = passes->run->traced;
    gg_production *production = &passes->backward.production;
    gg_export request = passes->backward.request;
    gg_value **values = GG_NEW(arena, gg_value *, traced->target_count);
    const char **names = GG_NEW(arena, const char *, traced->target_count);
    *production = (gg_production){.call.model = &production->model,
                                  .targets = GG_NEW(arena, int, traced->target_count)};
    int count = 0;
    for (int i = traced->outputs.count; i < traced->target_count; i++)
        if ((values[count] = traced->targets[i].value)) {
            names[count] = traced->targets[i].name;
            production->targets[count++] = i;
        }
    if (!count)
        return GG_OK;
    request.outputs = (gg_values){values, count};
    request.output_names = names;
    gg_exported exported;
    gg_tensor **inputs;
    GG_TRY(gg_export_pass(passes, &request, &exported, &inputs));
    production->model = exported.model;
    production->call.inputs = inputs;
    return GG_OK;
}

static bool ends_only_the_run(gg_status status) {
    return status == GG_UNSUPPORTED || status == GG_MISBEHAVED || status == GG_CRASHED;
}

// If the model does not run with its values exposed but does without, each node is run alone. So is
// each node of a backward model that the backend refuses, and the reference does the rest.
static gg_status begin_stretch(gg_exposure *e, gg_model_pass *pass, gg_operation **first) {
    gg_passes *passes = e->passes;
    gg_device_run *run = passes->run;
    if (!run->node_checks)
        return GG_OK;
    gg_choose_stretch(e, pass, first);
    gg_status status = gg_expose(e, pass);
    pass->is_checked = status == GG_OK || pass->refusal == GG_UNSUPPORTED;
    if (!ends_only_the_run(status) || pass->refusal)
        return ends_only_the_run(status) ? GG_OK : status;
    gg_saved_error error = gg_error_save(run->arena);
    gg_model_call call = pass->production.call;
    pass->refusal = gg_device_run_model(run->arena, passes->device, &call);
    pass->error = gg_error_save(run->arena);
    pass->is_checked = pass->refusal == GG_OK || pass->refusal == GG_UNSUPPORTED;
    run->own_autodiff |= pass == &passes->forward && call.has_autodiff;
    // What does not come back was no matter of the outputs.
    if (pass->refusal == GG_OK && status != GG_UNSUPPORTED && gg_expose(e, pass) == GG_OK)
        return GG_FAIL(status, "%s\nit did not happen again in a second run", error.message);
    if (pass->refusal == GG_OK)
        gg_note(run, "the %s model does not run with its values as outputs: %.*s",
                pass == &passes->forward ? "forward" : "backward",
                (int)strcspn(error.message, "\n"), error.message);
    return ends_only_the_run(pass->refusal) ? GG_OK : pass->refusal;
}

static gg_status begin_backward(gg_exposure *e) {
    gg_passes *passes = e->passes;
    gg_model_pass *pass = &passes->backward;
    if (passes->run->own_autodiff || passes->forward.refusal)
        return GG_OK;
    pass->refusal = plan_backward_production(passes);
    pass->error = gg_error_save(passes->run->arena);
    return pass->refusal == GG_OK ? begin_stretch(e, pass, pass->request.operations.items)
           : pass->refusal == GG_UNSUPPORTED ? GG_OK
                                             : pass->refusal;
}

// After a stray value, the reference takes over.
static gg_status approach(void *context, int position) {
    gg_exposure *e = context;
    gg_passes *passes = e->passes;
    const gg_traced_case *traced = passes->run->traced;
    gg_operation **next = traced->program->top.items + position;
    if (position == traced->model_operations)
        return begin_backward(e);
    gg_model_pass *pass =
        position < traced->model_operations ? &passes->forward : &passes->backward;
    if (next != e->stretch.items + e->stretch.count || !pass->is_checked || passes->stray.value)
        return GG_OK;
    GG_TRY(begin_stretch(e, pass, next));
    return passes->forward.refusal == GG_UNSUPPORTED ? GG_UNSUPPORTED : GG_OK;
}

static gg_status run_in_production(gg_passes *passes, gg_model_pass *pass) {
    gg_model_call *call = &pass->production.call;
    gg_status status = pass->refusal;
    call->may_pack = passes->run->sample;
    if (status == GG_OK)
        status = gg_device_run_model(passes->run->arena, passes->device, call);
    else
        gg_error_restore(pass->error);
    if (gg_is_backends_fault(status))
        passes->failed = pass;
    GG_TRY(status);
    return gg_take_results(&pass->production, call, passes->run->actual);
}

// Whether the production run gave this output otherwise than rounding explains.
static bool differs_from_shown(const gg_passes *passes, int output) {
    const gg_device_run *run = passes->run;
    const gg_value *value = run->traced->outputs.values[output];
    const gg_tensor *shown = passes->shown[value->id];
    if (!shown || run->unjudged[value->id].reason)
        return false;
    double allowed = gg_peak_allowance(shown->type, gg_tensor_peak(shown));
    return gg_compare_form(run->arena, shown->type, &shown->shape, run->actual[output]) ||
           gg_compare(shown, run->actual[output], &(gg_allowance){.atol = allowed}).over;
}

static bool shows_same_mask(const gg_passes *passes, const gg_operation *random) {
    const gg_labelled *outputs = &passes->run->traced->outputs;
    for (int i = 0; random->call.mask && i < outputs->count; i++)
        if (outputs->values[i] == random->outputs[1])
            return !differs_from_shown(passes, i);
    return false;
}

// The reference took its masks from the exposed run. A backend need not draw the same ones again.
static void leave_other_masks(gg_passes *passes) {
    const gg_traced_case *traced = passes->run->traced;
    gg_operation *const *nodes = traced->program->top.items;
    bool same = true;
    for (int i = 0; i < traced->model_operations; i++)
        same &= !gg_operation_is_random(nodes[i]) || shows_same_mask(passes, nodes[i]);
    for (int i = 0; !same && i < traced->outputs.count; i++)
        if (!passes->forward.is_checked || differs_from_shown(passes, i)) {
            gg_leave_random_unjudged(passes->run, "the run as in production could not be compared");
            return;
        }
}

static gg_status require_tensors(const gg_graph *graph) {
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

// A value's inputs come before it.
static bool *find_constants(gg_arena *arena, const gg_traced_case *traced) {
    const gg_program *program = traced->program;
    bool *is_constant = GG_NEW(arena, bool, program->value_count);
    for (int i = 0; i < program->value_count; i++)
        is_constant[i] = true;
    for (int i = 0; i < traced->inputs.count; i++)
        is_constant[traced->inputs.values[i]->id] = false;
    for (int i = 0; i < traced->outputs.count; i++)
        if (traced->cotangents[i] && !traced->cotangents[i]->producer)
            is_constant[traced->cotangents[i]->id] = false;
    for (int i = 0; i < program->value_count; i++) {
        const gg_operation *kernel =
            program->values[i]->fixed ? NULL : program->values[i]->producer;
        is_constant[i] &= !kernel || !gg_operation_is_random(kernel);
        for (int k = 0; kernel && k < kernel->input_count; k++)
            is_constant[i] &= !kernel->inputs[k] || is_constant[kernel->inputs[k]->id];
    }
    return is_constant;
}

static gg_passes *plan_passes(gg_device_run *run, gg_device *device) {
    const gg_traced_case *traced = run->traced;
    const gg_operations *top = &traced->program->top;
    int split = traced->model_operations;
    gg_passes *passes = GG_NEW(run->arena, gg_passes, 1);
    *passes = (gg_passes){.run = run,
                          .device = device,
                          .seconds = device->seconds_left,
                          .value_count = traced->program->value_count,
                          .shown = GG_NEW(run->arena, gg_tensor *, traced->program->value_count),
                          .is_constant = find_constants(run->arena, traced)};
    passes->forward.request = (gg_export){.operations = {top->items, split},
                                          .opset = traced->loaded->model.opset,
                                          .keeps = GG_KEEP_DEFINITIONS,
                                          .inputs = {traced->inputs.values, traced->inputs.count}};
    passes->backward.request = (gg_export){.operations = {top->items + split, top->count - split},
                                           .opset = GG_GRADIENT_OPSET,
                                           .keeps = GG_KEEP_DEFINITIONS,
                                           .feeds_parameters = true};
    plan_forward_production(passes);
    return passes;
}

// Leaves a step to the reference unless the backend did some of its work.
static bool mark_step(gg_device_run *run, const gg_operation *operation) {
    bool ran =
        run->ran_on[operation->id] == GG_RAN_WHOLE && !gg_operation_is_bookkeeping(operation);
    for (int i = 0; run->ran_on[operation->id] == GG_RAN_IN_PARTS && i < operation->body.count; i++)
        ran |= mark_step(run, operation->body.items[i]);
    if (!ran && operation->role == GG_BACKWARD)
        run->ran_on[operation->id] = GG_RAN_ON_REFERENCE;
    return ran;
}

// A backend that refuses the backward model still has its forward pass judged, and its gradients
// where it ran their nodes.
static void do_without_backward_model(gg_passes *passes) {
    gg_device_run *run = passes->run;
    const gg_operations *steps = &passes->backward.request.operations;
    const char *reason =
        gg_format(run->arena, "the backward model is unsupported: %s", gg_error_message());
    bool ran = false;
    for (int i = 0; i < steps->count; i++)
        ran |= mark_step(run, steps->items[i]);
    for (int i = 0; !ran && i < steps->count; i++)
        gg_leave_unjudged(run, steps->items[i], (gg_unjudged){reason});
    if (ran)
        gg_note(run, "the gradients are those of the node checks, as %s", reason);
    else
        run->fallbacks.count = 0;
    run->backward_checked = ran;
}

static gg_status finish_backward(gg_passes *passes) {
    gg_device_run *run = passes->run;
    gg_model_pass *pass = &passes->backward;
    const gg_operations *steps = &pass->request.operations;
    run->backward_checked = run->own_autodiff || pass->is_checked;
    for (int i = 0; run->own_autodiff && i < steps->count; i++) {
        const gg_operation *step = steps->items[i];
        bool own = step->role == GG_BACKWARD && step->forward->id < steps->items[0]->id;
        run->ran_on[step->id] = own ? GG_RAN_WHOLE : GG_RAN_ON_REFERENCE;
    }
    if (run->own_autodiff)
        return GG_OK;
    gg_status status = run_in_production(passes, pass);
    if (status == GG_OK)
        gg_mark_as_run(run, steps);
    if (status != GG_UNSUPPORTED)
        return status;
    do_without_backward_model(passes);
    return GG_OK;
}

static gg_status finish_forward(gg_passes *passes) {
    gg_device_run *run = passes->run;
    gg_model_pass *pass = &passes->forward;
    const gg_model_call *call = &pass->production.call;
    if (run->own_autodiff || !run->node_checks)
        ask_for_own_gradients(passes);
    GG_TRY(run_in_production(passes, pass));
    if (run->own_autodiff && call->differentiated.count && !call->has_autodiff)
        return GG_FAIL(GG_UNSUPPORTED, "the backend has no gradients for this model");
    run->own_autodiff |= !run->node_checks && call->has_autodiff;
    gg_mark_as_run(run, &pass->request.operations);
    leave_other_masks(passes);
    return GG_OK;
}

gg_status gg_drive_graph_level(gg_device_run *run, gg_device *device) {
    gg_passes *passes = run->passes = plan_passes(run, device);
    GG_TRY(require_tensors(&passes->forward.production.model.graph));
    gg_exposure e = gg_exposure_start(passes);
    run->has_unseen_work = true;
    GG_TRY(begin_stretch(&e, &passes->forward, passes->forward.request.operations.items));
    if (passes->forward.refusal == GG_UNSUPPORTED)
        return GG_UNSUPPORTED;
    GG_TRY(gg_drive(run, &(gg_driver){.run = gg_look_up,
                                      .context = &e,
                                      .reconsider = gg_reconsider,
                                      .approach = approach,
                                      .kept = passes->shown,
                                      .quiet_fallback = true}));
    if (e.nodes_alone && !run->culprit.operation)
        gg_note(run, "%d of its nodes were checked as models of their own", e.nodes_alone);
    if (run->nodes_unseen)
        gg_note(run, "%d of its nodes could not be checked alone", run->nodes_unseen);
    if (!run->complete && !passes->forward.refusal)
        return GG_OK;
    GG_TRY(finish_forward(passes));
    return passes->backward.request.operations.count ? finish_backward(passes) : GG_OK;
}
