// Arithmetic on shapes and strides.
#include "tensor.h"

#include <algorithm>

namespace gg_cuda {

static std::string spell(const Shape &shape) {
    std::string text;
    for (int64_t size : shape)
        text += (text.empty() ? "" : ",") + std::to_string(size);
    return "[" + text + "]";
}

int64_t product(const Shape &shape) {
    int64_t count = 1;
    for (int64_t size : shape)
        if (size < 0 || __builtin_mul_overflow(count, size, &count))
            throw Failure("no tensor can have the shape " + spell(shape));
    return count;
}

Shape part(const Shape &shape, int first, int end) {
    if (first < 0 || first > end || end > static_cast<int>(shape.size()))
        throw Failure("the shape " + spell(shape) + " has too few axes");
    return Shape(shape.begin() + first, shape.begin() + end);
}

Shape operator+(Shape left, const Shape &right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

Shape broadcast_shape(const Shape &a, const Shape &b) {
    if (a.size() < b.size())
        return broadcast_shape(b, a);
    Shape both = a;
    for (size_t i = 0, at = a.size() - b.size(); i < b.size(); i++, at++) {
        if (a[at] != b[i] && a[at] != 1 && b[i] != 1)
            throw Failure("the shapes " + spell(a) + " and " + spell(b) + " do not broadcast");
        both[at] = a[at] == 1 ? b[i] : a[at];
    }
    return both;
}

int resolve_axis(int64_t axis, int rank) {
    if (axis < -rank || axis >= rank)
        throw Failure("axis " + std::to_string(axis) + " is out of range for rank " +
                      std::to_string(rank));
    return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Shape reduced_shape(const Shape &shape, Axes axes, bool keep) {
    Shape reduced;
    for (size_t axis = 0; axis < shape.size(); axis++)
        if (!(axes >> axis & 1))
            reduced.push_back(shape[axis]);
        else if (keep)
            reduced.push_back(1);
    return reduced;
}

Tensor Tensor::contiguous(void *data, int32_t type, const Shape &shape) {
    Tensor tensor{data, type, shape, shape};
    for (int axis = 0; axis < tensor.rank(); axis++)
        tensor.strides[axis] = product(part(shape, axis + 1, tensor.rank()));
    return tensor;
}

Tensor Tensor::reshaped(const Shape &to) const {
    if (!*this)
        return *this;
    Layout layout(shape, strides);
    if (product(to) != count() || (count() > 1 && (layout.rank > 1 || layout.stride[0] != 1)))
        throw Failure("cannot read " + spell(shape) + " with strides " + spell(strides) + " as " +
                      spell(to));
    return contiguous(data, type, to);
}

Tensor Tensor::broadcast(const Shape &to) const {
    if (broadcast_shape(shape, to) != to)
        throw Failure("the shape " + spell(shape) + " does not broadcast to " + spell(to));
    Tensor wide{data, type, to, Shape(to.size(), 0)};
    for (int axis = 0; axis < rank(); axis++)
        wide.strides[wide.rank() - rank() + axis] = shape[axis] == 1 ? 0 : strides[axis];
    return wide;
}

Tensor Tensor::permuted(const Shape &order) const {
    Tensor moved{data, type, {}, {}};
    Axes seen = 0;
    for (int64_t listed : order) {
        int axis = resolve_axis(listed, rank());
        seen |= 1U << axis;
        moved.shape.push_back(shape[axis]);
        moved.strides.push_back(strides[axis]);
    }
    if (moved.rank() != rank() || seen != axes_between(0, rank()))
        throw Failure(spell(order) + " is not an order of the axes of " + spell(shape));
    return moved;
}

Tensor Tensor::transposed() const {
    return moved_last(1U << resolve_axis(-2, rank()));
}

Tensor Tensor::moved_last(Axes axes) const {
    Shape order;
    for (Axes group : {~axes, axes})
        for (int axis = 0; axis < rank(); axis++)
            if (group >> axis & 1)
                order.push_back(axis);
    return permuted(order);
}

Tensor Tensor::sliced(int axis, int64_t start, int64_t length, int64_t step) const {
    Tensor slice = *this;
    slice.shape.at(axis) = length;
    if (slice.count() == 0)
        return slice;
    int64_t last = start + (length - 1) * step;
    if (std::min(start, last) < 0 || std::max(start, last) >= shape[axis])
        throw Failure("elements " + std::to_string(start) + " to " + std::to_string(last) +
                      " are not within axis " + std::to_string(axis) + " of " + spell(shape));
    slice.data = static_cast<char *>(data) +
                 start * strides[axis] * static_cast<int64_t>(gg_backend_element_size(type));
    slice.strides[axis] *= length > 1 ? step : 1;
    return slice;
}

Layout::Layout(const Shape &shape, const Shape &strides) : count(product(shape)) {
    for (size_t axis = 0; count && axis < shape.size(); axis++) {
        if (shape[axis] == 1)
            continue;
        if (size[rank - 1] != 1 && stride[rank - 1] != shape[axis] * strides[axis]) {
            if (rank == max_rank)
                throw Failure("the shape " + spell(shape) + " has too many axes",
                              GG_BACKEND_UNSUPPORTED);
            size[rank++] = 1;
        }
        size[rank - 1] *= shape[axis];
        stride[rank - 1] = strides[axis];
    }
}

} // namespace gg_cuda
