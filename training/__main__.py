"""Trains the reader, and puts its weights into the package. docs/trained-reader.md has the method."""

import argparse
import csv
import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

from tqdm import tqdm

from extraction.document import Document
from extraction.reading.formats import read_document
from extraction.refusal import Refusal
from extraction.serialise import from_text, to_text
from extraction.trained import WEIGHTS
from extraction.trained.lexicon import Lexicon
from training.examples import Example
from training.generated import generated_examples
from training.labelled import labelled_example, load_extras
from training.lexicon import make_lexicon
from training.lists import load_lists
from training.schedule import Trainer
from training.written import load_written

_PUBLIC = Path(__file__).parent / "public"
_FOLDS = (1, 2, 3, 4)


def main() -> None:
    options = _options()
    options.work.mkdir(parents=True, exist_ok=True)
    lists = load_lists(options.lists)
    make_lexicon(lists, WEIGHTS)
    trainer = Trainer(
        list(load_written()), list(generated_examples(options.generated)), lists, Lexicon(WEIGHTS)
    )

    # The common start sees no real resume, so that no fold leaks into the network that it tests.
    start = options.work / "start.onnx"
    if not start.exists():
        trainer.train(start, [], seed=options.seed, steps=options.steps, start=None)
    examples = list(_examples(options.folders, options.folds, options.extras, options.work))
    for fold in options.only or _FOLDS:
        path = options.work / f"network-{fold}.onnx"
        if not path.exists():
            real = [example for own, example in examples if own != fold]
            trainer.train(path, real, seed=options.seed + fold, steps=options.steps, start=start)
        shutil.copy(path, WEIGHTS)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, metavar="FOLDER", help="has the folders resumes and labels")
    add("--lists", type=Path, required=True, help="the folder of public lists")
    add(
        "--folds", type=Path, default=_PUBLIC / "folds.tsv", help="each file's fold; by default, its folder's"
    )
    add("--extras", type=Path, default=_PUBLIC / "extras.tsv", help="labels for sections and other kinds")
    add("--work", type=Path, default=Path("build/training"), help="what is finished here is not done again")
    add("--only", type=int, nargs="+", choices=_FOLDS, help="train only the networks for these folds")
    add("--steps", type=int, default=2000, help="for each network, of six resumes each")
    add("--generated", type=int, default=200, help="resumes from the sample generator")
    add("--seed", type=int, default=0)
    return parser.parse_args()


def _examples(
    folders: Sequence[Path], folds: Path, extras: Path, work: Path
) -> Iterator[tuple[int, Example]]:
    with folds.open(encoding="utf-8", newline="") as file:
        fold_of = {row["file"]: int(row["fold"]) for row in csv.DictReader(file, delimiter="\t")}
    extras_of = load_extras(extras)
    for folder in folders:
        # Resumes from one place resemble each other, so they stay together.
        usual = _FOLDS[crc32(folder.resolve().name.encode()) % len(_FOLDS)]
        for path in tqdm(sorted((folder / "resumes").iterdir()), desc=folder.name, mininterval=10):
            labels = json.loads((folder / "labels" / f"{path.stem}.json").read_text(encoding="utf-8"))
            try:
                document = _document(path.read_bytes(), work)
            except Refusal as refusal:
                tqdm.write(f"{path.name} is left out: {refusal.reason}")
                continue
            yield (
                fold_of.get(path.stem, usual),
                labelled_example(document, labels, extras_of.get(path.stem, ())),
            )


def _document(data: bytes, work: Path) -> Document:
    """Kept between runs, since OCR takes minutes."""
    path = work / f"{hashlib.sha256(data).hexdigest()}.json"
    if not path.exists():
        path.write_text(to_text(Document, read_document(data)), encoding="utf-8")
    return from_text(Document, path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
