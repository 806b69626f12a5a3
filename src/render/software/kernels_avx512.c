// The kernels for AVX-512 (F, BW and DQ).
#include <immintrin.h>

#define PX_LANES 16
#include "render/software/tile.h"

const Kernels kernels_avx512 = TILE_KERNELS;

KERNEL uint32_t px_signs(Ints lanes) {
    return _mm512_movepi32_mask((__m512i)lanes);
}

KERNEL Ints px_clamp(Ints value, Ints low, Ints high) {
    return (Ints)_mm512_min_epi32(_mm512_max_epi32((__m512i)value, (__m512i)low), (__m512i)high);
}

KERNEL Px px_add(Px a, Px b) {
    return (Px)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

KERNEL Wide px_alphas(Px pixels) {
    Px bytes = (Px)(px_lane_numbers() & 3) * 0x00040004 + 0x80038003;
    return (Wide)_mm512_shuffle_epi8((__m512i)pixels, (__m512i)bytes);
}

KERNEL Wide px_divide_255(Wide value) {
    return (Wide)_mm512_mulhi_epu16((__m512i)(value + 128), _mm512_set1_epi16(257));
}

KERNEL Wide px_weight(Ints share) {
    return px_negative_fraction(share);
}

KERNEL Wide px_mix_wide(Wide first, Wide second, Wide weight) {
    return first + (Wide)_mm512_mulhrs_epi16((__m512i)(first - second), (__m512i)weight);
}

KERNEL Px px_pick(Px pixels, Ints index) {
    return (Px)_mm512_permutexvar_epi32((__m512i)index, (__m512i)pixels);
}

KERNEL Px px_pick_of_two(Px low, Px high, Ints index) {
    return (Px)_mm512_permutex2var_epi32((__m512i)low, (__m512i)index, (__m512i)high);
}

KERNEL PxPair px_unzip(Px low, Px high) {
    return (PxPair){(Px)_mm512_shuffle_ps((__m512)low, (__m512)high, 0x88),
                    (Px)_mm512_shuffle_ps((__m512)low, (__m512)high, 0xdd)};
}
