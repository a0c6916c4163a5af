// A gradient that some shipped case takes of an operator's input is taken in both half types too.
#include "tests/support/support.h"

#include "core/base/map.h"
#include "harness/case/traced.h"
#include "harness/load/case_yaml.h"
#include "harness/load/load.h"
#include "tests/harness/op_names.h"

typedef struct {
    gg_strings names; // "Conv B"
    gg_map types;     // by name: a set
} gradients;

static void note(gradients *found, const gg_operation *node, int input) {
    gg_arena *arena = gg_test_arena();
    const gg_formal *formal = gg_op_formal(node->call.op, node->call.version, input);
    const char *name = gg_format(arena, "%s %s", full_name(node->call.op), formal->name);
    if (!gg_map_get(&found->types, name)) {
        gg_strings_add(arena, &found->names, name);
        gg_map_put(arena, &found->types, name, GG_NEW(arena, unsigned, 1));
    }
    // An input whose type is fixed still has a gradient in a kernel of a half type.
    *(unsigned *)gg_map_get(&found->types, name) |=
        GG_TYPE_BIT(node->inputs[input]->type) |
        (node->outputs[0] ? GG_TYPE_BIT(node->outputs[0]->type) : 0);
}

static void note_case(gradients *found, const gg_case *c, gg_dtype type) {
    gg_arena arena = {0};
    gg_loaded_case loaded;
    gg_traced_case traced;
    GG_ASSERT_OK(gg_case_load(&arena, c, &(gg_load_options){type, c->seed}, &loaded));
    GG_ASSERT_OK(gg_trace_case(&arena, &loaded, &(gg_trace_options){0}, &traced));
    const gg_operation *node = traced.model_operations ? traced.program->top.items[0] : NULL;
    // The specification gives the optimizers no half type.
    bool counts = node && node->backward && !node->call.emitted &&
                  !gg_equal(node->call.op->domain, "ai.onnx.preview.training") &&
                  gg_equal(node->call.op->name, loaded.model.graph.nodes[0].op_type);
    for (int i = 0; counts && i < node->input_count; i++)
        if (node->backward->outputs[i] && gg_shape_count(&node->inputs[i]->shape))
            note(found, node, i);
    gg_arena_free(&arena);
}

Test(half_gradients, every_gradient_of_every_operator_runs_in_float16_and_bfloat16) {
    gg_strings paths = {(const char *[]){GG_SOURCE_DIR "/cases/ops", GG_SOURCE_DIR "/cases/hard"},
                        2};
    gg_cases cases;
    gradients found = {0};
    GG_ASSERT_OK(gg_cases_find(gg_test_arena(), &paths, &(gg_dims){0}, &cases));
    for (const gg_case *c = cases.items; c < cases.items + cases.count; c++)
        for (int t = 0; gg_case_yaml(c, "op") && (t == 0 || t < c->dtype_count); t++)
            note_case(&found, c, c->dtype_count ? c->dtypes[t] : GG_NO_TYPE);
    cr_assert_gt(found.names.count, 200);
    for (int i = 0; i < found.names.count; i++) {
        unsigned types = *(unsigned *)gg_map_get(&found.types, found.names.items[i]);
        cr_expect(types & GG_TYPE_BIT(GG_FLOAT16) && types & GG_TYPE_BIT(GG_BFLOAT16),
                  "%s has no gradient in one of the half types", found.names.items[i]);
    }
}
