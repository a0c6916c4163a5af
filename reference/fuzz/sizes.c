// Sizes at which kernels change path, and the shapes and axes that are made of them.
#include "reference/fuzz/choices.h"

#include <sys/param.h>

enum { ORDINARY = -1, MOST_SIZES = 20 };

// Past this product of a case's sizes, the rest are small; so no count of elements overflows.
static const double most_volume = 0x1p22;

typedef struct {
    const char *name;
    int rarity; // a gg_rare_size, or ORDINARY
    bool suits_heads;
    int64_t sizes[MOST_SIZES]; // rising
} size_class;

static const size_class classes[] = {
    {"2 to 7", ORDINARY, true, {2, 3, 4, 5, 6, 7}},
    {"1", ORDINARY, false, {1}},
    {"a power of two", ORDINARY, true, {8, 16, 32, 64, 128, 256}},
    {"one under a power of two", ORDINARY, false, {15, 31, 63, 127, 255}},
    {"one over a power of two", ORDINARY, false, {9, 17, 33, 65, 129, 257}},
    {"a multiple of 8", ORDINARY, true, {24, 40, 48, 56, 72, 80, 88, 104, 112, 120, 136, 200, 248}},
    {"a multiple of 32", ORDINARY, true, {96, 160, 192, 224, 320}},
    {"10 to 100", ORDINARY, true, {10, 11, 12, 13, 14, 18, 20, 21, 27, 28, 37, 49, 50, 77, 100}},
    {"0", GG_SIZE_ZERO, false, {0}},
    {"a hidden size",
     GG_SIZE_LONG,
     false,
     {384, 512, 576, 768, 896, 1024, 1536, 2048, 2560, 3072, 4096, 5120, 8192, 11008}},
    {"in the thousands",
     GG_SIZE_LONG,
     false,
     {513, 1000, 1023, 1025, 2047, 2049, 3000, 4095, 4097, 5000, 8193, 16385}},
    {"past 2^15", GG_SIZE_VERY_LONG, false, {32768, 32769, 40000}},
    {"past 2^16", GG_SIZE_VERY_LONG, false, {65536, 65537, 70000}},
};

static int length_of(const size_class *class) {
    int count = 1;
    while (count < MOST_SIZES && class->sizes[count])
        count++;
    return count;
}

// That of the next size up, for one that is in none.
static const size_class *class_of(int64_t size, int *place) {
    const size_class *best = &classes[GG_COUNT(classes) - 1];
    *place = length_of(best) - 1;
    for (const size_class *c = classes; c < classes + GG_COUNT(classes); c++)
        for (int i = 0, count = length_of(c); i < count; i++)
            if (c->sizes[i] >= size && c->sizes[i] < best->sizes[*place]) {
                best = c;
                *place = i;
            }
    return best;
}

int64_t gg_size_below(int64_t size) {
    int place;
    const size_class *class = class_of(size, &place);
    return size <= 2 ? MAX(size - 1, 0) : place ? class->sizes[place / 2] : 2 + size % 5;
}

int64_t gg_size_above(int64_t size) {
    int place;
    const size_class *class = class_of(size + 1, &place);
    return class->sizes[place] > size ? class->sizes[place] : INT64_MAX;
}

static int64_t any_of(const gg_fuzz *f, const char *name, const size_class *class) {
    return class->sizes[gg_fuzz_random(f, name, -2, 0, length_of(class) - 1)];
}

bool gg_give_rare_size(gg_fuzz *f, const gg_choices *sizes, gg_rare_size kind) {
    gg_choice best = {0};
    double most = -1;
    for (int i = 0; i < sizes->count; i++)
        for (int k = 0; k < GG_COUNT(classes); k++) {
            gg_choice size = sizes->items[i];
            if (classes[k].rarity != (int)kind || (kind == GG_SIZE_ZERO && !size.may_be_zero))
                continue;
            size.option = classes[k].name;
            size.size = any_of(f, size.name, &classes[k]);
            int feature = gg_feature_of(f->coverage, size.name, size.option);
            double gain = gg_coverage_gain(f->coverage, f->features, feature) +
                          (double)gg_fuzz_random(f, size.name, -3 - k, 0, 0xFFFF) / 0x10000;
            best = gain > most ? size : best;
            most = MAX(most, gain);
        }
    if (!best.name)
        return false;
    GG_PUSH(f->arena, f->given.items, f->given.count, best);
    GG_PUSH(f->arena, f->features.items, f->features.count,
            gg_feature_of(f->coverage, best.name, best.option));
    f->volume *= (double)MAX(best.size, 1);
    return true;
}

static int64_t steer_size(gg_fuzz *f, const char *name, bool is_head) {
    const size_class *offered[GG_COUNT(classes)];
    gg_strings names = {0};
    for (const size_class *c = classes; c < classes + GG_COUNT(classes); c++) {
        bool fits = c->sizes[0] <= 2 || f->volume * (double)c->sizes[0] < most_volume / 16;
        if (c->rarity == ORDINARY && fits && (c->suits_heads || !is_head)) {
            offered[names.count] = c;
            gg_strings_add(f->arena, &names, c->name);
        }
    }
    int64_t size = any_of(f, name, offered[gg_choice_steer(f, name, &names)]);
    f->volume *= (double)size;
    return size;
}

