/* The floating-point mode that values are computed in: round to nearest, subnormals kept, no
 * traps. Hosts turn on flush-to-zero, which would make the bits depend on the thread.
 * The compiler may move register arithmetic across these, so put a call or memory between. */
#ifndef REEL_SUPPORT_FLOAT_MODE_H
#define REEL_SUPPORT_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)

typedef uint32_t reel_float_mode;

enum {
    REEL_MXCSR_DEFAULT = 0x1f80,
    REEL_MXCSR_RAISED_FLAGS = 0x3f
};

/* Returns the mode to go back to. Writing the register is slow, so it is left alone if right. */
static inline reel_float_mode reel_float_mode_enter(void)
{
    const uint32_t wanted = REEL_MXCSR_DEFAULT;
    uint32_t saved = 0;
    __asm__ volatile("stmxcsr %0" : "=m"(saved) : : "memory");
    if ((saved & ~(uint32_t)REEL_MXCSR_RAISED_FLAGS) != wanted)
        __asm__ volatile("ldmxcsr %0" : : "m"(wanted) : "memory");
    return saved;
}

static inline void reel_float_mode_leave(reel_float_mode saved)
{
    if ((saved & ~(uint32_t)REEL_MXCSR_RAISED_FLAGS) != REEL_MXCSR_DEFAULT)
        __asm__ volatile("ldmxcsr %0" : : "m"(saved) : "memory");
}

#elif defined(__aarch64__)

typedef uint64_t reel_float_mode;

static inline reel_float_mode reel_float_mode_enter(void)
{
    uint64_t saved = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved) : : "memory");
    if (saved != 0)
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
    return saved;
}

static inline void reel_float_mode_leave(reel_float_mode saved)
{
    if (saved != 0)
        __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}

#else

#include <fenv.h>

typedef fenv_t reel_float_mode;

static inline reel_float_mode reel_float_mode_enter(void)
{
    fenv_t saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void reel_float_mode_leave(reel_float_mode saved)
{
    fesetenv(&saved);
}

#endif

#endif
