// The table of operators: the families of kernels that exist for this unit's `number`.
#include "cpu/number.h"

// clang-format off
#define MOVEMENT(F) F(cast) F(constant) F(join) F(layout) F(pad) F(reshape) F(select)
#define NUMBER(F) F(arithmetic) F(clip) F(compare) F(gather) F(pool) F(reduce) F(sequence)
#if GG_CPU_REAL
#define SPECIFIC(F) F(activation) F(attention) F(conv) F(einsum) F(elementary) F(gelu) F(loss) \
    F(lrn) F(matmul) F(nll) F(normalization) F(recurrent) F(resize) F(rotary) F(softmax)
#else
#define SPECIFIC(F) F(division) F(logic)
#endif
// clang-format on

#define DECLARE(family) extern const gg_cpu_op gg_cpu_##family##_ops[];
#define DECLARE_TYPED(family) extern const gg_cpu_op GG_TYPED(gg_cpu_##family##_ops)[];
#define ENTRY(family) gg_cpu_##family##_ops,
#define ENTRY_TYPED(family) GG_TYPED(gg_cpu_##family##_ops),

MOVEMENT(DECLARE)
NUMBER(DECLARE_TYPED)
SPECIFIC(DECLARE_TYPED)

const gg_cpu_op *const GG_TYPED(gg_cpu_families)[] = {MOVEMENT(ENTRY) NUMBER(ENTRY_TYPED)
                                                          SPECIFIC(ENTRY_TYPED) NULL};
