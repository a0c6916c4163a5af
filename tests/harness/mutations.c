// A shipped case with one integer or one shape changed is refused or runs, and never crashes.
// With --verbose, the last case that is logged is the one that crashed.
#include "tests/harness/op_cases.h"

#include "reference/program/bound.h"
#include "reference/program/execute.h"

#include <stdlib.h>

enum { MUTANTS_OF_A_CASE = 16 };

// The things that can be changed, and the stream of choices among them.
typedef struct {
    gg_arena *arena;
    gg_attribute **attributes;
    gg_tensor ***tensors;
    int attribute_count, tensor_count;
    gg_key key;
    int64_t draws;
} mutator;

static int64_t choose(mutator *m, int64_t count) {
    return gg_random_integer(m->key, m->draws++, 0, count - 1);
}

static int64_t other_integer(mutator *m, int64_t x) {
    int64_t above = (int64_t)((uint64_t)x + 1), below = (int64_t)((uint64_t)x - 1);
    int64_t others[] = {0, -1, above, below, INT32_MAX, INT64_C(1) << 62, INT64_MAX, INT64_MIN};
    return others[choose(m, GG_COUNT(others))];
}

static gg_shape other_shape(mutator *m, gg_shape shape) {
    int64_t way = shape.rank ? choose(m, 6) : 0;
    int64_t *size = &shape.dim[shape.rank ? choose(m, shape.rank) : 0];
    if (way == 0 && shape.rank < GG_MAX_RANK)
        shape.dim[shape.rank++] = choose(m, 3);
    else if (way == 1)
        shape.rank--;
    else
        *size = way == 2   ? 0
                : way == 3 ? *size + 1
                : way == 4 ? *size - 1
                           : other_integer(m, *size);
    return shape;
}

static void mutate_attribute(mutator *m, gg_attribute *attribute) {
    int64_t *ints = gg_arena_copy(m->arena, attribute->ints, attribute->count, sizeof *ints);
    int64_t at = choose(m, attribute->count);
    if (attribute->type == GG_INT_LIST && choose(m, 8) == 0)
        attribute->count = at;
    else
        ints[at] = other_integer(m, ints[at]);
    attribute->ints = ints;
}

// Many attributes became int64 inputs, so the elements of those are changed too.
static gg_status mutate_tensor(mutator *m, gg_tensor **tensor) {
    const gg_tensor *old = *tensor;
    bool element = old->type == GG_INT64 && old->count && choose(m, 3);
    gg_shape shape = element ? old->shape : other_shape(m, old->shape);
    GG_TRY(gg_shape_check(&shape));
    GG_TRY(gg_tensor_create_in(m->arena, old->type, &shape, tensor));
    for (int64_t i = 0; old->count && i < (*tensor)->count; i++)
        (*tensor)->elements[i] = gg_tensor_element(old, i % old->count);
    if (element) {
        int64_t *integer = &(*tensor)->integer[choose(m, old->count)];
        *integer = other_integer(m, *integer);
    }
    return GG_OK;
}

static gg_status list_attributes(gg_node *node, void *context) {
    mutator *m = context;
    for (int i = 0; i < node->attribute_count; i++)
        if (node->attributes[i].ints && node->attributes[i].count)
            GG_PUSH(m->arena, m->attributes, m->attribute_count, &node->attributes[i]);
    return GG_OK;
}

static gg_status mutate(gg_loaded_case *loaded, gg_key key) {
    mutator m = {loaded->arena, .key = key};
    gg_graph *graph = &loaded->model.graph;
    gg_data *data = GG_NEW(m.arena, gg_data, 1);
    GG_ASSERT_OK(gg_draw_round(m.arena, loaded, 0, data));
    loaded->data_sets = data;
    for (int i = 0; i < graph->input_count; i++) {
        graph->inputs[i].has_shape = false;
        GG_PUSH(m.arena, m.tensors, m.tensor_count, data->inputs[i].tensors);
    }
    for (int i = 0; i < graph->initializer_count; i++)
        GG_PUSH(m.arena, m.tensors, m.tensor_count, &graph->initializers[i].tensor);
    gg_model_visit(&loaded->model, list_attributes, &m);
    if (!m.attribute_count && !m.tensor_count)
        return GG_OK;
    int64_t choice = choose(&m, m.tensor_count + m.attribute_count);
    if (choice < m.tensor_count)
        return mutate_tensor(&m, m.tensors[choice]);
    mutate_attribute(&m, m.attributes[choice - m.tensor_count]);
    return GG_OK;
}

static gg_status ask_bound_and_kinks(void *context, const gg_operation *kernel, gg_call *call) {
    (void)context;
    (void)kernel;
    if (call->op->kink_distance)
        call->op->kink_distance(call);
    return call->op->bound ? gg_bound_scales(call, &(gg_tensor **){0}) : GG_OK;
}

static gg_status run_mutant(gg_arena *arena, const gg_case *c, int number) {
    gg_loaded_case loaded = load_case(arena, c);
    gg_traced_case traced;
    gg_error_set("%s", "");
    GG_TRY(mutate(&loaded, gg_key_number(loaded.key, (uint64_t)number)));
    GG_TRY(gg_trace_case(arena, &loaded, &(gg_trace_options){0}, &traced));
    gg_tensor **results = GG_NEW(arena, gg_tensor *, traced.target_count);
    GG_TRY(gg_execute(&(gg_pass){.wanted = gg_target_values(&traced),
                                 .wanted_count = traced.target_count,
                                 .adjust = ask_bound_and_kinks},
                      results));
    gg_tensors_release(results, traced.target_count);
    return GG_OK;
}

Test(mutations, are_refused_with_a_message_or_run) {
    setenv("GRADGATE_MAX_MEMORY", "100000000", 1);
    gg_cases cases = shipped_op_cases();
    int ran = 0, refused = 0;
    for (int i = 0; i < cases.count; i++) {
        cr_log_info("%s", cases.items[i].name);
        for (int number = 0; number < MUTANTS_OF_A_CASE; number++) {
            gg_arena arena = {0};
            if (run_mutant(&arena, &cases.items[i], number) == GG_OK)
                ran++;
            else if (gg_error_message()[0])
                refused++;
            else
                cr_expect_fail("%s was refused without a message", cases.items[i].name);
            gg_arena_free(&arena);
        }
    }
    cr_expect(ran > cases.count / 2 && refused > cases.count / 2, "%d ran, %d were refused", ran,
              refused);
}
