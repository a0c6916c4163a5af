// GroupedMatMul: output[m, i] = input[m] weights[g] + bias[g], with g = group_indices[m, i].
#include "reference/fuzz/lookups.h"
#include "reference/fuzz/products.h"
#include "reference/kernels/kit.h"

enum { INPUT, WEIGHTS, INDICES, BIAS };

// A negative index does not count from the end. Indices that other nodes compute cannot be checked.
static gg_status check_indices(const gg_value *indices, int64_t groups) {
    const gg_tensor *known = indices->given ? indices->given : indices->known;
    for (int64_t i = 0; known && i < known->count; i++)
        GG_REQUIRE(known->integer[i] >= 0 && known->integer[i] < groups,
                   "'group_indices' holds %" PRId64 ", but there are %" PRId64 " groups",
                   known->integer[i], groups);
    return GG_OK;
}

// Every row meets every group, and then picks its results. Picking the weights instead would copy a
// whole matrix for each row.
static gg_status grouped_mat_mul_expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(gg_require_rank(e->call, INPUT, 2));
    GG_TRY(gg_require_rank(e->call, WEIGHTS, 3));
    GG_TRY(gg_require_rank(e->call, INDICES, 2));
    bool flip = gg_int(e->call, "transB");
    gg_value *weights = e->x[WEIGHTS];
    int64_t rows = e->x[INPUT]->shape.dim[0], picks = e->x[INDICES]->shape.dim[1];
    int64_t groups = weights->shape.dim[0], columns = weights->shape.dim[2 - flip];
    GG_TRY(gg_require_shape(e->call, INPUT, &GG_SHAPE(rows, weights->shape.dim[1 + flip])));
    GG_TRY(gg_require_shape(e->call, INDICES, &GG_SHAPE(rows, picks)));
    GG_TRY(gg_require_shape(e->call, BIAS, &GG_SHAPE(groups, columns)));
    GG_TRY(check_indices(e->x[INDICES], groups));

    gg_value *products =
        gg_binary(b, "MatMul", e->x[INPUT], flip ? gg_swap_axes(b, weights, 1, 2) : weights);
    gg_value *all = gg_add(b, gg_swap_axes(b, products, 0, 1), e->x[BIAS]);
    gg_value *tuples =
        gg_reshape(b, gg_cast(b, e->x[INDICES], GG_INT64), &GG_SHAPE(rows, picks, 1));
    e->y[0] = gg_emit(b, "GatherND", GG_IN(all, tuples), GG_WITH(GG_AN_INT("batch_dims", 1)));
    return GG_OK;
}

static void grouped_mat_mul_fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_gemm(f);
    int64_t groups = gg_pick_count(f, "groups"),
            picks = gg_pick_int(f, "groups for a row", "1|2|3|8");
    gg_fuzz_input(f, "input", p.a, &gg_summed_values);
    gg_fuzz_input(f, "weights", GG_SHAPE(groups, p.b.dim[0], p.b.dim[1]), &gg_summed_values);
    gg_fuzz_indices_of(f, "group_indices", GG_INT64, GG_SHAPE(p.rows, picks), groups);
    if (gg_fuzz_wants(f, "bias"))
        gg_fuzz_input(f, "bias", GG_SHAPE(groups, p.columns), &gg_moderate_values);
    gg_fuzz_spend(f, (double)(groups * p.rows) * (double)(p.depth * p.columns));
}

const gg_op gg_op_grouped_mat_mul = {
    .name = "GroupedMatMul",
    .versions = {29},
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T},
               {"weights", GG_T},
               {"group_indices", GG_INDEX},
               {"bias", GG_T | GG_OPTIONAL}},
    .attributes = {{"transB", GG_INT}},
    .expand = grouped_mat_mul_expand,
    .fuzz = grouped_mat_mul_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
