// RNN, GRU and LSTM: runs a cell along each sample in each direction. Backward runs it again,
// and then back through time.
#include "cpu/real/cell.h"

enum { X, W, R, BIAS, LENGTHS, INITIAL_H, INITIAL_C, PEEPHOLES, INPUTS };
enum { Y, LAST_H, LAST_C, OUTPUTS };
enum { FORWARD, REVERSE, BIDIRECTIONAL };

// The tensors of a node, or their cotangents; those left out are zeros. Whatever the layout, they
// are seen with time first: x is [time, batch, size], and y [time, direction, batch, hidden].
typedef struct {
    const gg_cpu_array *inputs[INPUTS], *outputs[OUTPUTS];
} tensors;

typedef struct {
    const gg_cpu_cell *cell;
    int64_t steps, batch, directions, hidden, width; // `width` is that of all the gates
    gg_cpu_shape input_shapes[INPUTS], output_shapes[OUTPUTS];
    tensors values, d;
    const gg_cpu_array *lengths; // or NULL
} network;

// One sample in one direction. The arrays have a row for each step, in the order of the steps.
typedef struct {
    int64_t direction, sample, length;
    bool reversed;
    gg_cpu_layer layer;
    const gg_cpu_array *x, *input, *gates, *h, *c;
} pass;

static int direction_of(const gg_backend_node *node) {
    return gg_cpu_choice(node, "direction", "forward reverse bidirectional");
}

static bool is_batch_first(const gg_cpu_call *call) {
    return gg_backend_int(call->node, "layout", 0);
}

static gg_cpu_array *zeros(gg_cpu_call *call, gg_cpu_shape shape) {
    return gg_cpu_zero(gg_cpu_new(call, call->type, shape));
}

static const gg_cpu_array *time_first(gg_cpu_call *call, const gg_cpu_array *x) {
    if (!is_batch_first(call))
        return x;
    return x->shape.rank == 4 ? gg_cpu_permute(call, x, (int32_t[]){1, 2, 0, 3})
                              : gg_cpu_swap(call, x, 0, 1);
}

static const gg_cpu_array *as_input(gg_cpu_call *call, const network *n, int32_t index,
                                    const gg_cpu_array *given) {
    const gg_cpu_array *x = given ? gg_cpu_reshape(call, given, n->input_shapes[index])
                                  : zeros(call, n->input_shapes[index]);
    return index == X || index == INITIAL_H || index == INITIAL_C ? time_first(call, x) : x;
}

static network read_network(gg_cpu_call *call) {
    gg_cpu_shape x = gg_cpu_input_shape(call, X), r = gg_cpu_input_shape(call, R);
    gg_cpu_require(call, x.rank == 3 && r.rank == 3, "X and R must have rank 3");
    bool batch_first = is_batch_first(call);
    network n = {call->op->detail, x.size[batch_first], x.size[!batch_first],
                 direction_of(call->node) == BIDIRECTIONAL ? 2 : 1, r.size[2]};
    n.width = n.cell->gates * n.hidden;
    n.input_shapes[X] = x;
    n.input_shapes[W] = (gg_cpu_shape){3, {n.directions, n.width, x.size[2]}};
    n.input_shapes[R] = (gg_cpu_shape){3, {n.directions, n.width, n.hidden}};
    n.input_shapes[BIAS] = (gg_cpu_shape){3, {n.directions, 2, n.width}};
    n.input_shapes[PEEPHOLES] = (gg_cpu_shape){3, {n.directions, 3, n.hidden}};
    n.input_shapes[INITIAL_H] = n.input_shapes[INITIAL_C] = n.output_shapes[LAST_H] =
        n.output_shapes[LAST_C] =
            batch_first ? (gg_cpu_shape){3, {n.batch, n.directions, n.hidden}}
                        : (gg_cpu_shape){3, {n.directions, n.batch, n.hidden}};
    n.output_shapes[Y] = batch_first
                             ? (gg_cpu_shape){4, {n.batch, n.steps, n.directions, n.hidden}}
                             : (gg_cpu_shape){4, {n.steps, n.directions, n.batch, n.hidden}};
    for (int32_t i = 0; i < INPUTS; i++)
        if (i != LENGTHS)
            n.values.inputs[i] = as_input(call, &n, i, gg_cpu_optional(call, i));
    n.lengths = gg_cpu_integers(call, NULL, LENGTHS);
    gg_cpu_require(call, !n.lengths || n.lengths->count == n.batch,
                   "there must be a length for each sample");
    return n;
}

// The view at one index of an axis, without that axis.
static gg_cpu_array *at(gg_cpu_call *call, const gg_cpu_array *x, int32_t axis, int64_t index) {
    gg_cpu_array *view = gg_cpu_move_last(call, gg_cpu_narrow(call, x, axis, index, 1), 1U << axis);
    view->shape.rank--;
    return view;
}

