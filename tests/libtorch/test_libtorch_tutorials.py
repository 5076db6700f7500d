"""Five programs on the subjects of PyTorch's C++ tutorials and examples. None of them may need a compiler."""

import warnings

import numpy as np
import pytest
import torch

pytestmark = pytest.mark.slow


def test_autograd(lt):
    x = lt.ones([2, 2], lt.requires_grad())
    y = x + 2
    (y * y * 3).mean().backward()
    assert y.grad_fn().name() == "AddBackward1" and np.asarray(x.grad()).tolist() == [[4.5, 4.5]] * 2

    model, inputs = lt.nn.Linear(4, 3), lt.randn([3, 4]).requires_grad_(True)
    output = model(inputs)
    (slope,) = lt.autograd.grad([output], [inputs], [lt.ones_like(output)], create_graph=True)
    (lt.nn.MSELoss()(output, lt.randn([3, 3])) + lt.pow(slope.norm(2, [1]) - 1, 2).mean()).backward()
    assert inputs.grad().sizes() == [3, 4]

    class Affine(lt.autograd.Function):
        @staticmethod
        def forward(ctx, inputs, weight, scale):
            ctx.save_for_backward([inputs, weight])
            ctx.saved_data()["scale"] = scale
            return inputs.mm(weight.t()) * scale

        @staticmethod
        def backward(ctx, gradients):
            inputs, weight = ctx.get_saved_variables()
            scaled = gradients[0] * ctx.saved_data()["scale"].toDouble()
            return [scaled.mm(weight), scaled.t().mm(inputs), lt.Tensor()]

    pair = lt.randn([2, 3]).requires_grad_(), lt.randn([4, 3]).requires_grad_()
    ours = lt.autograd.grad([Affine.apply(*pair, 5.5).sum()], pair)
    theirs = lt.autograd.grad([(pair[0].mm(pair[1].t()) * 5.5).sum()], pair)
    assert all(map(lt.allclose, ours, theirs))


def test_polynomial_regression(lt):
    lt.manual_seed(1)
    truth, layer = lt.tensor([[1.5], [-2.0], [0.5]]), lt.nn.Linear(3, 1)
    for _ in range(2000):
        points = lt.randn([32]).unsqueeze(1)
        features = lt.cat([points.pow(degree) for degree in (1, 2, 3)], 1)
        layer.zero_grad()
        loss = lt.smooth_l1_loss(layer(features), features.mm(truth) + 3)
        loss.backward()
        for parameter in layer.parameters():
            parameter.data().add_(-0.05 * parameter.grad())
        if loss.item[float]() < 1e-4:
            break
    assert np.asarray(layer.weight()).ravel() == pytest.approx([1.5, -2, 0.5], abs=0.05)


def test_dcgan(lt, digits, tmp_path):
    nn, transforms = lt.nn, lt.data.transforms

    class Generator(nn.Module):
        def __init__(self):
            super().__init__()
            self.up1 = nn.ConvTranspose2d(nn.ConvTranspose2dOptions(8, 8, 7).bias(False))
            self.norm = nn.BatchNorm2d(8)
            self.up2 = nn.ConvTranspose2d(nn.ConvTranspose2dOptions(8, 1, 8).stride(4).padding(2).bias(False))
            for name in ("up1", "norm", "up2"):
                self.register_module(name, getattr(self, name))

        def forward(self, noise):
            return lt.tanh(self.up2(lt.relu(self.norm(self.up1(noise)))))

    lt.manual_seed(1)
    device = lt.Device(lt.kCUDA if lt.cuda.is_available() else lt.kCPU)
    generator, judge = (
        Generator(),
        nn.Sequential(
            nn.Conv2d(nn.Conv2dOptions(1, 4, 4).stride(4).bias(False)),
            nn.LeakyReLU(nn.LeakyReLUOptions().negative_slope(0.2)),
            nn.Conv2d(4, 1, 7),
            nn.Sigmoid(),
        ),
    )
    generator.to(device), judge.to(device)
    forging, judging = (
        lt.optim.Adam(each.parameters(), lt.optim.AdamOptions(2e-3).betas((0.5, 0.5))) for each in (generator, judge)
    )
    dataset, losses = digits.map(transforms.Normalize(0.5, 0.5)).map(transforms.Stack()), []
    for batch in lt.data.make_data_loader(dataset, lt.data.DataLoaderOptions().batch_size(500).workers(2)):
        real, count = batch.data().to(device), batch.data().size(0)
        fake = generator(lt.randn([count, 8, 1, 1], device))
        judge.zero_grad()
        loss = lt.binary_cross_entropy(judge.forward(real).reshape([count]), lt.empty(count, device).uniform_(0.8, 1))
        (loss := loss + lt.binary_cross_entropy(judge(fake.detach()).reshape([count]), lt.zeros(count))).backward()
        judging.step()
        generator.zero_grad()
        lt.binary_cross_entropy(judge(fake).reshape([count]), lt.zeros(count).fill_(1)).backward()
        forging.step()
        losses.append(loss.item_float())
    for name, each in {"generator": generator, "judge": judge, "adam": forging, "samples": (fake + 1.0) / 2.0}.items():
        lt.save(each, str(tmp_path / f"{name}.pt"))
    lt.load(twin := Generator(), str(tmp_path / "generator.pt"))
    assert len(losses) == 20 and min(losses) < losses[0]
    assert twin.up2.weight().equal(generator.up2.weight())
    assert twin.norm.running_mean().equal(generator.norm.running_mean())


