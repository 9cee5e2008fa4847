"""python -m training draw | fit | calibrate"""

import argparse
from pathlib import Path

import cv2

SHARD = 25_000  # samples


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description="Trains the screen-text network.")
    parser.add_argument(
        "--work", type=Path, default=Path("build/training"), help="for shards and checkpoints"
    )
    parser.add_argument(
        "--fonts", type=Path, default=Path("/usr/share"), help="a folder with the fonts below it"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    draw = commands.add_parser("draw", help=f"draw a shard of {SHARD:,} samples for each seed")
    draw.add_argument("seeds", type=int, nargs="+")
    fit = commands.add_parser("fit", help="train, or go on training, and write screen-text.onnx")
    fit.add_argument("--steps", type=int, required=True, help="the length of the whole schedule")
    fit.add_argument("--until", type=int, help="pause after this step")
    fit.add_argument("--start", type=Path, help="begin with the weights of this ONNX file")
    fit.add_argument("--bfloat16", action="store_true", help="faster on processors that have it")
    fit.add_argument("--seed", type=int, default=0)
    commands.add_parser("calibrate", help="show what each threshold costs, in fonts kept out of training")
    arguments = parser.parse_args()
    cv2.setNumThreads(0)
    if arguments.command == "draw":
        from training.samples import Studio

        studio = Studio(arguments.fonts, arguments.work)
        for seed in arguments.seeds:
            studio.draw_shard(seed, SHARD, arguments.work / f"shard-{seed}.npz")
    elif arguments.command == "calibrate":
        from training.calibration import calibrate

        calibrate(arguments.fonts, arguments.work)
    else:
        from training.fitting import fit as train

        train(
            arguments.work,
            arguments.steps,
            arguments.seed,
            arguments.until,
            arguments.start,
            arguments.bfloat16,
        )


main()
