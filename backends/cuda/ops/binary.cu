// Arithmetic, comparisons and choices between tensors that broadcast against each other.
#include "copy.h"
#include "launch.cuh"
#include "operators.h"

namespace gg_cuda {
namespace {

// `left` and `right` are the gradients of the two operands. Integers wrap round.
struct Sub {
    __device__ float operator()(float a, float b) const {
        return a - b;
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
    }
};

struct Mul {
    __device__ float operator()(float a, float b) const {
        return a * b;
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
    }
    __device__ static float left(float, float b, float dy) {
        return dy * b;
    }
    __device__ static float right(float a, float, float dy) {
        return dy * a;
    }
};

// ONNX leaves an integer division by zero open; here it gives 0.
struct Div {
    __device__ float operator()(float a, float b) const {
        return a / b;
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return b == 0 || b == -1 ? Mul()(a, b) : a / b;
    }
    __device__ static float left(float, float b, float dy) {
        return dy / b;
    }
    // In double, since the slope may overflow where the gradient does not.
    __device__ static float right(float a, float b, float dy) {
        return float(-dy * (double(a / b) / b));
    }
};

// As in PyTorch, neither gradient multiplies 0 by an infinity. The slopes are in double, as Div's
// is.
struct Pow {
    __device__ float operator()(float a, float b) const {
        return powf(a, b);
    }
    __device__ static float left(float a, float b, float dy) {
        return b == 0 ? 0 : float(dy * (b * pow(double(a), b - 1.0)));
    }
    __device__ static float right(float a, float b, float dy) {
        return a == 0 && b >= 0 ? 0 : float(dy * (double(powf(a, b)) * logf(a)));
    }
};

enum Outcomes { LESS = 1, EQUAL = 2, GREATER = 4 };

// True if the outcome is one of those given. With a NaN there is none.
struct Comparison {
    int outcomes;

    template <class T> __device__ int64_t operator()(T a, T b) const {
        return outcomes & (a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : 0);
    }
};

Shape common_shape(const Call &call) {
    Shape shape;
    for (int k = 0; k < call.node.input_count; k++)
        shape = broadcast_shape(shape, call.input(k).shape);
    return shape;
}

template <class T, class Function>
void combine_as(const Call &call, const Tensor &result, const Tensor &left, const Tensor &right,
                Function f) {
    View y = result, a = left.broadcast(result.shape), b = right.broadcast(result.shape);
    for_each(call, result.count(),
             [=] __device__(int64_t i) { y.store(i, f(a.as<T>(i), b.as<T>(i))); });
}

template <class Function>
void combine(const Call &call, const Tensor &y, const Tensor &a, const Tensor &b, Function f) {
    if (is_floating(a.type))
        combine_as<float>(call, y, a, b, f);
    else
        combine_as<int64_t>(call, y, a, b, f);
}

// Over any number of inputs. Partial results stay in float32, so a half type is rounded once.
template <class Function> void fold(Call &call) {
    Tensor y = call.output(0, common_shape(call)), partial = call.input(0);
    int last = call.node.input_count - 1;
    if (last == 0)
        copy(call, y, partial);
    Tensor wide = last > 1 && is_floating(y.type) ? call.scratch(GG_TYPE_FLOAT32, y.shape) : y;
    for (int k = 1; k <= last; k++, partial = wide)
        combine(call, k == last ? y : wide, partial, call.input(k), Function());
}

void pow_forward(Call &call) {
    combine_as<float>(call, call.output(0, common_shape(call)), call.input(0), call.input(1),
                      Pow());
}

template <int outcomes> void compare(Call &call) {
    combine(call, call.output(0, common_shape(call)), call.input(0), call.input(1),
            Comparison{outcomes});
}

void sum_backward(Call &call) {
    for (int k = 0; k < call.node.input_count; k++)
        sum_to(call, call.gradient(k), call.cotangent(0));
}

void sub_backward(Call &call) {
    sum_to(call, call.gradient(0), call.cotangent(0));
    sum_to(call, call.gradient(1), call.cotangent(0), -1);
}

template <class Function> void binary_backward(Call &call) {
    Shape shape = common_shape(call);
    View a = call.input(0).broadcast(shape), b = call.input(1).broadcast(shape);
    View dy = call.cotangent(0);
    sum_into(call, call.gradient(0), shape,
             [=] __device__(int64_t i) { return Function::left(a[i], b.as<float>(i), dy[i]); });
    sum_into(call, call.gradient(1), shape,
             [=] __device__(int64_t i) { return Function::right(a[i], b[i], dy[i]); });
}

void where_forward(Call &call) {
    Shape shape = common_shape(call);
    View condition = call.input(0).broadcast(shape), y = call.output(0, shape);
    View a = call.input(1).broadcast(shape), b = call.input(2).broadcast(shape);
    for_each(call, product(shape),
             [=] __device__(int64_t i) { y.assign(i, condition.integer(i) ? a : b, i); });
}

void where_backward(Call &call) {
    Shape shape = common_shape(call);
    View condition = call.input(0).broadcast(shape), dy = call.cotangent(0);
    for (int k = 1; k <= 2; k++) {
        int64_t chosen_by = k == 1;
        sum_into(call, call.gradient(k), shape, [=] __device__(int64_t i) {
            return condition.integer(i) == chosen_by ? dy[i] : 0.0f;
        });
    }
}

} // namespace

// On booleans, And is the smaller, Or is the larger, and Xor is "not equal".
Family binary_operators() {
    return {{"Add", 7, ANY, fold<Plus>, sum_backward},
            {"Sum", 1, ANY, fold<Plus>, sum_backward},
            {"Sub", 7, ANY, fold<Sub>, sub_backward},
            {"Mul", 7, ANY, fold<Mul>, binary_backward<Mul>},
            {"Div", 7, ANY, fold<Div>, binary_backward<Div>},
            {"Pow", 7, FLOATS, pow_forward, binary_backward<Pow>},
            {"Max", 1, ANY, fold<Larger>},
            {"Min", 1, ANY, fold<Smaller>},
            {"And", 7, INTEGERS, fold<Smaller>},
            {"Or", 7, INTEGERS, fold<Larger>},
            {"Xor", 7, INTEGERS, compare<LESS | GREATER>},
            {"Equal", 7, ANY, compare<EQUAL>},
            {"Less", 7, ANY, compare<LESS>},
            {"LessOrEqual", 12, ANY, compare<LESS | EQUAL>},
            {"Greater", 7, ANY, compare<GREATER>},
            {"GreaterOrEqual", 12, ANY, compare<GREATER | EQUAL>},
            {"Where", 9, INTEGERS, where_forward, where_backward}};
}

} // namespace gg_cuda
