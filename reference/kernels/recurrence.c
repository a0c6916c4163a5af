// A recurrent layer, unrolled: its directions, layouts, lengths and activations.
#include "reference/kernels/recurrence.h"

#include "core/base/limit.h"
#include "reference/fuzz/products.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/require.h"
#include "reference/kernels/stack.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>
#include <sys/param.h>

enum { X, W, R, B, LENGTHS, FIRST_STATE, PEEPHOLES = FIRST_STATE + GG_MOST_STATES };
enum { PEEPHOLE_GATES = 3 };

// With the defaults of their parameters, NAN where there is none.
static const gg_activation known_activations[] = {
    {"Relu", NAN, NAN},     {"Tanh", NAN, NAN},          {"Sigmoid", NAN, NAN},
    {"Affine", 1, 0},       {"LeakyRelu", 0.01F, NAN},   {"ThresholdedRelu", 1, NAN},
    {"ScaledTanh", 1, 1},   {"HardSigmoid", 0.2F, 0.5F}, {"Elu", 1, NAN},
    {"Softsign", NAN, NAN}, {"Softplus", NAN, NAN},
};

typedef struct {
    const gg_recurrence *kind;
    const gg_expansion *e;
    int64_t steps, batch, width, hidden;
    int directions;
    bool batch_first;
    gg_cell cells[2];
    gg_value *x;    // [steps * batch, width]
    gg_values live; // for each step, [batch, 1]: whether it is within the row's length
} layer;

// A list of parameters is consumed by those activations that have one.
static void take_parameter(const gg_attribute *list, int64_t *taken, double *parameter) {
    if (!isnan(*parameter) && list && *taken < list->count)
        *parameter = list->floats[(*taken)++];
}

static gg_status find_activation(const char *name, gg_activation *activation) {
    for (int i = 0; i < GG_COUNT(known_activations); i++)
        if (strcasecmp(known_activations[i].name, name) == 0) {
            *activation = known_activations[i];
            return GG_OK;
        }
    return GG_FAIL(GG_INVALID, "there is no activation '%s'", name);
}

static gg_status read_activations(layer *l) {
    const gg_node *node = l->e->call->node;
    const gg_attribute *names = gg_node_attribute(node, "activations");
    int each = 1;
    while (each < GG_MOST_ACTIVATIONS && l->kind->activations[each])
        each++;
    int count = each * l->directions;
    // The default of RNN lists two even for one direction, and some exporters write it out.
    GG_REQUIRE(!names || names->count == count || (each == 1 && names->count == 2),
               "it lists %" PRId64 " activations, but needs %d", names->count, count);
    int64_t alphas = 0, betas = 0;
    for (int i = 0; i < count; i++) {
        gg_activation *f = &l->cells[i / each].activations[i % each];
        GG_TRY(find_activation(names ? names->texts[i] : l->kind->activations[i % each], f));
        take_parameter(gg_node_attribute(node, "activation_alpha"), &alphas, &f->alpha);
        take_parameter(gg_node_attribute(node, "activation_beta"), &betas, &f->beta);
    }
    return GG_OK;
}

gg_value *gg_cell_activate(gg_builder *b, const gg_cell *cell, int k, gg_value *x) {
    const gg_activation *f = &cell->activations[k];
    if (gg_equal(f->name, "Affine"))
        return gg_add(b, gg_scale(b, x, f->alpha), gg_like(b, x, f->beta));
    if (gg_equal(f->name, "ScaledTanh"))
        return gg_scale(b, gg_unary(b, "Tanh", gg_scale(b, x, f->beta)), f->alpha);
    if (gg_equal(f->name, "ThresholdedRelu")) // unlike the operator, it keeps x = alpha
        return gg_where(b, gg_test(b, x, "Less", f->alpha), gg_like(b, x, 0), x);
    return gg_emit(b, f->name, GG_IN(x),
                   GG_WITH(isnan(f->alpha) ? (gg_attribute){0} : GG_A_FLOAT("alpha", f->alpha),
                           isnan(f->beta) ? (gg_attribute){0} : GG_A_FLOAT("beta", f->beta)));
}

