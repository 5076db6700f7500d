template <class Array> pictures::Frame frame_over(const Array& array) {
    return {array.data, array.shape[0], array.dtype == 1, array.read_only, std::make_shared<cxm::Handle>(array.owner())};
}
