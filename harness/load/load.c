// Loading a case, whatever its kind.
#include "harness/load/load.h"

#include "core/base/error_list.h"
#include "core/base/limit.h"
#include "core/base/map.h"
#include "core/formats/onnx.h"
#include "harness/load/case_yaml.h"
#include "reference/program/retype.h"
#include "reference/program/trace.h"

#include <math.h>

static gg_status read_by_kind(gg_loaded_case *loaded) {
    const gg_case *c = loaded->origin;
    GG_REQUIRE(!c->error || (c->text && c->text->loads_anyway), "%s", c->error);
    if (c->kind == GG_CASE_YAML)
        return gg_load_yaml_case(loaded);
    if (c->kind == GG_CASE_RECORDED)
        return gg_load_recording(loaded);
    loaded->model_place = c->path;
    if (c->memory.data)
        GG_TRY_IN(c->place, gg_onnx_parse_model(loaded->arena, c->memory, &loaded->model));
    else
        GG_TRY(gg_onnx_read_model(loaded->arena, c->path, &loaded->model));
    GG_TRY_AT(gg_check_operators(&loaded->model), "%s", c->path);
    return gg_complete_inputs(loaded);
}

static gg_status convert_in_place(gg_arena *arena, gg_tensor **tensor, gg_dtype type) {
    GG_TRY(gg_tensor_convert(*tensor, type, tensor));
    gg_tensor_keep(arena, *tensor);
    return GG_OK;
}

// Recorded results hold only while the inputs keep their values, that is, in a wider type.
static gg_status retype_data(gg_loaded_case *loaded, gg_data *data, bool exact) {
    const gg_graph *graph = &loaded->model.graph;
    for (int i = 0; i < graph->input_count; i++)
        for (int j = 0; j < data->inputs[i].count; j++)
            if (gg_is_real(graph->inputs[i].type))
                GG_TRY(convert_in_place(loaded->arena, &data->inputs[i].tensors[j],
                                        graph->inputs[i].type));
    if (!exact) {
        data->output_count = 0;
        data->gradients.count = 0;
    }
    return GG_OK;
}

static gg_status retype(gg_loaded_case *loaded, gg_dtype type) {
    gg_dtype own = loaded->dtype;
    loaded->dtype = type;
    loaded->retyped = true;
    GG_TRY(gg_retype(loaded->arena, &loaded->model, own, type));
    bool exact = type == GG_FLOAT64 || (type == GG_FLOAT32 && own != GG_FLOAT64);
    for (int i = 0; loaded->sources && i < loaded->model.graph.input_count; i++)
        loaded->sources[i].type = loaded->model.graph.inputs[i].type;
    for (int round = 0; loaded->data_sets && round < loaded->rounds; round++)
        GG_TRY(retype_data(loaded, &loaded->data_sets[round], exact));
    if (loaded->data_sets && !exact)
        gg_strings_add(
            loaded->arena, &loaded->notes,
            "the inputs were rounded, so the reference stands in for the recorded values");
    return GG_OK;
}

static gg_status check_room_to_draw(const gg_loaded_case *loaded) {
    double bytes = 0;
    for (int i = 0; loaded->sources && i < loaded->model.graph.input_count; i++)
        bytes += loaded->sources[i].idx ? 0 : (double)gg_shape_count(&loaded->sources[i].shape);
    bytes *= sizeof(gg_element);
    for (int i = 0; i < loaded->generated_count; i++)
        bytes += gg_tensor_bytes(loaded->dtype, gg_shape_count(&loaded->generated[i].shape));
    GG_TRY_AT(gg_limit_check(GG_LIMIT_MEMORY, bytes),
              "%s: its inputs and parameters alone need %.3g GiB", loaded->origin->place,
              bytes / 0x1p30);
    return GG_OK;
}

static gg_status draw_parameter(gg_loaded_case *loaded, const gg_source *source,
                                gg_tensor **tensor) {
    gg_arena *scratch = gg_arena_child(loaded->arena);
    gg_tensor *wide;
    GG_TRY(gg_source_draw(scratch, source, gg_key_name(loaded->key, "parameters"), &wide));
    GG_TRY(gg_tensor_stored(wide, tensor));
    gg_tensor_keep(loaded->arena, *tensor);
    gg_arena_free(scratch);
    return GG_OK;
}

// Last of all, since retyping decides what they are rounded to.
static gg_status draw_parameters(gg_loaded_case *loaded) {
    gg_graph *graph = &loaded->model.graph;
    gg_map sources = {0};
    for (int i = 0; i < loaded->generated_count; i++)
        gg_map_put(loaded->arena, &sources, loaded->generated[i].name, &loaded->generated[i]);
    for (int i = 0; i < graph->initializer_count; i++) {
        gg_initializer *it = &graph->initializers[i];
        gg_source *source = gg_map_get(&sources, it->name);
        if (!source)
            continue;
        source->type = it->tensor->type;
        GG_TRY(draw_parameter(loaded, source, &it->tensor));
    }
    return GG_OK;
}

