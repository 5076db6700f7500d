// OpenCV's matrices in a header of one's own.
#pragma once
#include <cstdint>
#include <functional>
#include <opencv2/core.hpp>
#include <tuple>

namespace images {

inline std::tuple<int, int, int> layout(const cv::Mat& image) { return {image.rows, image.cols, image.channels()}; }
inline cv::Mat copy_of(const cv::Mat& image) { return image.clone(); }
inline cv::Mat_<float> halved(const cv::Mat_<float>& image) { return image * 0.5; }
inline cv::MatExpr doubled(const cv::Mat& image) { return image * 2; }
inline int last_channel(const cv::Mat_<cv::Vec3b>& image) { return image(0, 0)[2]; }
inline std::uintptr_t address(cv::InputArray image) { return std::uintptr_t(image.getMat().data); }
inline cv::Mat inside(const cv::Mat& image) { return image(cv::Rect(1, 1, image.cols - 2, image.rows - 2)); }
inline void blacken(cv::Mat image) { image.setTo(0); }
inline int rows_of(cv::Mat image) { return image.rows; }
inline int masked(cv::InputArray image, cv::InputArray mask = cv::noArray(), int more = 0) {
    return int(image.total() + mask.total()) + more;
}

inline std::uintptr_t made_at = 0;
inline cv::Mat canvas(int rows, int columns) {
    cv::Mat result(rows, columns, CV_8UC3, cv::Scalar(1, 2, 3));
    made_at = std::uintptr_t(result.data);
    return result;
}

inline void negative(cv::InputArray source, cv::OutputArray target) { cv::bitwise_not(source, target); }
inline void paint(cv::Mat& target, int value) {
    target.create(2, 3, CV_8UC1);
    target.setTo(value);
}

inline void exchange(cv::Mat& a, cv::Mat& b) { std::swap(a, b); }

inline void film(int count, const std::function<void(const cv::Mat&)>& watcher) {
    cv::Mat frame(1, 1, CV_8UC1);
    for (int i = 0; i < count; ++i) watcher(frame.setTo(i));
}

struct Camera {
    cv::Mat frame = cv::Mat(2, 2, CV_8UC1, cv::Scalar(5));
    const cv::Mat& peek() const { return frame; }
    cv::Mat unowned() { return cv::Mat(1, 2, CV_8UC1, raw); }
    void hold(const cv::Mat& image) { frame = image; }
    void darken() { frame.setTo(0); }
    void enlarge() { frame = cv::Mat::zeros(100, 100, CV_8UC1); }
    double brightness() const { return cv::sum(frame)[0]; }

private:
    unsigned char raw[2] = {8, 9};
};

}  // namespace images
