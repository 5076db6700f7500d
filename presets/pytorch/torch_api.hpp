// What libtorch leaves to templates over a user's own types. Heavy parts are templates too, so one thunk compiles each.
#pragma once

#include <torch/script.h>
#include <torch/torch.h>

namespace torch::cxxmirror_glue {
using SizesAndStrides = c10::impl::SizesAndStrides;
using DontIncreaseRefcount = c10::raw::DontIncreaseRefcount;
using JitModule = jit::Module;
using buffer_iterator = jit::slot_iterator_impl<jit::detail::BufferPolicy>;

/// Loads a TorchScript model.
inline jit::Module load(const std::string& filename) { return jit::load(filename); }

/// The storage holds `keeper` until its own deleter has run.
inline void _keep_in_storage(const Tensor& tensor, std::function<void()> keeper) {
    auto data = std::make_shared<DataPtr>(tensor.storage().set_data_ptr({}));
    auto end = [data, keeper](void*) { data->clear(); };
    tensor.storage().set_data_ptr_noswap(InefficientStdFunctionContext::makeDataPtr(data->get(), end, data->device()));
}

inline unsigned _add_hook(const Tensor& tensor, std::function<std::optional<Tensor>(Tensor)> hook) {
    return tensor.register_hook([hook](Tensor gradient) { return hook(gradient).value_or(Tensor()); });
}

namespace detail {
using autograd::variable_list;
using Pass = std::function<variable_list(autograd::AutogradContext*, variable_list)>;
template <class F> struct Passes : autograd::Function<Passes<F>>, CustomClassHolder {
    explicit Passes(F back) : back(std::move(back)) {}
    static variable_list forward(autograd::AutogradContext* context, TensorList inputs, std::pair<F, F> passes) {
        context->saved_data["_backward"] = IValue::make_capsule(c10::make_intrusive<Passes>(passes.second));
        return passes.first(context, inputs.vec());
    }
    static variable_list backward(autograd::AutogradContext* context, variable_list gradients) {
        return static_cast<Passes&>(*context->saved_data.at("_backward").toCapsule()).back(context, gradients);
    }
    F back;
};
template <class F> variable_list apply(TensorList inputs, F forward, F backward) {
    return Passes<F>::apply(inputs, std::pair(forward, backward));
}

// Stands in an AnyModule for a layer whose `forward` C++ cannot see.
struct Calling : nn::Module {
    Tensor forward(Tensor input) { return call(input); }
    std::shared_ptr<nn::Module> layer;
    std::function<Tensor(Tensor)> call;
};
template <class... Holders> nn::AnyModule first_of(const std::shared_ptr<nn::Module>& layer) {
    nn::AnyModule found;
    auto take = [&](auto exact) { return exact && (found = nn::AnyModule(exact), true); };
    return (take(std::dynamic_pointer_cast<typename Holders::ContainedType>(layer)) || ...), found;
}
template <class Layer> nn::AnyModule any_module(std::shared_ptr<Layer> layer, std::function<Tensor(Tensor)> forward) {
    using namespace nn;
    AnyModule standard = forward ? AnyModule() : first_of<
        AdaptiveAvgPool1d, AdaptiveAvgPool2d, AdaptiveAvgPool3d, AdaptiveLogSoftmaxWithLoss, AdaptiveMaxPool1d, ELU,
        AdaptiveMaxPool2d, AdaptiveMaxPool3d, AlphaDropout, AvgPool1d, AvgPool2d, AvgPool3d, BCELoss, BatchNorm1d, GLU,
        BatchNorm2d, BatchNorm3d, BCEWithLogitsLoss, Bilinear, CELU, CTCLoss, ConstantPad1d, ConstantPad2d, Conv1d,
        ConstantPad3d, Conv2d, Conv3d, ConvTranspose1d, ConvTranspose2d, ConvTranspose3d, CosineEmbeddingLoss, Fold,
        CosineSimilarity, CrossEntropyLoss, CrossMapLRN2d, Dropout, Dropout2d, Dropout3d, Embedding, EmbeddingBag, GELU,
        FeatureAlphaDropout, Flatten, FractionalMaxPool2d, FractionalMaxPool3d, Functional, GRU, GRUCell, GroupNorm,
        Hardshrink, Hardtanh, HingeEmbeddingLoss, HuberLoss, Identity, InstanceNorm1d, InstanceNorm2d, InstanceNorm3d,
        KLDivLoss, L1Loss, LPPool1d, LPPool2d, LPPool3d, LSTM, LSTMCell, LayerNorm, LeakyReLU, Linear, LogSigmoid, Mish,
        LocalResponseNorm, LogSoftmax, MSELoss, MarginRankingLoss, MaxPool1d, MaxPool2d, MaxPool3d, MaxUnpool1d, PReLU,
        MaxUnpool2d, MaxUnpool3d, MultiLabelMarginLoss, MultiLabelSoftMarginLoss, MultiMarginLoss, MultiheadAttention,
        NLLLoss, PairwiseDistance, PixelShuffle, PixelUnshuffle, PoissonNLLLoss, RNN, RNNCell, RReLU, ReLU, ReLU6, SELU,
        ReflectionPad1d, ReflectionPad2d, ReflectionPad3d, ReplicationPad1d, ReplicationPad2d, ReplicationPad3d, SiLU,
        Sigmoid, SmoothL1Loss, SoftMarginLoss, Softmax, Softmax2d, Softmin, Softplus, Softshrink, Softsign, Tanh,
        Tanhshrink, Threshold, Transformer, TransformerDecoder, TransformerDecoderLayer, TransformerEncoder, Unflatten,
        TransformerEncoderLayer, TripletMarginLoss, TripletMarginWithDistanceLoss, Unfold, Upsample, ZeroPad1d,
        ZeroPad2d, ZeroPad3d>(layer);
    auto calling = std::make_shared<std::conditional_t<true, Calling, Layer>>();
    calling->layer = layer, calling->call = forward;
    return forward ? AnyModule(calling) : standard;
}

// Python composes the dataset, since each chain of transforms would be a C++ type. An error crosses as a batch.
using Batch = std::variant<std::exception_ptr, data::Example<>, data::TensorExample, std::vector<data::Example<>>,
                           std::vector<data::TensorExample>>;
struct Batches {
    using BatchType = Batch;
    std::function<Batch(std::vector<size_t>)> get_batch;
};
struct SharedSampler {
    using BatchRequestType = std::vector<size_t>;
    void reset() { sampler->reset(std::nullopt); }
    auto next(size_t count) { return sampler->next(count); }
    std::shared_ptr<data::samplers::Sampler<>> sampler;
};
template <class Dataset> struct Loader : data::StatelessDataLoader<Dataset, SharedSampler> {
    Loader(decltype(Dataset::get_batch) get, decltype(SharedSampler::sampler) sampler, data::DataLoaderOptions options)
        : Loader::StatelessDataLoader({get}, {sampler}, options) {}
    void _restart() { this->shuttle_.drain(), this->begin(); }
    std::optional<Batch> _next() { return this->next(); }
};

// A tuple, a list or a dict becomes what the type asks for, since Python's values leave that open.
inline IValue fitted(const IValue& value, const TypePtr& type) {
    auto parts = type->containedTypes();
    auto items = value.isTuple() ? value.toTupleRef().elements().vec() : std::vector<IValue>();
    if (value.isList()) items = value.toListRef().vec();
    if (value.type()->isSubtypeOf(type)) return value;
    if (type->cast<OptionalType>()) return fitted(value, parts[0]);
    if (type->cast<FloatType>() && value.isInt()) return double(value.toInt());
    if (value.isGenericDict() && type->cast<DictType>()) {
        c10::impl::GenericDict dict(parts[0], parts[1]);
        for (auto& it : value.toGenericDict()) dict.insert(fitted(it.key(), parts[0]), fitted(it.value(), parts[1]));
        return dict;
    }
    bool is_list = bool(type->cast<ListType>()), is_tuple = type->cast<TupleType>() && parts.size() == items.size();
    TORCH_CHECK((value.isList() || value.isTuple()) && (is_list || is_tuple), "Expected a value of type '",
                type->repr_str(), "' but instead found type '", value.type()->repr_str(), "'");
    for (size_t i = 0; i < items.size(); ++i) items[i] = fitted(items[i], parts[is_list ? 0 : i]);
    if (is_tuple) return ivalue::Tuple::createNamed(items, type->expect<TupleType>());
    c10::impl::GenericList list(parts[0]);
    for (auto& each : items) list.push_back(each);
    return list;
}

inline TypePtr common_type(const std::vector<IValue>& values) {
    auto types = c10::fmap(values, [](const IValue& each) { return unshapedType(each.type()); });
    std::ostringstream why_not;
    return values.empty() ? TensorType::get() : unifyTypeList(types, why_not).value_or(AnyType::get());
}
}  // namespace detail

inline IValue _list(std::vector<IValue> items) {
    return detail::fitted(ivalue::Tuple::create(items), ListType::create(detail::common_type(items)));
}

inline IValue _dict(std::vector<IValue> keys, std::vector<IValue> values) {
    using detail::common_type;
    c10::impl::GenericDict dict(keys.empty() ? StringType::get() : common_type(keys), common_type(values));
    for (size_t i = 0; i < keys.size(); ++i) dict.insert(keys[i], values.at(i));
    return dict;
}

inline IValue _run(const jit::Method& method, std::vector<IValue> inputs, jit::Kwargs kwargs) {
    const auto& arguments = method.function().getSchema().arguments();
    for (size_t i = 1; i < arguments.size(); ++i) {
        auto named = kwargs.find(arguments[i].name());
        IValue* given = i <= inputs.size() ? &inputs[i - 1] : named == kwargs.end() ? nullptr : &named->second;
        bool is_open = given && (given->isList() || given->isTuple() || given->isGenericDict() || given->isInt());
        if (is_open) *given = detail::fitted(*given, arguments[i].type());
    }
    return method(std::move(inputs), kwargs);
}
}  // namespace torch::cxxmirror_glue

template <> inline std::shared_ptr<torch::nn::Module>
torch::nn::AnyModuleHolder<torch::cxxmirror_glue::detail::Calling, torch::Tensor>::ptr() { return module->layer; }