// The rows of a view [time, size] that the pass visits, in its order.
static const gg_cpu_array *visited(gg_cpu_call *call, const pass *p, const gg_cpu_array *x) {
    gg_cpu_array *rows = gg_cpu_narrow(call, x, 0, 0, p->length);
    if (p->reversed) {
        rows->data = at(call, x, 0, p->length - 1)->data;
        rows->strides[0] *= -1;
    }
    return rows;
}

static const gg_cpu_array *state_of(gg_cpu_call *call, const pass *p, const gg_cpu_array *states) {
    return at(call, at(call, states, 0, p->direction), 0, p->sample);
}

static const gg_cpu_array *outputs_of(gg_cpu_call *call, const pass *p, const gg_cpu_array *y) {
    return visited(call, p, at(call, at(call, y, 1, p->direction), 1, p->sample));
}

static gg_cpu_recurrence recurrence(gg_cpu_call *call, const tensors *t, int64_t direction) {
    return (gg_cpu_recurrence){at(call, t->inputs[R], 0, direction)->data,
                               at(call, at(call, t->inputs[BIAS], 0, direction), 0, 1)->data,
                               at(call, t->inputs[PEEPHOLES], 0, direction)->data};
}

static gg_cpu_layer read_layer(gg_cpu_call *call, const network *n, int64_t direction) {
    gg_cpu_layer layer = {n->hidden, .clip = gg_backend_float(call->node, "clip", INFINITY),
                          .linear_before_reset =
                              gg_backend_int(call->node, "linear_before_reset", 0),
                          .values = recurrence(call, &n->values, direction),
                          .work = gg_cpu_scratch(call, 2 * n->hidden, sizeof(number))};
    const gg_backend_attribute *names = gg_backend_find(call->node, "activations");
    int count = n->cell->activation_count;
    gg_cpu_require(call, !names || names->count >= n->directions * count,
                   "each direction needs %d activations", count);
    for (int i = 0; i < count; i++)
        layer.activations[i] =
            names ? gg_cpu_word_index(GG_CPU_ACTIVATIONS, names->strings[direction * count + i])
                  : n->cell->activations[i];
    return layer;
}

static int64_t length_of(gg_cpu_call *call, const network *n, int64_t sample) {
    int64_t length = n->lengths ? ((int64_t *)n->lengths->data)[sample] : n->steps;
    if (length == 0)
        gg_cpu_decline(call, "implementations differ on the last state of an empty sequence");
    return length;
}

static void allocate_tape(gg_cpu_call *call, const network *n, pass *p) {
    p->input = zeros(call, (gg_cpu_shape){2, {p->length, n->width}});
    p->gates = zeros(call, p->input->shape);
    p->h = zeros(call, (gg_cpu_shape){2, {p->length + 1, n->hidden}});
    p->c = zeros(call, p->h->shape);
}

static gg_cpu_step step_of(const network *n, const pass *p, int64_t t) {
    return (gg_cpu_step){
        (number *)p->input->data + t * n->width, (number *)p->gates->data + t * n->width,
        (number *)p->h->data + t * n->hidden, (number *)p->c->data + t * n->hidden};
}

static pass run_pass(gg_cpu_call *call, const network *n, int64_t direction, int64_t sample) {
    const gg_cpu_array *const *in = n->values.inputs;
    pass p = {direction, sample, length_of(call, n, sample),
              direction == 1 || direction_of(call->node) == REVERSE,
              read_layer(call, n, direction)};
    p.x = visited(call, &p, at(call, in[X], 1, sample));
    allocate_tape(call, n, &p);
    gg_cpu_matmul_add(call, p.input, p.x, gg_cpu_transposed(call, at(call, in[W], 0, direction)));
    gg_cpu_map(call, p.input, gg_cpu_plus, p.input,
               at(call, at(call, in[BIAS], 0, direction), 0, 0));
    gg_cpu_copy(call, at(call, p.h, 0, 0), state_of(call, &p, in[INITIAL_H]));
    gg_cpu_copy(call, at(call, p.c, 0, 0), state_of(call, &p, in[INITIAL_C]));
    for (int64_t t = 0; t < p.length; t++) {
        gg_cpu_step step = step_of(n, &p, t);
        n->cell->forward(&p.layer, &step);
    }
    return p;
}

static void recurrent_forward(gg_cpu_call *call) {
    network n = read_network(call);
    const gg_cpu_array **out = n.values.outputs;
    for (int32_t i = 0; i < OUTPUTS; i++)
        out[i] = time_first(call, gg_cpu_zero(gg_cpu_result(call, i, n.output_shapes[i])));
    for (int64_t i = 0; i < n.directions * n.batch; i++) {
        pass p = run_pass(call, &n, i / n.batch, i % n.batch);
        gg_cpu_copy(call, outputs_of(call, &p, out[Y]), gg_cpu_narrow(call, p.h, 0, 1, p.length));
        gg_cpu_copy(call, state_of(call, &p, out[LAST_H]), at(call, p.h, 0, p.length));
        gg_cpu_copy(call, state_of(call, &p, out[LAST_C]), at(call, p.c, 0, p.length));
    }
}

