#pragma once

namespace shop {
inline int secret() { return 5; }
}  // namespace shop
