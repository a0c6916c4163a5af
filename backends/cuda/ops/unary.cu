// Functions of one tensor, element by element. Each has its value, and its gradient from x and dy.
// Gradients do not use the saved output, which in a half type has been rounded.
#include "copy.h"
#include "functions.cuh"
#include "launch.cuh"
#include "operators.h"

namespace gg_cuda {
namespace {

struct Neg {
    __device__ float value(float x) const {
        return -x;
    }
    __device__ float gradient(float, float dy) const {
        return -dy;
    }
};

struct Abs {
    __device__ float value(float x) const {
        return fabsf(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * sign_of(x);
    }
};

struct Relu {
    __device__ float value(float x) const {
        return x < 0 ? 0 : x;
    }
    __device__ float gradient(float x, float dy) const {
        return x <= 0 ? 0 : dy;
    }
};

struct LeakyRelu {
    float alpha;

    __device__ float value(float x) const {
        return x < 0 ? alpha * x : x;
    }
    __device__ float gradient(float x, float dy) const {
        return x > 0 ? dy : alpha * dy;
    }
};

struct Reciprocal {
    __device__ float value(float x) const {
        return 1 / x;
    }
    __device__ float gradient(float x, float dy) const {
        return -dy / x / x;
    }
};

struct Sqrt {
    __device__ float value(float x) const {
        return sqrtf(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy / (2 * sqrtf(x));
    }
};

struct Exp {
    __device__ float value(float x) const {
        return expf(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * expf(x);
    }
};

struct Log {
    __device__ float value(float x) const {
        return logf(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy / x;
    }
};

struct Sin {
    __device__ float value(float x) const {
        return sinf(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * cosf(x);
    }
};

struct Cos {
    __device__ float value(float x) const {
        return cosf(x);
    }
    __device__ float gradient(float x, float dy) const {
        return -dy * sinf(x);
    }
};

struct Sigmoid {
    __device__ float value(float x) const {
        return sigmoid(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * sigmoid(x) * sigmoid(-x);
    }
};

struct Softplus {
    __device__ float value(float x) const {
        return softplus(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * sigmoid(x);
    }
};

// 1 - tanh(x)^2 = 4 sigmoid(2x) sigmoid(-2x), which does not cancel.
struct Tanh {
    __device__ float value(float x) const {
        return tanhf(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * (4 * sigmoid(2 * x) * sigmoid(-2 * x));
    }
};

constexpr float two_over_root_pi = 1.1283791671f, root_half = 0.7071067812f;

struct Erf {
    __device__ float value(float x) const {
        return erff(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * (two_over_root_pi * expf(-x * x));
    }
};

// y = x P(x), with P the normal distribution or (1 + tanh(sqrt(2/pi) (x + 0.044715 x^3))) / 2.
struct Gelu {
    static constexpr float cubic = 0.044715f, scale = 2 * two_over_root_pi * root_half;
    bool approximate;

