#include "math/fft.h"

#include <kissfft/kissfft.hh>

bool vs_transform_lines(double *values, const int shape[3], int axis, int width, size_t first,
                        size_t end, bool forward) try {
    auto *numbers = reinterpret_cast<std::complex<double> *>(values);
    size_t length = shape[axis], stride = 1;
    if (length == 1) return true;
    for (int k = 0; k < axis; k++) stride *= shape[k];
    kissfft<double> fft(length, !forward);
    std::vector<std::complex<double>> line(length);
    for (size_t index = first; index < end; index++) {
        const size_t among_all = axis ? index / width * shape[0] + index % width : index;
        auto *start = numbers + among_all / stride * stride * length + among_all % stride;
        fft.transform(start, line.data(), 0, 1, stride);
        for (size_t i = 0; i < length; i++) start[i * stride] = line[i];
    }
    return true;
} catch (...) {
    return false;
}
