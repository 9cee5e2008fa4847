"""The instruments. Each uses up a sample, and shows the truth with noise."""

from dataclasses import replace
from statistics import NormalDist

from tercet.worlds.lab.matter import Batch, require
from tercet.worlds.randomness import uniform

SAMPLE = 0.0002  # litres
NOISE = 0.01  # the standard deviation of a reading, as a share of it

SHOWS = {
    "hplc": ("product", "conversion", "purity"),
    "gc": ("purity", "volatiles"),
    "assay": ("product", "conversion", "yield", "selectivity", "purity", "recovery", "score"),
}


def truth(batch: Batch) -> dict[str, float]:
    """What a perfect instrument would show: the flask's product in mmol, and shares from 0 to 1."""
    flask, formed = batch.flask, batch.formed
    shares = {
        "conversion": _share(-formed.reagent, batch.added.reagent),
        "yield": _share(formed.product, batch.added.reagent),
        "selectivity": _share(formed.product, -formed.reagent),
        "purity": _share(flask.product, flask.solutes),
        "recovery": _share(flask.product, formed.product),
        "volatiles": _share(flask.solvent + flask.extractant + flask.water, sum(flask)),
    }
    score = (shares["yield"] + shares["purity"] + shares["recovery"]) / 3
    return {"product": 1000 * flask.product, **shares, "score": score}


def measure(batch: Batch, instrument: str, seed: int) -> Batch:
    """An empty flask gives a sample of nothing to the final assay, and is too little for the others."""
    final, true, readings = instrument == "assay", truth(batch), {}
    for draw, name in enumerate(SHOWS[instrument], batch.draws):
        chance = min(max(uniform(seed, "instrument", draw), 1e-9), 1 - 1e-9)
        shown = true[name] * NormalDist(1, NOISE).inv_cdf(chance)
        readings[name] = round(shown if name == "product" else min(shown, 1.0), 3)
    require(final or batch.flask.litres >= SAMPLE, "there is not enough to sample")
    sample = batch.flask.scaled(min(1.0, _share(SAMPLE, batch.flask.litres)))
    flask, waste, draws = batch.flask.minus(sample), batch.waste.plus(sample), batch.draws + len(readings)
    return replace(batch, flask=flask, waste=waste, draws=draws, readings=readings, assayed=final)


def _share(part: float, whole: float) -> float:
    return part / whole if whole > 0 else 0.0
