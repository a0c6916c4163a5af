// ScatterElements, its old name Scatter, and ScatterND: a copy of the data in which updates
// replace the elements that they index, or are combined with them.
#include "reference/fuzz/rows.h"
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

typedef enum { REPLACE, ADD, MUL, MAXIMUM, MINIMUM, MEAN } reduction;
static const char *const reduction_names[] = {"none", "add", "mul", "max", "min", "mean"};

typedef struct {
    bool by_tuples;
    int axis;
    reduction how;
} scatter_plan;

static gg_status finish_shape(gg_call *call, const gg_shape *listing) {
    scatter_plan *plan = call->plan;
    for (int how = 0; how < GG_COUNT(reduction_names); how++)
        if (gg_is(call, "reduction", reduction_names[how]))
            plan->how = (reduction)how;
    GG_REQUIRE(plan->how != MEAN || call->in[0]->type != GG_BOOL, "booleans have no mean");
    GG_REQUIRE(gg_shape_equal(&call->in[2]->shape, listing),
               "the updates have shape %s, but the indices call for %s",
               GG_SHAPE_TEXT(&call->in[2]->shape), GG_SHAPE_TEXT(listing));
    return gg_shape_like_input(call);
}

static gg_status scatter_elements_shape(gg_call *call) {
    scatter_plan *plan = GG_PLAN(call, scatter_plan);
    GG_TRY(gg_axis(gg_int(call, "axis"), call->in[0]->shape.rank, &plan->axis));
    GG_TRY(gg_check_element_indices(&call->in[0]->shape, plan->axis, &call->in[1]->shape));
    return finish_shape(call, &call->in[1]->shape);
}

static gg_status scatter_nd_shape(gg_call *call) {
    GG_PLAN(call, scatter_plan)->by_tuples = true;
    gg_shape listing;
    GG_TRY(gg_tuple_listing_shape(&call->in[0]->shape, 0, &call->in[1]->shape, &listing));
    return finish_shape(call, &listing);
}

static gg_status find_runs(const gg_call *call, gg_runs *runs) {
    const scatter_plan *plan = call->plan;
    const gg_shape *data = &call->in[0]->shape;
    return plan->by_tuples ? gg_runs_of_tuples(call->arena, data, 0, call->in[1], runs)
                           : gg_runs_of_elements(call->arena, data, plan->axis, call->in[1], runs);
}

// A NaN wins a maximum and a minimum; the specification leaves that open.
static double combine_reals(reduction how, double old, double update) {
    if (how == ADD || how == MUL)
        return how == ADD ? old + update : old * update;
    return isnan(update) || (how == MAXIMUM ? update > old : update < old) ? update : old;
}

// The sum of booleans is their maximum.
static gg_element combine_integers(reduction how, gg_dtype type, gg_element old,
                                   gg_element update) {
    uint64_t a = (uint64_t)old.integer, b = (uint64_t)update.integer;
    if (how == MUL || (how == ADD && type != GG_BOOL))
        return (gg_element){.integer = (int64_t)(how == ADD ? a + b : a * b)};
    return gg_order(type, update, old) == (how == MINIMUM ? GG_LESS : GG_GREATER) ? update : old;
}

// The terms of each element: its own value, and its updates.
static int64_t *count_terms(const gg_call *call, const gg_runs *runs) {
    int64_t *terms = GG_NEW(call->arena, int64_t, call->in[0]->count);
    for (int64_t i = 0; i < call->in[0]->count; i++)
        terms[i] = 1;
    for (int64_t i = 0; i < call->in[2]->count; i++)
        terms[gg_run_target(runs, i)]++;
    return terms;
}

// floor(x / n), as bits. What is left over, from 0 to n - 1, is added to `rest`.
static uint64_t divide_down(gg_dtype type, int64_t x, int64_t n, int64_t *rest) {
    uint64_t quotient =
        type == GG_UINT64 ? (uint64_t)x / (uint64_t)n : (uint64_t)(x / n - (x % n < 0));
    *rest += (int64_t)((uint64_t)x - quotient * (uint64_t)n);
    return quotient;
}

