// Reads a window's attributes, and counts its places.
#include "window.cuh"

#include <algorithm>

namespace gg_cuda {

bool has_image(const Node &node) {
    return node.inputs[0]->rank > 2 && node.inputs[0]->rank <= 2 + Window::MAX_AXES;
}

static int64_t reach(const Window::Axis &axis) {
    return (axis.kernel - 1) * axis.dilation + 1;
}

static void pad_to_same(Window::Axis &axis, bool upper) {
    axis.places = (axis.image + axis.stride - 1) / axis.stride;
    int64_t total =
        std::max<int64_t>((axis.places - 1) * axis.stride + reach(axis) - axis.image, 0);
    axis.before = upper ? total / 2 : total - total / 2;
    axis.after = total - axis.before;
}

// Rounding up adds a last place that overhangs the pads, unless it would start beyond the image.
static void count_places(Window::Axis &axis, bool rounds_up) {
    int64_t room = axis.before + axis.image + axis.after - reach(axis);
    room += rounds_up ? axis.stride - 1 : 0;
    if (room < 0)
        throw Failure("a window of " + std::to_string(reach(axis)) + " does not fit the image");
    axis.places = room / axis.stride + 1;
    if (rounds_up && (axis.places - 1) * axis.stride >= axis.before + axis.image)
        axis.places--;
}

Window::Window(const Call &call, const Shape &input, const Shape &kernel)
    : axes(), rank(static_cast<int>(input.size()) - 2), cells(1), places(1), taps(1) {
    auto pads_as = [&](const char *text) {
        return has_text(call.node, "auto_pad", "NOTSET", text);
    };
    Shape strides = call.list("strides", Shape(rank, 1));
    Shape dilations = call.list("dilations", Shape(rank, 1));
    Shape pads = call.list("pads", Shape(2 * rank, 0));
    for (int a = 0; a < rank; a++) {
        Axis &axis = axes[a];
        axis = {input[2 + a],    0,          kernel.at(a),     strides.at(a),
                dilations.at(a), pads.at(a), pads.at(rank + a)};
        if (std::min({axis.kernel, axis.stride, axis.dilation}) < 1)
            throw Failure("the kernel, strides and dilations must be at least 1");
        if (pads_as("SAME_UPPER") || pads_as("SAME_LOWER"))
            pad_to_same(axis, pads_as("SAME_UPPER"));
        else
            count_places(axis, call.integer("ceil_mode", 0) && !pads_as("VALID"));
        cells *= axis.image;
        places *= axis.places;
        taps *= axis.kernel;
    }
}

Shape Window::output_shape(int64_t batch, int64_t channels) const {
    Shape shape{batch, channels};
    for (int a = 0; a < rank; a++)
        shape.push_back(axes[a].places);
    return shape;
}

} // namespace gg_cuda
