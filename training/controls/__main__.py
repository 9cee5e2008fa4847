"""python -m training.controls draw | fit | refine | calibrate"""

import argparse
from pathlib import Path

import cv2

from training.controls.drawing import TOOLKITS, draw


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.controls", description="Trains the networks that find controls."
    )
    parser.add_argument(
        "--work", type=Path, default=Path("build/controls"), help="for assets, pages and checkpoints"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    drawing = commands.add_parser("draw", help="draw labelled pages for each seed")
    drawing.add_argument("toolkit", choices=TOOLKITS)
    drawing.add_argument("seeds", type=int, nargs="+")
    drawing.add_argument("--pages", type=int, default=20, help="for each seed")
    fit = commands.add_parser("fit", help="train, or go on training, and write the ONNX files")
    fit.add_argument("--steps", type=int, required=True, help="the length of the whole schedule")
    fit.add_argument("--bfloat16", action="store_true", help="faster on processors that have it")
    fit.add_argument("--seed", type=int, default=0)
    refine = commands.add_parser("refine", help="after fit, train the classifier alone")
    refine.add_argument("--steps", type=int, default=4000)
    refine.add_argument("--bfloat16", action="store_true", help="faster on processors that have it")
    commands.add_parser("calibrate", help="show what each threshold costs, on pages kept out of fitting")
    arguments = parser.parse_args()
    cv2.setNumThreads(0)
    if arguments.command == "draw":
        for seed in arguments.seeds:
            draw(arguments.toolkit, seed, arguments.pages, arguments.work)
    elif arguments.command == "refine":
        from training.controls.refining import refine as train

        train(arguments.work, arguments.steps, arguments.bfloat16)
    elif arguments.command == "calibrate":
        from training.controls.calibration import calibrate

        calibrate(arguments.work)
    else:
        from training.controls.fitting import fit as train

        train(arguments.work, arguments.steps, arguments.seed, arguments.bfloat16)


main()
