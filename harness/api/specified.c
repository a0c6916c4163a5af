// gradgate.h: a check whose specification is a case. What the caller's kernel gave is played back
// as a backend's results, so it meets the same judge.
#include "harness/api/handles.h"

#include "core/formats/onnx.h"
#include "core/tensor/codec.h"
#include "harness/case/arithmetic.h"
#include "harness/case/one_kernel.h"
#include "harness/run/tally.h"

#include <stdio.h>

typedef struct gg_specified {
    gg_loaded_case loaded;
    gradgate_signature signature;
    const gradgate_tensor *results; // while they are judged
    size_t result_count;
    gg_arena *arena;
} gg_specified;

static gg_status read_ports(gg_arena *arena, const gg_case *origin, gg_model *model) {
    return origin->memory.data ? gg_onnx_parse_model(arena, origin->memory, model)
                               : gg_onnx_read_model(arena, origin->path, model);
}

// Gives the inputs the model's names, unless they have them. The first floating one sets the type.
static gg_status fit_to_model(gg_arena *arena, const gg_graph *graph, gg_load_options *load) {
    gg_named_list *given = &load->inputs;
    gg_strings names = {0};
    bool by_name = true;
    for (int i = 0; i < graph->input_count; i++) {
        gg_strings_add(arena, &names, gg_text_copy(arena, graph->inputs[i].name));
        by_name &= gg_named_find(given, names.items[i]) != NULL;
    }
    GG_REQUIRE(given->count == names.count,
               "the model's inputs are (%s), and the kernel is given %d",
               gg_strings_join(arena, &names, ", "), given->count);
    for (int i = 0; !by_name && i < names.count; i++)
        given->items[i].name = names.items[i];
    for (int i = 0; i < names.count && !load->dtype; i++) {
        gg_dtype type = gg_named_find(given, names.items[i])->type;
        load->dtype = gg_is_real(graph->inputs[i].type) && gg_is_real(type) ? type : GG_NO_TYPE;
    }
    return GG_OK;
}

static gg_status load_case(gg_arena *arena, const gg_case *origin, gg_load_options *load,
                           gg_loaded_case *loaded) {
    if (origin->kind == GG_CASE_BARE) {
        gg_arena scratch = {0};
        gg_model model;
        gg_status status = read_ports(&scratch, origin, &model);
        if (status == GG_OK)
            status = fit_to_model(arena, &model.graph, load);
        gg_arena_free(&scratch);
        GG_TRY(status);
    }
    return gg_case_load(arena, origin, load, loaded);
}

// The caller's names, in the case's order. A float that the case rounded would not be the kernel's.
static gg_status name_inputs(const gg_loaded_case *loaded, const gradgate_tensor *inputs,
                             gg_strings *names) {
    const gg_graph *graph = &loaded->model.graph;
    for (const gg_port *port = graph->inputs; port < graph->inputs + graph->input_count; port++) {
        int k = 0;
        while (k < loaded->given.count && !gg_equal(loaded->given.items[k].name, port->name))
            k++;
        GG_REQUIRE(k < loaded->given.count, "the kernel is not given the input '%s'", port->name);
        gg_dtype type = (gg_dtype)inputs[k].type;
        GG_REQUIRE(type == port->type || (!gg_is_floating(type) && !gg_is_floating(port->type)),
                   "'%s' is %s, but the specification's input '%s' is %s", inputs[k].name,
                   gg_dtype_name(type), port->name, gg_dtype_name(port->type));
        gg_strings_add(loaded->arena, names, gg_text_copy(loaded->arena, inputs[k].name));
    }
    return GG_OK;
}

static bool claims(void *loaded, const gg_operation *composite) {
    return gg_is_the_kernel(loaded, composite->call.node->domain, composite->call.node->op_type);
}

static gradgate_tensor describe_output(gg_arena *arena, const gg_traced_case *traced, int index) {
    const gg_value *output = traced->outputs.values[index], *cotangent = traced->cotangents[index];
    const gg_shape *shape = &output->shape;
    void *data = cotangent ? gg_arena_allocate(arena, gg_shape_count(shape) + 1,
                                               (size_t)gg_dtype_bytes(output->type))
                           : NULL;
    if (data)
        gg_tensor_pack(cotangent->given, data);
    return (gradgate_tensor){.name = gg_text_copy(arena, traced->outputs.names[index]),
                             .type = (int32_t)output->type,
                             .rank = shape->rank,
                             .shape =
                                 gg_arena_copy(arena, shape->dim, shape->rank, sizeof(int64_t)),
                             .data = data};
}

