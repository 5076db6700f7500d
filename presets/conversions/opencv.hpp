// What the adapters of opencv.toml need: a Mat on Python's memory, and the proxies for arguments.
#include <climits>
#include <opencv2/core.hpp>
#include <variant>

namespace cxm_opencv {

// OpenCV counts the Mats on this memory, and the last one lets go of the array.
struct Lent : cv::UMatData {
    Lent(const cv::MatAllocator* allocator, cxm::Handle array, bool read_only)
        : cv::UMatData(allocator), array(std::move(array)), read_only(read_only) {}
    cxm::Handle array;
    bool read_only;
};

struct Lender final : cv::MatAllocator {
    cv::UMatData* allocate(int, const int*, int, void*, size_t*, cv::AccessFlag, cv::UMatUsageFlags) const override {
        return nullptr;
    }
    bool allocate(cv::UMatData* data, cv::AccessFlag, cv::UMatUsageFlags) const override { return data; }
    void deallocate(cv::UMatData* data) const override { delete static_cast<Lent*>(data); }

    // It is never destroyed, since a static Mat may outlast it.
    static const Lender* one() {
        static const Lender* const lender = new Lender();
        return lender;
    }
};

inline bool is_read_only(const cv::Mat& mat) {
    return mat.u && mat.u->currAllocator == Lender::one() && static_cast<const Lent*>(mat.u)->read_only;
}

constexpr int kMostDimensions = 32;

// The third axis of three has the channels, and an array of one axis is a column.
template <class T> cv::Mat over(const cxm::Array<T>& array, int depth) {
    const bool has_channels = array.dimensions == 3 && 0 < array.shape[2] && array.shape[2] <= CV_CN_MAX;
    const int dimensions = array.dimensions - has_channels;
    if (dimensions > kMostDimensions) cxm::refuse("TypeError", "the array has more dimensions than a Mat can");
    int sizes[kMostDimensions];
    size_t steps[kMostDimensions];
    bool is_empty = false;
    for (int i = 0; i < dimensions; ++i) {
        if (array.shape[i] > INT_MAX) cxm::refuse("TypeError", "the array has a longer axis than a Mat can");
        sizes[i] = int(array.shape[i]);
        steps[i] = array.strides[i] * CV_ELEM_SIZE1(depth);
        is_empty |= !sizes[i];
    }
    if (dimensions == 1) sizes[1] = 1;
    const int type = CV_MAKETYPE(depth, has_channels ? int(array.shape[2]) : 1);
    if (is_empty) return cv::Mat(std::max(dimensions, 2), sizes, type);
    cv::Mat mat(std::max(dimensions, 2), sizes, type, array.data, steps);
    mat.u = new Lent(Lender::one(), array.owner(), array.read_only);
    mat.u->data = mat.u->origdata = mat.data;
    mat.u->size = mat.dataend - mat.data;
    mat.u->refcount = 1;
    return mat;
}

inline cxm::Sizes shape(const cv::Mat& mat) {
    cxm::Sizes sizes;
    for (int i = 0; i < std::max(mat.dims, 2); ++i) sizes.add(mat.dims ? mat.size[i] : 0);
    if (mat.channels() > 1) sizes.add(mat.channels());
    return sizes;
}

inline cxm::Sizes strides(const cv::Mat& mat) {
    cxm::Sizes sizes;
    for (int i = 0; i < std::max(mat.dims, 2); ++i) sizes.add(mat.dims ? mat.step[i] / mat.elemSize1() : 1);
    if (mat.channels() > 1) sizes.add(1);
    return sizes;
}

using Mats = std::vector<cv::Mat>;

// A cv::Scalar under another name, so that it needs no class.
struct Colour {
    cv::Scalar value;
};

// An array that is not made of a list, and a list that is not made of an array.
struct Lone {
    cv::Mat value;
};
struct Several {
    Mats value;
};

using Input = std::variant<cv::Mat, Several, double, Colour, std::monostate>;
using Inputs = std::variant<Several, Lone, std::monostate>;
// The first alternative is what an Out() with no value starts as.
using Output = std::variant<cv::Mat, Several>;
using Outputs = std::variant<Several, cv::Mat>;
using Given = std::variant<cv::Mat, Mats, std::monostate>;

inline cv::_InputArray input(const Input& value) {
    if (auto* mat = std::get_if<cv::Mat>(&value)) return *mat;
    if (auto* several = std::get_if<Several>(&value)) return several->value;
    if (auto* number = std::get_if<double>(&value)) return *number;
    if (auto* colour = std::get_if<Colour>(&value)) return colour->value;
    return cv::noArray();
}

inline cv::_InputArray input(const Inputs& value) {
    if (auto* several = std::get_if<Several>(&value)) return several->value;
    if (auto* lone = std::get_if<Lone>(&value)) return lone->value;
    return cv::noArray();
}

template <class Variant> cv::_InputOutputArray output(Variant* value) {
    if (!value) return cv::noArray();
    if (auto* mat = std::get_if<cv::Mat>(value)) return *mat;
    return std::get<Several>(*value).value;
}

// What a proxy stands for. Python may keep what it is given to read, so that is copied.
inline Given given(const cv::_InputArray& proxy, bool is_copied) {
    if (proxy.kind() == cv::_InputArray::NONE) return std::monostate();
    if (!proxy.isMatVector() && proxy.kind() != cv::_InputArray::STD_VECTOR_VECTOR) {
        return is_copied ? proxy.getMat().clone() : proxy.getMat();
    }
    Mats mats;
    proxy.getMatVector(mats);
    for (cv::Mat& mat : mats) mat = is_copied ? mat.clone() : mat;
    return mats;
}

}  // namespace cxm_opencv
