"""What to fix, for each clue's id and else for its cause."""

BY_CAUSE = {
    "execution": "Keep the window in front and in focus, and check that the Hands' input reaches it.",
    "perception": "Check the sensor on the frame after the action, with `tercet sense`.",
    "plan": "Add the step that is missing before this one, and a `requires` that says what it needs.",
    "grounding": "Name the target by its text or image as well as its point.",
    "action": "Use the key, button or gesture that this control takes.",
    "game": "The program is at fault: give the step a fallback, or a longer `respond` if it is only slow.",
}

_IN_FRONT = "Close or move the other window, or run on a display of its own."
_DIALOG = "Add a reflex that closes the dialog, or a step that answers it."
_ENABLE = "Add the step that enables the control, or a fallback that does without it."
_WHEN = "Add a `requires` that says when this can work."
_SAME_AS_BEFORE = "Use the action that met this postcondition before."
_SECOND_WITNESS = "Do not trust this program's messages: keep a second witness in the postcondition."

BY_EVIDENCE = {
    "refused": _IN_FRONT,
    "went_elsewhere": _IN_FRONT,
    "no_echo": "Check the Hands: the window system never saw the input. `tercet doctor` tests them.",
    "pointer_grabbed": "Close the open menu first, with Escape.",
    "never_felt": "Check the Hands: the press never showed. Hold it longer.",
    "template_almost_matches": "Cut the template again from this screen, or lower its threshold.",
    "text_almost_matches": "Compare with the text as it is shown, or use `contains`.",
    "second_reading_agrees": "Fit the sensor to this screen: its rectangle, its colour or its font.",
    "digit_lost": "Widen the sensor's rectangle, and check that nothing covers a part of the number.",
    "stale_capture": "Check the Screen: it keeps giving an old picture of a program that is alive.",
    "shown_elsewhere": "Move the sensor's rectangle to where the value shows, or name that with `find`.",
    "sensor_stood_still": "Compare the sensor's colour and its share with the frame after the action.",
    "target_almost_matches": "Name the target as it is shown, or cut its template again without the pointer.",
    "rejected_the_input": "Read the program's message, and correct the data or the step before this one.",
    "halted": "Add a `requires` that the game is running, and a step that resumes or restarts it.",
    "keeps_failing": "Add a `requires` that says when this can work, and stop when it is false.",
    "move_refused": _WHEN,
    "at_its_end": _WHEN,
    "worked_in_another_state": _WHEN,
    "added_to_the_text": "Use `fill`, which replaces what the field holds.",
    "precondition_false": "Add a step before this one that makes its `requires` true.",
    "target_absent": "Add the step that brings the target on screen, or a fallback that does without it.",
    "control_disabled": _ENABLE,
    "menu_item_disabled": _ENABLE,
    "under_a_backdrop": _DIALOG,
    "dialog_in_the_way": _DIALOG,
    "nothing_left": "Add a `requires` that the counter is above zero, and a step that refills it.",
    "asks_for_a_step": "Do what the program asks for in an earlier step.",
    "nowhere_to_type": "Use `fill` with a target, or click the field in an earlier step.",
    "target_not_placed": "Narrow the target with `within`, `nth` or `at`, and keep its point in the frame.",
    "outside_the_target": "Correct the point, or leave it out and let the text or image find the target.",
    "landed_elsewhere": "Check the display's scale and the window's origin: input lands beside its point.",
    "worked_at_another_point": "Use the point that met this postcondition before.",
    "another_point_worked": "Put the target that worked first.",
    "menu_opened": "Use the other mouse button.",
    "effect_came_twice": "Send one click, not two.",
    "unusual_gesture": "Try a plain left click.",
    "worked_with_another_action": _SAME_AS_BEFORE,
    "another_action_worked": "Put the fallback that worked first.",
    "key_had_no_effect": "Check the key, and that the part of the window which takes it has the focus.",
    "worked_after_replanning": "Put the steps that mended it into the plan, before this one.",
    "hung": "The program is frozen or busy: lengthen `respond`, or restart it.",
    "stopped_drawing": "The program is frozen or paused: lengthen `respond`, or restart it.",
    "program_failed": "Read the program's message, and give the step a fallback.",
    "showed_an_error": "Add a `fails_if` for this message, so that it is seen at once, and a fallback.",
    "claimed_without_effect": _SECOND_WITNESS,
    "said_it_worked": _SECOND_WITNESS,
    "undone": "The program takes the change back: look for a check or a request that fails after it.",
    "same_action_worked": "The program misses input now and then: if it is safe, make it `repeatable`.",
    "nothing_points_anywhere": "Give blame evidence: name the target, add `requires` and `fails_if`.",
}


def hint(cause: str, evidence: str) -> str:
    """One sentence on what to fix. A cause that this version does not know has none."""
    return BY_EVIDENCE.get(evidence) or BY_CAUSE.get(cause, "")
