// The kernels for AVX2.
#include <immintrin.h>

#define PX_LANES 8
#include "render/software/tile.h"

const Kernels kernels_avx2 = TILE_KERNELS;

KERNEL uint32_t px_signs(Ints lanes) {
    return _mm256_movemask_ps((__m256)lanes);
}

KERNEL Ints px_clamp(Ints value, Ints low, Ints high) {
    return (Ints)_mm256_min_epi32(_mm256_max_epi32((__m256i)value, (__m256i)low), (__m256i)high);
}

KERNEL Px px_add(Px a, Px b) {
    return (Px)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

KERNEL Wide px_alphas(Px pixels) {
    Px bytes = (Px)(px_lane_numbers() & 3) * 0x00040004 + 0x80038003;
    return (Wide)_mm256_shuffle_epi8((__m256i)pixels, (__m256i)bytes);
}

KERNEL Wide px_divide_255(Wide value) {
    return (Wide)_mm256_mulhi_epu16((__m256i)(value + 128), _mm256_set1_epi16(257));
}

KERNEL Wide px_weight(Ints share) {
    return px_negative_fraction(share);
}

KERNEL Wide px_mix_wide(Wide first, Wide second, Wide weight) {
    return first + (Wide)_mm256_mulhrs_epi16((__m256i)(first - second), (__m256i)weight);
}

KERNEL Px px_pick(Px pixels, Ints index) {
    return (Px)_mm256_permutevar8x32_epi32((__m256i)pixels, (__m256i)index);
}

KERNEL Px px_pick_of_two(Px low, Px high, Ints index) {
    return (Px)_mm256_blendv_ps((__m256)px_pick(low, index), (__m256)px_pick(high, index),
                                (__m256)((Px)index << 28));
}

KERNEL PxPair px_unzip(Px low, Px high) {
    return (PxPair){(Px)_mm256_shuffle_ps((__m256)low, (__m256)high, 0x88),
                    (Px)_mm256_shuffle_ps((__m256)low, (__m256)high, 0xdd)};
}
