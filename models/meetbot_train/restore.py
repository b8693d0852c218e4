"""Takes a ResNet-50's weights back out of its export, so that the shipped one can be fine-tuned."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from meetbot.errors import MeetbotError
from meetbot_train.networks import ARCHITECTURES, ExpressionNet


def _graph(exported: Path) -> onnx.GraphProto:
    try:
        return onnx.load(exported).graph
    except Exception:  # protobuf's, for a file that is no model
        raise MeetbotError(f"{exported} is not an ONNX model. Start from another file.") from None


def exported_network(exported: Path) -> str | None:
    name = _graph(exported).name
    return name if name in ARCHITECTURES else None


def _convolutions(
    graph: onnx.GraphProto, stored: dict[str, Tensor]
) -> Iterator[tuple[str, tuple[Tensor, Tensor]]]:
    """Each one's name in torch, with the weight and bias into which its batch norm was folded."""
    for node in graph.node:
        if node.op_type == "QLinearConv":
            # Such as /net/layer1/layer1.0/conv1/Conv_quant, for layer1.0.conv1.
            scopes = pairwise(node.name.split("/")[2:])
            name = ".".join(outer for outer, inner in scopes if not inner.startswith(outer + "."))
            input_step, weight, step, bias = (stored[node.input[index]] for index in (1, 3, 4, 8))
            folded = weight * step.view(-1, 1, 1, 1), bias * step * input_step
            yield name.removeprefix("backbone."), folded  # a scope that only some networks have


def _unfold(gain: Tensor, bias: Tensor, norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    """Makes `norm` give gain * input + bias, whether it uses its own statistics or a batch's."""
    variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
    state = {"running_mean": mean, "running_var": variance}
    state |= {"weight": gain * (variance + norm.eps).sqrt(), "bias": bias + gain * mean}
    norm.load_state_dict(state, strict=False)


@torch.no_grad()
def restore(net: ExpressionNet, exported: Path, faces: Tensor) -> None:
    """`faces` are a few hundred like those to be trained on."""
    hooks, graph = [], _graph(exported)
    try:
        stored = {
            one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer
        }
        folded = dict(_convolutions(graph, stored))
        for (name, convolution), (_, norm) in pairwise(net.backbone.named_modules()):
            if isinstance(convolution, nn.Conv2d):
                weight, bias = folded[name]
                # Filters of one length learn at one pace.
                gain = weight.flatten(1).norm(dim=1).clamp_min(1e-12)
                convolution.weight.copy_(weight / gain.view(-1, 1, 1, 1))
                hooks.append(norm.register_forward_pre_hook(partial(_unfold, gain, bias)))
        heads = {
            name.removeprefix("net."): value for name, value in stored.items() if "net.fer" in name
        }
        net.load_state_dict(heads, strict=False)
    except Exception:  # torch raises many kinds for another network's weights
        raise MeetbotError(
            f"{exported} is not a resnet50 that meetbot exported, or --network is another. Start "
            "from a checkpoint instead."
        ) from None
    net.eval().features(faces)
    for hook in hooks:
        hook.remove()
    net.train()
