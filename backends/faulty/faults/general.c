// Faults that fit any node.
#include <signal.h>
#include <unistd.h>

#include "faulty/fault.h"

// A sanitizer's handler would turn the signal into an exit.
static void crash(gg_site *site) {
    (void)site;
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static void hang(gg_site *site) {
    (void)site;
    for (;;)
        pause();
}

const gg_fault gg_general_faults[] = {
    {"scaled", "floating results are scaled by the option factor, 1.001 by default", NULL,
     GG_BOTH_PHASES, gg_site_scale},
    {"crash", "the kernel dies of a segmentation fault", NULL, GG_BOTH_PHASES, crash},
    {"hang", "the kernel never returns", NULL, GG_BOTH_PHASES, hang},
    {0},
};
