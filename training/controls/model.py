"""The detector and the classifier, their losses, and their export to ONNX."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from tercet.perception.control_boxes import CHANCES, DISTANCES, LOGITS, REACH
from tercet.perception.control_cells import PARTS
from tercet.perception.control_inputs import CROP_HEIGHT, CROP_WIDTH, PLANES, ROLES, STATES
from tercet.perception.controls import CLASSIFIER

DISTANCE_UNIT = 16  # pixels for one unit of the detector's output
# What each state's loss counts where it is false, and where it is true. Those that scripts test most count
# most, and so do the rare values, which would otherwise be learnt last.
STATE_WEIGHTS = torch.tensor([[4, 2, 0.4, 0.3, 0.4, 0.6], [2, 2.5, 0.8, 2, 2, 0.8]])


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation=(1, 1)) -> nn.Module:
    padding = tuple(kernel // 2 * each for each in dilation)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _folded(planes: Tensor, side: int) -> Tensor:
    """From batch x rows x columns x planes in bytes. Each square of `side` pixels becomes one position."""
    batch, rows, columns, depth = planes.shape
    squares = planes.reshape(batch, rows // side, side, columns // side, side * depth).transpose(2, 3)
    folded = squares.reshape(batch, rows // side, columns // side, side * side * depth).permute(0, 3, 1, 2)
    kind = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
    return folded.to(kind) - 128


class _Residual(nn.Module):
    def __init__(self, width: int, dilation=(1, 1)) -> None:
        super().__init__()
        self.layer = _layer(width, width, dilation=dilation)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layer(features)


class Detector(nn.Module):
    """Convolutions only, down to a stride of 32 and back to 8. It sees farther across than down."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(16 * PLANES, 32, 1), _layer(32, 48, stride=2), _Residual(48))
        self.middle = nn.Sequential(_layer(48, 80, stride=2), _Residual(80), _Residual(80))
        self.coarse = nn.Sequential(
            _layer(80, 112, stride=2), _Residual(112), _Residual(112, (1, 3)), _layer(112, 80, 1)
        )
        self.join = nn.Sequential(_Residual(80), _layer(80, 48, 1))
        self.last = nn.Sequential(_Residual(48), _layer(48, 96, 1))
        self.head = nn.Conv2d(96, LOGITS.stop, 1)

    def forward(self, planes: Tensor) -> Tensor:
        """The sides of `planes` are multiples of 32. Gives batch x rows x columns x values."""
        fine = self.fine(_folded(planes, 4))
        middle = self.middle(fine)
        return self.cells(fine, middle, self.coarse(middle))

    def cells(self, fine: Tensor, middle: Tensor, coarse: Tensor) -> Tensor:
        middle = self.join(middle + functional.interpolate(coarse, scale_factor=2.0))
        features = self.last(fine + functional.interpolate(middle, scale_factor=2.0))
        return self.head(features).permute(0, 2, 3, 1).float()


