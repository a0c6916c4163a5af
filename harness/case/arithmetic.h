// Declarations of arithmetic: their names, their text, and how they combine.
#pragma once

#include "core/base/arena.h"
#include "core/tensor/arithmetic.h"
#include "core/tensor/dtype.h"

// A name sets its own fields and leaves the others, so that names combine in a list.
typedef struct gg_arithmetic_name {
    const char *name;
    void (*set)(gg_arithmetic *arithmetic);
} gg_arithmetic_name;

extern const gg_arithmetic_name gg_arithmetic_names[];
extern const int gg_arithmetic_name_count;

// What `precision: BITS` stands for.
gg_arithmetic gg_arithmetic_of_precision(int bits);

// The YAML with the fewest names and fields that reads back as the same.
const char *gg_arithmetic_text(gg_arena *arena, const gg_arithmetic *arithmetic);

bool gg_arithmetic_equal(const gg_arithmetic *a, const gg_arithmetic *b);

// Allows what either does. `strict` changes nothing, so no field is taken to demand more than it.
gg_arithmetic gg_arithmetic_join(gg_arithmetic a, gg_arithmetic b);

// What correct kernels are known to do, from the default to the loosest.
typedef struct gg_known_arithmetic {
    gg_arithmetic arithmetic;
    const char *reason;
    const char *gives_up; // NULL if it gives up only precision
} gg_known_arithmetic;

extern const gg_known_arithmetic gg_known_arithmetics[];
extern const int gg_known_arithmetic_count;

// Whether `whole` allows all that `part` does.
bool gg_arithmetic_covers(const gg_arithmetic *whole, const gg_arithmetic *part);

// Whether it is `base` joined with known behaviours and nothing else.
bool gg_arithmetic_is_known(const gg_arithmetic *arithmetic, const gg_arithmetic *base);

// Whether it is nothing but known behaviours.
bool gg_arithmetic_is_likely(const gg_arithmetic *arithmetic);

// One line for a file of rules. `backend` is NAME or NAME:OPTIONS, with the plug-in's own name.
// A NULL `op` and GG_NO_TYPE select everything.
const char *gg_explanation_rule(gg_arena *arena, const char *backend, const char *op,
                                gg_dtype dtype, const gg_arithmetic *arithmetic);