// Rounds down. Quotients and remainders are summed apart, so that no sum overflows.
static void integer_mean(const gg_call *call, const gg_runs *runs, gg_tensor *y) {
    int64_t *terms = count_terms(call, runs), *rests = GG_NEW(call->arena, int64_t, y->count);
    uint64_t *sums = GG_NEW(call->arena, uint64_t, y->count);
    for (int64_t i = 0; i < call->in[2]->count; i++) {
        int64_t at = gg_run_target(runs, i);
        sums[at] += divide_down(y->type, call->in[2]->integer[i], terms[at], &rests[at]);
    }
    for (int64_t i = 0; i < y->count; i++) {
        sums[i] += divide_down(y->type, y->integer[i], terms[i], &rests[i]);
        y->integer[i] = (int64_t)(sums[i] + (uint64_t)(rests[i] / terms[i]));
    }
}

static gg_status scatter_forward(gg_call *call) {
    reduction how = ((const scatter_plan *)call->plan)->how;
    gg_tensor *y = call->out[0];
    gg_runs runs;
    GG_TRY(find_runs(call, &runs));
    memcpy(y->elements, call->in[0]->elements, (size_t)y->count * sizeof(gg_element));
    bool floating = gg_is_floating(y->type);
    if (how == MEAN && !floating) {
        integer_mean(call, &runs, y);
        return GG_OK;
    }
    for (int64_t run = 0; run < runs.count; run++) {
        const gg_element *updates = call->in[2]->elements + run * runs.length;
        gg_element *to = y->elements + runs.start[run];
        for (int64_t i = 0; i < runs.length; i++)
            if (how == REPLACE)
                to[i] = updates[i];
            else if (floating)
                to[i].real = combine_reals(how == MEAN ? ADD : how, to[i].real, updates[i].real);
            else
                to[i] = combine_integers(how, y->type, to[i], updates[i]);
    }
    const int64_t *terms = how == MEAN ? count_terms(call, &runs) : NULL;
    for (int64_t i = 0; terms && i < y->count; i++)
        y->real[i] /= (double)terms[i];
    return GG_OK;
}

// Which of two different updates replaces an element is left open.
static void open_conflicts(const gg_call *call, const gg_runs *runs, gg_tensor *scale) {
    const gg_tensor *updates = call->in[2], *y = call->out[0];
    for (int64_t i = 0; i < updates->count; i++) {
        int64_t target = gg_run_target(runs, i);
        if (updates->integer[i] != y->integer[target])
            scale->real[target] = INFINITY;
    }
}

// With K terms in an element, a sum has sum |term| + sqrt(K) |y|, and a product sqrt(K) |y|. A
// mean's terms are divided by K.
static gg_status scatter_bound(const gg_call *call, gg_tensor **scale) {
    reduction how = ((const scatter_plan *)call->plan)->how;
    const gg_tensor *data = call->in[0], *updates = call->in[2], *y = call->out[0];
    gg_runs runs;
    GG_TRY(find_runs(call, &runs));
    if (how == REPLACE)
        open_conflicts(call, &runs, scale[0]);
    bool compares = how == MAXIMUM || how == MINIMUM;
    for (int64_t i = 0; compares && gg_is_floating(y->type) && i < y->count; i++)
        scale[0]->real[i] = isnan(y->real[i]) ? INFINITY : 0;
    if (how == REPLACE || compares || !gg_is_floating(y->type))
        return GG_OK;
    double *s = scale[0]->real;
    const int64_t *terms = count_terms(call, &runs);
    for (int64_t i = 0; how != MUL && i < updates->count; i++)
        s[gg_run_target(&runs, i)] += fabs(updates->real[i]);
    for (int64_t i = 0; i < y->count; i++) {
        double count = (double)terms[i];
        double sizes = how == MUL ? 0 : (s[i] + fabs(data->real[i])) / (how == MEAN ? count : 1);
        s[i] = count > 1 && isfinite(y->real[i]) ? sizes + sqrt(count) * fabs(y->real[i]) : 0;
    }
    return GG_OK;
}

// The node's own indexing, on other tensors.
static gg_value *scatter(gg_builder *b, const gg_backward *g, gg_value *data, gg_value *updates,
                         reduction how) {
    const scatter_plan *plan = g->call->plan;
    return gg_emit(b, plan->by_tuples ? "ScatterND" : "ScatterElements",
                   GG_IN(data, g->x[1], updates),
                   GG_WITH(gg_same(g->call, "axis"), GG_A_TEXT("reduction", reduction_names[how])));
}

