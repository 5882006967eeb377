"""This script teaches a small language model to write SVG with TRL's `GRPOTrainer` and `infinite_world.trl_reward`.

python -m baselines.grpo --out runs/grpo

Untuned, the model earns almost nothing, which leaves GRPO nothing to climb. So it is first fine-tuned on right drawings
of seen classes. After each stage, its replies to seen and held-out captions are saved and scored.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
import torch
import transformers
import trl
import tyro

import infinite_world

TEMPLATE = "{caption}\nSVG:\n"
BATCH = 4  # examples in a step of fine-tuning
MOST_TOKENS = 100  # of a reply; the longest example has 90


@dataclass
class GrpoSettings:
    """Fine-tune a language model on seen classes, and then train it with GRPO."""

    out: Path = Path("runs/grpo")
    """This folder gets each stage's replies and report, and the trained model."""
    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    """This is the model's name or folder."""
    tuning_steps: int = 40
    """Fine-tuning takes this many steps, of four examples each."""
    steps: int = 8
    """GRPO takes this many steps, each with two captions."""
    group: int = 4
    """GRPO samples this many replies to a caption, and moves towards the better ones."""
    scored: int = 36
    """Each stage is scored on this many seen and as many held-out captions."""
    seed: int = 0
    """This seeds the order of the examples, and the sampling."""


def drawing(figure: str, count: int, color: str) -> str:
    """Write a right drawing of a class, in few tokens."""
    if figure == "parallel_lines":
        path = "".join(f"M9 {10 * row}H90" for row in range(1, count + 1))
    else:
        height = 45 if figure == "regular_polygon" else 27
        angles = [2 * math.pi * corner / count for corner in range(count)]
        path = "M" + " ".join(f"{50 + 45 * math.cos(a):.0f} {50 + height * math.sin(a):.0f}" for a in angles) + "Z"
    return f'<svg viewBox="0 0 99 99"><path stroke="{color}" fill="none" d="{path}"/></svg>'


def measure(model: Any, tokenizer: Any, settings: GrpoSettings, stage: str) -> None:
    """Save the model's likeliest reply to each caption, and print its reward by split."""
    rows = [row for split in ("validation", "zero_shot") for row in _first(split, settings.scored)]
    texts = [TEMPLATE.format(**row) for row in rows]
    tokens = tokenizer(texts, return_tensors="pt", padding=True, padding_side="left").to(model.device)
    made = model.eval().generate(**tokens, max_new_tokens=MOST_TOKENS, do_sample=False, use_cache=True)
    replies = tokenizer.batch_decode(made[:, tokens.input_ids.shape[1] :], skip_special_tokens=True)
    path = settings.out / f"{stage}.jsonl"
    path.write_text("".join(json.dumps({**row, "svg": it}) + "\n" for row, it in zip(rows, replies, strict=True)))
    parts = infinite_world.report(path, out=settings.out / stage, workers=1).summary["by"]["split"]
    print(f"Reward, {stage}:", ", ".join(f"{part['name']} {part['zsi'] / 100:.2f}" for part in parts))


def _first(split: str, rows: int) -> list[dict[str, Any]]:
    return list(infinite_world.prompts("3-9", split, per_class=math.ceil(rows / 36)))[:rows]


def main(settings: GrpoSettings) -> None:
    """Score the model as it comes, after fine-tuning, and after GRPO."""
    settings.out.mkdir(parents=True, exist_ok=True)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(settings.model)
    model = transformers.AutoModelForCausalLM.from_pretrained(settings.model, dtype=torch.float32, use_safetensors=True)
    rows = [{**row, "prompt": TEMPLATE.format(**row)} for row in _first("train", 3600)]
    examples = [
        {"prompt": row["prompt"], "completion": drawing(row["figure"], row["count"], row["color"])} for row in rows
    ]
    on_cpu = not torch.cuda.is_available()
    shared = {"output_dir": settings.out, "seed": settings.seed, "use_cpu": on_cpu, "bf16": not on_cpu}
    shared |= {"gradient_checkpointing": False, "save_strategy": "no", "report_to": "none", "logging_steps": 4}
    measure(model, tokenizer, settings, "untuned")

    tuning = trl.SFTConfig(
        max_steps=settings.tuning_steps, per_device_train_batch_size=BATCH, learning_rate=4e-4, **shared
    )
    trl.SFTTrainer(
        model, tuning, train_dataset=datasets.Dataset.from_list(examples), processing_class=tokenizer
    ).train()
    measure(model, tokenizer, settings, "fine-tuned")

    training = trl.GRPOConfig(
        max_steps=settings.steps,
        per_device_train_batch_size=2 * settings.group,
        num_generations=settings.group,
        max_completion_length=MOST_TOKENS,
        learning_rate=2e-5,
        **shared,
    )
    captions = datasets.Dataset.from_list(rows)  # its columns figure, count and color are the reward's targets
    trainer = trl.GRPOTrainer(model, infinite_world.trl_reward, training, captions, processing_class=tokenizer)
    trainer.train()
    trainer.save_model(str(settings.out / "model"))
    measure(model, tokenizer, settings, "grpo")


if __name__ == "__main__":
    main(tyro.cli(GrpoSettings))
