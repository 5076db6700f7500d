// A user's own header on OpenCV's types, which is bound with no preset.
#pragma once
#include <opencv2/core.hpp>
#include <vector>

namespace uses_opencv {

inline void planes(cv::InputArray image, cv::OutputArrayOfArrays found) { cv::split(image, found); }
inline void joined(cv::InputArrayOfArrays planes, cv::OutputArray image) { cv::merge(planes, image); }
inline void brighter(cv::InputArray image, cv::InputArray by, cv::OutputArray sum) { cv::add(image, by, sum); }
inline cv::Mat as_given(cv::InputArray array) { return array.getMat().clone(); }
inline int count(cv::InputArrayOfArrays arrays = cv::noArray()) { return arrays.isMatVector() ? arrays.total() : -1; }

using Layers = cv::OutputArrayOfArrays;
inline void layers(cv::InputArray image, Layers found) { cv::split(image, found); }

inline std::vector<cv::Mat> halves(const cv::Mat& image) {
    return {image.rowRange(0, image.rows / 2), image.rowRange(image.rows / 2, image.rows)};
}
inline cv::Mat stacked(const std::vector<cv::Mat>& images) {
    cv::Mat result;
    cv::vconcat(images, result);
    return result;
}

inline cv::Mat canvas(cv::Size size, const cv::Scalar& colour = cv::Scalar::all(9)) { return {size, CV_8UC3, colour}; }
inline cv::Mat cropped(const cv::Mat& image, cv::Rect area) { return image(area); }
inline cv::Scalar average(cv::InputArray image) { return cv::mean(image); }
inline std::vector<cv::Point> lit(const cv::Mat& image) {
    std::vector<cv::Point> points;
    cv::findNonZero(image, points);
    return points;
}
inline cv::Rect around(const std::vector<cv::Point>& points) {
    cv::Rect area;
    for (cv::Point each : points) area |= cv::Rect(each, cv::Size(1, 1));
    return area;
}
inline cv::Vec3b pixel(const cv::Mat_<cv::Vec3b>& image, cv::Point at) { return image(at); }
inline int length(cv::Range range) { return range.size(); }
inline cv::Matx22d doubled(const cv::Matx22d& matrix) { return matrix * 2.0; }

struct Filter {
    virtual ~Filter() = default;
    virtual cv::Mat apply(const cv::Mat& image) const { return image + offset; }
    int offset = 1;
};
inline cv::Ptr<Filter> make_filter() { return cv::makePtr<Filter>(); }
inline cv::Mat filtered(const cv::Ptr<Filter>& filter, const cv::Mat& image) {
    return filter ? filter->apply(image) : image;
}

}  // namespace uses_opencv
