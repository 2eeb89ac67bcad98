// Times CUB, Thrust, cuBLAS and cuFFT on as many items as a square with the side `argv[1]` has.
// Prints a line with the name and the seconds of each. nvcc builds this on the machine with the GPU.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cufft.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

static void require(bool holds, const char* what) {
    if (!holds) {
        std::fprintf(stderr, "%s failed: %s\n", what, cudaGetErrorString(cudaGetLastError()));
        std::exit(1);
    }
}

// As compare.rs measures: the best of some batches of calls, each with one wait.
template <class Call> static void report(const char* name, Call call) {
    constexpr int BATCHES = 5, CALLS = 10;
    double best = 1e9;
    for (int batch = 0; batch <= BATCHES; batch++) {
        auto start = std::chrono::steady_clock::now();
        for (int k = 0; k < CALLS; k++) {
            call();
        }
        require(cudaDeviceSynchronize() == cudaSuccess, name);
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        best = std::min(best, taken.count() / CALLS);
    }
    std::printf("%s %.9f\n", name, best);
}

struct Saxpy {
    __device__ float operator()(float x, float y) const { return 0.5f * x + y; }
};

struct Number {
    __device__ float operator()(unsigned long long i) const { return (i * 0x9e3779b97f4a7c15 >> 40) / 16777216.0f; }
};

struct Multiple {
    int of;
    __device__ int operator()(unsigned i) const { return i * of; }
};

// As `random` in irregular.rs.
struct Random {
    __device__ unsigned operator()(unsigned long long i) const {
        i *= 0x9e3779b97f4a7c15;
        return (i ^ i >> 29) * 0xbf58476d1ce4e5b9 >> 32;
    }
};

struct IsLess {
    __device__ bool operator()(unsigned a, unsigned b) const { return a < b; }
};

struct IsLow {
    __device__ bool operator()(float x) const { return x < 0.5f; }
};

// Times a call of CUB's, which first says how much scratch it needs.
template <class Call> static void report_cub(const char* name, Call call) {
    size_t bytes = 0;
    require(call(nullptr, bytes) == cudaSuccess, name);
    thrust::device_vector<char> scratch(bytes + 1);
    report(name, [&] { call(scratch.data().get(), bytes); });
}

int main(int argc, char** argv) {
    int side = argc == 2 ? std::atoi(argv[1]) : 0, n = side * side;
    require(side >= 1024, "reading the side");
    thrust::device_vector<float> floats(n), results(n);
    thrust::device_vector<int> counts(256), offsets(n / 64 + 1);
    thrust::tabulate(floats.begin(), floats.end(), Number{});
    float *x = floats.data().get(), *y = results.data().get();
    int *count = counts.data().get(), *starts = offsets.data().get();
    auto is_half_of = [](double sum, double len, double within) { return std::abs(2 * sum / len - 1) < within; };

    report("copy", [&] { cudaMemcpyAsync(y, x, sizeof(float) * n, cudaMemcpyDeviceToDevice); });
    require(results[n - 1] == floats[n - 1], "checking the copy");
    report("saxpy", [&] { thrust::transform(thrust::cuda::par_nosync, x, x + n, y, y, Saxpy{}); });
    require(results[n - 1] > floats[n - 1], "checking saxpy");
    report_cub("sum", [&](void* room, size_t& bytes) { return cub::DeviceReduce::Sum(room, bytes, x, y, n); });
    require(is_half_of(results[0], n, 1e-3), "checking the sum");
    report_cub("scan", [&](void* room, size_t& bytes) { return cub::DeviceScan::InclusiveSum(room, bytes, x, y, n); });
    require(is_half_of(results[n - 1], n, 1e-3), "checking the scan");
    report_cub("filter", [&](void* room, size_t& bytes) { return cub::DeviceSelect::If(room, bytes, x, y, count, n, IsLow{}); });
    require(is_half_of(counts[0], n, 1e-3), "checking the filter");
    for (int len : {4096, 64}) {
        thrust::tabulate(offsets.begin(), offsets.begin() + n / len + 1, Multiple{len});
        report_cub(len == 64 ? "rows-of-64" : "long-rows", [&](void* room, size_t& bytes) {
            return cub::DeviceSegmentedReduce::Sum(room, bytes, x, y, n / len, starts, starts + 1);
        });
        require(is_half_of(results[n / len - 1], len, 0.2), "checking the rows");
    }
    // To cuBLAS these matrices are transposed. By default it does not round them to TF32.
    cublasHandle_t blas;
    require(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS, "starting cuBLAS");
    const float zero = 0, one = 1;
    int half = side / 2;
    auto is_dot_product = [&](float total, const float* a, const float* b, int len, int stride) {
        thrust::device_ptr<const float> left(a), right(b);
        double sum = 0;
        for (int k = 0; k < len; k++) {
            sum += double(float(left[k])) * float(right[k * stride]);
        }
        return std::abs(total / sum - 1) < 1e-3;
    };
    report("matmul", [&] {
        cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, half, half, half, &one, x + n / 2, half, x, half, &zero, y, half);
    });
    require(is_dot_product(results[0], x, x + n / 2, half, half), "checking the product of matrices");
    report("matvec", [&] { cublasSgemv(blas, CUBLAS_OP_T, side, side, &one, x, side, x, 1, &zero, y, 1); });
    require(is_dot_product(results[1], x + side, x, side, 1), "checking the product with a vector");
    cublasDestroy(blas);
    cufftHandle plan;
    require(cufftPlan1d(&plan, 4096, CUFFT_C2C, n / 2 / 4096) == CUFFT_SUCCESS, "planning cuFFT");
    report("fft", [&] {
        cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(x), reinterpret_cast<cufftComplex*>(y), CUFFT_FORWARD);
    });
    require(is_half_of(results[n - 2 * 4096], 4096, 0.2), "checking the last transform's first bin");
    cufftDestroy(plan);
    thrust::device_vector<unsigned char> samples(n);
    thrust::tabulate(samples.begin(), samples.end(), Multiple{167});
    report_cub("histogram", [&](void* room, size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(room, bytes, samples.data().get(), count, 257, 0, 256, n);
    });
    require(counts[255] == n / 256, "checking the histogram");
    thrust::device_vector<unsigned> keys(n), sorted(n);
    thrust::tabulate(keys.begin(), keys.end(), Random{});
    unsigned *from = keys.data().get(), *to = sorted.data().get();
    report_cub("sort", [&](void* room, size_t& bytes) { return cub::DeviceRadixSort::SortKeys(room, bytes, from, to, n); });
    require(is_half_of(sorted[n / 2], 4294967296.0, 1e-2), "checking the radix sort");
    sorted[n / 2] = 0;
    report_cub("sort-by", [&](void* room, size_t& bytes) {
        return cub::DeviceMergeSort::SortKeysCopy(room, bytes, from, to, n, IsLess{});
    });
    require(is_half_of(sorted[n / 2], 4294967296.0, 1e-2), "checking the merge sort");
}