static gg_loaded_case blank_case(gg_arena *arena, const gg_case *c) {
    gg_loaded_case loaded = {.arena = arena,
                             .origin = c,
                             .model_place = "",
                             .rounds = 1,
                             .training = gg_training_defaults(),
                             .recorded_rtol = NAN,
                             .recorded_atol = NAN};
    for (int i = 0; i < c->dims.count; i++)
        gg_dims_set(arena, &loaded.dims, c->dims.items[i].name, c->dims.items[i].size);
    return loaded;
}

void gg_take_given_input(const gg_loaded_case *loaded, gg_source *source) {
    const gg_tensor *given = gg_named_find(&loaded->given, source->name);
    if (given)
        *source = (gg_source){.name = source->name,
                              .place = source->place,
                              .type = source->type,
                              .has_shape = true,
                              .shape = given->shape,
                              .fill = GG_FILL_DATA,
                              .data = given};
}

static gg_status check_given_inputs(const gg_loaded_case *loaded) {
    const gg_graph *graph = &loaded->model.graph;
    GG_REQUIRE(!loaded->given.count || !loaded->data_sets,
               "a recording's values are for its own inputs, so it takes no others");
    for (int k = 0; k < loaded->given.count; k++) {
        gg_suggestion nearest = {.word = loaded->given.items[k].name};
        int i = 0;
        for (; i < graph->input_count && !gg_equal(graph->inputs[i].name, nearest.word); i++)
            gg_suggestion_offer(&nearest, graph->inputs[i].name);
        GG_REQUIRE(i < graph->input_count, "the case has no input '%s'%s", nearest.word,
                   gg_suggestion_text(&nearest));
    }
    return GG_OK;
}

gg_status gg_case_load(gg_arena *arena, const gg_case *c, const gg_load_options *options,
                       gg_loaded_case *loaded) {
    *loaded = blank_case(arena, c);
    loaded->key = gg_case_key(c, options->seed);
    for (int i = 0; options->dims && i < options->dims->count; i++)
        gg_dims_set(arena, &loaded->dims, options->dims->items[i].name,
                    options->dims->items[i].size);
    for (const gg_named *x = options->inputs.items;
         x < options->inputs.items + options->inputs.count; x++)
        GG_PUSH(arena, loaded->given.items, loaded->given.count,
                (gg_named){gg_text_copy(arena, x->name),
                           gg_tensor_keep(arena, gg_tensor_retain(x->tensor))});
    gg_error_list errors = {0};
    if (c->error)
        gg_error_list_add(&errors, GG_FAIL(GG_INVALID, "%s", c->error));
    if (gg_error_list_add(&errors, read_by_kind(loaded)))
        gg_error_list_add(&errors, gg_select_gradients(loaded));
    gg_error_list_add(
        &errors, gg_rules_read(arena, gg_case_yaml(c, "tolerance"), GG_RULE_CASE, &loaded->rules));
    gg_error_list_add(&errors, gg_training_read(loaded));
    GG_TRY(gg_error_list_report(&errors));
    GG_TRY_IN(c->place, check_given_inputs(loaded));
    if (options->with_eval)
        GG_TRY(gg_eval_data_read(loaded));
    if (options->no_grad) {
        loaded->differentiated.count = 0;
        loaded->no_grad_place = NULL;
    }
    loaded->dtype = gg_model_type(&loaded->model);
    if (options->dtype && options->dtype != loaded->dtype)
        GG_TRY_AT(retype(loaded, options->dtype), "%s", c->place);
    GG_TRY(check_room_to_draw(loaded));
    return draw_parameters(loaded);
}

typedef struct {
    gg_arena *arena;
    const gg_strings *operators;
    bool found;
} operator_search;

static gg_status look_for_operator(gg_node *node, void *context) {
    operator_search *search = context;
    search->found |= gg_any_glob_matches(search->operators, node->op_type) ||
                     gg_any_glob_matches(search->operators, gg_node_operator(search->arena, node));
    return GG_OK;
}

bool gg_case_holds(const gg_case *c, const gg_strings *operators) {
    gg_arena arena = {0};
    gg_loaded_case loaded = blank_case(&arena, c);
    operator_search search = {.arena = &arena, .operators = operators};
    if (c->error || (read_by_kind(&loaded) != GG_OK && (c->text || !loaded.model.graph.node_count)))
        search.found = true;
    gg_model_visit(&loaded.model, look_for_operator, &search);
    gg_arena_free(&arena);
    return search.found;
}