gg_value *gg_cell_gate(gg_builder *b, const gg_cell *cell, int k, gg_value *x) {
    if (gg_has(cell->call, "clip")) {
        double clip = gg_float(cell->call, "clip");
        x = gg_emit(b, "Clip", GG_IN(x, gg_like(b, x, -clip), gg_like(b, x, clip)), GG_PLAIN);
    }
    return gg_cell_activate(b, cell, k, x);
}

gg_value *gg_cell_recur(gg_builder *b, const gg_cell *cell, int gate, gg_value *h) {
    return gg_add(b, gg_binary(b, "MatMul", h, cell->recurrent[gate]), cell->bias[gate]);
}

static gg_status measure(layer *l) {
    const gg_expansion *e = l->e;
    const gg_call *call = e->call;
    int64_t layout = gg_int(call, "layout");
    GG_REQUIRE(layout == 0 || layout == 1, "layout is %" PRId64 ", but must be 0 or 1", layout);
    GG_REQUIRE(!gg_has(call, "clip") || gg_float(call, "clip") >= 0,
               "clip is %g, but must not be negative", gg_float(call, "clip"));
    GG_TRY(gg_require_rank(e->call, X, 3));
    GG_TRY(gg_require_rank(e->call, R, 3));
    l->batch_first = layout;
    l->directions = gg_is(call, "direction", "bidirectional") ? 2 : 1;
    l->steps = e->x[X]->shape.dim[layout];
    l->batch = e->x[X]->shape.dim[!layout];
    l->width = e->x[X]->shape.dim[2];
    l->hidden = gg_has(call, "hidden_size") ? gg_int(call, "hidden_size") : e->x[R]->shape.dim[2];
    GG_REQUIRE(l->hidden > 0 && l->hidden <= INT32_MAX,
               "hidden_size is %" PRId64 ", but must be from 1 to %d", l->hidden, INT32_MAX);
    return gg_limit_check(GG_LIMIT_TRIPS, (double)l->steps);
}

static gg_shape state_shape(const layer *l) {
    return l->batch_first ? GG_SHAPE(l->batch, l->directions, l->hidden)
                          : GG_SHAPE(l->directions, l->batch, l->hidden);
}

static gg_status check_shapes(const layer *l) {
    int64_t rows = l->kind->gates * l->hidden;
    gg_shape state = state_shape(l);
    GG_TRY(gg_require_shape(l->e->call, W, &GG_SHAPE(l->directions, rows, l->width)));
    GG_TRY(gg_require_shape(l->e->call, R, &GG_SHAPE(l->directions, rows, l->hidden)));
    GG_TRY(gg_require_shape(l->e->call, B, &GG_SHAPE(l->directions, 2 * rows)));
    GG_TRY(gg_require_lengths(l->e, LENGTHS, l->batch, l->steps));
    for (int s = 0; s < l->kind->states; s++)
        GG_TRY(gg_require_shape(l->e->call, FIRST_STATE + s, &state));
    return gg_require_shape(l->e->call, PEEPHOLES,
                            &GG_SHAPE(l->directions, PEEPHOLE_GATES * l->hidden));
}

// Padding is zeroed first, so that whatever it holds reaches no gradient.
static void prepare_input(gg_builder *b, layer *l) {
    gg_value *x = l->e->x[X], *lengths = l->e->x[LENGTHS];
    if (l->batch_first)
        x = gg_swap_axes(b, x, 0, 1);
    if (lengths) {
        lengths = gg_reshape(b, gg_cast(b, lengths, GG_INT64), &GG_SHAPE(l->batch, 1));
        gg_value *live = gg_binary(b, "Less", gg_progression(b, 0, 1, l->steps, 2), lengths);
        x = gg_only_where(b, live, x);
        l->live = gg_unstack(b, live, 0);
    }
    l->x = gg_reshape(b, x, &GG_SHAPE(l->steps * l->batch, l->width));
}

