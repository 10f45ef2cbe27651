#include "runtime/engine/processor.h"

#ifdef __x86_64__
static const Level HIGHEST_LEVEL = LEVEL_X86_64_V4;

/* These tests also ask whether the operating system saves the vector registers. */
static Level host_level(void) {
    if (!__builtin_cpu_supports("popcnt") || !__builtin_cpu_supports("sse4.2"))
        return LEVEL_PORTABLE;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma"))
        return LEVEL_X86_64_V2;
    if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512cd"))
        return LEVEL_X86_64_V3;
    return LEVEL_X86_64_V4;
}

/* AMD's processors before Zen 3 run PDEP and PEXT in microcode. */
static bool is_quick_to_deposit(void) {
    return __builtin_cpu_is("intel") ||
           (__builtin_cpu_is("amd") && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h"));
}

Processor processor_of_host(void) {
    const Level level = host_level();
    return (Processor){level, level >= LEVEL_X86_64_V3 && is_quick_to_deposit()};
}
#else
static const Level HIGHEST_LEVEL = LEVEL_PORTABLE;

Processor processor_of_host(void) {
    return (Processor){LEVEL_PORTABLE, false};
}
#endif

const char *processor_level_name(Level level) {
    static const char *const names[] = {"portable", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
    return names[level];
}

bool processor_named(const char *name, Processor *processor, Error *error) {
    *processor = processor_of_host();
    if (strcmp(name, "native") == 0)
        return true;
    for (Level level = LEVEL_PORTABLE; level <= HIGHEST_LEVEL; level++) {
        /* Only the last level rules out the processors that are slow to deposit. */
        *processor = (Processor){level, level == LEVEL_X86_64_V4};
        if (strcmp(name, processor_level_name(level)) == 0 ||
            (HIGHEST_LEVEL != LEVEL_PORTABLE && strcmp(name, "x86-64") == 0))
            return true;
    }
    return error_set(error, ERROR_USAGE, "`%.80s` is no processor of this machine's architecture", name);
}
