"""Runs in a peer's own environment. For each line of input it finds the button, and prints the seconds
that this took and the place. The template is loaded once, with the peer's fastest documented settings.
"""

import json
import logging
import sys
import time

import cv2

name, folder = sys.argv[1:]
frame, template = cv2.imread(f"{folder}/frame.png"), cv2.imread(f"{folder}/atlas/button0.png")


def pyautogui():
    import pyautogui

    return lambda: pyautogui.locate(template, frame, confidence=0.9, grayscale=True)[:2]


def airtest():
    from airtest.aircv.template_matching import TemplateMatching

    logging.disable()

    return lambda: TemplateMatching(template, frame, threshold=0.9, rgb=False).find_best_result()[
        "rectangle"
    ][0]


def stb_tester():
    import stbt_core as stbt

    loaded = stbt.load_image(f"{folder}/atlas/button0.png")
    return lambda: stbt.match(loaded, frame).region[:2]


def maaframework():
    from maa.controller import CustomController
    from maa.pipeline import JRecognitionType, JTemplateMatch
    from maa.resource import Resource
    from maa.tasker import LoggingLevelEnum, Tasker

    Tasker.set_stdout_level(LoggingLevelEnum.Off)
    abstract = [
        name for name, each in vars(CustomController).items() if getattr(each, "__isabstractmethod__", 0)
    ]
    willing = dict.fromkeys(abstract, lambda *_: True)
    own = {"request_uuid": lambda _: "benchmark", "screencap": lambda _: frame}
    resource, tasker, controller = Resource(), Tasker(), type("Still", (CustomController,), willing | own)()
    controller.post_connection().wait()
    resource.override_image("button", template)
    tasker.bind(resource, controller)

    def find():
        wanted = JTemplateMatch(["button"], roi=(0, 0, 0, 0), threshold=[0.9])
        task = tasker.post_recognition(JRecognitionType.TemplateMatch, wanted, frame).wait().get()
        return list(task.nodes[0].recognition.box)[:2]

    return find


works = {"PyAutoGUI": pyautogui, "Airtest": airtest, "stb-tester": stb_tester, "MaaFramework": maaframework}
find = works[name]()
for _ in sys.stdin:
    began = time.perf_counter()
    answer = find()
    print("@", json.dumps([time.perf_counter() - began, [int(side) for side in answer]]), flush=True)