def test_a_custom_dataset_of_images(lt):
    nn = lt.nn
    pixels = np.random.default_rng(0).integers(100, size=(40, 8, 8, 3), dtype=np.uint8)
    pixels[1::2, :, :, 0] += 150

    class Images(lt.data.datasets.Dataset):
        def get(self, index):
            image = lt.from_blob(pixels[index], [8, 8, 3], lt.kByte).permute([2, 0, 1])
            return lt.data.Example(image.to(lt.kFloat).div(255), lt.full([1], index % 2, lt.kLong))

        def size(self):
            return len(pixels)

    lt.manual_seed(0)
    net = nn.Sequential(nn.Conv2d(3, 4, 3), nn.Functional(lt.relu), nn.AdaptiveAvgPool2d([1, 1]), nn.Flatten())
    net.push_back(nn.Linear(4, 2))
    net.push_back(nn.Functional(lambda scores: lt.log_softmax(scores, 1)))
    dataset = Images().map(lt.data.transforms.Normalize([0.5] * 3, [0.2] * 3)).map(lt.data.transforms.Stack())
    loader = lt.data.make_data_loader[lt.data.samplers.RandomSampler](dataset, 8)
    sgd = lt.optim.SGD(net.parameters(), lt.optim.SGDOptions(0.1).momentum(0.5))
    schedule = lt.optim.StepLR(sgd, 5, 0.5)
    for _ in range(10):
        right = 0
        for batch in loader:
            output, target = net.forward(batch.data()), batch.target().view([-1])
            sgd.zero_grad()
            lt.nll_loss(output, target).backward()
            sgd.step()
            right += output.argmax(1).eq(target).sum().item_long()
        schedule.step()
    assert right == dataset.size() == 40


def test_transfer_learning_on_a_torchscript_model(lt, tmp_path):
    torch.manual_seed(0)
    backbone = torch.nn.Sequential(torch.nn.Conv2d(3, 16, 3), torch.nn.ReLU(), torch.nn.AdaptiveAvgPool2d(1))
    with warnings.catch_warnings(action="ignore"):
        torch.jit.trace(backbone, torch.ones(1, 3, 8, 8)).save(str(tmp_path / "backbone.pt"))
    model, head = lt.jit.load(str(tmp_path / "backbone.pt")), lt.nn.Linear(16, 2)
    model.eval()
    labels = lt.arange(32).remainder(2)
    images = lt.rand(32, 3, 8, 8) + labels.view([-1, 1, 1, 1])
    with lt.NoGradGuard():
        features = model.forward([images]).toTensor().view([32, -1])
    adam = lt.optim.Adam(head.parameters(), lt.optim.AdamOptions(0.05))
    for _ in range(100):
        adam.zero_grad()
        lt.nn.functional.cross_entropy(head(features), labels).backward()
        lt.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        adam.step()
    torch.testing.assert_close(features.to_torch(), backbone(images.to_torch()).flatten(1))
    assert head(features).argmax(1).equal(labels)
