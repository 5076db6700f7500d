#pragma once
#include <ATen/core/Tensor.h>

namespace activations {

/// The input, scaled by the sigmoid of `beta` times itself.
inline at::Tensor swish(const at::Tensor& x, double beta = 1.0) { return x.mul(x.mul(beta).sigmoid()); }

}  // namespace activations
