"""The screen-text network, its loss, and its export to ONNX."""

import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from tercet.perception.alphabet import ACCENTS, SHAPES
from tercet.perception.crops import HEIGHT
from tercet.perception.network import KINDS, STEP

WIDTH = 128  # channels along the line
# Whether a frame reports a character, which shape and accents it lies in, its kind, and its glyph's box.
HEADS = (1, len(SHAPES) - 1, len(ACCENTS), len(KINDS), 4)
OUTPUTS = ("reports", "shapes", "accents", "kinds", "boxes")
GAP = 4  # frames between the lines of a batch; no layer reaches across it
TRAINED_SCALE = 0.1  # the root mean square at which weight decay and the updates hold a kernel
IMPOSSIBLE = -1e3  # a log probability
# The parts of the loss besides CTC, which each frame adds to. Naming the shape in every frame of a glyph
# is not needed for reading, but CTC alone learns slowly at first.
KIND_WEIGHT, ACCENT_WEIGHT, SHAPE_WEIGHT, BOX_WEIGHT = 0.3, 0.5, 0.1, 0.3


def _layer(inputs: int, outputs: int, kernel: tuple, stride: tuple = (1, 1), **options) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, bias=False, **options)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _along(dilation: int) -> nn.Module:
    return _layer(WIDTH, WIDTH, (1, 3), padding=(0, dilation), dilation=(1, dilation))