static void add_to(gg_cpu_call *call, const gg_cpu_array *total, const gg_cpu_array *x) {
    gg_cpu_map(call, total, gg_cpu_plus, total, x);
}

// Takes the cotangent of x W' + Wb on to x, W and Wb.
static void input_gradients(gg_cpu_call *call, const network *n, const pass *p,
                            const gg_cpu_array *dinput) {
    const gg_cpu_array *const *d = n->d.inputs;
    const gg_cpu_array *dx = gg_cpu_like(call, p->x),
                       *dbias = zeros(call, (gg_cpu_shape){1, {n->width}});
    gg_cpu_matmul(call, dx, dinput, at(call, n->values.inputs[W], 0, p->direction));
    add_to(call, visited(call, p, at(call, d[X], 1, p->sample)), dx);
    gg_cpu_matmul_add(call, at(call, d[W], 0, p->direction), gg_cpu_transposed(call, dinput), p->x);
    gg_cpu_sum_to(call, dbias, dinput);
    add_to(call, at(call, at(call, d[BIAS], 0, p->direction), 0, 0), dbias);
}

static void run_back(gg_cpu_call *call, const network *n, pass *p) {
    pass d = *p;
    allocate_tape(call, n, &d);
    p->layer.gradients = recurrence(call, &n->d, p->direction);
    gg_cpu_copy(call, gg_cpu_narrow(call, d.h, 0, 1, p->length),
                outputs_of(call, p, n->d.outputs[Y]));
    add_to(call, at(call, d.h, 0, p->length), state_of(call, p, n->d.outputs[LAST_H]));
    add_to(call, at(call, d.c, 0, p->length), state_of(call, p, n->d.outputs[LAST_C]));
    for (int64_t t = p->length - 1; t >= 0; t--) {
        gg_cpu_step step = step_of(n, p, t), dstep = step_of(n, &d, t);
        n->cell->backward(&p->layer, &step, &dstep);
    }
    gg_cpu_copy(call, state_of(call, p, n->d.inputs[INITIAL_H]), at(call, d.h, 0, 0));
    gg_cpu_copy(call, state_of(call, p, n->d.inputs[INITIAL_C]), at(call, d.c, 0, 0));
    input_gradients(call, n, p, d.input);
}

static void recurrent_backward(gg_cpu_call *call) {
    network n = read_network(call);
    for (int32_t i = 0; i < INPUTS; i++)
        if (i != LENGTHS)
            n.d.inputs[i] = as_input(call, &n, i, gg_cpu_zero(gg_cpu_gradient(call, i)));
    for (int32_t i = 0; i < OUTPUTS; i++)
        n.d.outputs[i] =
            time_first(call, gg_cpu_has_cotangent(call, i) ? gg_cpu_cotangent(call, i)
                                                           : zeros(call, n.output_shapes[i]));
    for (int64_t i = 0; i < n.directions * n.batch; i++) {
        pass p = run_pass(call, &n, i / n.batch, i % n.batch);
        run_back(call, &n, &p);
    }
}

static bool uses_only(const gg_backend_node *node, const char *activations) {
    const gg_backend_attribute *names = gg_backend_find(node, "activations");
    for (int64_t i = 0; names && i < names->count; i++)
        if (!names->strings || gg_cpu_word_index(activations, names->strings[i]) < 0)
            return false;
    return true;
}

static bool knows_settings(const gg_backend_node *node) {
    return direction_of(node) >= 0 && uses_only(node, GG_CPU_ACTIVATIONS) &&
           !gg_backend_int(node, "input_forget", 0);
}

static bool is_smooth(const gg_backend_node *node) {
    return uses_only(node, "Sigmoid Tanh") && !gg_backend_find(node, "clip");
}

#define LAYER "activations direction hidden_size layout "

// LSTM takes no `clip`: implementations differ on whether it applies to the cell state.
const gg_cpu_op GG_TYPED(gg_cpu_recurrent_ops)[] = {
    {"RNN", 7, recurrent_forward, recurrent_backward, &gg_cpu_rnn_cell, 0, LAYER "clip",
     .accepts = knows_settings, .differentiates = is_smooth},
    {"GRU", 7, recurrent_forward, recurrent_backward, &gg_cpu_gru_cell, 0,
     LAYER "clip linear_before_reset", .accepts = knows_settings, .differentiates = is_smooth},
    {"LSTM", 7, recurrent_forward, recurrent_backward, &gg_cpu_lstm_cell, 0, LAYER "input_forget",
     .accepts = knows_settings, .differentiates = is_smooth},
    {0},
};
