// What a kernel is written against: its entry in the table, its call, and strided arrays.
//
// A kernel asks for each tensor in the type that it computes in. The call widens and packs inputs
// as they are asked for, and rounds the results once when the kernel returns. Arrays and scratch
// memory belong to the call. Whatever goes wrong ends the call at once, by longjmp, so a kernel
// has no error paths and must own no memory.
#pragma once

#include <inttypes.h>
#include <setjmp.h>

#include "cpu/backend.h"
#include "cpu/convert.h"

enum { GG_CPU_MAX_RANK = 16, GG_CPU_MAX_OPERANDS = 4 };

typedef struct gg_cpu_call gg_cpu_call;
typedef void gg_cpu_kernel(gg_cpu_call *call);

// Operators (supports.c). A family is an array of them that ends with a NULL name.

typedef struct gg_cpu_op {
    const char *name;
    int32_t since; // the first opset that the kernel is right for
    gg_cpu_kernel *forward, *backward;
    const void *detail;     // for kernels that serve several operators
    uint32_t buffers;       // GG_BACKEND_STRIDED and its kin
    const char *attributes; // those that the kernel reads or may ignore, between spaces
    const char *domain;     // NULL for the standard one
    bool (*accepts)(const gg_backend_node *node);        // further limits, if any
    bool (*differentiates)(const gg_backend_node *node); // those of `backward`
    bool any_type; // it may be given the bytes of the 8-, 4- and 2-bit types
} gg_cpu_op;

// The node's operator or NULL, and the type that it computes in, which follows from input 0.
const gg_cpu_op *gg_cpu_find(const gg_backend_node *node, int32_t *type);
uint32_t gg_cpu_supports(const gg_backend_node *node);
const char *gg_cpu_operator_name(int32_t index);

bool gg_cpu_wants_gradient(const gg_backend_node *node, int32_t input);

// The place of `word` among words separated by spaces, or -1.
int gg_cpu_word_index(const char *words, const char *word);

// The same for a string attribute whose default is the first word.
int gg_cpu_choice(const gg_backend_node *node, const char *name, const char *words);

// Arrays (array.c). They are contiguous unless they are called views.

typedef struct gg_cpu_shape {
    int32_t rank;
    int64_t size[GG_CPU_MAX_RANK];
} gg_cpu_shape;

typedef struct gg_cpu_array {
    void *data;
    int32_t type;
    int64_t count;
    gg_cpu_shape shape;
    int64_t strides[GG_CPU_MAX_RANK];
} gg_cpu_array;

typedef uint32_t gg_cpu_axes; // a bit for each axis

int64_t gg_cpu_span(const gg_cpu_shape *shape, int32_t first, int32_t end); // a product of sizes
int64_t gg_cpu_count(gg_cpu_call *call, const gg_cpu_shape *shape);         // refuses a bad shape
bool gg_cpu_same_shape(const gg_cpu_shape *a, const gg_cpu_shape *b);
void gg_cpu_append(gg_cpu_call *call, gg_cpu_shape *shape, int64_t count, const int64_t *sizes);
gg_cpu_shape gg_cpu_broadcast_shape(gg_cpu_call *call, const gg_cpu_shape *a,
                                    const gg_cpu_shape *b);
gg_cpu_shape gg_cpu_collapse(const gg_cpu_shape *shape, gg_cpu_axes axes); // those sizes become 1
int32_t gg_cpu_axis(gg_cpu_call *call, int64_t axis, int32_t rank);        // counts from 0
gg_cpu_axes gg_cpu_axis_range(int32_t first, int32_t end);
gg_cpu_axes gg_cpu_axis_set(gg_cpu_call *call, const gg_cpu_array *list, int32_t rank);

gg_cpu_array *gg_cpu_wrap(gg_cpu_call *call, void *data, int32_t type, gg_cpu_shape shape);
gg_cpu_array *gg_cpu_new(gg_cpu_call *call, int32_t type, gg_cpu_shape shape);
gg_cpu_array *gg_cpu_like(gg_cpu_call *call, const gg_cpu_array *model);
gg_cpu_array *gg_cpu_zero(gg_cpu_array *array);
gg_cpu_array *gg_cpu_reshape(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_shape shape);
const gg_cpu_array *gg_cpu_pack(gg_cpu_call *call, const gg_cpu_array *view);
const gg_cpu_array *gg_cpu_as(gg_cpu_call *call, const gg_cpu_array *view, int32_t type);

// These give views.
gg_cpu_array *gg_cpu_broadcast(gg_cpu_call *call, const gg_cpu_array *view,
                               const gg_cpu_shape *shape);
gg_cpu_array *gg_cpu_permute(gg_cpu_call *call, const gg_cpu_array *view, const int32_t *order);
gg_cpu_array *gg_cpu_swap(gg_cpu_call *call, const gg_cpu_array *view, int64_t first,
                          int64_t second);
