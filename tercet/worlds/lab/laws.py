"""The lab's private laws, and the registered ways in which a child's may differ."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from tercet.worlds.lab.matter import Mix
from tercet.worlds.randomness import uniform

GAS = 8.314  # J/(mol K)
FARADAY = 96_485.0  # C/mol
REFERENCE = 375.0  # kelvin, at which rates are given
LOT_SPREAD = 0.1  # by which a seed's lot of catalyst or electrodes is more or less active

BOILS = Mix(440, 405, 480, math.inf, 365, 350, 373)  # kelvin; the catalyst does not
TROUTON = 10.6  # the heat of vaporisation over R times the boiling point, for most liquids
PLATES = 2  # that the column adds at total reflux
PARTITION = Mix(0.8, 1.6, 0.4, 0.05)  # organic over aqueous concentration, with no extractant
EXTRACTANT_GAIN = 2.0  # on the coefficient, if the organic layer were all extractant
TRANSFER = 0.5  # Butler-Volmer's coefficient
ELECTRONS = 2  # for a molecule
LIMITING_CURRENT = 4.0  # amperes for 1 mol/L, which diffusion allows


class Rate(NamedTuple):
    per_second: float  # at the reference temperature
    activation: float  # J/mol

    def at(self, kelvin: float) -> float:
        """Arrhenius."""
        return self.per_second * math.exp(self.activation / GAS * (1 / REFERENCE - 1 / kelvin))


class Electrode(NamedTuple):
    """Exchange currents in amperes for 1 mol/L."""

    wanted: float
    side: float


GRAPHITE, STEEL = Electrode(0.02, 0.0006), Electrode(0.016, 0.0012)


@dataclass(frozen=True, slots=True)
class Laws:
    activity: float = 1.0
    wanted: Rate = Rate(3e-3, 55e3)  # noqa: RUF009 (reagent to product, for 1 mol/L of catalyst)
    side: Rate = Rate(4e-6, 75e3)  # noqa: RUF009 (reagent to byproduct)
    partition_exponent: float = 1.0
    electrode: Electrode = GRAPHITE

    @classmethod
    def from_seed(cls, seed: int) -> "Laws":
        return cls(activity=1 + LOT_SPREAD * (2 * uniform(seed, "lot") - 1))

    def reaction(self, flask: Mix, kelvin: float, seconds: float, catalysed: bool) -> Mix:
        """What forms in a short while."""
        wanted = catalysed * self.activity * self.wanted.at(kelvin) * flask.catalyst / flask.litres
        return _competing(flask.reagent, wanted, self.side.at(kelvin), seconds)

    def electrolysis(self, flask: Mix, kelvin: float, volts: float, seconds: float) -> Mix:
        """What forms in a short while at an overpotential: Butler-Volmer, in series with diffusion."""
        drive = FARADAY * volts / (GAS * kelvin)
        factor = math.exp(TRANSFER * drive) - math.exp((TRANSFER - 1) * drive)
        wanted, side = self.activity * self.electrode.wanted * factor, self.electrode.side * factor
        per_ampere = 1 / (1 + (wanted + side) / LIMITING_CURRENT) / (ELECTRONS * FARADAY * flask.litres)
        return _competing(flask.reagent, wanted * per_ampere, side * per_ampere, seconds)

    def organic_shares(self, flask: Mix, aqueous: Mix) -> Mix:
        """Of each species, the share that is in the organic layer at equilibrium."""
        gain = 1 + EXTRACTANT_GAIN * Mix(extractant=flask.extractant).litres / flask.litres
        holds = [(gain * each) ** self.partition_exponent * flask.litres for each in PARTITION]
        shares = Mix(*(each / (each + aqueous.litres) for each in holds))
        return shares._replace(solvent=1.0, extractant=1.0)


FORKS: dict[str, Callable[[Laws], Laws]] = {
    "partition": lambda laws: replace(laws, partition_exponent=1.75),
    "electrode": lambda laws: replace(laws, electrode=STEEL),
}


def pressures(kelvin: float) -> Mix:
    """Each pure species' vapour pressure in atmospheres: Clausius-Clapeyron, with Trouton's rule."""
    return Mix(*(math.exp(TROUTON * (1 - boils / kelvin)) for boils in BOILS))


def distillate(pot: Mix, kelvin: float, reflux: float, moles: float) -> Mix:
    """A small cut. Each stage multiplies a species' share by its relative volatility, as in Fenske's law."""
    stages = 1 + PLATES * reflux / (reflux + 1)
    weights = [pressure**stages for pressure in pressures(kelvin)]
    vapour = sum(pot.times(weights))
    return pot.times(-math.expm1(-moles * weight / vapour) if vapour else 0 for weight in weights)


def _competing(reagent: float, wanted: float, side: float, seconds: float) -> Mix:
    """Two first-order reactions on one reagent."""
    used = reagent * -math.expm1(-(wanted + side) * seconds)
    product = used * wanted / (wanted + side)
    return Mix(reagent=-used, product=product, byproduct=used - product)
