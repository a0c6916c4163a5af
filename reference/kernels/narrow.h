// Fitting a number into a narrower type, as Cast and the quantising operators do.
#pragma once

#include "reference/program/op.h"

// To the nearest whole number, ties to even.
double gg_round_even(double x);

// Rounds to a floating type. If `saturate` is set, an 8-bit type gives its largest value for
// whatever lies beyond, infinities included.
double gg_narrow_real(gg_dtype type, double x, bool saturate);

// How far x is from the nearest point at which its rounding to a floating type jumps.
double gg_tie_distance(gg_dtype type, double x);

// The ends of an integer type's range. The upper end of a 64-bit type rounds up to 2^63 or 2^64.
double gg_lowest_integer(gg_dtype type);
double gg_highest_integer(gg_dtype type);

// Whether an integer type holds x once its fraction is dropped.
bool gg_integer_holds(gg_dtype type, double x);

// The bits of x without its fraction; 0 for a NaN and for what no 64-bit integer holds.
int64_t gg_truncate(double x);
