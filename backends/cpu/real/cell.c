// The cells of RNN, GRU and LSTM.
#include "cpu/real/cell.h"

static number activate(const gg_cpu_layer *l, int which, number x) {
    x = gg_cpu_larger(gg_cpu_smaller(x, l->clip), -l->clip);
    if (l->activations[which] == GG_CPU_RELU)
        return gg_cpu_larger(x, 0);
    return l->activations[which] == GG_CPU_TANH ? tanh(x) : gg_cpu_sigmoid(x);
}

// The derivative of a smooth activation, from its value.
static number slope(const gg_cpu_layer *l, int which, number y) {
    return l->activations[which] == GG_CPU_TANH ? 1 - y * y : y * (1 - y);
}

// One row of R h + Rb.
static number recur(const gg_cpu_layer *l, int64_t row, const number *h) {
    return gg_cpu_dot(l->values.weights + row * l->hidden, h, l->hidden) + l->values.bias[row];
}

static void recur_backward(const gg_cpu_layer *l, int64_t row, const number *h, number *dh,
                           number dy) {
    const number *weights = l->values.weights + row * l->hidden;
    number *dweights = l->gradients.weights + row * l->hidden;
    for (int64_t j = 0; j < l->hidden; j++) {
        dh[j] += dy * weights[j];
        dweights[j] += dy * h[j];
    }
    l->gradients.bias[row] += dy;
}

// h' = f(input + R h)
static void rnn_forward(const gg_cpu_layer *l, const gg_cpu_step *s) {
    for (int64_t j = 0; j < l->hidden; j++)
        s->h[l->hidden + j] = activate(l, 0, s->input[j] + recur(l, j, s->h));
}

static void rnn_backward(const gg_cpu_layer *l, const gg_cpu_step *s, const gg_cpu_step *d) {
    for (int64_t j = 0; j < l->hidden; j++) {
        d->input[j] = d->h[l->hidden + j] * slope(l, 0, s->h[l->hidden + j]);
        recur_backward(l, j, s->h, d->h, d->input[j]);
    }
}

// What the candidate's rows of R are applied to: h, or r h.
static const number *candidate_operand(const gg_cpu_layer *l, const gg_cpu_step *s) {
    for (int64_t j = 0; j < l->hidden; j++)
        l->work[j] = (l->linear_before_reset ? 1 : s->gates[l->hidden + j]) * s->h[j];
    return l->work;
}

// The gates are z, r and the candidate g; h' = (1 - z) g + z h.
static void gru_forward(const gg_cpu_layer *l, const gg_cpu_step *s) {
    int64_t n = l->hidden;
    for (int64_t row = 0; row < 2 * n; row++)
        s->gates[row] = activate(l, 0, s->input[row] + recur(l, row, s->h));
    const number *operand = candidate_operand(l, s);
    for (int64_t j = 0; j < n; j++) {
        number z = s->gates[j], reset = l->linear_before_reset ? s->gates[n + j] : 1;
        number g = s->gates[2 * n + j] =
            activate(l, 1, s->input[2 * n + j] + reset * recur(l, 2 * n + j, operand));
        s->h[n + j] = (1 - z) * g + z * s->h[j];
    }
}

static void gru_backward(const gg_cpu_layer *l, const gg_cpu_step *s, const gg_cpu_step *d) {
    int64_t n = l->hidden;
    bool linear = l->linear_before_reset;
    const number *operand = candidate_operand(l, s);
    number *doperand = memset(l->work + n, 0, (size_t)n * sizeof(number));
    for (int64_t j = 0; j < n; j++) {
        number z = s->gates[j], g = s->gates[2 * n + j], dh = d->h[n + j];
        d->input[j] = dh * (s->h[j] - g) * slope(l, 0, z);
        d->input[2 * n + j] = dh * (1 - z) * slope(l, 1, g);
        d->h[j] += dh * z;
        recur_backward(l, 2 * n + j, operand, doperand,
                       d->input[2 * n + j] * (linear ? s->gates[n + j] : 1));
    }
    for (int64_t j = 0; j < n; j++) {
        number r = s->gates[n + j];
        number dr =
            linear ? d->input[2 * n + j] * recur(l, 2 * n + j, operand) : doperand[j] * s->h[j];
        d->input[n + j] = dr * slope(l, 0, r);
        d->h[j] += doperand[j] * (linear ? 1 : r);
    }
    for (int64_t row = 0; row < 2 * n; row++)
        recur_backward(l, row, s->h, d->h, d->input[row]);
}

// The gates are i, o, f and the candidate g; c' = f c + i g and h' = o tanh(c').
static void lstm_forward(const gg_cpu_layer *l, const gg_cpu_step *s) {
    int64_t n = l->hidden;
    const number *peep = l->values.peepholes;
    number *gate = s->gates;
    for (int64_t row = 0; row < 4 * n; row++)
        gate[row] = s->input[row] + recur(l, row, s->h);
    for (int64_t j = 0; j < n; j++) {
        int64_t i = j, o = n + j, f = 2 * n + j, g = 3 * n + j;
        gate[i] = activate(l, 0, gate[i] + peep[i] * s->c[j]);
        gate[f] = activate(l, 0, gate[f] + peep[f] * s->c[j]);
        gate[g] = activate(l, 1, gate[g]);
        s->c[n + j] = gate[f] * s->c[j] + gate[i] * gate[g];
        gate[o] = activate(l, 0, gate[o] + peep[o] * s->c[n + j]);
        s->h[n + j] = gate[o] * activate(l, 2, s->c[n + j]);
    }
}

static void lstm_backward(const gg_cpu_layer *l, const gg_cpu_step *s, const gg_cpu_step *d) {
    int64_t n = l->hidden;
    const number *peep = l->values.peepholes, *gate = s->gates;
    number *dgate = d->input, *dpeep = l->gradients.peepholes;
    for (int64_t j = 0; j < n; j++) {
        int64_t i = j, o = n + j, f = 2 * n + j, g = 3 * n + j;
        number shown = activate(l, 2, s->c[n + j]), dh = d->h[n + j];
        dgate[o] = dh * shown * slope(l, 0, gate[o]);
        number dc = d->c[n + j] + dh * gate[o] * slope(l, 2, shown) + dgate[o] * peep[o];
        dgate[i] = dc * gate[g] * slope(l, 0, gate[i]);
        dgate[f] = dc * s->c[j] * slope(l, 0, gate[f]);
        dgate[g] = dc * gate[i] * slope(l, 1, gate[g]);
        d->c[j] += dc * gate[f] + dgate[i] * peep[i] + dgate[f] * peep[f];
        dpeep[i] += dgate[i] * s->c[j];
        dpeep[f] += dgate[f] * s->c[j];
        dpeep[o] += dgate[o] * s->c[n + j];
    }
    for (int64_t row = 0; row < 4 * n; row++)
        recur_backward(l, row, s->h, d->h, dgate[row]);
}

const gg_cpu_cell gg_cpu_rnn_cell = {1, 1, {GG_CPU_TANH}, rnn_forward, rnn_backward};
const gg_cpu_cell gg_cpu_gru_cell = {
    3, 2, {GG_CPU_SIGMOID, GG_CPU_TANH}, gru_forward, gru_backward};
const gg_cpu_cell gg_cpu_lstm_cell = {
    4, 3, {GG_CPU_SIGMOID, GG_CPU_TANH, GG_CPU_TANH}, lstm_forward, lstm_backward};
