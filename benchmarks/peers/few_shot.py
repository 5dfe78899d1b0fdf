"""SetFit, at its default settings, on the rounds of benchmarks.aspects."""

import argparse
import tempfile
import time
from pathlib import Path

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

from benchmarks.tasks import Task, aspect_round

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def setfit_answers(task: Task) -> list[str]:
    model = SetFitModel.from_pretrained(MODEL)
    train = Dataset.from_list([{"text": r["text"], "label": r["label"]} for r in task.train])
    with tempfile.TemporaryDirectory() as scratch:
        arguments = TrainingArguments(
            output_dir=scratch, save_strategy="no", report_to="none", show_progress_bar=False
        )
        Trainer(model=model, args=arguments, train_dataset=train).train()
    return [str(label) for label in model.predict([row["text"] for row in task.target])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    arguments = parser.parse_args()
    for seed in arguments.seeds:
        for folder in sorted(arguments.topics.iterdir()):
            task = aspect_round(folder, seed)
            start = time.process_time()
            score = task.macro_f1(setfit_answers(task))
            seconds = time.process_time() - start
            print(f"{task.name} seed {seed}: F1 {score:.3f}, {seconds:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
