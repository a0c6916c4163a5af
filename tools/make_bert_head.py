"""Exports a small BERT with a classifier on top, like cases/models/bert_head.onnx.

Needs torch, transformers and onnx. The weights are random, and the nodes vary with the versions
of those packages, so the tolerances of a new file must be calibrated anew.
"""

import argparse
from pathlib import Path

import torch
from transformers import BertConfig, BertModel

INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
CONFIG = BertConfig(
    vocab_size=100,
    hidden_size=32,
    num_hidden_layers=2,
    num_attention_heads=2,
    intermediate_size=4,
    max_position_embeddings=64,
    attn_implementation="sdpa",
)


class BertHead(torch.nn.Module):  # type: ignore[misc]
    """BERT's pooled output through three linear layers."""

    def __init__(self) -> None:
        super().__init__()
        self.bert = BertModel(CONFIG)
        self.linear = torch.nn.Linear(CONFIG.hidden_size, 12)
        self.linear2 = torch.nn.Linear(12, 8)
        self.linear3 = torch.nn.Linear(8, 3)

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor, token_type_ids: torch.Tensor
    ) -> torch.Tensor:
        pooled = self.bert(
            input_ids=input_ids, attention_mask=attention_mask, token_type_ids=token_type_ids
        ).pooler_output
        return self.linear3(self.linear2(self.linear(pooled).relu()).relu())


def randomize(model: BertHead) -> None:
    """BERT starts with tiny weights, zero biases and unit scales, all of which hide faults."""
    for name, parameter in model.named_parameters():
        if name.endswith("embeddings.weight"):
            torch.nn.init.normal_(parameter, std=0.7)
        elif parameter.ndim == 2:
            torch.nn.init.normal_(parameter, std=1.2 / parameter.shape[1] ** 0.5)
        else:
            torch.nn.init.normal_(parameter, mean=float(name.endswith("weight")), std=0.25)


def export(model: BertHead, path: Path, opset: int) -> None:
    tokens = torch.randint(CONFIG.vocab_size, (2, 16))
    mask = torch.ones_like(tokens)
    mask[1, 12:] = 0  # a mask of ones might be traced as no mask
    axes = {name: {0: "batch", 1: "sequence"} for name in INPUTS}
    torch.onnx.export(
        model.eval(),
        (tokens, mask, torch.zeros_like(tokens)),
        path,
        input_names=INPUTS,
        output_names=["logits"],
        dynamic_axes={**axes, "logits": {0: "batch"}},
        opset_version=opset,
        do_constant_folding=False,  # it would transpose the weights and lose their names
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the .onnx file to write")
    parser.add_argument("--opset", type=int, default=19)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    model = BertHead()
    randomize(model)
    export(model, arguments.output, arguments.opset)


if __name__ == "__main__":
    main()
