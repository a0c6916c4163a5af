// The shapes and the data of matrix products.
#include "reference/fuzz/products.h"

#include <math.h>

static gg_fuzz_product pick_sizes(gg_fuzz *f) {
    gg_fuzz_product p;
    p.rows = gg_pick_size(f, "rows");
    p.depth = gg_pick_size(f, "depth");
    p.columns = gg_pick_size(f, "columns");
    return p;
}

static void append(gg_shape *shape, int64_t size) {
    shape->dim[shape->rank++] = size;
}

gg_fuzz_product gg_pick_product(gg_fuzz *f, bool with_vectors) {
    enum { NONE, BOTH, LEFT, RIGHT, TWO_AXES, CROSSED };
    int stack = gg_pick_index(f, "stack", "none|both|on the left|on the right|two axes|broadcast");
    int64_t batch = stack == NONE ? 1 : gg_pick_size(f, "batch");
    int64_t outer = stack >= TWO_AXES ? gg_pick_count(f, "outer batch") : 1;
    gg_fuzz_product p = pick_sizes(f);
    p.y = stack >= TWO_AXES ? GG_SHAPE(outer, batch) : stack ? GG_SHAPE(batch) : GG_SCALAR_SHAPE;
    p.a = stack == CROSSED ? GG_SHAPE(outer, 1) : stack == RIGHT ? GG_SCALAR_SHAPE : p.y;
    p.b = stack == CROSSED ? GG_SHAPE(batch) : stack == LEFT ? GG_SCALAR_SHAPE : p.y;
    if (!with_vectors || p.a.rank || p.rows != 1 || !gg_pick_flag(f, "a vector on the left")) {
        append(&p.a, p.rows);
        append(&p.y, p.rows);
    }
    append(&p.a, p.depth);
    append(&p.b, p.depth);
    if (!with_vectors || p.b.rank > 1 || p.columns != 1 ||
        !gg_pick_flag(f, "a vector on the right")) {
        append(&p.b, p.columns);
        append(&p.y, p.columns);
    }
    gg_fuzz_spend(f, (double)(outer * batch) * (double)p.rows * (double)(p.depth * p.columns));
    return p;
}

gg_fuzz_product gg_pick_gemm(gg_fuzz *f) {
    gg_fuzz_product p = pick_sizes(f);
    p.a =
        gg_fuzz_attribute(f, "transA") != 0 ? GG_SHAPE(p.depth, p.rows) : GG_SHAPE(p.rows, p.depth);
    p.b = gg_fuzz_attribute(f, "transB") != 0 ? GG_SHAPE(p.columns, p.depth)
                                              : GG_SHAPE(p.depth, p.columns);
    p.y = GG_SHAPE(p.rows, p.columns);
    gg_fuzz_spend(f, (double)p.rows * (double)(p.depth * p.columns));
    return p;
}

void gg_fuzz_factors(gg_fuzz *f, gg_fuzz_tensor *a, gg_fuzz_tensor *b) {
    if (!gg_is_real(a->type))
        return;
    const char *terms =
        gg_pick_rarely(f, "terms", "plain|huge and cancelling|large and cancelling", 6);
    if (gg_equal(terms, "plain"))
        return;
    a->fill = "cancelling";
    b->fill = gg_starts_with(terms, "huge") ? "16" : "{uniform: [0.99, 1.01]}";
}

gg_fuzz_tensor *gg_fuzz_weights(gg_fuzz *f, const char *name, gg_shape shape, int64_t depth) {
    gg_fuzz_tensor *weights = gg_fuzz_input(f, name, shape, NULL);
    weights->fill = gg_format(f->arena, "{normal: [0, %.2g]}", 1 / sqrt(fmax((double)depth, 1)));
    return weights;
}

gg_fuzz_product gg_pick_layer(gg_fuzz *f) {
    gg_fuzz_product p;
    int64_t batch = gg_pick_flag(f, "a batch") ? gg_pick_count(f, "batch") : 0;
    p.rows = gg_pick_count(f, "rows");
    p.depth = gg_pick_count(f, "depth");
    p.columns = gg_pick_count(f, "columns");
    p.a = p.y = batch ? GG_SHAPE(batch, p.rows) : GG_SHAPE(p.rows);
    p.b = GG_SHAPE(p.depth, p.columns);
    gg_fuzz_spend(f, (double)gg_shape_count(&p.a) * (double)(p.depth * p.columns));
    append(&p.a, p.depth);
    append(&p.y, p.columns);
    return p;
}

void gg_fuzz_spend_on_steps(gg_fuzz *f, int64_t steps) {
    gg_fuzz_spend(f, (double)steps * (6144 + 16 * (double)steps));
}
