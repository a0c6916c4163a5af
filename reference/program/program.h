// A program: a model traced for one set of inputs, with its gradients.
//
// It is a straight line of operations on tensors of known type and shape. Control flow has been
// unrolled, sequences are lists of values, and functions are inlined unless a backend wants them
// whole. The reference and every backend run the same program.
#pragma once

#include "core/base/map.h"
#include "reference/program/op.h"

typedef struct gg_value {
    int id;
    const char *name; // unique in the program
    gg_kind kind;
    gg_dtype type; // of a sequence, that of its items if it is known
    gg_shape shape;
    struct gg_value **items; // of a sequence
    int item_count;

    struct gg_operation *producer; // a kernel; NULL if the value is given
    gg_tensor *given;              // an input, an initializer or a rule's constant
    gg_tensor *known;              // its elements, if tracing had to compute them
    bool fixed;                    // it depends on nothing but small constants and shapes

    // The state of the gg_execute that is under way.
    gg_tensor *held;
    int readers;
} gg_value;

typedef enum gg_role {
    GG_KERNEL,
    GG_COMPOSITE, // one node whose meaning is its body
    GG_BACKWARD,  // all the gradients of one node, which a backend's `backward` may replace
} gg_role;

typedef struct gg_operations {
    struct gg_operation **items;
    int count;
} gg_operations;

typedef struct gg_operation {
    int id; // rises in the order of execution
    gg_role role;
    gg_call call; // as the shape rule saw it; unset in a backward step

    // NULL where there is none. A backward step reads the inputs of its node, then the outputs,
    // then their cotangents, and gives the gradient of each input.
    gg_value **inputs, **outputs;
    int input_count, output_count;

    gg_operations body; // reads only `inputs` and constants, and produces every output
    struct gg_operation *parent;
    const struct gg_scope *scope;

    struct gg_operation *forward;  // of a backward step, or of a sum of cotangents: their node
    struct gg_operation *backward; // of a node: its backward step
    bool from_gradient;            // of a backward step that ONNX's Gradient operator opened up
    bool scheduled;                // by the gg_execute that is under way
} gg_operation;

typedef struct gg_program {
    gg_arena *arena;
    gg_key key; // for random operators
    gg_operations top;
    gg_value **values;
    int value_count, operation_count;
    gg_map names;
    struct gg_program *outer; // of a scratch program: the one whose values it may read
} gg_program;

// Its inputs, and then its outputs.
static inline gg_value *gg_operation_value(const gg_operation *operation, int index) {
    return index < operation->input_count ? operation->inputs[index]
                                          : operation->outputs[index - operation->input_count];
}

// The node of the user's model that an operation is, or serves.
const gg_operation *gg_operation_origin(const gg_operation *operation);
bool gg_operation_is_backward(const gg_operation *operation);

// Whether it only computes shapes or relabels a buffer.
bool gg_operation_is_bookkeeping(const gg_operation *operation);

// Whether `holds` is true of the operation or of any in its body.
bool gg_operation_any(const gg_operation *operation, bool (*holds)(const gg_operation *));

bool gg_operation_is_random(const gg_operation *operation);

// The cotangents among the inputs of a backward step, or among tensors that stand for them.
#define GG_COTANGENTS(step, inputs) ((inputs) + (step)->input_count - (step)->forward->output_count)

// Puts "file:line: node 'name' (Op)" in front of the error.
void gg_error_at_node(const gg_node *node);