static gg_status find_signature(gg_arena *scratch, gg_specified *s, const gradgate_tensor *inputs,
                                size_t count) {
    gg_traced_case traced;
    GG_TRY(gg_trace_case(scratch, &s->loaded,
                         &(gg_trace_options){.claims = claims, .context = &s->loaded}, &traced));
    GG_REQUIRE(traced.model_operations == 1 && claims(&s->loaded, traced.program->top.items[0]),
               "only a specification from tensors to tensors can check a kernel");
    gradgate_tensor *outputs = GG_NEW(s->arena, gradgate_tensor, traced.outputs.count);
    bool *has_gradient = GG_NEW(s->arena, bool, (int64_t)count);
    for (int i = 0; i < traced.outputs.count; i++)
        outputs[i] = describe_output(s->arena, &traced, i);
    for (const gg_target *t = traced.targets; t < traced.targets + traced.target_count; t++)
        for (size_t i = 0; t->source && t->value && i < count; i++)
            has_gradient[i] |= gg_equal(t->name + sizeof "grad", inputs[i].name);
    s->signature.output_count = (size_t)traced.outputs.count;
    s->signature.outputs = outputs;
    s->signature.has_gradient = has_gradient;
    return GG_OK;
}

static gg_status specify(gradgate_check *check, const gradgate_case *c, int64_t seed,
                         const gradgate_tensor *inputs, const bool *wants_gradient, size_t count,
                         const gradgate_signature **signature) {
    gg_arena *arena = &check->arena;
    GG_REQUIRE(c && (inputs || !count), "a specification needs a case and its inputs");
    gg_specified *s = GG_NEW(arena, gg_specified, 1);
    gg_loaded_case *loaded = &s->loaded;
    gg_load_options load = {.seed = seed};
    gg_strings names = {0}, outputs = {0};
    s->arena = arena;
    GG_TRY(gg_inputs_from_caller(arena, inputs, count, &load.inputs));
    GG_TRY(load_case(arena, c->job.origin, &load, loaded));
    GG_TRY(name_inputs(loaded, inputs, &names));
    for (int i = 0; i < loaded->model.graph.output_count; i++)
        gg_strings_add(arena, &outputs, loaded->model.graph.outputs[i].name);
    s->signature.output_names = outputs.items;
    GG_TRY(gg_case_as_one_kernel(loaded, &names));

    loaded->gradients_demanded = true;
    loaded->differentiated = (gg_strings){0};
    for (size_t i = 0; wants_gradient && i < count; i++)
        if (wants_gradient[i])
            gg_strings_add(arena, &loaded->differentiated, gg_text_copy(arena, inputs[i].name));
    gg_arena scratch = {0};
    gg_status status = find_signature(&scratch, s, inputs, count);
    gg_arena_free(&scratch);
    GG_TRY(status);
    check->specified = s;
    *signature = &s->signature;
    return GG_OK;
}

gradgate_status gradgate_check_specify(gradgate_check *check, const gradgate_case *c, int64_t seed,
                                       const gradgate_tensor *inputs, const bool *wants_gradient,
                                       size_t count, const gradgate_signature **signature) {
    GG_RETURN_GUARDED(specify(check, c, seed, inputs, wants_gradient, count, signature));
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    const gg_specified *s = instance;
    return gg_is_the_kernel(&s->loaded, node->domain, node->op_type)
               ? GG_BACKEND_FORWARD | GG_BACKEND_BACKWARD
               : 0;
}

// The judge finds a result that is missing, or has another shape.
static gg_backend_status play_back(const gg_specified *s, gg_backend_call *call, const char *prefix,
                                   const gg_strings *names) {
    for (int i = 0; i < names->count; i++) {
        const char *name = gg_format(s->arena, "%s%s", prefix, names->items[i]);
        for (const gradgate_tensor *t = s->results; t < s->results + s->result_count; t++) {
            gg_backend_tensor *result =
                gg_equal(t->name, name) ? call->result(call, i, t->rank, t->shape) : NULL;
            if (result && result->type != t->type) {
                snprintf(call->error->text, sizeof call->error->text, "%s is %s, expected %s", name,
                         gg_dtype_name((gg_dtype)t->type), gg_dtype_name((gg_dtype)result->type));
                return GG_BACKEND_FAILED;
            }
            if (result && t->data)
                memcpy(result->data, t->data,
                       (size_t)gg_backend_count(result) * gg_backend_element_size(t->type));
        }
    }
    return GG_BACKEND_OK;
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    const gg_specified *s = instance;
    return play_back(s, call, "", &s->loaded.model.graph.nodes->outputs);
}