// Direction d of an input, under `shape`; NULL if the input is left out.
static gg_value *share_of(gg_builder *b, const layer *l, int input, int d, const gg_shape *shape) {
    gg_value *x = l->e->x[input];
    int axis = l->batch_first && input >= FIRST_STATE && input < PEEPHOLES;
    return x ? gg_reshape(b, gg_slice(b, x, axis, d, d + 1), shape) : NULL;
}

// The same, cut into `count` parts of `hidden` rows.
static void gates_of(gg_builder *b, const layer *l, int input, int d, int count, gg_value **gates) {
    const gg_value *x = l->e->x[input];
    if (!x)
        return;
    gg_shape shape = {x->shape.rank - 1, {x->shape.dim[1], x->shape.dim[2]}};
    gg_values parts = gg_split_every(b, share_of(b, l, input, d, &shape), 0, l->hidden);
    for (int i = 0; i < count; i++)
        gates[i] = parts.count ? parts.items[i] : &b->broken;
}

// Fills the cell of direction d, and gives X W^T + Wb for each gate, step by step.
static gg_status prepare_cell(gg_builder *b, layer *l, int d, gg_values *projected) {
    int gates = l->kind->gates;
    gg_cell *cell = &l->cells[d];
    gg_value *weights[GG_MOST_GATES] = {0}, *biases[2 * GG_MOST_GATES] = {0};
    cell->call = l->e->call;
    gates_of(b, l, W, d, gates, weights);
    gates_of(b, l, R, d, gates, cell->recurrent);
    gates_of(b, l, B, d, 2 * gates, biases);
    gates_of(b, l, PEEPHOLES, d, PEEPHOLE_GATES, cell->peephole);
    for (int gate = 0; gate < gates; gate++) {
        cell->recurrent[gate] = gg_swap_axes(b, cell->recurrent[gate], 0, 1);
        cell->bias[gate] = biases[gates + gate];
        gg_value *product = gg_binary(b, "MatMul", l->x, gg_swap_axes(b, weights[gate], 0, 1));
        GG_TRY(b->status);
        gg_shape by_step = GG_SHAPE(l->steps, l->batch, l->hidden);
        projected[gate] =
            gg_unstack(b, gg_reshape(b, gg_add(b, product, biases[gate]), &by_step), 0);
    }
    return b->status;
}

// Past its length a row keeps its state and gives zeros, so a reverse pass starts at its last step.
static gg_value *take_step(gg_builder *b, const layer *l, int d, int64_t t,
                           const gg_values *projected, gg_value **state) {
    gg_value *x[GG_MOST_GATES], *next[GG_MOST_STATES] = {state[0], state[1]};
    gg_value *live = l->live.count ? l->live.items[t] : NULL;
    for (int gate = 0; gate < l->kind->gates; gate++)
        x[gate] = projected[gate].items[t];
    l->kind->step(b, &l->cells[d], x, next);
    for (int s = 0; s < l->kind->states; s++)
        state[s] = live ? gg_where(b, live, next[s], state[s]) : next[s];
    return live && gg_wants_output(l->e->call, 0) ? gg_only_where(b, live, next[0]) : next[0];
}