static int64_t pick_size(gg_fuzz *f, const char *name, bool may_be_zero, bool is_head) {
    const gg_choice *made = gg_choice_find(&f->made, f->step, name),
                    *given = gg_choice_find(&f->given, f->step, name);
    if (made)
        return made->size;
    int64_t size = given && given->kind == GG_CHOICE_SIZE ? MAX(given->size, !may_be_zero)
                   : f->coverage                          ? steer_size(f, name, is_head)
                                                          : GG_PLAIN_SIZE;
    gg_choice choice = {.kind = GG_CHOICE_SIZE,
                        .name = gg_text_copy(f->arena, name),
                        .option = class_of(size, &(int){0})->name,
                        .size = size,
                        .may_be_zero = may_be_zero};
    return gg_choice_record(f, choice).size;
}

int64_t gg_pick_size(gg_fuzz *f, const char *name) {
    return pick_size(f, name, true, false);
}

int64_t gg_pick_count(gg_fuzz *f, const char *name) {
    return pick_size(f, name, false, false);
}

int64_t gg_pick_head_size(gg_fuzz *f, const char *name) {
    return pick_size(f, name, false, true);
}

static gg_shape pick_shape(gg_fuzz *f, int least_rank, int most_rank, bool may_be_empty) {
    if (f->source) {
        const gg_shape *shape = &f->source->shape;
        if (shape->rank >= least_rank && (may_be_empty || gg_shape_count(shape)))
            return *shape;
        gg_fuzz_refuse(f, "the operator cannot take this shape");
    }
    int plain = MIN(MAX(least_rank, 1), most_rank);
    const char *ranks = gg_format(f->arena, "%d", plain);
    for (int rank = least_rank; rank <= most_rank; rank++)
        ranks = rank == plain ? ranks : gg_format(f->arena, "%s|%d", ranks, rank);
    gg_shape shape = {.rank = (int)gg_pick_int(f, "rank", ranks)};
    for (int back = 1; back <= shape.rank; back++)
        shape.dim[shape.rank - back] =
            pick_size(f, back == 1 ? "last axis" : gg_format(f->arena, "axis -%d", back),
                      may_be_empty, false);
    return shape;
}

gg_shape gg_pick_shape(gg_fuzz *f, int least_rank, int most_rank) {
    return pick_shape(f, least_rank, most_rank, true);
}

gg_shape gg_pick_filled_shape(gg_fuzz *f, int least_rank, int most_rank) {
    return pick_shape(f, least_rank, most_rank, false);
}

gg_shape gg_pick_broadcast(gg_fuzz *f, const char *name, gg_shape shape) {
    enum { WHOLE, SCALAR, ONE_ELEMENT, ROW, COLUMN, LOWER_RANK, SOME_ONES };
    static const char *const options[] = {
        "whole", "whole|a scalar|one element",
        "whole|a scalar|one element|a row|a column|one rank less|some axes of 1"};
    int form = gg_pick_index(f, name, options[MIN(shape.rank, 2)]);
    int rank = form == SCALAR ? 0 : form == ROW ? 1 : shape.rank - (form == LOWER_RANK);
    gg_shape part = {.rank = rank};
    for (int back = 1; back <= rank; back++) {
        bool is_one = form == ONE_ELEMENT || (form == COLUMN && back == 1) ||
                      (form == SOME_ONES && gg_fuzz_random(f, name, -1 - back, 0, 1));
        part.dim[rank - back] = is_one ? 1 : shape.dim[shape.rank - back];
    }
    return part;
}

int gg_pick_axis(gg_fuzz *f, const char *name, int rank) {
    static const char *const options[] = {"the last", "the last|the first",
                                          "the last|the first|in the middle"};
    if (rank < 1)
        gg_fuzz_refuse(f, "a scalar has no axis");
    int place = gg_pick_index(f, name, options[MAX(MIN(rank, 3), 1) - 1]);
    return place == 0   ? MAX(rank - 1, 0)
           : place == 1 ? 0
                        : (int)gg_fuzz_random(f, name, -2, 1, rank - 2);
}

// Most operators count from the end since opset 11.
int64_t gg_spell_axis(gg_fuzz *f, int axis, int rank) {
    return f->opset >= 11 && gg_pick_flag(f, "a negative axis") ? axis - rank : axis;
}

int gg_pick_axes(gg_fuzz *f, const char *name, int rank, int64_t axes[GG_MAX_RANK]) {
    enum { LAST, NONE, FIRST, ALL, MIDDLE, ENDS, ALL_BUT_FIRST, ALL_BUT_LAST, SOME };
    static const char *const options[] = {
        "the last", "the last|none", "the last|none|the first|all",
        "the last|none|the first|all|the middle|both ends|all but the first|all but the last|some"};
    int form = gg_pick_index(f, name, options[MIN(rank, 3)]), count = 0;
    for (int axis = 0; axis < rank; axis++) {
        bool is_first = axis == 0, is_last = axis == rank - 1;
        const bool taken[] = {[LAST] = is_last,
                              [NONE] = false,
                              [FIRST] = is_first,
                              [ALL] = true,
                              [MIDDLE] = !is_first && !is_last,
                              [ENDS] = is_first || is_last,
                              [ALL_BUT_FIRST] = !is_first,
                              [ALL_BUT_LAST] = !is_last,
                              [SOME] = gg_fuzz_random(f, name, -2 - axis, 0, 1)};
        if (taken[form])
            axes[count++] = gg_spell_axis(f, axis, rank);
    }
    if (count > 1 && gg_pick_flag(f, "axes out of order")) {
        int64_t first = axes[0];
        axes[0] = axes[count - 1];
        axes[count - 1] = first;
    }
    return count;
}
