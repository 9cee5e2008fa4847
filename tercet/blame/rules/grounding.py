"""The wrong place."""

from tercet.blame.evidence import Evidence
from tercet.blame.recovery import remedy_by_place
from tercet.blame.rules.rule import Tier, rule
from tercet.core.actions import Click, Type
from tercet.grounding.routes import Spot

LABEL_REACH = 24  # pixels from a text or an image to the edge of the control that bears it


@rule("target_not_placed", "grounding", "evidence", Tier.UNDELIVERED + 30)
def target_not_placed(e: Evidence) -> str | None:
    return None if e.miss is None else e.miss.why


@rule("outside_the_target", "grounding", "probe", Tier.UNDELIVERED + 80, "locate", "controls")
def outside_the_target(e: Evidence) -> str | None:
    found = e.probes["locate"]
    if e.spot is None or not isinstance(found, Spot) or found.rect is None:
        return None
    where = found.rect.moved(found.point.x - found.rect.centre.x, found.point.y - found.rect.centre.y)
    own, reach = e.element_at(found.point), LABEL_REACH if found.route == "text" else 2
    extent = own.rect if own and own.is_control and own.rect.area > where.area else where.grown(reach)
    if extent.contains(e.spot.point):
        return None
    return f"the input went to {e.spot.point}, but the {found.route} route finds the target at {found.point}"


@rule("landed_elsewhere", "grounding", "probe", Tier.ANSWERED + 70, "hover")
def landed_elsewhere(e: Evidence) -> str | None:
    if e.hover == "elsewhere":
        return f"the control at {e.probes['hover'].rect} lights up when the pointer is sent somewhere else"
    if e.hover == "missed":
        return "the target lights up under the pointer, and did not when it was clicked"
    return None


@rule("on_no_control", "grounding", "probe", Tier.NO_EFFECT + 60, "controls")
def on_no_control(e: Evidence) -> str | None:
    if e.spot is None or e.pictures is None or not isinstance(e.action, Click | Type):
        return None
    if e.changed or e.felt or e.hover == "answers":
        return None
    control, point = e.control, e.spot.point
    boxed = control is not None and control.is_control
    if e.hover == "deaf" and not e.reactions and (e.blind or not boxed):
        return f"nothing at {point} answers the pointer, though the controls around it do"
    # A canvas has no controls to see, and a click on it may have worked before.
    on_canvas = e.worked_before and not e.worked_before.felt
    if e.blind and e.probes["controls"] and control is None and not on_canvas:
        return f"no control can be seen at {point}"
    unlit = e.blind and e.hover in ("nothing", "frozen") and not boxed and not e.worked_before
    if unlit and e.silent and any(each.is_control for each in e.probes["controls"] or ()):
        return f"at {point} lies a caption, which looks unlike this program's controls"
    return None


@rule("something_else_reacted", "grounding", "evidence", Tier.OTHER_EFFECT + 30)
def something_else_reacted(e: Evidence) -> str | None:
    if e.spot is None or not e.blind or e.was_true:
        return None
    if e.plain_click and e.changed:
        return f"whatever lies at {e.spot.point} does something else: {e.changes}"
    if (e.plain_click or isinstance(e.action, Type)) and e.reactions and not e.changed:
        return f"whatever lies at {e.spot.point} does something else, at {e.reactions[0]}"
    return None


@rule("no_field_took_it", "grounding", "evidence", Tier.LIKELY + 30)
def no_field_took_it(e: Evidence) -> str | None:
    if isinstance(e.action, Type) and e.spot is not None and e.blind and e.silent:
        return f"the text was delivered after a click at {e.spot.point}, and no field there took it"
    return None


@rule("worked_at_another_point", "grounding", "evidence", Tier.LIKELY + 50)
def worked_at_another_point(e: Evidence) -> str | None:
    known = e.worked_otherwise
    if e.spot and e.blind and known and remedy_by_place(e.spot.point, known.point) == "other_point":
        return f"nothing came of it at {e.spot.point}, and earlier it worked at {known.point}"
    return None
