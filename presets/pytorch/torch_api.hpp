// The names under which the pytorch package has these, at the top level of the libtorch package too.
#pragma once

#include <torch/script.h>

namespace torch::cxxmirror_glue {

using SizesAndStrides = c10::impl::SizesAndStrides;
using DontIncreaseRefcount = c10::raw::DontIncreaseRefcount;
using JitModule = jit::Module;
using buffer_iterator = jit::slot_iterator_impl<jit::detail::BufferPolicy>;

/// Loads a TorchScript model.
inline jit::Module load(const std::string& filename) { return jit::load(filename); }

}  // namespace torch::cxxmirror_glue
