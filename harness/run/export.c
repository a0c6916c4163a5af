// A case, or its gradient graph, computed on the reference and written as a recorded case.
#include "harness/run/export.h"

#include "core/formats/onnx.h"
#include "harness/case/traced.h"
#include "harness/run/record.h"
#include "reference/program/execute.h"
#include "reference/program/export.h"

static gg_status compute(gg_arena *arena, gg_value *const *values, int count,
                         gg_tensor ***results) {
    GG_TRY(gg_execute(&(gg_pass){.wanted = values, .wanted_count = count},
                      *results = GG_NEW(arena, gg_tensor *, count)));
    for (int i = 0; i < count; i++)
        gg_tensor_keep(arena, (*results)[i]);
    return GG_OK;
}

// A recording has no loss: the cotangent that the loss sends back takes its place.
static gg_status record_round(const gg_traced_case *traced, const char *folder, int round,
                              bool *has_begun) {
    gg_arena *arena = traced->arena;
    gg_model model = gg_traced_model(traced);
    gg_tensor **results, **cotangents;
    GG_TRY(compute(arena, gg_target_values(traced), traced->target_count, &results));
    GG_TRY(compute(arena, traced->cotangents, traced->outputs.count, &cotangents));
    gg_data data = {.inputs = traced->data.inputs,
                    .outputs = GG_NEW(arena, gg_datum, model.graph.output_count),
                    .output_count = model.graph.output_count};
    for (int i = 0, first = 0; i < data.output_count; first += data.outputs[i++].count) {
        const gg_value *value = gg_scope_find(traced->scope, model.graph.outputs[i].name);
        data.outputs[i] = (gg_datum){.kind = value->kind,
                                     .count = value->kind == GG_KIND_TENSOR ? 1 : value->item_count,
                                     .tensors = results + first};
    }
    for (int i = 0; i < traced->target_count; i++)
        if (traced->targets[i].source && results[i])
            GG_PUSH(arena, data.gradients.items, data.gradients.count,
                    (gg_named){traced->targets[i].name + sizeof "grad", results[i]});
    for (int i = 0; data.gradients.count && i < traced->outputs.count; i++)
        if (cotangents[i])
            GG_PUSH(arena, data.cotangents.items, data.cotangents.count,
                    (gg_named){traced->outputs.names[i], cotangents[i]});
    if (round == 0)
        GG_TRY(gg_record_model(folder, &model));
    *has_begun = true;
    return gg_record_data_set(folder, round, &model.graph, &data);
}

gg_status gg_export_recording(const gg_loaded_case *loaded, const char *folder) {
    bool has_begun = false;
    for (int round = 0; round < loaded->rounds; round++) {
        gg_arena arena = {0};
        gg_traced_case traced;
        gg_status status =
            gg_trace_case(&arena, loaded, &(gg_trace_options){.round = round}, &traced);
        if (status == GG_OK)
            status = record_round(&traced, folder, round, &has_begun);
        gg_arena_free(&arena);
        if (status != GG_OK && has_begun)
            gg_record_discard(folder);
        GG_TRY(status);
    }
    return GG_OK;
}

static gg_status export_gradients(const gg_traced_case *traced, gg_exported *exported) {
    gg_arena *arena = traced->arena;
    gg_value **inputs = NULL, **outputs = NULL;
    gg_strings names = {0};
    int input_count = 0, output_count = 0;
    for (int i = 0; i < traced->inputs.count; i++)
        GG_PUSH(arena, inputs, input_count, traced->inputs.values[i]);
    GG_PUSH(arena, inputs, input_count, traced->loss_target);
    for (int i = 0; !traced->loss && i < traced->outputs.count; i++)
        GG_PUSH(arena, inputs, input_count, traced->cotangents[i]);
    for (int i = 0; i < traced->target_count; i++)
        if (traced->targets[i].source && traced->targets[i].value) {
            GG_PUSH(arena, outputs, output_count, traced->targets[i].value);
            gg_strings_add(arena, &names, traced->targets[i].name);
        }
    GG_REQUIRE(output_count, "%s: the case has no gradients%s%s", traced->loaded->origin->place,
               traced->warnings.count ? ": " : "", gg_strings_join(arena, &traced->warnings, "; "));
    int opset = traced->loaded->model.opset > GG_GRADIENT_OPSET ? traced->loaded->model.opset
                                                                : GG_GRADIENT_OPSET;
    gg_export request = {.operations = traced->program->top,
                         .opset = opset,
                         .inputs = {inputs, input_count},
                         .outputs = {outputs, output_count},
                         .output_names = names.items};
    return gg_export_model(traced->builder, &request, exported);
}

gg_status gg_export_gradient_graph(const gg_loaded_case *loaded, const char *out) {
    gg_arena *arena = loaded->arena;
    gg_traced_case traced;
    gg_exported exported;
    GG_TRY(gg_trace_case(arena, loaded, &(gg_trace_options){0}, &traced));
    GG_TRY(export_gradients(&traced, &exported));
    if (gg_ends_with(out, ".onnx"))
        return gg_onnx_write_model(out, &exported.model);
    gg_graph *graph = &exported.model.graph;
    gg_data data = {.inputs = GG_NEW(arena, gg_datum, graph->input_count), .has_cotangents = true};
    for (int i = 0; i < graph->input_count; i++) {
        data.inputs[i] = gg_datum_of(arena, NULL);
        GG_TRY(gg_tensor_rounded(exported.inputs[i]->given, data.inputs[i].tensors));
        gg_tensor_keep(arena, data.inputs[i].tensors[0]);
    }
    gg_loaded_case plain = {.arena = arena,
                            .origin = loaded->origin,
                            .key = loaded->key,
                            .model = exported.model,
                            .model_place = "",
                            .dtype = loaded->dtype,
                            .rounds = 1,
                            .data_sets = &data};
    return gg_export_recording(&plain, out);
}
