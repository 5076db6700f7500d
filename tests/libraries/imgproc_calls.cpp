// Makes the calls of imgproc_calls.py. An array is its rows, columns, channels and depth, and then its elements.
#include <fstream>
#include <iostream>
#include <opencv2/imgproc.hpp>

using namespace cv;
using Mats = std::vector<Mat>;
using Points = std::vector<Point>;

std::ofstream file;

void start(int call) { file = std::ofstream(std::to_string(call), std::ios::binary); }

Mat next_input() {
    int head[4];
    std::cin.read(reinterpret_cast<char*>(head), sizeof head);
    Mat array(head[0], head[1], CV_MAKETYPE(head[3], head[2]));
    std::cin.read(array.ptr<char>(), array.total() * array.elemSize());
    return array;
}

void show(const Mat& array) {
    const int head[] = {array.rows, array.cols, array.channels(), array.depth()};
    file.write(reinterpret_cast<const char*>(head), sizeof head);
    file.write(array.clone().ptr<char>(), array.total() * array.elemSize());
}

void show(const Mats& arrays) {
    for (const Mat& each : arrays) show(each);
}

template <class... T> void show_row(T... numbers) { show(Mat(std::vector<double>{double(numbers)...}).reshape(1, 1)); }
void show(double number) { show_row(number); }
void show(const Matx23d& matrix) { show(Mat(matrix)); }
void show(const Scalar& each) { show_row(each[0], each[1], each[2], each[3]); }
void show(const Size& size) { show_row(size.width, size.height); }
void show(const Rect& box) { show_row(box.x, box.y, box.width, box.height); }
void show(const RotatedRect& box) { show_row(box.center.x, box.center.y, box.size.width, box.size.height, box.angle); }

template <class Call> void show_result(Call call) {
    if constexpr (std::is_void_v<decltype(call())>) call();
    else show(call());
}

int main() {
#include "calls.inc"
}
