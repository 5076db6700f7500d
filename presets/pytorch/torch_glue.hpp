// Moves tensors between C++ and Python's torch through the TensorImpl that both share.
#pragma once

#include <ATen/core/Tensor.h>
#include <cstdint>

namespace torch::cxxmirror_glue {

inline at::Tensor tensor_from_impl(std::uintptr_t impl) {
    using Impl = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
    return at::Tensor(Impl::reclaim_copy(reinterpret_cast<c10::TensorImpl*>(impl)));
}

inline std::uintptr_t impl_of(const at::TensorBase& tensor) {
    return tensor.defined() ? reinterpret_cast<std::uintptr_t>(tensor.unsafeGetTensorImpl()) : 0;
}

}  // namespace torch::cxxmirror_glue
