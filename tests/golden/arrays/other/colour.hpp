#pragma once
namespace other {
struct Unused {};
}