// Gives the direction's part of each output: every H if those are wanted, and the last states.
static gg_status run_direction(gg_builder *b, layer *l, int d, gg_value **outputs) {
    gg_values projected[GG_MOST_GATES];
    GG_TRY(prepare_cell(b, l, d, projected));
    gg_dtype type = l->x->type;
    gg_shape rows = GG_SHAPE(l->batch, l->hidden);
    gg_value **state = outputs + 1, **history = GG_NEW(b->arena, gg_value *, l->steps);
    for (int s = 0; s < l->kind->states; s++)
        state[s] = l->e->x[FIRST_STATE + s] ? share_of(b, l, FIRST_STATE + s, d, &rows)
                                            : gg_filled(b, type, &rows, 0);
    bool reverse = d == 1 || gg_is(l->e->call, "direction", "reverse");
    for (int64_t i = 0; i < l->steps && b->status == GG_OK; i++) {
        int64_t t = reverse ? l->steps - 1 - i : i;
        history[t] = take_step(b, l, d, t, projected, state);
    }
    if (!gg_wants_output(l->e->call, 0))
        return b->status;
    gg_shape none =
        l->batch_first ? GG_SHAPE(l->batch, 0, l->hidden) : GG_SHAPE(0, l->batch, l->hidden);
    outputs[0] = l->steps ? gg_stack(b, (gg_values){history, (int)l->steps}, l->batch_first)
                          : gg_filled(b, type, &none, 0);
    return b->status;
}

gg_status gg_recurrence_expand(gg_builder *b, gg_expansion *e, const gg_recurrence *kind) {
    layer l = {.kind = kind, .e = e};
    GG_TRY(measure(&l));
    GG_TRY(check_shapes(&l));
    GG_TRY(read_activations(&l));
    prepare_input(b, &l);
    gg_value *outputs[2][1 + GG_MOST_STATES] = {0};
    for (int d = 0; d < l.directions; d++)
        GG_TRY(run_direction(b, &l, d, outputs[d]));
    for (int k = 0; k <= kind->states; k++) {
        gg_values parts = {(gg_value *[]){outputs[0][k], outputs[1][k]}, l.directions};
        if (gg_wants_output(e->call, k))
            e->y[k] = gg_stack(b, parts, l.batch_first + (k == 0));
    }
    return GG_OK;
}

// Few kernels take these attributes, so most cases are without.
static bool is_unusual(gg_fuzz *f, const char *name) {
    if (gg_fuzz_has(f, name) && gg_pick_rare_flag(f, name, 2))
        return true;
    gg_fuzz_omit(f, name);
    return false;
}

// Gates stay within 0 and 1, so that no state explodes. Affine and ScaledTanh have no defaults in
// the specification. With `parameters`, the two directions get different ones.
static void fuzz_activations(gg_fuzz *f, const gg_recurrence *kind, int directions) {
    if (!is_unusual(f, "activations"))
        return;
    const char *gate = kind->gates > 1 ? gg_pick(f, "gates", "Sigmoid|HardSigmoid") : NULL;
    const char *other = gg_pick(f, "activation",
                                "Tanh|Relu|Sigmoid|Affine|LeakyRelu|ThresholdedRelu|"
                                "ScaledTanh|HardSigmoid|Elu|Softsign|Softplus");
    const char *names[2 * GG_MOST_ACTIVATIONS];
    double alphas[GG_COUNT(names)], betas[GG_COUNT(names)];
    int count = 0, alpha_count = 0, beta_count = 0;
    for (int d = 0; d < directions; d++)
        for (int k = 0; k < GG_MOST_ACTIVATIONS && kind->activations[k]; k++) {
            gg_activation defaults = {0};
            names[count] = gate && k == 0 ? gate : other;
            gg_builder_fail(&f->builder, find_activation(names[count++], &defaults));
            if (!isnan(defaults.alpha))
                alphas[alpha_count++] = 0.25 + 0.0625 * count;
            if (!isnan(defaults.beta))
                betas[beta_count++] = 0.75 - 0.0625 * count;
        }
    gg_fuzz_set(f, (gg_attribute){"activations", GG_TEXT_LIST, count, .texts = names});
    if (!alpha_count || (!gg_equal(other, "Affine") && !gg_equal(other, "ScaledTanh") &&
                         !gg_pick_flag(f, "parameters")))
        return;
    gg_fuzz_floats(f, "activation_alpha", alphas, alpha_count);
    if (beta_count)
        gg_fuzz_floats(f, "activation_beta", betas, beta_count);
}

