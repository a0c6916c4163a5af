"""Writes a generated model: a chain of SIZE nodes, or a GPT-2 or a Llama of SIZE random layers."""

import argparse
from pathlib import Path

from onnx import TensorProto, helper, save


def write_chain(count: int, path: Path) -> None:
    """Its values and gradients neither fade nor explode, however long it is."""
    nodes = []
    for i in range(count):
        operator, others = [("Add", ["b"]), ("Neg", []), ("Sub", ["b"]), ("Transpose", [])][i % 4]
        nodes.append(helper.make_node(operator, [f"x{i}", *others], [f"x{i + 1}"]))
    x, b, y = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [16, 16])
        for name in ("x0", "b", f"x{count}")
    )
    graph = helper.make_graph(nodes, "chain", [x, b], [y])
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)]), path)


def write_gpt2(layers: int, path: Path) -> None:
    import fetch_model
    import transformers

    config = transformers.GPT2Config(n_embd=1280, n_layer=layers, n_head=20, use_cache=False)
    path.parent.mkdir(exist_ok=True)
    inputs, axes = fetch_model.text_inputs(), ["batch", "sequence"]
    fetch_model.export(transformers.GPT2LMHeadModel(config), inputs, axes, ["logits"], path)


def write_llama(layers: int, path: Path) -> None:
    """In bfloat16. With 22 layers it has the sizes of TinyLlama, and 1.1 billion parameters."""
    import fetch_model
    import torch
    import transformers

    config = transformers.LlamaConfig(
        hidden_size=2048,
        intermediate_size=5632,
        num_hidden_layers=layers,
        num_attention_heads=32,
        num_key_value_heads=4,
        use_cache=False,
    )
    torch.manual_seed(0)
    # The exporter fails on the scale of fused attention in bfloat16.
    model = transformers.AutoModelForCausalLM.from_config(
        config, dtype=torch.bfloat16, attn_implementation="eager"
    )
    path.parent.mkdir(exist_ok=True)
    fetch_model.export(model, fetch_model.text_inputs(), ["batch", "sequence"], ["logits"], path)


def main() -> None:
    writers = {"chain": write_chain, "gpt2": write_gpt2, "llama": write_llama}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=writers)
    parser.add_argument("size", type=int, metavar="SIZE")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    writers[arguments.kind](arguments.size, arguments.output)


if __name__ == "__main__":
    main()
