// A graph is a few steps, each on the result of the one before or of an earlier one.
#include "harness/run/fuzz/graphs/kit.h"

enum { MOST_STEPS = 4 };

static const gg_graph_step *pick_step(gg_fuzz *f, bool is_free) {
    const gg_graph_step *families[] = {gg_rewrite_steps, gg_layer_steps, gg_formula_steps};
    gg_strings names = {0};
    gg_strings_add(f->arena, &names, "nothing");
    for (int i = 0; i < GG_COUNT(families); i++)
        for (const gg_graph_step *step = families[i]; step->name; step++)
            gg_strings_add(f->arena, &names, step->name);
    const char *name = gg_pick_if(f, "step", gg_strings_join(f->arena, &names, "|"), is_free);
    for (int i = 0; i < GG_COUNT(families); i++)
        for (const gg_graph_step *step = families[i]; step->name; step++)
            if (gg_equal(step->name, name))
                return step;
    return NULL;
}

static bool can_go_on(const gg_fuzz *f, const gg_fuzz_tensor *x) {
    return f->builder.status == GG_OK && (!x->value || x->value->kind == GG_KIND_TENSOR) &&
           x->type == f->real && x->shape.rank >= 1 && x->shape.rank <= 5 &&
           gg_shape_count(&x->shape);
}

// A fusion must keep a value that is wanted outside it.
static void expose_a_value(gg_fuzz *f, int first_node) {
    if (f->node_count - first_node > 1 && gg_pick_rare_flag(f, "an inner value as an output", 4))
        f->nodes[gg_fuzz_random(f, "exposed", 0, first_node, f->node_count - 2)]
            .outputs.items[0]
            ->is_output = true;
}

static gg_fuzz_tensor *add_step(gg_fuzz *f, const gg_graph_step *step, gg_fuzz_tensor *x) {
    int first_node = f->node_count;
    gg_fuzz_tensor *y = step->add(f, x);
    if (!can_go_on(f, y))
        return x;
    expose_a_value(f, first_node);
    if (gg_shape_equal(&y->shape, &x->shape) && gg_pick_rare_flag(f, "a residual", 2))
        y = gg_step_either_way(f, "Add", y, x);
    return y;
}

// What is drawn here knows no data, so nothing can follow a shape that depends on it.
static gg_fuzz_tensor *start_with(gg_fuzz *f, const gg_op *op) {
    unsigned types = gg_fuzz_types_of(op);
    f->type = types & GG_TYPE_BIT(f->real) ? f->real : gg_pick_type(f, "its type", types);
    f->opset = MAX(f->opset, op->domain ? 0 : op->versions[0]);
    f->opset = op->fuzz_until ? MIN(f->opset, op->fuzz_until - 1) : f->opset;
    gg_fuzz_tensor *y = gg_fuzz_operator(f, op, NULL);
    f->type = f->real;
    for (int i = 0; i < f->tensors.count; i++) {
        gg_fuzz_tensor *t = f->tensors.items[i];
        t->is_constant |= t->is_shaping && t->values;
        if (t->is_shaping && !t->values)
            return NULL;
    }
    bool is_number = f->builder.status == GG_OK && y->value->kind == GG_KIND_TENSOR &&
                     GG_TYPE_BIT(y->type) & (GG_NUMBERS | GG_BOOLEANS);
    return !is_number || f->opset < 13 ? NULL
           : y->type == f->real        ? y
                                       : gg_step_cast(f, y, f->real);
}

static gg_fuzz_tensor *pick_start(gg_fuzz *f, const gg_fuzz_subject *subject) {
    gg_strings starts = {0};
    gg_strings_add(f->arena, &starts, "an input");
    for (int i = 0; i < subject->wanted_count; i++)
        gg_strings_add(f->arena, &starts, gg_op_full_name(f->arena, subject->wanted[i]));
    int start = gg_pick_index(f, "start", gg_strings_join(f->arena, &starts, "|"));
    if (start)
        return start_with(f, subject->wanted[start - 1]);
    static const gg_fills tame = {"default|exact|some_zeros|{normal: [0, 4]}|{normal: [3, "
                                  "1]}|{normal: [-3, 1]}|{normal: [0, 0.01]}"};
    return gg_fuzz_tensor_of(f, "x", f->real, gg_pick_filled_shape(f, 1, 4), &tame);
}

static bool holds_a_wanted_operator(const gg_fuzz *f, const gg_fuzz_subject *subject) {
    for (int i = 0; i < f->node_count; i++)
        for (int k = 0; k < subject->wanted_count; k++)
            if (gg_op_named(f->nodes[i].node.domain, f->nodes[i].node.op_type) ==
                subject->wanted[k])
                return true;
    return !subject->wanted_count;
}

// Many operators take bfloat16 only since opset 22.
void gg_fuzz_graph(gg_fuzz *f, const gg_fuzz_subject *subject) {
    f->opset = (int)gg_pick_int(f, "opset", f->real == GG_BFLOAT16 ? "22|23" : "22|13|17|18|23");
    gg_fuzz_tensor *x = pick_start(f, subject), *before = x;
    int64_t steps = gg_fuzz_random(f, "steps", 0, 1, MOST_STEPS);
    for (f->step = 1; x && f->step <= MOST_STEPS && can_go_on(f, x); f->step++) {
        const gg_graph_step *step = pick_step(f, f->step <= steps);
        if (!step)
            continue;
        bool forks = before != x && gg_pick_rare_flag(f, "a shared input", 3);
        before = forks ? before : x;
        x = add_step(f, step, before);
    }
    f->step = 0;
    if (f->coverage && !holds_a_wanted_operator(f, subject))
        gg_fuzz_refuse(f, "no graph holds an operator of --op");
}
