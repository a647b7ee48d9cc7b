import pytest

import bristle


@pytest.fixture(scope="module")
def sim():
    sim = bristle.Simulation("coupe", "pad")
    sim.run(0.5)
    return sim
