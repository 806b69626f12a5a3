// The kernels for AVX-512 (F, BW and DQ).
#define PX_LANES 16
#define AVX(name) _mm512_##name
#include "render/software/px_avx.h"

const Kernels kernels_avx512 = TILE_KERNELS;

KERNEL uint32_t px_signs(Ints lanes) {
    return _mm512_movepi32_mask((__m512i)lanes);
}

KERNEL Px px_pick(Px pixels, Ints index) {
    return (Px)_mm512_permutexvar_epi32((__m512i)index, (__m512i)pixels);
}

KERNEL Px px_pick_of_two(Px low, Px high, Ints index) {
    return (Px)_mm512_permutex2var_epi32((__m512i)low, (__m512i)index, (__m512i)high);
}
