// Switches between stacks. ucontext only starts a fiber, since each of its switches is a system
// call; after that the compiler's own setjmp and longjmp take a few instructions.
#include "fiber.h"

#include <new>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
static void __sanitizer_start_switch_fiber(void **, const void *, size_t) {}
static void __sanitizer_finish_switch_fiber(void *, const void **, size_t *) {}
static void __asan_unpoison_memory_region(const void *, size_t) {}
#endif

// Instrumented code would scrub the stack's shadow at every jump.
#define SWITCHES_STACKS __attribute__((noinline, no_sanitize("address", "undefined")))

namespace gg_emulator {

constexpr size_t guard_size = 64 << 10, stack_size = 128 << 10;

static Fiber::Context caller;
static Fiber *running;

// __builtin_longjmp may not be in the function that has the __builtin_setjmp.
SWITCHES_STACKS static void jump(Fiber::Context &to, const ucontext_t *start) {
    if (start)
        setcontext(start);
    __builtin_longjmp(to.registers, 1);
}

SWITCHES_STACKS static void transfer(Fiber::Context &from, Fiber::Context &to,
                                     const ucontext_t *start = nullptr) {
    void *fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_size);
    if (!__builtin_setjmp(from.registers))
        jump(to, start);
    __sanitizer_finish_switch_fiber(fake_stack, &to.stack, &to.stack_size);
}

void Fiber::enter() {
    __sanitizer_finish_switch_fiber(nullptr, &caller.stack, &caller.stack_size);
    for (;;) {
        suspend();
        running->body();
    }
}

Fiber::Fiber(void (*work)())
    : body(work), mapping(mmap(nullptr, guard_size + stack_size, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapping == MAP_FAILED)
        throw std::bad_alloc();
    void *stack = static_cast<char *>(mapping) + guard_size;
    ucontext_t start;
    if (mprotect(stack, stack_size, PROT_READ | PROT_WRITE) != 0 || getcontext(&start) != 0) {
        munmap(mapping, guard_size + stack_size);
        throw std::bad_alloc();
    }
    context.stack = start.uc_stack.ss_sp = stack;
    context.stack_size = start.uc_stack.ss_size = stack_size;
    start.uc_link = nullptr;
    makecontext(&start, enter, 0);
    running = this;
    transfer(caller, context, &start);
}

Fiber::~Fiber() {
    __asan_unpoison_memory_region(context.stack, stack_size);
    munmap(mapping, guard_size + stack_size);
}

void Fiber::resume() {
    running = this;
    transfer(caller, context);
}

void Fiber::suspend() {
    transfer(running->context, caller);
}

} // namespace gg_emulator
