// The kernels for SSE2, which every x86-64 processor has.
#include <emmintrin.h>

#define PX_LANES 4
#include "render/software/tile.h"

const Kernels kernels_sse2 = TILE_KERNELS;

KERNEL uint32_t px_signs(Ints lanes) {
    return _mm_movemask_ps((__m128)lanes);
}

KERNEL Ints px_clamp(Ints value, Ints low, Ints high) {
    value ^= (value ^ low) & (value < low);
    return value ^ ((value ^ high) & (value > high));
}

KERNEL Px px_add(Px a, Px b) {
    return (Px)_mm_adds_epu8((__m128i)a, (__m128i)b);
}

KERNEL Wide px_alphas(Px pixels) {
    return (Wide)_mm_shufflehi_epi16(_mm_shufflelo_epi16((__m128i)pixels, 0xf5), 0xf5) >> 8;
}

KERNEL Wide px_divide_255(Wide value) {
    return (Wide)_mm_mulhi_epu16((__m128i)(value + 128), _mm_set1_epi16(257));
}

KERNEL Wide px_weight(Ints share) {
    return (Wide)(share | share << 16);
}

KERNEL Wide px_mix_wide(Wide first, Wide second, Wide weight) {
    return ((first << 8) + (second - first) * weight + 128) >> 8;
}

KERNEL Px px_pick(Px pixels, Ints index) {
    return px_pick_of_two(pixels, pixels, index);
}

KERNEL Px px_pick_of_two(Px low, Px high, Ints index) {
    uint32_t both[2 * PX_LANES];
    px_store(both, low);
    px_store(both + PX_LANES, high);
    Offsets offsets = px_offsets(index);
    return px_gather(both, &offsets);
}

KERNEL PxPair px_unzip(Px low, Px high) {
    return (PxPair){(Px)_mm_shuffle_ps((__m128)low, (__m128)high, 0x88),
                    (Px)_mm_shuffle_ps((__m128)low, (__m128)high, 0xdd)};
}
