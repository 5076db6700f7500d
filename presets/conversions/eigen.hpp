// What the adapters of eigen.toml ask of Eigen's types.
#include <Eigen/Core>
#include <tuple>

// A library that has no sparse matrices need not parse their module.
namespace Eigen {
template <class Scalar, int Options, class StorageIndex> class SparseMatrix;
}

namespace cxm_eigen {

template <class T> using Derived = std::decay_t<decltype(std::declval<T&>().derived())>;
template <class T> using Plain = typename Derived<T>::PlainObject;

template <class T> constexpr bool has_numbers = cxm::is_element<typename Eigen::internal::traits<Derived<T>>::Scalar>;
template <class T> constexpr bool is_dense = std::is_base_of_v<Eigen::DenseBase<Derived<T>>, Derived<T>> && has_numbers<T>;
template <class T> constexpr bool is_sparse = std::is_base_of_v<Eigen::SparseMatrixBase<T>, T> && has_numbers<T>;
template <class T> constexpr bool is_plain = is_dense<T> && std::is_same_v<T, Plain<T>>;
template <class T> constexpr bool is_point = is_plain<T> && T::IsVectorAtCompileTime && T::SizeAtCompileTime > 1;

// Whether its elements lie in memory, as those of a sum do not.
template <class T> constexpr bool has_data = is_dense<T> && std::is_same_v<T, Derived<T>> && (T::Flags & Eigen::DirectAccessBit);

template <class T> T sized(long rows, long columns) {
    constexpr long most_rows = T::MaxRowsAtCompileTime, most_columns = T::MaxColsAtCompileTime;
    if ((most_rows >= 0 && rows > most_rows) || (most_columns >= 0 && columns > most_columns)) {
        cxm::refuse("TypeError", "the array's shape is beyond the largest that its C++ type can have");
    }
    T made;
    made.resize(rows, columns);
    return made;
}

// A const Ref evaluates what it cannot view into a matrix of its own.
template <class T> bool has_own_copy(const T&) { return false; }
template <class M, int Options, class Stride> bool has_own_copy(const Eigen::Ref<const M, Options, Stride>& view) {
    struct Open : Eigen::Ref<const M, Options, Stride> {
        static constexpr auto copy() { return &Open::m_object; }
    };
    return view.data() == (view.*Open::copy()).data();
}

template <class T> struct Mapping;
template <template <class, int, class> class View, class M, int Options, class Stride>
struct Mapping<View<M, Options, Stride>> {
    using Target = View<M, Options, Stride>;
    static constexpr int inner = Stride::InnerStrideAtCompileTime, outer = Stride::OuterStrideAtCompileTime;
    static constexpr bool has_gaps = inner != 0 && inner != 1;
    static constexpr cxm::Layout layout = has_gaps && (outer || M::IsVectorAtCompileTime) ? cxm::kStrided
        : outer && !M::IsVectorAtCompileTime ? (M::IsRowMajor ? cxm::kByRows : cxm::kByColumns)
        : M::IsRowMajor ? cxm::kCOrder : cxm::kFortranOrder;

    template <class Array> static Target over(const Array& array) {
        const long given_inner = array.strides[M::IsRowMajor], given_outer = array.strides[!M::IsRowMajor];
        if ((inner > 1 && inner != given_inner && array.shape[M::IsRowMajor] > 1) ||
            (outer > 0 && outer != given_outer && array.shape[!M::IsRowMajor] > 1)) {
            cxm::refuse("TypeError", "the array does not have the fixed strides of its C++ type");
        }
        if constexpr ((Options & Eigen::AlignedMask) != 0) {
            if (cxm::Slot(array.data) % (Options & Eigen::AlignedMask)) {
                cxm::refuse("TypeError", "the array is not aligned as its C++ type demands");
            }
        }
        Eigen::Map<M, Options, Stride> map(array.data, array.shape[0], array.shape[1], stride(given_outer, given_inner));
        return Target(map);
    }

    static Stride stride(long given_outer, long given_inner) {
        if constexpr (inner >= 0 && outer >= 0) return Stride();
        else if constexpr (!std::is_constructible_v<Stride, long, long>) return Stride(inner < 0 ? given_inner : given_outer);
        else return Stride(outer < 0 ? given_outer : outer, inner < 0 ? given_inner : inner);
    }
};

// One array of a sparse matrix.
template <class T> struct Part {
    T* data;
    long size;
    std::shared_ptr<void> matrix;
    bool is_copy;  // of a matrix that stays in C++, so a write would be lost
};

// Whether it is by rows, its rows and columns, the values, their inner indices, and where each outer one starts.
template <class Scalar, class Index> using Compressed = std::tuple<bool, long, long, Part<Scalar>, Part<Index>, Part<Index>>;

template <class V> auto compressed(V&& value) {
    using T = std::decay_t<V>;
    using Matrix = Eigen::SparseMatrix<typename T::Scalar, T::IsRowMajor, typename T::StorageIndex>;
    const auto matrix = std::make_shared<Matrix>();
    if constexpr (std::is_same_v<V, Matrix>) matrix->swap(value);
    else *matrix = value;
    matrix->makeCompressed();
    const bool is_copy = std::is_lvalue_reference_v<V>;
    const long count = matrix->nonZeros();
    return Compressed<typename T::Scalar, typename T::StorageIndex>(
        bool(T::IsRowMajor), matrix->rows(), matrix->cols(), {matrix->valuePtr(), count, matrix, is_copy},
        {matrix->innerIndexPtr(), count, matrix, false}, {matrix->outerIndexPtr(), matrix->outerSize() + 1, matrix, false});
}

template <class T, int Order, class Parts> T sparse_from(const Parts& parts) {
    const auto& [by_rows, rows, columns, values, indices, starts] = parts;
    using Given = Eigen::SparseMatrix<typename T::Scalar, Order, typename T::StorageIndex>;
    return Eigen::Map<const Given>(rows, columns, starts.data[starts.size - 1], starts.data, indices.data, values.data);
}

template <class T, class Parts> T sparse(const Parts& parts) {
    return std::get<0>(parts) ? sparse_from<T, Eigen::RowMajor>(parts) : sparse_from<T, Eigen::ColMajor>(parts);
}

}  // namespace cxm_eigen