// The last state of a row with no step is open.
static void fuzz_lengths(gg_fuzz *f, const layer *l, gg_fuzz_tensor *x) {
    int64_t longest = gg_pick_within(f, "longest sequence", l->steps, 1);
    gg_fuzz_tensor *lengths = gg_fuzz_input(f, "sequence_lens", GG_SHAPE(l->batch), NULL);
    lengths->type = GG_INT32;
    lengths->fill = gg_format(f->arena, "{integers: [%" PRId64 ", %" PRId64 "]}",
                              gg_pick_flag(f, "lengths that differ") ? 1 : longest, longest);
    if (longest < l->steps && !x->value && gg_pick_flag(f, "NaN in the padding"))
        x->fill = gg_format(f->arena, "{nan_padding: [%d, %" PRId64 "]}", l->batch_first, longest);
}

// Weights are small enough that a step shrinks the errors of the last.
void gg_recurrence_fuzz(gg_fuzz *f, const gg_recurrence *kind) {
    static const gg_fills inputs = {
        "default|exact|some_zeros|{uniform: [1, 2]}|{normal: [0, 8]}|large_logits"};
    layer l = {.batch_first = gg_fuzz_attribute(f, "layout") != 0};
    l.directions = gg_fuzz_attribute_is(f, "direction", "bidirectional") ? 2 : 1;
    l.steps = gg_pick_count(f, "steps");
    l.batch = gg_pick_count(f, "batch");
    l.width = gg_pick_count(f, "input size");
    l.hidden = gg_pick_count(f, "hidden_size");
    int64_t rows = kind->gates * l.hidden;
    gg_fuzz_int(f, "hidden_size", l.hidden);
    gg_fuzz_tensor *x = gg_fuzz_input(f, "X",
                                      l.batch_first ? GG_SHAPE(l.batch, l.steps, l.width)
                                                    : GG_SHAPE(l.steps, l.batch, l.width),
                                      &inputs);
    gg_fuzz_weights(f, "W", GG_SHAPE(l.directions, rows, l.width), l.width);
    gg_fuzz_weights(f, "R", GG_SHAPE(l.directions, rows, l.hidden), 8 * l.hidden);
    if (gg_fuzz_wants(f, "B"))
        gg_fuzz_input(f, "B", GG_SHAPE(l.directions, 2 * rows), &gg_moderate_values);
    if (gg_fuzz_wants(f, "sequence_lens"))
        fuzz_lengths(f, &l, x);
    for (int s = 0; s < kind->states; s++)
        if (gg_fuzz_wants(f, f->op->inputs[FIRST_STATE + s].name))
            gg_fuzz_input(f, f->op->inputs[FIRST_STATE + s].name, state_shape(&l),
                          &gg_moderate_values);
    if (gg_fuzz_wants(f, "P"))
        gg_fuzz_weights(f, "P", GG_SHAPE(l.directions, PEEPHOLE_GATES * l.hidden), 8);
    fuzz_activations(f, kind, l.directions);
    if (kind->states == 1 && is_unusual(f, "clip")) // whether it holds LSTM's cell is open
        gg_fuzz_float(f, "clip", gg_pick_real(f, "the clip", "0.5|3"));
    if (is_unusual(f, "input_forget"))
        gg_fuzz_int(f, "input_forget", 1);
    gg_fuzz_spend_on_steps(f, l.directions * l.steps * kind->gates);
    f->outputs = gg_pick_flag(f, "no last state") ? 1 : 1 + kind->states;
    gg_fuzz_spend(f, (double)(l.directions * l.batch) *
                         (2048 + (double)(l.steps * rows) * (double)(l.width + l.hidden)));
}
