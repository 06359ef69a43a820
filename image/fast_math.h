/* Powers to about seven digits, without calls or branches, so that loops over them vectorise. */
#pragma once

#include <stdint.h>

/* Compiles a function, and all that it calls, a second time for AVX2. The loader picks one, which is too
 * early for the sanitizers' runtimes. The two give the same numbers, as ISO C mode never fuses operations. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TW_VECTORISED __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
#else
#define TW_VECTORISED __attribute__((flatten))
#endif

typedef union tw_float_bits {
    float value;
    int32_t bits;
} tw_float_bits;

static inline float tw_min(float a, float b) {
    return a < b ? a : b;
}

static inline float tw_max(float a, float b) {
    return a > b ? a : b;
}

/* Splits off the exponent so that the rest is within sqrt(2) of 1, then sums the series of atanh. */
static inline float tw_log2(float x) {
    const int32_t root_half = 0x3f3504f3;
    tw_float_bits split = {x};
    int32_t exponent = (split.bits - root_half) >> 23;
    split.bits -= exponent * (1 << 23);
    float s = (split.value - 1) / (split.value + 1), z = s * s;
    return (float)exponent + 2.88539008F * s * (1 + z * (1 / 3.0F + z * (1 / 5.0F + z * (1 / 7.0F))));
}

/* For x below 127. Splits off the nearest whole number, then sums the series of exp. */
static inline float tw_exp2(float x) {
    x = tw_max(x, -126);
    int32_t biased = (int32_t)(x + 127.5F);
    float t = (x - (float)(biased - 127)) * 0.69314718F;
    float series =
        1 + t * (1 + t * (1 / 2.0F + t * (1 / 6.0F + t * (1 / 24.0F + t * (1 / 120.0F + t * (1 / 720.0F))))));
    return series * (tw_float_bits){.bits = biased << 23}.value;
}

static inline float tw_pow(float x, float y) {
    float power = tw_exp2(y * tw_log2(tw_max(x, 1e-30F)));
    return x > 0 ? power : 0;
}
