// Optionals. While a model is traced, one that holds something is that thing.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status optional_unfold(gg_builder *b, gg_expansion *e) {
    e->y[0] = e->x[0] ? e->x[0] : gg_nothing(b);
    return GG_OK;
}

static void read_element(gg_fuzz *f, gg_fuzz_tensors outputs) {
    gg_fuzz_emit(f, "OptionalHasElement", outputs, GG_PLAIN);
    if (outputs.items[0]->value->kind != GG_KIND_NOTHING)
        gg_fuzz_emit(f, "OptionalGetElement", outputs, GG_PLAIN);
}

static void optional_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 3);
    gg_port type = gg_port_of("", f->type, &shape);
    if (gg_pick_flag(f, "no element"))
        gg_fuzz_set(f, (gg_attribute){"type", GG_TYPE_PROTO, 1,
                                      .port = gg_arena_copy(f->arena, &type, 1, sizeof type)});
    else
        gg_fuzz_any_input(f, "input", shape);
    f->after = read_element;
}

const gg_op gg_op_optional = {
    .name = "Optional",
    .versions = {15, 28},
    .inputs = {{"input", GG_CONTAINER | GG_OPTIONAL}},
    .attributes = {{"type", GG_TYPE_PROTO}},
    .unfold = optional_unfold,
    .fuzz = optional_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status get_element_unfold(gg_builder *b, gg_expansion *e) {
    (void)b;
    GG_REQUIRE(e->x[0]->kind != GG_KIND_NOTHING, "the optional is empty");
    e->y[0] = e->x[0];
    return GG_OK;
}

// From version 18 on, the input may be a plain tensor.
static void element_fuzz(gg_fuzz *f) {
    gg_fuzz_tensor *x = gg_fuzz_tensor_of(f, "x", f->type, gg_pick_shape(f, 0, 3), NULL);
    bool is_plain = f->version >= 18 && gg_pick_flag(f, "a plain tensor");
    gg_fuzz_connect(f, "input", is_plain ? x : gg_fuzz_emit(f, "Optional", GG_FROM(x), GG_PLAIN));
}

const gg_op gg_op_optional_get_element = {
    .name = "OptionalGetElement",
    .versions = {15, 18, 28},
    .inputs = {{"input", GG_CONTAINER}},
    .unfold = get_element_unfold,
    .fuzz = element_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status has_element_unfold(gg_builder *b, gg_expansion *e) {
    e->y[0] = gg_scalar(b, GG_BOOL, e->x[0] && e->x[0]->kind != GG_KIND_NOTHING);
    return GG_OK;
}

const gg_op gg_op_optional_has_element = {
    .name = "OptionalHasElement",
    .versions = {15, 18, 28},
    .inputs = {{"input", GG_CONTAINER, .until = 18},
               {"input", GG_CONTAINER | GG_OPTIONAL, .since = 18}},
    .unfold = has_element_unfold,
    .fuzz = element_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};