static gg_value *gather(gg_builder *b, const gg_backward *g, gg_value *data) {
    const scatter_plan *plan = g->call->plan;
    return gg_emit(b, plan->by_tuples ? "GatherND" : "GatherElements", GG_IN(data, g->x[1]),
                   GG_WITH(gg_same(g->call, "axis")));
}

// An update's gradient is dy times the other factors: 0 if one of the other updates is 0, else the
// product without any zero update, divided by this one.
static gg_value *factor_gradient(gg_builder *b, const gg_backward *g) {
    gg_value *data = g->x[0], *updates = g->x[2], *is_zero = gg_test(b, updates, "Equal", 0);
    gg_value *factors = gg_where(b, is_zero, gg_like(b, data, 1), updates);
    gg_value *product = gather(b, g, scatter(b, g, gg_mul(b, g->dy[0], data), factors, MUL));
    gg_value *own_zeros = gg_cast(b, is_zero, data->type);
    gg_value *all_zeros = gather(b, g, scatter(b, g, gg_zeros_like(b, data), own_zeros, ADD));
    gg_value *vanishes = gg_binary(b, "Greater", all_zeros, own_zeros);
    return gg_where(b, vanishes, gg_like(b, data, 0), gg_div(b, product, factors));
}

// Those that equal the result share its cotangent equally. None equals a NaN, so there all get NaN.
static void extreme_gradient(gg_builder *b, gg_backward *g) {
    gg_value *data = g->x[0];
    gg_value *data_wins = gg_binary(b, "Equal", data, g->y[0]);
    gg_value *update_wins = gg_binary(b, "Equal", g->x[2], gather(b, g, g->y[0]));
    gg_value *dy = gg_widen(b, g->dy[0]), *data_count = gg_cast(b, data_wins, dy->type);
    gg_value *winners = scatter(b, g, data_count, gg_cast(b, update_wins, dy->type), ADD);
    gg_value *share = gg_cast(b, gg_div(b, dy, winners), data->type);
    if (g->wants[0])
        g->dx[0] = gg_mul(b, gg_cast(b, data_wins, data->type), share);
    if (g->wants[2])
        g->dx[2] = gg_mul(b, gg_cast(b, update_wins, data->type), gather(b, g, share));
}

// dy / K, with K counted in a type that can hold it.
static gg_value *mean_share(gg_builder *b, const gg_backward *g) {
    gg_value *dy = gg_widen(b, g->dy[0]);
    gg_value *terms = scatter(b, g, gg_filled(b, dy->type, &dy->shape, 1),
                              gg_filled(b, dy->type, &g->x[2]->shape, 1), ADD);
    return gg_cast(b, gg_div(b, dy, terms), g->x[0]->type);
}

static void scatter_gradient(gg_builder *b, gg_backward *g) {
    reduction how = ((const scatter_plan *)g->call->plan)->how;
    if (how == MAXIMUM || how == MINIMUM) {
        extreme_gradient(b, g);
        return;
    }
    gg_value *dy = how == MEAN ? mean_share(b, g) : g->dy[0];
    if (g->wants[0] && (how == ADD || how == MEAN))
        g->dx[0] = dy;
    else if (g->wants[0])
        g->dx[0] = scatter(b, g, dy, how == MUL ? g->x[2] : gg_zeros_like(b, g->x[2]), how);
    if (g->wants[2])
        g->dx[2] = how == MUL ? factor_gradient(b, g) : gather(b, g, dy);
}

static bool has_open_gradient(reduction how, double y) {
    return how == MUL ? !isfinite(y) : isnan(y);
}