    __device__ float probability(float x) const {
        return approximate ? sigmoid(scale * (x + cubic * x * x * x)) : erfcf(-x * root_half) / 2;
    }
    __device__ float density(float x) const {
        if (!approximate)
            return scale / 4 * expf(-x * x / 2);
        float spread = probability(x) * probability(-x);
        return spread == 0 ? 0 : spread * scale * (1 + 3 * cubic * x * x);
    }
    __device__ float value(float x) const {
        return x * probability(x);
    }
    __device__ float gradient(float x, float dy) const {
        return dy * (probability(x) + (approximate && isinf(x) ? 0 : x * density(x)));
    }
};

template <class Function> Function configured(const Call &) {
    return {};
}

template <> LeakyRelu configured(const Call &call) {
    return {call.real("alpha", 0.01f)};
}

template <> Gelu configured(const Call &call) {
    return {has_text(call.node, "approximate", "none", "tanh")};
}

template <class Function> void unary_forward(Call &call) {
    Tensor input = call.input(0);
    View x = input, y = call.output(0, input.shape);
    Function f = configured<Function>(call);
    for_each(call, input.count(), [=] __device__(int64_t i) { y.store(i, f.value(x[i])); });
}

template <class Function> void unary_backward(Call &call) {
    View x = call.input(0), dy = call.cotangent(0), dx = call.gradient(0);
    Function f = configured<Function>(call);
    for_each(call, call.input(0).count(),
             [=] __device__(int64_t i) { dx.store(i, f.gradient(x[i], dy[i])); });
}

template <class Function> Operator unary(const char *name) {
    return {name, 1, FLOATS, unary_forward<Function>, unary_backward<Function>};
}

void not_forward(Call &call) {
    Tensor input = call.input(0);
    View x = input, y = call.output(0, input.shape);
    for_each(call, input.count(),
             [=] __device__(int64_t i) { y.store(i, int64_t{!x.integer(i)}); });
}

void is_nan_forward(Call &call) {
    Tensor input = call.input(0);
    View x = input, y = call.output(0, input.shape);
    for_each(call, input.count(), [=] __device__(int64_t i) { y.store(i, int64_t{x[i] != x[i]}); });
}

// Exporters take the root of attention's scale in float64.
void sqrt_forward(Call &call) {
    Tensor input = call.input(0);
    if (input.type != GG_TYPE_FLOAT64)
        return unary_forward<Sqrt>(call);
    View x = input, y = call.output(0, input.shape);
    for_each(call, input.count(), [=] __device__(int64_t i) { y.precise(i) = sqrt(x.precise(i)); });
}

// Rounding to float32 and then to a half type is rounding once, if the first goes to the neighbour
// whose last bit is odd.
__device__ float round_to_odd(double x) {
    float nearest = static_cast<float>(x);
    unsigned bits = __float_as_uint(nearest);
    if (nearest == x || x != x || bits & 1)
        return nearest;
    return __uint_as_float(fabsf(nearest) < fabs(x) ? bits + 1 : bits - 1);
}

void cast(const Call &call, const Tensor &to, const Tensor &from) {
    bool widens = to.type == GG_TYPE_FLOAT64, narrows = from.type == GG_TYPE_FLOAT64;
    if (!widens && !narrows)
        return copy(call, to, from);
    bool to_single = to.type == GG_TYPE_FLOAT32;
    View x = from, y = to;
    for_each(call, from.count(), [=] __device__(int64_t i) {
        double value = narrows ? x.precise(i) : x[i];
        if (widens)
            y.precise(i) = value;
        else
            y.store(i, to_single ? static_cast<float>(value) : round_to_odd(value));
    });
}

bool keeps_doubles_from_integers(const Node &node) {
    int32_t from = node.inputs[0]->type, to = node.output_types[0];
    return (from == GG_TYPE_FLOAT64) == (to == GG_TYPE_FLOAT64) || is_floating(from) ||
           is_floating(to);
}

void cast_forward(Call &call) {
    cast(call, call.output(0, call.input(0).shape), call.input(0));
}

void cast_backward(Call &call) {
    cast(call, call.gradient(0), call.cotangent(0));
}

} // namespace

Family unary_operators() {
    return {
        unary<Abs>("Abs"),
        unary<Cos>("Cos"),
        unary<Erf>("Erf"),
        unary<Exp>("Exp"),
        unary<Gelu>("Gelu"),
        unary<LeakyRelu>("LeakyRelu"),
        unary<Log>("Log"),
        unary<Neg>("Neg"),
        unary<Reciprocal>("Reciprocal"),
        unary<Relu>("Relu"),
        unary<Sigmoid>("Sigmoid"),
        unary<Sin>("Sin"),
        unary<Softplus>("Softplus"),
        {"Sqrt", 1, FLOATS | DOUBLES, sqrt_forward, unary_backward<Sqrt>},
        unary<Tanh>("Tanh"),
        {"Cast", 1, ANY | DOUBLES, cast_forward, cast_backward, keeps_doubles_from_integers},
        {"CastLike", 15, ANY | DOUBLES, cast_forward, cast_backward, keeps_doubles_from_integers},
        {"IsNaN", 9, FLOATS, is_nan_forward},
        {"Not", 1, INTEGERS, not_forward}};
}

} // namespace gg_cuda
