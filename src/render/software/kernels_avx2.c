// The kernels for AVX2.
#define PX_LANES 8
#define AVX(name) _mm256_##name
#include "render/software/px_avx.h"

const Kernels kernels_avx2 = TILE_KERNELS;

KERNEL uint32_t px_signs(Ints lanes) {
    return _mm256_movemask_ps((__m256)lanes);
}

KERNEL Px px_pick(Px pixels, Ints index) {
    return (Px)_mm256_permutevar8x32_epi32((__m256i)pixels, (__m256i)index);
}

KERNEL Px px_pick_of_two(Px low, Px high, Ints index) {
    return (Px)_mm256_blendv_ps((__m256)px_pick(low, index), (__m256)px_pick(high, index),
                                (__m256)((Px)index << 28));
}
