// The primitives of px.h in which AVX2 and AVX-512 differ only by width. AVX(name) is an intrinsic.
#pragma once

#include <immintrin.h>

#include "render/software/tile.h"

typedef long long WholeVector __attribute__((vector_size(PX_LANES * 4)));

KERNEL Ints px_clamp(Ints value, Ints low, Ints high) {
    return (Ints)AVX(min_epi32)(AVX(max_epi32)((WholeVector)value, (WholeVector)low),
                                (WholeVector)high);
}

KERNEL Px px_add(Px a, Px b) {
    return (Px)AVX(adds_epu8)((WholeVector)a, (WholeVector)b);
}

KERNEL Wide px_alphas(Px pixels) {
    Px bytes = (Px)(px_lane_numbers() & 3) * 0x00040004 + 0x80038003;
    return (Wide)AVX(shuffle_epi8)((WholeVector)pixels, (WholeVector)bytes);
}

KERNEL Wide px_divide_255(Wide value) {
    return (Wide)AVX(mulhi_epu16)((WholeVector)(value + 128), AVX(set1_epi16)(257));
}

KERNEL Wide px_weight(Ints share) {
    return px_negative_fraction(share);
}

KERNEL Wide px_mix_wide(Wide first, Wide second, Wide weight) {
    return first + (Wide)AVX(mulhrs_epi16)((WholeVector)(first - second), (WholeVector)weight);
}

KERNEL PxPair px_unzip(Px low, Px high) {
    return (PxPair){(Px)AVX(shuffle_ps)((Floats)low, (Floats)high, 0x88),
                    (Px)AVX(shuffle_ps)((Floats)low, (Floats)high, 0xdd)};
}