gg_cpu_array *gg_cpu_move_last(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_axes axes);
gg_cpu_array *gg_cpu_narrow(gg_cpu_call *call, const gg_cpu_array *view, int32_t axis,
                            int64_t start, int64_t size);

// Between views of one type; `from` is broadcast.
void gg_cpu_copy(gg_cpu_call *call, const gg_cpu_array *to, const gg_cpu_array *from);

// Visits views, broadcast to the shape of the first, in rows that are as long as their strides
// allow. Element i of the row is at offset[v] + i * step[v] in view v.
typedef struct gg_cpu_walk {
    int64_t length, offset[GG_CPU_MAX_OPERANDS], step[GG_CPU_MAX_OPERANDS];
    int64_t rows_left, index[GG_CPU_MAX_RANK], strides[GG_CPU_MAX_RANK][GG_CPU_MAX_OPERANDS];
    gg_cpu_shape outer;
} gg_cpu_walk;

typedef const gg_cpu_array *gg_cpu_operands[GG_CPU_MAX_OPERANDS]; // NULL after the last

gg_cpu_walk gg_cpu_first_row(gg_cpu_call *call, const gg_cpu_operands views);
void gg_cpu_next_row(gg_cpu_walk *walk);

// A view copied, if need be, so that the elements along some axes lie side by side.
typedef struct gg_cpu_lanes {
    void *data;
    int64_t count, length;
    const gg_cpu_array *view;
} gg_cpu_lanes;

gg_cpu_lanes gg_cpu_read_lanes(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_axes axes);

// What is written to these lanes is in the view after gg_cpu_flush_lanes.
gg_cpu_lanes gg_cpu_write_lanes(gg_cpu_call *call, const gg_cpu_array *view, gg_cpu_axes axes);
void gg_cpu_flush_lanes(gg_cpu_call *call, const gg_cpu_lanes *lanes);

// Calls (call.c).

struct gg_cpu_call {
    const gg_cpu *cpu;
    const gg_cpu_op *op;
    const gg_backend_node *node;
    int32_t type; // that the kernel computes in
    gg_backend_call *host;
    struct gg_cpu_block *blocks;
    struct gg_cpu_rounding *roundings;
    gg_backend_status status;
    jmp_buf escape;
};

gg_backend_status gg_cpu_run(gg_cpu_call *call, gg_cpu_kernel *kernel);
void gg_cpu_require(gg_cpu_call *call, bool condition, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Hands the node back, for what `supports` could not see because it is in the data.
_Noreturn void gg_cpu_decline(gg_cpu_call *call, const char *reason);

void *gg_cpu_scratch(gg_cpu_call *call, int64_t count, size_t size);

// Memory that lasts from `forward` to `backward`: at most one block for a node.
void *gg_cpu_save(gg_cpu_call *call, int64_t count, size_t size);
void *gg_cpu_saved(gg_cpu_call *call);

// A tensor of the host as a view: in place if it has that type already.
const gg_cpu_array *gg_cpu_import(gg_cpu_call *call, const gg_backend_tensor *tensor, int32_t type);

gg_cpu_shape gg_cpu_input_shape(gg_cpu_call *call, int32_t index);
const gg_cpu_array *gg_cpu_input_view(gg_cpu_call *call, int32_t index);
const gg_cpu_array *gg_cpu_input(gg_cpu_call *call, int32_t index);
const gg_cpu_array *gg_cpu_input_as(gg_cpu_call *call, int32_t index, int32_t type);
const gg_cpu_array *gg_cpu_optional(gg_cpu_call *call, int32_t index); // NULL if left out

// A list of int64 from the attribute (if named), or else from the input (if not -1), or NULL.
const gg_cpu_array *gg_cpu_integers(gg_cpu_call *call, const char *attribute, int32_t input);

// The axes of input 0 that a Reduce operator names.
gg_cpu_axes gg_cpu_reduced_axes(gg_cpu_call *call);

// The one element of an input, as an integer.
int64_t gg_cpu_integer(gg_cpu_call *call, int32_t input);

// Buffers for outputs. One that is not wanted is scratch memory.
bool gg_cpu_wants_output(const gg_cpu_call *call, int32_t index);
gg_cpu_array *gg_cpu_result(gg_cpu_call *call, int32_t index, gg_cpu_shape shape);
gg_cpu_array *gg_cpu_result_as(gg_cpu_call *call, int32_t index, int32_t type, gg_cpu_shape shape);

// In `backward`. A cotangent that is missing is zeros, and a gradient that is not wanted NULL.
const gg_cpu_array *gg_cpu_output_view(gg_cpu_call *call, int32_t index);
bool gg_cpu_has_cotangent(const gg_cpu_call *call, int32_t index);
const gg_cpu_array *gg_cpu_cotangent_view(gg_cpu_call *call, int32_t index);
const gg_cpu_array *gg_cpu_cotangent(gg_cpu_call *call, int32_t index);
gg_cpu_array *gg_cpu_gradient(gg_cpu_call *call, int32_t index);
