// The discrete Fourier transform of one signal at a time, for DFT and STFT.
#pragma once

#include "reference/program/op.h"

typedef struct gg_complex {
    double real, imaginary;
} gg_complex;

// `count` samples, `step` doubles apart, each of 1 part (real) or 2.
typedef struct gg_samples {
    double *at;
    int64_t count, step, parts;
} gg_samples;

typedef struct gg_fourier {
    int64_t length;
    bool inverse; // with the factor 1 / length
    gg_complex *roots, *signal, *result, *spare;
} gg_fourier;

gg_status gg_fourier_start(gg_arena *arena, int64_t length, bool inverse, gg_fourier *f);

// About how many multiplications one transform takes.
double gg_fourier_cost(int64_t length);

// Fills f->signal, cut or padded with zeros to the transform's length.
void gg_fourier_load(const gg_fourier *f, gg_samples x);

// What becomes of the loaded signal: the first y.count values of its transform, or the scales of
// their rounding errors.
typedef void gg_fourier_use(const gg_fourier *f, gg_samples y);
void gg_fourier_transform(const gg_fourier *f, gg_samples y);
void gg_fourier_bound(const gg_fourier *f, gg_samples scale);