class Classifier(nn.Module):
    """From a crop to the logits of no control, of each role, and of each state."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(4 * (PLANES + 1), 16, 1),
            _layer(16, 32, stride=2),
            _Residual(32),
            _layer(32, 64, stride=2),
            _Residual(64),
            _layer(64, 64, stride=2),
        )
        places = CROP_HEIGHT // 16 * CROP_WIDTH // 16
        self.hidden = nn.Sequential(
            nn.Linear(64 * (places + 1), 128, bias=False), nn.BatchNorm1d(128), nn.ReLU()
        )
        self.head = nn.Linear(128, 1 + len(ROLES) + len(STATES))

    def forward(self, crops: Tensor) -> Tensor:
        features = self.layers(_folded(crops, 2))
        return self.head(self.hidden(torch.cat([features.flatten(1), features.amax((2, 3))], 1))).float()


def _state_loss(logits: Tensor, states: Tensor) -> Tensor:
    """A state is 0 or 1, a half for an indeterminate check box, and -1 where it is not known."""
    loss = functional.binary_cross_entropy_with_logits(logits, states.clamp(min=0), reduction="none")
    return (loss * (states >= 0) * torch.lerp(*STATE_WEIGHTS, states.clamp(min=0))).sum(-1)


def detector_losses(
    cells: Tensor, roles: Tensor, weights: Tensor, distances: Tensor, states: Tensor
) -> Tensor:
    """The losses of roles, distances and states."""
    cells, roles, weights = cells.flatten(0, 2), roles.flatten(), weights.flatten()
    role = (functional.cross_entropy(cells[:, CHANCES], roles, reduction="none") * weights).sum()
    inside = ((roles > 0) & (weights > 0)).nonzero()[:, 0]
    cells, weights, true = cells[inside], weights[inside], distances.flatten(0, 2)[inside]
    guessed = cells[:, DISTANCES] * DISTANCE_UNIT
    error = torch.where(true >= REACH, (REACH - guessed).clamp(min=0), (guessed - true).abs())
    distance = ((error / (true.clamp(max=REACH) + 8)).sum(1) * weights).sum()
    state = (_state_loss(cells[:, LOGITS], states.flatten(0, 2)[inside]) * weights).sum()
    return torch.stack([role, 2 * distance, 0.5 * state]) * 4 / len(roles)


def classifier_losses(logits: Tensor, roles: Tensor, states: Tensor) -> Tensor:
    role = functional.cross_entropy(logits[:, CHANCES], roles)
    return torch.stack([role, _state_loss(logits[:, CHANCES.stop :], states).mean()])


def decoded(cells: Tensor) -> Tensor:
    """The detector's values as `control_boxes` takes them."""
    parts = cells[..., CHANCES].softmax(-1), cells[..., DISTANCES] * DISTANCE_UNIT, cells[..., LOGITS]
    return torch.cat(parts, -1)


class _Part(nn.Module):
    """One of the detector's `PARTS`. Its feature maps have their channels last."""

    def __init__(self, detector: Detector, name: str) -> None:
        super().__init__()
        self.detector, self.name = detector, name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        if self.name == "features":
            fine = self.detector.fine(_folded(*inputs, 4))
            return fine.permute(0, 2, 3, 1), self.detector.middle(fine).permute(0, 2, 3, 1)
        features = [each.permute(0, 3, 1, 2) for each in inputs]
        if self.name == "context":
            return (self.detector.coarse(*features).permute(0, 2, 3, 1),)
        return (decoded(self.detector.cells(*features)),)


def export(detector: Detector, classifier: Classifier, folder: Path) -> None:
    examples = {"planes": torch.zeros(1, 64, 64, PLANES, dtype=torch.uint8)}
    for part in PARTS:
        network, inputs = _Part(detector, part.name).eval(), {name: examples[name] for name in part.inputs}
        examples |= zip(part.outputs, network(*inputs.values()), strict=True)
        axes = {name: {1: f"{name} rows", 2: f"{name} columns"} for name in part.inputs + part.outputs}
        _export(network, inputs, axes, folder / part.path.name)
    crops = torch.zeros(2, CROP_HEIGHT, CROP_WIDTH, PLANES + 1, dtype=torch.uint8)
    axes = {"crops": {0: "controls"}, "logits": {0: "controls"}}
    _export(classifier.eval(), {"crops": crops}, axes, folder / CLASSIFIER.name)


def _export(network: nn.Module, inputs: dict[str, Tensor], axes: dict[str, dict], path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            path.with_suffix(".part"),
            input_names=list(inputs),
            output_names=[name for name in axes if name not in inputs],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    _halve(path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def _halve(path: Path) -> None:
    """Stores the kernels in 16 bits. onnxruntime widens them again as it loads the file."""
    model = onnx.load(path, format="protobuf")
    for stored in model.graph.initializer:
        if len(stored.dims) > 1 and stored.data_type == onnx.TensorProto.FLOAT:
            name, halved = stored.name, onnx.numpy_helper.to_array(stored).astype(np.float16)
            stored.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path, format="protobuf")
