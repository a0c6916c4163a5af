// The types and the data of elementwise operators, and of those that only move elements.
#pragma once

#include "reference/fuzz/fuzz.h"

#define GG_INDEX_TYPES (GG_TYPE_BIT(GG_INT32) | GG_TYPE_BIT(GG_INT64))
#define GG_WIDE_NUMBERS                                                                            \
    (GG_FLOATS | GG_INDEX_TYPES | GG_TYPE_BIT(GG_UINT32) | GG_TYPE_BIT(GG_UINT64))
#define GG_USUAL_TYPES (GG_NUMBERS | GG_BOOLEANS)

// What Reshape and its like can carry in the newest opset.
#define GG_MOVED_TYPES (~(GG_TYPE_BIT(GG_FLOAT6_E2M3) | GG_TYPE_BIT(GG_FLOAT6_E3M2)))

extern const gg_fills gg_root_values, // mostly positive, as for Sqrt and Log
    gg_arc_values,                    // mostly from -1 to 1
    gg_compared_values,               // often equal, or nearly so
    gg_ranked_values;                 // with ties and infinities, but no NaN, which has no rank

// The types that ONNX knows in this opset.
unsigned gg_types_in_opset(int opset);

// Refuses a T of these types before the version of the operator that brought them.
void gg_fuzz_types_since(gg_fuzz *f, unsigned types, int version);

// As gg_fuzz_input, for an input of a type of its own.
gg_fuzz_tensor *gg_fuzz_typed(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape,
                              const gg_fills *fills);

// An input of type T, which may be narrow, and of any values.
gg_fuzz_tensor *gg_fuzz_any_input(gg_fuzz *f, const char *name, gg_shape shape);

// The `fuzz` of an operator whose one input is such, in any shape.
void gg_fuzz_any_tensor(gg_fuzz *f);

// Gives every input this shape, and the fills of its formal.
void gg_fuzz_alike(gg_fuzz *f, gg_shape shape);

// Fills of one option or more that depend on the node. Options may be chosen in all inputs at once.
const gg_fills *gg_fills_of(gg_fuzz *f, const char *options);

// The `fuzz` of Div and Mod.
void gg_fuzz_division(gg_fuzz *f);
