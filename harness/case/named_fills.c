// The named fills: kinds of input at which kernels are known to go wrong.
#include "harness/case/source.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

typedef struct {
    const gg_source *source;
    const gg_dtype_info *type;
    gg_key key;
    gg_key part_key; // for what a row, a run or the whole tensor draws once
    int64_t position, count;
    int64_t row, column, row_length; // a row runs along the last axis
    double normal;                   // a standard normal value for this position
} draw;

struct gg_named_fill {
    const char *name;
    double (*real)(const draw *d); // either is NULL if the fill has no meaning for such types
    int64_t (*whole)(const draw *d);
    bool (*keeps)(const draw *d);                // in place of both: a mask, of any type
    bool packed;                                 // `whole` also serves integers of under 8 bits
    gg_status (*check)(const gg_source *source); // of its arguments, if it takes any
};

static int64_t one_of(const draw *d, int64_t count) {
    return gg_random_integer(d->key, d->position, 0, count - 1);
}

static int64_t once_for(const draw *d, int64_t part, int64_t lowest, int64_t highest) {
    return gg_random_integer(d->part_key, part, lowest, highest);
}

static double special_real(const draw *d) {
    double normal = ldexp(1, d->type->min_exponent), least = ldexp(normal, 1 - d->type->precision);
    const double sizes[] = {NAN, INFINITY, 0, least, normal, 0.5, 1, 2.5, d->type->largest};
    return copysign(sizes[one_of(d, GG_COUNT(sizes))], d->normal);
}

// Zero, the ends of the type, and the powers of two at which a narrower path gives out, each with
// its neighbours. They wrap into the type.
static int64_t special_whole(const draw *d) {
    const int powers[] = {d->type->bits, d->type->bits - 1, 24, 31, 32, 53};
    int64_t choice = one_of(d, 3 * (int64_t)GG_COUNT(powers));
    int power = powers[choice / 3];
    uint64_t size = (power < d->type->bits ? UINT64_C(1) << power : 0) + (uint64_t)(choice % 3 - 1);
    return (int64_t)(d->normal < 0 ? -size : size);
}

static double some_special(const draw *d) {
    const double values[] = {NAN, INFINITY, -INFINITY};
    int64_t choice = one_of(d, 64);
    return choice < GG_COUNT(values) ? values[choice] : d->normal;
}

static double some_nans(const draw *d) {
    return one_of(d, 32) ? d->normal : NAN;
}

static double some_zeros(const draw *d) {
    return one_of(d, 4) ? d->normal : copysign(0, d->normal);
}

// Every third row is hidden whole. The others keep at least one element.
static bool masked_rows(const draw *d) {
    return d->row % 3 != 1 && (d->column == d->row % d->row_length || one_of(d, 4));
}

// The larger of two draws, so that three rows in four lose more than half.
static int64_t hidden_run(const draw *d) {
    int64_t most = d->row_length - 1, least = MIN(1, most);
    int64_t first = once_for(d, 2 * d->row, least, most),
            second = once_for(d, 2 * d->row + 1, least, most);
    return MAX(first, second);
}

static bool masked_start(const draw *d) {
    return d->column >= hidden_run(d);
}

static bool masked_end(const draw *d) {
    return d->column < d->row_length - hidden_run(d);
}

// The diagonal ends in the bottom right corner of the last two axes.
static bool band(const draw *d) {
    const gg_source *source = d->source;
    int64_t rows = source->shape.rank < 2 ? 1 : source->shape.dim[source->shape.rank - 2];
    int64_t ahead = d->column - (d->row % rows + d->row_length - rows);
    if (source->has_arguments)
        return -ahead <= source->arguments[0] && ahead <= source->arguments[1];
    return -ahead <= d->row_length / 3 && ahead <= 0;
}

static gg_status check_band(const gg_source *source) {
    GG_REQUIRE(source->arguments[0] >= 0 && source->arguments[1] >= 0,
               "the reach of a band cannot be negative");
    return GG_OK;
}

static double nan_padding(const draw *d) {
    const gg_source *source = d->source;
    const gg_shape *shape = &source->shape;
    if (!shape->rank)
        return d->normal;
    int64_t axis = source->has_arguments ? source->arguments[0] : MAX(shape->rank - 2, 0);
    axis += axis < 0 ? shape->rank : 0;
    int64_t index = d->position, size = shape->dim[axis];
    for (int inner = shape->rank - 1; inner > axis; inner--)
        index /= shape->dim[inner];
    int64_t start = source->has_arguments ? source->arguments[1] : size - (size + 2) / 4;
    return index % size < start ? d->normal : NAN;
}

static gg_status check_nan_padding(const gg_source *source) {
    int64_t axis = source->arguments[0];
    GG_REQUIRE(axis >= -source->shape.rank && axis < source->shape.rank,
               "the padding is along axis %" PRId64 ", but the shape is %s", axis,
               GG_SHAPE_TEXT(&source->shape));
    GG_REQUIRE(source->arguments[1] >= 0, "the padding cannot start at a negative index");
    return GG_OK;
}

static int64_t exact_whole(const draw *d) {
    return one_of(d, 3) - 1;
}

static double exact_real(const draw *d) {
    return (double)exact_whole(d);
}

// Every bit counts, past those of a float of the same width, yet a sum of 32 stays within the type.
static int64_t large_integers(const draw *d) {
    int64_t least = INT64_C(1) << (d->type->bits - 7), size = least + one_of(d, least);
    return d->type->is_signed && d->normal < 0 ? -size : size;
}

static double large_logits(const draw *d) {
    return 100 * d->normal;
}

static double large_mean(const draw *d) {
    return 1000 + 2 * d->normal;
}

static double large_squares(const draw *d) {
    return 3000 * d->normal;
}

