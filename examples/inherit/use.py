"""Your own C++ function on tensors. Build activations.toml, then run: python -m examples.inherit.use"""

import torch

from generated import activations

print(activations.swish(torch.tensor([0.0, 100.0]), beta=2).to_torch().tolist())