static void scatter_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    reduction how = ((const scatter_plan *)call->plan)->how;
    const gg_tensor *data = call->in[0], *updates = call->in[2], *y = call->out[0];
    gg_runs runs;
    if ((how != MAXIMUM && how != MINIMUM && how != MUL) || !y->count ||
        find_runs(call, &runs) != GG_OK)
        return;
    for (int64_t i = 0; i < y->count; i++)
        if (has_open_gradient(how, y->real[i]))
            gg_nan_kink(kinks, (gg_place){0, i});
    for (int64_t i = 0; i < updates->count; i++)
        if (has_open_gradient(how, y->real[gg_run_target(&runs, i)]))
            gg_nan_kink(kinks, (gg_place){2, i});
    if (how == MUL)
        return;
    // The winning updates of each element, as a list of their positions plus 1.
    int64_t *first = GG_NEW(call->arena, int64_t, y->count);
    int64_t *next = GG_NEW(call->arena, int64_t, updates->count);
    for (int64_t i = 0; i < updates->count; i++) {
        int64_t target = gg_run_target(&runs, i);
        if (updates->real[i] == y->real[target]) {
            next[i] = first[target];
            first[target] = i + 1;
        }
    }
    gg_place *places = GG_NEW(call->arena, gg_place, updates->count + 1);
    for (int64_t i = 0; i < y->count; i++) {
        int64_t count = 0;
        if (data->real[i] == y->real[i])
            places[count++] = (gg_place){0, i};
        for (int64_t link = first[i]; link; link = next[link - 1])
            places[count++] = (gg_place){2, link - 1};
        gg_tie(kinks, places, count, dy[0]->real[i], GG_EQUALLY);
    }
}

// Without a reduction, an index that comes twice is undefined. So is arithmetic on booleans.
static void scatter_fuzz(gg_fuzz *f) {
    static const gg_fills terms = {"default|exact|some_special|{uniform: [1, 2]}|outliers",
                                   "{integers: [0, 1]}"};
    if (f->type == GG_BOOL)
        gg_fuzz_omit(f, "reduction");
    bool replaces = !gg_fuzz_has(f, "reduction") || gg_fuzz_attribute_is(f, "reduction", "none");
    gg_shape shape = gg_pick_shape(f, 1, 4);
    gg_shape listing = gg_fuzz_has(f, "axis") ? gg_fuzz_element_indices(f, &shape, replaces)
                                              : gg_fuzz_tuple_indices(f, &shape, replaces);
    const gg_fills *fills = replaces ? &gg_any_values
                            : gg_fuzz_attribute_is(f, "reduction", "mul")
                                ? gg_fills_for_rows(&gg_factor_values, gg_shape_count(&listing))
                            : gg_fuzz_attribute_is(f, "reduction", "add") ||
                                    gg_fuzz_attribute_is(f, "reduction", "mean")
                                ? &terms
                                : &gg_ranked_values;
    gg_fuzz_input(f, "data", shape, fills);
    gg_fuzz_input(f, "updates", listing, fills);
}

#define SCATTER                                                                                    \
    .types = GG_ALL_TYPES, .inputs = {{"data", GG_T}, {"indices", GG_INDEX}, {"updates", GG_T}},   \
    .forward = scatter_forward, .gradient = scatter_gradient, .bound = scatter_bound,              \
    .fuzz = scatter_fuzz

const gg_op gg_op_scatter_elements = {
    .name = "ScatterElements",
    .versions = {11, 13, 16, 18, 29},
    .attributes = {{"axis", GG_INT},
                   {"reduction", GG_TEXT, .choices = "none|add|mul", .since = 16, .until = 18},
                   {"reduction", GG_TEXT, .choices = "none|add|mul|max|min", .since = 18,
                    .until = 29},
                   {"reduction", GG_TEXT, .choices = "none|add|mul|max|min|mean", .since = 29}},
    .shape = scatter_elements_shape,
    .subgradients = scatter_subgradients,
    SCATTER,
};

const gg_op gg_op_scatter_nd = {
    .name = "ScatterND",
    .versions = {11, 13, 16, 18, 29},
    .attributes = {{"reduction", GG_TEXT, .choices = "none|add|mul", .since = 16, .until = 18},
                   {"reduction", GG_TEXT, .choices = "none|add|mul|max|min", .since = 18,
                    .until = 29},
                   {"reduction", GG_TEXT, .choices = "none|add|mul|max|min|mean", .since = 29}},
    .shape = scatter_nd_shape,
    .subgradients = scatter_subgradients,
    SCATTER,
};

static gg_status scatter_upgrade(gg_builder *b, gg_expansion *e) {
    e->y[0] =
        gg_emit(b, "ScatterElements", (gg_values){e->x, 3}, GG_WITH(gg_same(e->call, "axis")));
    return GG_OK;
}

const gg_op gg_op_scatter = {
    .name = "Scatter",
    .versions = {9, 11},
    .attributes = {{"axis", GG_INT}},
    .shape = scatter_elements_shape,
    .upgrade = scatter_upgrade,
    SCATTER,
    .fuzz_until = 11,
};