static gg_backend_status backward(void *instance, gg_backend_call *call) {
    const gg_specified *s = instance;
    return play_back(s, call, "grad/", &s->loaded.model.graph.nodes->inputs);
}

// As gradgate_check_compare explains a failure.
static void reword_explanation(gg_result *result) {
    gg_explanation *found = result->explained_by;
    if (found && result->error_map &&
        (result->error_map->is_one_factor || result->error_map->is_local))
        result->explained_by = NULL;
    else if (found)
        found->rule = gg_format(&result->arena, "arithmetic=\"%s\"",
                                gg_arithmetic_text(&result->arena, &found->arithmetic));
}

// A node's bound takes no notice of rtol and atol, so with either there is no node check.
static gg_status judge_played_back(gg_arena *arena, gradgate_check *check, gg_device *device) {
    const gg_given_tensors *settings = &check->settings;
    gg_rule rule = {.origin = GG_RULE_FLAG,
                    .place = settings->tolerance.place,
                    .rtol = settings->tolerance.rtol,
                    .atol = settings->tolerance.atol,
                    .declares = true,
                    .arithmetic = settings->arithmetic};
    gg_run_options options = {.user_rules = {.items = &(gg_rule *){&rule}, .count = 1},
                              .no_node_checks = !rule.rtol.automatic || !rule.atol.automatic,
                              .no_reuse = true,
                              .unexplained = !settings->explains,
                              .timeout = GG_DEFAULT_TIMEOUT};
    const gg_loaded_case *loaded = &check->specified->loaded;
    gg_judge judge = gg_judge_for(loaded, device, &options);
    gg_tally tally = {.arena = arena, .options = &options, .result = &check->result};
    gg_round_record record;
    gg_status status = gg_judge_round(arena, &judge, loaded, 0, &record);
    if (status != GG_OK && !(status == GG_MISBEHAVED && record.run.culprit.operation))
        return status;
    GG_REQUIRE(!record.run.fallbacks.count, "a part of the specification is not the kernel's");
    gg_tally_round(&tally, &record, status);
    reword_explanation(&check->result);
    check->failed |= tally.failed;
    return tally.failed ? GG_FAIL(GG_MISBEHAVED, "%s", check->result.message.items[0]) : GG_OK;
}

static gg_status judge_results(gradgate_check *check, const gradgate_tensor *results,
                               size_t count) {
    static const gg_backend table = {.abi = GG_BACKEND_ABI,
                                     .size = sizeof table,
                                     .name = "kernel",
                                     .supports = supports,
                                     .forward = forward,
                                     .backward = backward};
    gg_specified *s = check->specified;
    GG_REQUIRE(s, "the check has no specification yet");
    GG_REQUIRE(results || !count, "the tensors are missing");
    s->results = results;
    s->result_count = count;
    gg_backend_spec spec;
    gg_device device;
    GG_TRY(gg_backend_of_table(&check->arena, &table, "", &spec));
    spec.instance = s;
    gg_device_probe(&check->arena, &spec, GG_DEFAULT_TIMEOUT, &device);
    if (spec.status != GG_OK)
        return GG_FAIL(spec.status, "%s", spec.problem);
    spec.needs_alignment = true; // a second call, on misaligned buffers, would give the same
    gg_arena arena = {0};
    bool was_incomplete = check->is_incomplete;
    check->is_incomplete = true;
    gg_status status = judge_played_back(&arena, check, &device);
    check->is_incomplete = was_incomplete || (status != GG_OK && !check->failed);
    gg_device_stop(&device);
    gg_arena_free(&arena);
    return status;
}

gradgate_status gradgate_check_results(gradgate_check *check, const gradgate_tensor *results,
                                       size_t count) {
    GG_RETURN_GUARDED(judge_results(check, results, count));
}
