// LuaJIT compiles x^2 to x * x but interprets it with pow(), and the two round differently about
// once in a thousand. The executable exports this pow() in place of the C library's, so that a
// game's result does not depend on which of its code happens to be compiled.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <math.h>

static double (*library_pow)(double, double);

__attribute__((constructor)) static void find_library_pow(void) {
    *(void **)&library_pow = dlsym(RTLD_NEXT, "pow");
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) double pow(double base, double exponent) {
    if (!library_pow) // another library's constructor can come first
        find_library_pow();
    return exponent == 2 ? base * base : library_pow(base, exponent);
}
