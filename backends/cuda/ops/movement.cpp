// Operators that only move elements: each is a copy from or to a view.
#include "copy.h"
#include "operators.h"

#include <algorithm>

namespace gg_cuda {
namespace {

Tensor transposition(const Call &call, const Tensor &x) {
    Shape reversed;
    for (int axis = x.rank() - 1; axis >= 0; axis--)
        reversed.push_back(axis);
    return x.permuted(call.list("perm", reversed));
}

void emit(Call &call, const Tensor &view) {
    copy(call, call.output(0, view.shape), view);
}

void transpose_forward(Call &call) {
    emit(call, transposition(call, call.input(0)));
}

void transpose_backward(Call &call) {
    copy(call, transposition(call, call.gradient(0)), call.cotangent(0));
}

void expand_forward(Call &call) {
    Tensor x = call.input(0);
    emit(call, x.broadcast(broadcast_shape(x.shape, call.download(call.input(1)))));
}

void expand_backward(Call &call) {
    sum_to(call, call.gradient(0), call.cotangent(0));
}

void constant_of_shape_forward(Call &call) {
    Tensor element = zeros(call, call.node.output_types[0], {});
    const gg_backend_attribute *value = gg_backend_find(&call.node, "value");
    if (value && (!value->tensor || value->tensor->type != element.type ||
                  gg_backend_count(value->tensor) != 1))
        throw Failure("'value' must be one element of the output's type");
    if (value)
        call.device.upload(element.data, value->tensor->data, element.bytes());
    emit(call, element.broadcast(call.download(call.input(0))));
}

Tensor slice_axis(const Tensor &x, int axis, int64_t start, int64_t end, int64_t step) {
    if (step == 0)
        throw Failure("the step along axis " + std::to_string(axis) + " cannot be 0");
    int64_t size = x.shape[axis], backwards = step < 0;
    auto clamped = [&](int64_t index, int64_t low) {
        return std::min(std::max(index < 0 ? index + size : index, low), size - backwards);
    };
    start = clamped(start, 0);
    int64_t distance = clamped(end, -backwards) - start, direction = backwards ? -1 : 1;
    return x.sliced(axis, start, distance * direction > 0 ? (distance - direction) / step + 1 : 0,
                    step);
}

Tensor slice_of(Call &call, Tensor x) {
    Shape starts = call.list(1, "starts"), ends = call.list(2, "ends"), leading;
    for (size_t axis = 0; axis < starts.size(); axis++)
        leading.push_back(static_cast<int64_t>(axis));
    Shape axes = call.list(3, "axes", leading),
          steps = call.list(4, "steps", Shape(starts.size(), 1));
    for (size_t i = 0; i < starts.size(); i++)
        x = slice_axis(x, resolve_axis(axes.at(i), x.rank()), starts[i], ends.at(i), steps.at(i));
    return x;
}

void slice_forward(Call &call) {
    emit(call, slice_of(call, call.input(0)));
}

void slice_backward(Call &call) {
    Tensor dx = call.gradient(0);
    clear(dx);
    copy(call, slice_of(call, dx), call.cotangent(0));
}

int joining_axis(const Call &call) {
    return resolve_axis(call.integer("axis", 0), call.input(0).rank());
}

std::vector<Tensor> cut(const Call &call, const Tensor &whole, const Shape &sizes) {
    std::vector<Tensor> parts;
    int64_t start = 0;
    for (int64_t size : sizes) {
        parts.push_back(whole.sliced(joining_axis(call), start, size));
        start += size;
    }
    return parts;
}

Shape concat_sizes(const Call &call) {
    Shape sizes;
    for (int k = 0; k < call.node.input_count; k++)
        sizes.push_back(call.input(k).shape.at(joining_axis(call)));
    return sizes;
}

void concat_forward(Call &call) {
    Shape sizes = concat_sizes(call), shape = call.input(0).shape;
    for (size_t k = 1; k < sizes.size(); k++)
        shape[joining_axis(call)] += sizes[k];
    int k = 0;
    for (const Tensor &piece : cut(call, call.output(0, shape), sizes))
        copy(call, piece, call.input(k++));
}

void concat_backward(Call &call) {
    int k = 0;
    for (const Tensor &piece : cut(call, call.cotangent(0), concat_sizes(call)))
        copy(call, call.gradient(k++), piece);
}

// Without a list the parts are equal, but for a shorter last one.
Shape split_sizes(Call &call) {
    int64_t left = call.input(0).shape[joining_axis(call)], count = call.node.output_count;
    Shape equal;
    for (int64_t each = (left + count - 1) / count; count > 0; count--, left -= equal.back())
        equal.push_back(std::min(each, left));
    return call.list(1, "split", equal);
}

void split_forward(Call &call) {
    int k = 0;
    for (const Tensor &piece : cut(call, call.input(0), split_sizes(call)))
        copy(call, call.output(k++, piece.shape), piece);
}

void split_backward(Call &call) {
    Tensor dx = call.gradient(0);
    clear(dx);
    int k = 0;
    for (const Tensor &piece : cut(call, dx, split_sizes(call)))
        if (Tensor dy = call.cotangent(k++))
            copy(call, piece, dy);
}

} // namespace

Family movement_operators() {
    return {{"Concat", 4, ANY, concat_forward, concat_backward},
            {"ConstantOfShape", 9, INTEGERS, constant_of_shape_forward},
            {"Expand", 8, ANY, expand_forward, expand_backward},
            {"Slice", 1, ANY, slice_forward, slice_backward},
            {"Split", 2, ANY, split_forward, split_backward},
            {"Transpose", 1, ANY, transpose_forward, transpose_backward}};
}

} // namespace gg_cuda
