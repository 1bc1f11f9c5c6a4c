"""Each strategy is right on every call that it can serve, also where the planner would choose another."""

import collections
import re
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
import mutation_cases
from helpers import check
from strategies import STRATEGIES, can_serve, forced

FAMILIES = pytest.mark.parametrize("family", STRATEGIES)


def random_cases(family, seeds):
    return (mutation_cases.random_case(np.random.default_rng(seed), family, seed) for seed in seeds)


def check_forced(family, each, attempts):
    served = collections.Counter()
    for case in random_cases(family, range(attempts)):
        with case.chip():
            for name in STRATEGIES[family]:
                if served[name] < each and can_serve(name, case.op, case.shape, case.dtype, **case.arguments):
                    with forced(name):
                        check(case.op, case.data(), **case.arguments)
                    served[name] += 1
        if all(served[name] == each for name in STRATEGIES[family]):
            return
    pytest.fail(f"too few calls for {[name for name in STRATEGIES[family] if served[name] < each]}")


@FAMILIES
def test_every_strategy_can_be_forced(family):
    check_forced(family, each=6, attempts=20_000)


@pytest.mark.slow
@FAMILIES
def test_every_strategy_on_many_calls(family):
    check_forced(family, each=60, attempts=100_000)


@FAMILIES
def test_the_planner_chooses_only_listed_strategies(family):
    for case in random_cases(family, range(2000)):
        with case.chip():
            assert ar.plan(case.op, case.shape, case.dtype, **case.arguments).strategy in STRATEGIES[family]


def test_a_strategy_that_cannot_serve_is_refused_and_then_forgotten(capfd):
    x = np.arange(12.0).reshape(3, 4)
    assert ar.argmax(x, 0).tolist() == [2] * 4
    with forced("block-rows"), pytest.raises(ValueError, match="refused"):
        ar.argmax(x, 0)
    assert "the forced strategy block-rows cannot serve this call" in capfd.readouterr().err
    assert ar.argmax(x, 0).tolist() == [2] * 4


def test_the_manual_lists_exactly_the_passes_in_these_names():
    page = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE))
    parts = {part for names in STRATEGIES.values() for name in names for part in name.split("+")}
    softmaxes = (ar.plan("softmax_topk", shape, "float32", k=2) for shape in [(64, 64), (1, 10**7)])
    assert documented == parts | {plan.strategy.rpartition("+")[2] for plan in softmaxes}
