// Small graphs.
#include "harness/run/fuzz/draft.h"

void gg_fuzz_graph(gg_fuzz *f, const gg_fuzz_subject *subject) {
    (void)subject;
    gg_fuzz_refuse(f, "none yet");
}
