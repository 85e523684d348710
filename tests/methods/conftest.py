import pandas as pd
import pytest

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.methods import registry
from modedetect.traces.cleaning import clean
from tests.journeys import LIMITS, method_inputs_with


@pytest.fixture(scope="session")
def town():
    return build_town()


@pytest.fixture(scope="session")
def town_inputs(town):
    return method_inputs_with(town.stops)


@pytest.fixture(scope="session")
def travellers(town):
    """The trace and true legs of twelve simulated people over two days. The first three are never trained on."""
    people = [simulate(town, number, days=2, spacing_s=5) for number in range(1, 13)]
    return [(clean(p.fixes.assign(device=0), LIMITS), p.truth.query("mode != 'stationary'")) for p in people]


@pytest.fixture(scope="session")
def town_examples(travellers, town_inputs):
    return {
        name: pd.concat(
            [
                registry.get_method(name).examples(*one, town_inputs).assign(person=n)
                for n, one in enumerate(travellers[3:])
            ],
            ignore_index=True,
        )
        for name in registry.METHODS
    }


@pytest.fixture(scope="session")
def fitted(town_examples, town_inputs):
    return {name: registry.get_method(name).fit(table, town_inputs) for name, table in town_examples.items()}