class Network(nn.Module):
    """Convolutions only. Four fold the rows into channels, and the rest see a few letters to each side."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = nn.Sequential(
            _layer(2, 32, (4, 4), (2, 2), padding=1),
            _layer(32, 48, (3, 3), (2, 1), padding=1),
            _layer(48, 64, (3, 3), (2, 1), padding=1),
            _layer(64, WIDTH, (HEIGHT // 8, 1)),
        )
        self.near, self.last = _along(1), _along(1)
        self.halve = _layer(WIDTH, WIDTH, (1, 2), (1, 2))
        self.far = nn.ModuleList(_along(dilation) for dilation in (1, 2, 2))
        self.heads = nn.ModuleList(nn.Linear(WIDTH, size) for size in HEADS)

    def forward(self, pixels: Tensor, inside: Tensor | None = None) -> tuple[Tensor, ...]:
        """From 1 x 2 x HEIGHT x columns, a multiple of 4, to frames x values for each head.

        In training the input is many lines end to end, and `inside` is 0 for the frames between them.
        Clearing those frames gives each line the same result as it has alone.
        """

        def cleared(features: Tensor, stride: int = 1) -> Tensor:
            return features if inside is None else features * inside[::stride].to(features.dtype)

        if inside is None:
            near = self.rows(functional.pad(pixels / 64, (GAP * STEP // 2,) * 2))[..., GAP // 2 : -GAP // 2]
        else:
            near = cleared(self.rows(pixels / 64))
        near = near + cleared(self.near(near))
        far = cleared(self.halve(near), 2)
        for layer in self.far:
            far = far + cleared(layer(far), 2)
        both = near + functional.interpolate(far, scale_factor=(1.0, 2.0))
        features = (both + self.last(both)).permute(0, 2, 3, 1).reshape(-1, WIDTH)
        with torch.autocast("cpu", enabled=False):  # bfloat16 is too coarse for probabilities near 1
            return tuple(head(features.float()) for head in self.heads)


def losses(
    outputs: tuple[Tensor, ...], frames: Tensor, boxes: Tensor, lines: Tensor, tokens: Tensor
) -> Tensor:
    """The summed losses of characters, kinds, accents, shapes and boxes. `samples` describes the labels."""
    reports, shapes, accents, kinds, places = outputs
    kind, shape, accent, spare = frames.unbind(1)
    chances, reported = shapes.log_softmax(1), functional.logsigmoid(reports[:, 0])
    space, named = chances.gather(1, torch.stack([0 * shape, (shape - 1).clamp(min=0)], 1)).unbind(1)
    blank = functional.logsigmoid(-reports[:, 0])
    blank = torch.where(spare.bool(), torch.logaddexp(blank, reported + space), blank)
    return torch.stack(
        [
            _aligned_ctc(chances, reported, blank, lines, tokens),
            KIND_WEIGHT * _cross_entropy(kinds, kind),
            ACCENT_WEIGHT * _cross_entropy(accents, accent),
            SHAPE_WEIGHT * (-named * (shape > 0)).sum(),
            BOX_WEIGHT * ((places - boxes).abs() * (boxes[:, 3:] != 0)).sum(),
        ]
    )


def _cross_entropy(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.cross_entropy(logits, truth, ignore_index=-1, reduction="sum")


def _aligned_ctc(chances: Tensor, reported: Tensor, blank: Tensor, lines: Tensor, tokens: Tensor) -> Tensor:
    """CTC in which each character may only be reported where it is drawn, so that places can be trusted.

    `lines` has each line's first frame and its number of frames.
    """
    (starts, lengths), (shape, first, last) = lines.unbind(1), tokens.unbind(2)
    # Equal neighbours share one class, since CTC needs a blank between them only then.
    fresh = functional.pad(shape[:, 1:] != shape[:, :-1], (1, 0), value=True)
    target = fresh.cumsum(1)
    last = torch.zeros_like(last).scatter_reduce(1, target - 1, last, "amax").gather(1, target - 1)
    order = torch.argsort(~fresh, dim=1, stable=True)
    classes, first, last = (each.gather(1, order) for each in (shape, first, last))
    times = torch.arange(int(lengths.max()))[:, None, None]
    time, line, place = ((times >= first) & (times <= last) & (classes > 0)).nonzero(as_tuple=True)
    letters = torch.full((len(times), *classes.shape), IMPOSSIBLE)
    frame = starts[line] + time
    letters[time, line, place] = chances[frame, classes[line, place] - 1] + reported[frame]
    blank = blank[(starts[:, None] + times).clamp(max=len(blank) - 1)]
    allowed = torch.cat([blank, letters], 2)
    loss = functional.ctc_loss(
        allowed, target, lengths, (shape > 0).sum(1), reduction="none", zero_infinity=True
    )
    # PyTorch's gradient assumes that the classes sum to 1. The second term takes that part out again.
    total = (blank.exp()[..., 0] * (times[..., 0] < lengths)).sum(0)
    total = total.index_add(0, line, letters[time, line, place].exp())
    return (loss - total + total.detach())[(loss > 0) & (loss < -IMPOSSIBLE / 2)].sum()


class _Probabilities(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        reports, shapes, accents, kinds, boxes = self.network(pixels.float())
        return reports[:, 0].sigmoid(), shapes.softmax(1), accents.softmax(1), kinds.softmax(1), boxes


def load(network: Network, path: Path, *batch: Tensor) -> None:
    """Takes the weights of an exported network, so that training can go on without its checkpoint.

    Export folds each normalisation into its convolution. The statistics of `batch` part them again.
    """
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    layers = (
        [stored[name] for name in node.input[1:]] for node in graph.node if node.op_type in ("Conv", "Gemm")
    )

    def fill(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        weight, bias = next(layers)
        if isinstance(layer, nn.Sequential):
            convolution, layer, _ = layer
            factor = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / TRAINED_SCALE
            convolution.weight.copy_(weight / factor[:, None, None, None])
            variance, mean = torch.var_mean(convolution(*inputs), (0, 2, 3))
            layer.running_var.copy_(variance)
            layer.running_mean.copy_(mean)
            weight, bias = factor * (variance + layer.eps).sqrt(), bias + factor * mean
        layer.weight.copy_(weight)
        layer.bias.copy_(bias)

    parts = [*network.rows, network.near, network.halve, *network.far, network.last, *network.heads]
    hooks = [part.register_forward_pre_hook(fill) for part in parts]
    with torch.no_grad():
        network(*batch)
    for hook in hooks:
        hook.remove()


def export(network: Network, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Probabilities(network).eval(),
            (torch.zeros(1, 2, HEIGHT, 64, dtype=torch.int8),),
            path.with_suffix(".part"),
            input_names=["pixels"],
            output_names=list(OUTPUTS),
            dynamic_axes={"pixels": {3: "columns"}} | {name: {0: "frames"} for name in OUTPUTS},
            opset_version=17,
            dynamo=False,
        )
    path.with_suffix(".part").replace(path)
