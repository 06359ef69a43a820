// What auto exposure keeps on the GPU. exposure.c mirrors the layout.

const int PARTIAL_SUMS = 256, BINS = 4096;

layout(std430, binding = 0) buffer Exposure {
    float auto_multiplier; // 1 while auto exposure is off
    float auto_gap;        // stops from its target
    float partial_sums[PARTIAL_SUMS];
    uint bins[BINS];
};

// The histogram's range, in stops.
const float DARKEST = -16.0, BINS_PER_STOP = 128.0;
