// Where a tensor of a case comes from: a fill, values written out, or a file.
#pragma once

#include "core/base/random.h"
#include "core/formats/idx.h"
#include "core/tensor/graph.h"
#include "harness/case/case.h"

typedef enum gg_fill_kind {
    GG_FILL_DEFAULT, // standard normal, small integers, or random booleans
    GG_FILL_NORMAL,
    GG_FILL_UNIFORM,
    GG_FILL_INTEGERS,
    GG_FILL_DISTINCT,
    GG_FILL_CHOICE,    // one of `data`; a constant is a choice of one
    GG_FILL_MASK,      // along the last axis, ones and then zeros; the first row is all ones
    GG_FILL_PADDING,   // the same, with ones and zeros exchanged
    GG_FILL_POSITIONS, // along the last axis, from `lowest` up; never over `highest`
    GG_FILL_NAMED,
    GG_FILL_DATA,
} gg_fill_kind;

typedef struct gg_named_fill gg_named_fill;

typedef struct gg_source {
    const char *name;
    const char *place; // for errors
    gg_dtype type;     // GG_NO_TYPE until it is known
    bool has_shape;
    gg_shape shape;
    gg_fill_kind fill;
    double first, second;    // mean and deviation, or the two ends
    int64_t lowest, highest; // of integers
    const gg_named_fill *named;
    bool has_arguments; // as in `{band: [left, right]}` and `{nan_padding: [axis, start]}`
    int64_t arguments[2];
    const gg_tensor *data; // in any type, not yet rounded
    bool from_file, convert;
    const gg_idx *idx; // holds the elements if it is set; `data` then only describes them
    bool scaled;       // an element x of the file stands for (x / divisor - mean) / deviation
    double divisor, mean, deviation;

    // In training, a data set has this many rows, and `shape` and `data` are of its first batch.
    int64_t rows;
    const struct gg_source *all_rows; // NULL if they are generated
} gg_source;

// With `convert`, gives each row of a file the shape of a row of `declared`, if it has as many
// elements. One size of `declared` may be -1.
gg_status gg_source_fit_rows(gg_arena *arena, gg_source *source, const gg_shape *declared);

// These rows of a GG_FILL_DATA source, or all of it if `rows` is NULL: scaled, but not yet rounded.
gg_status gg_source_gather(gg_arena *arena, const gg_source *source, const int64_t *rows,
                           int64_t count, gg_tensor **tensor);

// Gives the source this type if it has none, and refuses one that differs.
gg_status gg_source_set_type(gg_source *source, gg_dtype type);

// The same for the shape.
gg_status gg_source_set_shape(gg_arena *arena, gg_source *source, const gg_shape *shape);

// The tensor for a key, to which its name is added, rounded to its type.
gg_status gg_source_draw(gg_arena *arena, const gg_source *source, gg_key key, gg_tensor **tensor);

// The named fills (named_fills.c). If there is none of that name, their names are offered.
const gg_named_fill *gg_named_fill_find(gg_suggestion *name);
gg_status gg_named_fill_draw(gg_arena *arena, const gg_source *source, gg_key key,
                             gg_tensor **drawn);
