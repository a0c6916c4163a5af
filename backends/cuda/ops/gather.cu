// Gathers and scatters. Each operator works out a position in the data for every element that
// moves; the moving, and its gradient, are then the same for all.
#include "indices.cuh"
#include "launch.cuh"
#include "operators.h"

namespace gg_cuda {
namespace {

using Addressing = Tensor (*)(Call &, const IndexCheck &);

int data_axis(const Call &call) {
    return resolve_axis(call.integer("axis", 0), call.input(0).rank());
}

// Each index picks a whole slice along the axis.
Tensor by_slices(Call &call, const IndexCheck &checked) {
    Tensor x = call.input(0), given = call.input(1);
    int axis = data_axis(call);
    Tensor result = call.scratch(GG_TYPE_INT64, part(x.shape, 0, axis) + given.shape +
                                                    part(x.shape, axis + 1, x.rank()));
    int64_t size = x.shape[axis], inner = x.strides[axis], count = given.count();
    View indices = given, positions = result;
    for_each(call, result.count(), [=] __device__(int64_t i) {
        int64_t slice = i / inner, index = checked.wrapped(indices.integer(slice % count), size);
        positions.store(i, (slice / count * size + index) * inner + i % inner);
    });
    return result;
}

// Each index replaces its own coordinate along the axis.
Tensor by_elements(Call &call, const IndexCheck &checked) {
    Tensor x = call.input(0), given = call.input(1);
    int axis = data_axis(call);
    if (given.rank() != x.rank())
        throw Failure("the indices must have the rank of the data, " + std::to_string(x.rank()));
    Tensor corner = x, result = call.scratch(GG_TYPE_INT64, given.shape);
    for (int other = 0; other < x.rank(); other++)
        if (other != axis)
            corner = corner.sliced(other, 0, given.shape[other]);
    corner.strides[axis] = 0;
    Layout others(given.shape, corner.strides);
    int64_t size = x.shape[axis], stride = x.strides[axis];
    View indices = given, positions = result;
    for_each(call, result.count(), [=] __device__(int64_t i) {
        positions.store(i, locate(others, i) + checked.wrapped(indices.integer(i), size) * stride);
    });
    return result;
}

struct Sizes {
    int64_t at[max_rank];
};

// The last axis of the indices holds coordinates along the axes that follow the batch.
Tensor by_tuples(Call &call, const IndexCheck &checked) {
    Tensor x = call.input(0), given = call.input(1);
    int last = resolve_axis(-1, given.rank());
    int batch = resolve_axis(call.integer("batch_dims", 0), given.rank());
    int width = static_cast<int>(std::min<int64_t>(given.shape[last], max_rank + 1));
    Shape slice = part(x.shape, batch + width, x.rank());
    if (part(x.shape, 0, batch) != part(given.shape, 0, batch))
        throw Failure("the indices must have the batch axes of the data");
    Sizes sizes{};
    std::copy_n(x.shape.begin() + batch, width, sizes.at);
    Tensor result = call.scratch(GG_TYPE_INT64, part(given.shape, 0, last) + slice);
    int64_t inner = product(slice), tuples = product(part(given.shape, batch, last));
    View indices = given, positions = result;
    for_each(call, result.count(), [=] __device__(int64_t i) {
        int64_t tuple = i / inner, at = tuple / tuples;
        for (int a = 0; a < width; a++)
            at =
                at * sizes.at[a] + checked.wrapped(indices.integer(tuple * width + a), sizes.at[a]);
        positions.store(i, at * inner + i % inner);
    });
    return result;
}

Tensor positions_of(Call &call, Addressing addressing) {
    IndexCheck checked(call);
    Tensor positions = addressing(call, checked);
    checked.finish(call);
    return positions;
}

void gather(const Call &call, const Tensor &result, const Tensor &data, const Tensor &where) {
    View to = result, from = data, positions = where;
    for_each(call, result ? where.count() : 0,
             [=] __device__(int64_t i) { to.assign(i, from, positions.integer(i)); });
}

void scatter(const Call &call, const Tensor &data, const Tensor &updates, const Tensor &where) {
    View to = data, from = updates.broadcast(where.shape), positions = where;
    for_each(call, where.count(),
             [=] __device__(int64_t i) { to.assign(positions.integer(i), from, i); });
}

// Into float32. Where positions repeat, the order of the additions may differ from run to run.
Tensor scatter_add(const Call &call, const Tensor &sums, const Tensor &updates,
                   const Tensor &where) {
    View to = sums, from = updates.broadcast(where.shape), positions = where;
    for_each(call, where.count(),
             [=] __device__(int64_t i) { to.add_atomically(positions.integer(i), from[i]); });
    return sums;
}

template <Addressing addressing> void gather_forward(Call &call) {
    Tensor positions = positions_of(call, addressing);
    gather(call, call.output(0, positions.shape), call.input(0), positions);
}

template <Addressing addressing> void gather_backward(Call &call) {
    Tensor sums = zeros(call, GG_TYPE_FLOAT32, call.input(0).shape);
    copy(call, call.gradient(0),
         scatter_add(call, sums, call.cotangent(0), positions_of(call, addressing)));
}

bool replaces(const Node &node) {
    return has_text(node, "reduction", "none", "none");
}

bool replaces_or_adds(const Node &node) {
    return replaces(node) ||
           (has_text(node, "reduction", "none", "add") && is_floating(node.inputs[0]->type));
}

template <Addressing addressing> void scatter_forward(Call &call) {
    Tensor x = call.input(0), y = call.output(0, x.shape), updates = call.input(2);
    Tensor positions = positions_of(call, addressing);
    if (replaces(call.node)) {
        copy(call, y, x);
        scatter(call, y, updates, positions);
    } else {
        copy(call, y, scatter_add(call, packed(call, x, GG_TYPE_FLOAT32), updates, positions));
    }
}

template <Addressing addressing> void scatter_backward(Call &call) {
    Tensor dy = call.cotangent(0), dx = call.gradient(0),
           positions = positions_of(call, addressing);
    copy(call, dx, dy);
    if (dx && replaces(call.node))
        scatter(call, dx, zeros(call, dx.type, {}), positions);
    gather(call, call.gradient(2), dy, positions);
}

template <Addressing addressing> Operator gathering(const char *name) {
    return {name, 1, ANY, gather_forward<addressing>, gather_backward<addressing>};
}

template <Addressing addressing> Operator scattering(const char *name) {
    return {
        name, 11, ANY, scatter_forward<addressing>, scatter_backward<addressing>, replaces_or_adds};
}

} // namespace

Family gather_operators() {
    return {gathering<by_slices>("Gather"), gathering<by_elements>("GatherElements"),
            gathering<by_tuples>("GatherND"), scattering<by_elements>("ScatterElements"),
            scattering<by_tuples>("ScatterND")};
}

} // namespace gg_cuda
