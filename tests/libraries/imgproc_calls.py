"""Calls of OpenCV whose text is both C++ and Python, and the C++ program that makes them.

A call reads the arrays of `inputs`. It writes to `a`, `b` and `c`, to the list `many`, or to `sheet`, `canvas` and
`total`, which start as copies of the grey, colour and real images.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
from library_support import OPENCV

DTYPES = ["uint8", "int8", "uint16", "int16", "int32", "float32", "float64"]  # by depth
OUTPUTS = ("a", "b", "c")
CHANGED = {"sheet": "grey", "canvas": "colour", "total": "real"}

# A pair has the call in C++, and then as a Python programmer would write it.
_CALLS = [
    # Filters
    "GaussianBlur(colour, a, Size(5, 5), 1.5)",
    (
        "GaussianBlur(real, a, Size(7, 3), 0, 0, BORDER_REPLICATE)",
        "GaussianBlur(real, a, (7, 3), 0, borderType=BORDER_REPLICATE)",
    ),
    ("blur(deep, a, Size(3, 5), Point(0, 1))", "blur(src=deep, dst=a, ksize=(3, 5), anchor=(0, 1))"),
    "medianBlur(colour, a, 5)",
    "bilateralFilter(colour, a, 5, 40, 40)",
    (
        "boxFilter(grey, a, CV_32F, Size(3, 3), Point(-1, -1), false)",
        "boxFilter(grey, a, CV_32F, (3, 3), normalize=False)",
    ),
    "filter2D(colour, a, -1, kernel)",
    (
        "sepFilter2D(grey, a, CV_32F, std::vector<float>{1, 2, 1}, std::vector<float>{-1, 0, 1})",
        "sepFilter2D(grey, a, CV_32F, np.float32([1, 2, 1]), np.float32([-1, 0, 1]))",
    ),
    "Sobel(grey, a, CV_16S, 1, 0)",
    "Scharr(real, a, -1, 0, 1)",
    ("Laplacian(wide, a, CV_64F, 1, 1, 3)", "Laplacian(wide, a, CV_64F, delta=3)"),
    "spatialGradient(grey, a, b)",
    "Canny(grey, a, 50, 150)",
    "cornerHarris(grey, a, 2, 3, 0.04)",
    ("erode(mask, a, noArray(), Point(-1, -1), 2)", "erode(mask, a, None, iterations=2)"),
    "dilate(signed16, a, getStructuringElement(MORPH_CROSS, Size(3, 5)))",
    "morphologyEx(grey, a, MORPH_GRADIENT, getStructuringElement(MORPH_ELLIPSE, Size(5, 5)))",
    "getGaussianKernel(5, 1.2)",
    "pyrDown(colour, a)",
    "pyrUp(real, a)",
    "buildPyramid(colour, many, 2)",
    # Colours and levels
    "cvtColor(colour, a, COLOR_BGR2GRAY)",
    "cvtColor(colour, a, COLOR_BGR2HSV)",
    "cvtColor(deep, a, COLOR_BGRA2RGB)",
    "threshold(grey, a, 0, 255, THRESH_BINARY | THRESH_OTSU)",
    "threshold(wide, a, 0.5, 1, THRESH_TRUNC)",
    "adaptiveThreshold(grey, a, 255, ADAPTIVE_THRESH_MEAN_C, THRESH_BINARY, 7, 2)",
    "equalizeHist(grey, a)",
    ("createCLAHE(2, Size(4, 4))->apply(grey, a)", "createCLAHE(clipLimit=2, tileGridSize=(4, 4)).apply(grey, a)"),
    "applyColorMap(grey, a, COLORMAP_JET)",
    (
        "calcHist(Mats{colour}, {0, 2}, mask, a, {8, 4}, {0, 256, 0, 256})",
        "calcHist([colour], [0, 2], mask, a, [8, 4], [0, 256, 0, 256])",
    ),
    "integral(grey, a, b)",
    "distanceTransform(mask, a, DIST_L2, 3)",
    "matchTemplate(grey, patch, a, TM_SQDIFF)",
    "accumulateWeighted(grey, total, 0.25, mask)",
    # Geometry
    ("resize(colour, a, Size(), 0.5, 1.5, INTER_CUBIC)", "resize(colour, a, (0, 0), 0.5, 1.5, INTER_CUBIC)"),
    "resize(deep, a, Size(20, 10))",
    "warpAffine(colour, a, getRotationMatrix2D(Point2f(20, 15.5), 30, 0.9), Size(50, 40))",
    "getRotationMatrix2D_(Point(3, 4), 45, 2)",
    "warpPerspective(grey, a, getPerspectiveTransform(corners, skewed), Size(50, 40))",
    ("getRectSubPix(grey, Size(9, 7), Point2f(10.5, 8.25), a)", "getRectSubPix(grey, (9, 7), (10.5, 8.25), a)"),
    (
        "copyMakeBorder(colour, a, 1, 2, 3, 4, BORDER_CONSTANT, Scalar(7, 8))",
        "copyMakeBorder(colour, a, 1, 2, 3, 4, BORDER_CONSTANT, value=(7, 8))",
    ),
    "flip(signed8, a, -1)",
    "rotate(deep, a, ROTATE_90_CLOCKWISE)",
    "transpose(whole, a)",
    # Shapes
    "findContours(mask, many, a, RETR_TREE, CHAIN_APPROX_SIMPLE)",
    (
        "findContours(mask, many, RETR_EXTERNAL, CHAIN_APPROX_NONE, Point(2, 3))",
        "findContours(mask, many, RETR_EXTERNAL, CHAIN_APPROX_NONE, offset=(2, 3))",
    ),
    "connectedComponentsWithStats(mask, a, b, c)",
    "approxPolyDP(polygon, a, 4, true)",
    "convexHull(polygon, a)",
    ("contourArea(Points{{0, 0}, {9, 0}, {4, 7}})", "contourArea([(0, 0), (9, 0), (4, 7)])"),
    ("arcLength(Points{{0, 0}, {9, 0}, {4, 7}}, true)", "arcLength([Point(0, 0), Point(9, 0), Point(4, 7)], True)"),
    "boundingRect(polygon)",
    "boxPoints(minAreaRect(polygon), a)",
    (
        "boxPoints(RotatedRect(Point2f(5, 6), Size2f(4, 2.5), 30), a)",
        "boxPoints(((5, 6), (4, 2.5), 30), a)",
    ),
    "fitEllipse(polygon)",
    "fitLine(skewed, a, DIST_L2, 0, 0.01, 0.01)",
    ("pointPolygonTest(polygon, Point2f(20, 20), true)", "pointPolygonTest(polygon, (20, 20), measureDist=True)"),
    "HuMoments(moments(mask, true), a)",
    "HoughLinesP(mask, a, 1, CV_PI / 180, 15)",
    "goodFeaturesToTrack(grey, a, 10, 0.01, 3)",
    # Drawing in place
    "line(canvas, Point(1, 2), Point(50, 40), Scalar(0, 0, 255), 2, LINE_AA)",
    ("rectangle(sheet, Point(3, 4), Point(30, 20), 255, -1)", "rectangle(sheet, (3, 4), (30, 20), 255, -1)"),
    (
        "rectangle(canvas, Rect(3, 4, 30, 20), CV_RGB(1, 2, 3), 2)",
        "rectangle(canvas, (3, 4, 30, 20), CV_RGB(1, 2, 3), 2)",
    ),
    "circle(total, Point2f(20.6, 19.2), 9, Scalar::all(0.5), FILLED)",
    "ellipse(canvas, fitEllipse(polygon), Scalar(9, 99, 199))",
    'putText(canvas, "Hi", Point(5, 30), FONT_HERSHEY_SIMPLEX, 1, Scalar(255, 255, 0))',
    'getTextSize("Hi", FONT_HERSHEY_SIMPLEX, 1, 1, nullptr)',
    ("polylines(canvas, Mats{polygon}, true, Scalar(1, 2, 3))", "polylines(canvas, [polygon], True, (1, 2, 3))"),
    "fillPoly(sheet, polygon, 200)",
    (
        "fillPoly(sheet, std::vector<Points>{{{0, 0}, {9, 0}, {4, 7}}, {{20, 20}, {40, 25}, {25, 40}}}, 200)",
        "fillPoly(sheet, [[(0, 0), (9, 0), (4, 7)], [(20, 20), (40, 25), (25, 40)]], 200)",
    ),
    (
        "drawContours(canvas, Mats{polygon}, -1, Scalar(5, 6, 7), 1, LINE_8, noArray(), INT_MAX, Point(3, 1))",
        "drawContours(canvas, [polygon], -1, (5, 6, 7), offset=(3, 1))",
    ),
    (
        "floodFill(sheet, Point(5, 5), 0, nullptr, Scalar(), Scalar(60))",
        "floodFill(sheet, (5, 5), 0, upDiff=60)",
    ),
    # Arithmetic
    ("add(colour, Scalar(10, 20, 30), a)", "add(colour, (10, 20, 30), a)"),
    "add(colour, 100, a)",
    "subtract(Scalar(255, 128), colour, a, noArray(), CV_16S)",
    ("multiply(grey, mask, a, 1, CV_32S)", "multiply(grey, mask, a, dtype=CV_32S)"),
    "divide(2.5, wide, a)",
    "addWeighted(grey, 0.5, mask, 0.25, 3, a)",
    "absdiff(grey, mask, a)",
    ("bitwise_and(colour, colour, a, mask)", "bitwise_and(colour, colour, a, mask=mask)"),
    "bitwise_not(whole, a)",
    (
        "inRange(colour, Scalar(20, 30, 40), Scalar(200, 210, 220), a)",
        "inRange(colour, (20, 30, 40), (200, 210, 220), a)",
    ),
    (
        "inRange(colour, Scalar(20, 30, 40), Scalar(200, 210, 220), a)",
        "inRange(colour, np.array([20, 30, 40]), np.array([200, 210, 220]), a)",
    ),
    ("compare(grey, Scalar(100), a, CMP_GT)", "compare(grey, (100,), a, CMP_GT)"),
    "min(grey, mask, a)",
    ("max(colour, Scalar(50, 100, 150), a)", "max(colour, (50, 100, 150), a)"),
    "convertScaleAbs(signed16, a, 0.5)",
    "normalize(signed16, a, 0, 255, NORM_MINMAX, CV_8U)",
    "split(deep, many)",
    ("merge(Mats{grey, mask, grey}, a)", "merge((grey, mask, grey), a)"),
    ("hconcat(Mats{grey, mask}, a)", "hconcat([grey, mask], a)"),
    "vconcat(colour, colour, a)",
    "insertChannel(mask, canvas, 1)",
    "dft(real, a, DFT_COMPLEX_OUTPUT)",
    "invert(kernel, a)",
    "sum(deep)",
    "mean(colour, mask)",
    "meanStdDev(colour, a, b)",
    "norm(grey, NORM_L1)",
    "norm(grey, mask, NORM_INF)",
    "countNonZero(mask)",
    "findNonZero(mask, a)",
]


def _in_python(call):
    return call.replace("::", ".").replace("true", "True").replace("nullptr", "None").replace("noArray()", "None")


CALLS = [(each, _in_python(each)) if isinstance(each, str) else each for each in _CALLS]


def names_in(call):
    return re.findall(r"\w+", call)


def inputs():
    random = np.random.default_rng(1)
    rows, columns = np.mgrid[:48, :64]
    distance = np.hypot(rows - 22, columns - 20)
    mask = ((distance > 6) & (distance < 15)) | ((abs(rows - 30) < 12) & (abs(columns - 50) < 7))
    grey = (mask * 120 + random.integers(0, 100, mask.shape)).astype("uint8")
    return {
        "mask": mask.astype("uint8") * 255,
        "grey": grey,
        "patch": grey[10:18, 5:16].copy(),
        "colour": random.integers(0, 256, (48, 64, 3), "uint8"),
        "deep": random.integers(0, 65536, (48, 64, 4), "uint16"),
        "signed8": random.integers(-128, 128, (48, 64, 2), "int8"),
        "signed16": random.integers(-999, 999, (48, 64), "int16"),
        "whole": random.integers(-(2**31), 2**31, (48, 64), "int32"),
        "real": random.random((48, 64), "float32"),
        "wide": random.random((48, 64, 2)),
        "kernel": np.float32([[0, -1, 0], [-1, 5, -1], [0, -1, 0.5]]),
        "polygon": np.int32([[5, 5], [25, 7], [45, 6], [35, 22], [50, 40], [20, 35], [4, 38]]).reshape(-1, 1, 2),
        "corners": np.float32([[0, 0], [63, 0], [63, 47], [0, 47]]),
        "skewed": np.float32([[3, 2], [45, 6], [49, 35], [1, 39]]),
    }


def _encoded(array):
    head = [*array.shape[:2], array.shape[2] if array.ndim == 3 else 1, DTYPES.index(array.dtype.name)]
    return np.int32(head).tobytes() + array.tobytes()


def _decoded(data):
    while data:
        rows, columns, channels, depth = np.frombuffer(data, "int32", 4).tolist()
        array = np.frombuffer(data, DTYPES[depth], rows * columns * channels, 16)
        yield array.reshape((rows, columns, channels) if channels > 1 else (rows, columns))
        data = data[16 + array.nbytes :]


def written_by(call):
    return [name for name in (*OUTPUTS, *CHANGED, "many") if name in names_in(call)]


def _block(number, call):
    copies = "".join(f", {name} = {source}.clone()" for name, source in CHANGED.items())
    shown = "".join(f" show({name});" for name in written_by(call))
    return f"{{ start({number}); Mats many; Mat a, b, c{copies}; show_result([&] {{ return {call}; }});{shown} }}"


def results_in_cpp(folder):
    """For each call: its result unless that is void, and then all that it wrote."""
    arrays = inputs()
    lines = [f"const Mat {name} = next_input();" for name in arrays]
    lines += [_block(number, call) for number, (call, _) in enumerate(CALLS)]
    (folder / "calls.inc").write_text("\n".join(lines))
    # A sanitizer is for the binding. This program only gives the expected values.
    environment = {**os.environ, "LD_PRELOAD": ""}
    source = Path(__file__).with_name("imgproc_calls.cpp")
    command = [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++17", "-I", OPENCV, "-I.", source, "-o", "calls"]
    subprocess.run([*command, "-lopencv_imgproc", "-lopencv_core"], cwd=folder, env=environment, check=True)
    given = b"".join(map(_encoded, arrays.values()))
    subprocess.run([folder / "calls"], cwd=folder, env=environment, input=given, check=True)
    return [list(_decoded((folder / str(number)).read_bytes())) for number in range(len(CALLS))]
