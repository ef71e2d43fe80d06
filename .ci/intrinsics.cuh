// For the linter alone: what nvcc gives a kernel, and clang does not.
#pragma clang system_header

template <class T, class Value>
__device__ void __stcg(T *address, Value value);
