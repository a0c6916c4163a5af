// The table of operators. Each file in ops/ holds one family of it.
#pragma once

#include "call.h"

namespace gg_cuda {

// A bool counts as an integer. No operand may be float64, unless the operator has DOUBLES.
enum Kinds { FLOATS = 1, INTEGERS = 2, ANY = FLOATS | INTEGERS, DOUBLES = 4 };

struct Operator {
    const char *name; // with its domain, outside the standard one
    int since;        // the first opset whose meaning the kernels have
    int kinds;        // of input 0
    void (*forward)(Call &);
    void (*backward)(Call &) = nullptr;             // for a cotangent of a floating output
    bool (*accepts)(const Node &) = nullptr;        // limits `forward`
    bool (*differentiates)(const Node &) = nullptr; // limits `backward`
};

using Family = std::vector<Operator>;

Family binary_operators();
Family convolution_operators();
Family dropout_operators();
Family gather_operators();
Family loss_operators();
Family matmul_operators();
Family movement_operators();
Family normalization_operators();
Family pool_operators();
Family reduce_operators();
Family softmax_operators();
Family unary_operators();

const Family &all_operators();

// NULL if no kernel can serve the node.
const Operator *find_operator(const Node &node);

bool has_backward(const Operator &op, const Node &node);
bool has_one_output(const Node &node);

} // namespace gg_cuda
