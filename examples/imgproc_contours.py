"""Find the shapes in a noisy image. First run `python -m generator build imgproc`."""

import numpy as np
from numpy.typing import NDArray

from cxxmirror import Out
from generated import imgproc as cv


def noisy_shapes() -> NDArray[np.uint8]:
    image = np.random.default_rng(0).integers(0, 90, (120, 200, 3), dtype=np.uint8)
    cv.rectangle(image, (20, 30), (69, 89), (255, 200, 150), cv.FILLED)
    cv.circle(image, (140, 60), 35, (150, 200, 255), thickness=cv.FILLED)
    return image


def main() -> None:
    image = noisy_shapes()

    # A destination is an Out(), for OpenCV to allocate, or an array that fits, which may be the source.
    converted, contours = Out(), Out()
    cv.cvtColor(image, converted, cv.COLOR_BGR2GRAY)
    grey = converted.value
    cv.GaussianBlur(grey, grey, (5, 5), sigmaX=0)
    cv.threshold(grey, grey, 0, 255, cv.THRESH_BINARY | cv.THRESH_OTSU)
    cv.findContours(grey, contours, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE)

    for contour in sorted(contours.value, key=cv.contourArea):
        outline = Out()
        cv.approxPolyDP(contour, outline, 0.02 * cv.arcLength(contour, closed=True), closed=True)
        box = cv.boundingRect(contour)
        print(f"{'Box' if len(outline.value) == 4 else 'Disc'} of {box.width} by {box.height} at {box.x}, {box.y}")


if __name__ == "__main__":
    main()
