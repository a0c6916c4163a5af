"""Writes one model from Hugging Face as an ONNX file: its publisher's, or an export."""

import argparse
import shutil
from pathlib import Path

import huggingface_hub
import torch
import transformers


class Positional(torch.nn.Module):  # type: ignore[misc]
    """A model of transformers, with tensors in order for its keywords and its result's fields."""

    def __init__(self, model: torch.nn.Module, inputs: list[str], outputs: list[str]) -> None:
        super().__init__()
        self.model, self.inputs, self.outputs = model, inputs, outputs

    def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        result = self.model(**dict(zip(self.inputs, tensors, strict=True)))
        return tuple(result[name] for name in self.outputs)


def export(
    model: torch.nn.Module,
    inputs: dict[str, torch.Tensor],
    axes: list[str],
    outputs: list[str],
    path: Path,
) -> None:
    torch.onnx.export(
        Positional(model, list(inputs), outputs).eval(),
        tuple(inputs.values()),
        str(path),  # it writes external data only beside a path that is a string
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: dict(enumerate(axes)) for name in inputs},
        opset_version=17,
        # Folding would merge each BatchNormalization into its Conv, and so do less than PyTorch.
        do_constant_folding=not any(isinstance(m, torch.nn.BatchNorm2d) for m in model.modules()),
        dynamo=False,
    )


def text_inputs() -> dict[str, torch.Tensor]:
    tokens = torch.arange(32).reshape(2, 16)
    mask = torch.ones_like(tokens)
    mask[1, 12:] = 0  # a mask of ones might be traced as no mask
    return {"input_ids": tokens, "attention_mask": mask}


def write_published(name: str, path: Path) -> None:
    shutil.copyfile(huggingface_hub.hf_hub_download(name, "onnx/model.onnx"), path)


def write_encoder(name: str, path: Path) -> None:
    inputs = text_inputs()
    inputs["token_type_ids"] = torch.zeros_like(inputs["input_ids"])
    model = transformers.AutoModel.from_pretrained(name)
    export(model, inputs, ["batch", "sequence"], ["last_hidden_state", "pooler_output"], path)


def write_decoder(name: str, path: Path) -> None:
    model = transformers.AutoModelForCausalLM.from_pretrained(
        name, use_cache=False, dtype=torch.float32
    )
    export(model, text_inputs(), ["batch", "sequence"], ["logits"], path)


def write_classifier(name: str, path: Path) -> None:
    model = transformers.AutoModelForImageClassification.from_pretrained(name)
    export(model, {"pixel_values": torch.zeros(1, 3, 224, 224)}, ["batch"], ["logits"], path)


WRITERS = {
    "published": write_published,
    "encoder": write_encoder,
    "decoder": write_decoder,
    "classifier": write_classifier,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=WRITERS)
    parser.add_argument("name", help="on Hugging Face")
    parser.add_argument("output", type=Path, help="the .onnx file to write")
    arguments = parser.parse_args()
    unfinished = arguments.output.with_suffix(".part")
    WRITERS[arguments.kind](arguments.name, unfinished)
    unfinished.rename(arguments.output)


if __name__ == "__main__":
    main()