// Each exponent of the type's normal numbers is as likely as any other, up to float32's range.
static double wide_range(const draw *d) {
    int64_t lowest = d->type->min_exponent < -126 ? -126 : d->type->min_exponent;
    int exponent;
    return ldexp(2 * frexp(d->normal, &exponent), (int)(lowest + one_of(d, 1 - 2 * lowest)));
}

static double negative_mean(const draw *d) {
    return -1000 + 2 * d->normal;
}

static double large_products(const draw *d) {
    return 150 * d->normal;
}

static double outliers(const draw *d) {
    bool outlier = !one_of(d, 64) || d->position == once_for(d, 0, 0, d->count - 1);
    return outlier ? copysign(200, d->normal) + 150 * d->normal : d->normal;
}

// The second half of a stretch negates the first, and one of odd length sums to its middle element.
// In longer stretches, a correct sum of products would round its partial sums past its bound.
static double cancelling(const draw *d) {
    enum { STRETCH = 512 };
    int64_t column = d->column % STRETCH, start = d->column - column;
    int64_t half = MIN(STRETCH, d->row_length - start) / 2,
            second = MIN(STRETCH, d->row_length - start) - half;
    if (column >= half && column < second)
        return d->normal;
    int64_t pair = d->row * (d->row_length / 2) + start / 2 + column % second;
    double size = 3000 + 6000 * gg_random_uniform(d->part_key, pair);
    return column < half ? size : -size;
}

// From where float16 stops counting to a context of 2^17 tokens, as far as the type reaches.
static int64_t large_positions_whole(const draw *d) {
    int64_t end = INT64_C(1) << MIN(d->type->bits - d->type->is_signed, 62);
    int64_t largest = d->type->precision ? (int64_t)fmin(d->type->largest, 0x1p62) : end - 1;
    int64_t latest = MAX(MIN(130000, largest - d->row_length + 1), 0);
    int64_t start = once_for(d, d->row, MIN(2049, latest), latest);
    return MIN(start + d->column, largest);
}

static double large_positions_real(const draw *d) {
    return (double)large_positions_whole(d);
}

// The type's ends and their neighbours, once they wrap. Every other run of 32 holds one end alone.
static int64_t extremes(const draw *d) {
    uint64_t lowest = d->type->is_signed ? UINT64_C(1) << (d->type->bits - 1) : 0;
    const uint64_t values[] = {lowest, lowest - 1, lowest + 1, lowest - 2};
    int64_t run = d->position / 32;
    return (int64_t)values[run % 2 ? once_for(d, run, 0, 1) : one_of(d, GG_COUNT(values))];
}

static const gg_named_fill fills[] = {
    {"special", special_real, special_whole},
    {"some_special", some_special},
    {"some_nans", some_nans},
    {"some_zeros", some_zeros},
    {"masked_rows", .keeps = masked_rows},
    {"masked_start", .keeps = masked_start},
    {"masked_end", .keeps = masked_end},
    {"band", .keeps = band, .check = check_band},
    {"nan_padding", nan_padding, .check = check_nan_padding},
    {"exact", exact_real, exact_whole},
    {"large_integers", NULL, large_integers},
    {"large_logits", large_logits},
    {"large_mean", large_mean},
    {"large_squares", large_squares},
    {"wide_range", wide_range},
    {"negative_mean", negative_mean},
    {"large_products", large_products},
    {"outliers", outliers},
    {"cancelling", cancelling},
    {"large_positions", large_positions_real, large_positions_whole},
    {"extremes", NULL, extremes, .packed = true},
};

const gg_named_fill *gg_named_fill_find(gg_suggestion *name) {
    for (const gg_named_fill *fill = fills; fill < fills + GG_COUNT(fills); fill++) {
        if (gg_equal(fill->name, name->word))
            return fill;
        gg_suggestion_offer(name, fill->name);
    }
    return NULL;
}

static bool has_values(const gg_named_fill *fill, gg_dtype type) {
    if (gg_is_floating(type))
        return gg_is_real(type) && (fill->real || fill->keeps);
    return fill->keeps ||
           (fill->whole && (fill->packed ? type != GG_BOOL : GG_INTEGERS & GG_TYPE_BIT(type)));
}

gg_status gg_named_fill_draw(gg_arena *arena, const gg_source *source, gg_key key,
                             gg_tensor **drawn) {
    const gg_named_fill *fill = source->named;
    const gg_shape *shape = &source->shape;
    bool real = gg_is_real(source->type);
    GG_REQUIRE(has_values(fill, source->type), "the fill `%s` has no values of type %s", fill->name,
               gg_dtype_name(source->type));
    if (source->has_arguments)
        GG_TRY(fill->check(source));
    GG_TRY(gg_tensor_create_in(arena, real ? GG_FLOAT64 : source->type, shape, drawn));
    gg_tensor *t = *drawn;
    double *normals = GG_NEW(arena, double, t->count);
    gg_random_normals(gg_key_number(key, 0), normals, t->count);
    draw d = {.source = source,
              .type = gg_dtype_describe(source->type),
              .key = key,
              .part_key = gg_key_number(key, 1),
              .count = t->count,
              .row_length = shape->rank ? shape->dim[shape->rank - 1] : 1};
    for (int64_t i = 0; i < t->count; i++) {
        d.position = i;
        d.row = i / d.row_length;
        d.column = i % d.row_length;
        d.normal = normals[i];
        if (real)
            t->real[i] = !fill->keeps ? fill->real(&d) : fill->keeps(&d) ? d.normal : -INFINITY;
        else
            t->integer[i] = fill->keeps ? fill->keeps(&d) : gg_wrap(source->type, fill->whole(&d));
    }
    return GG_OK;
}
