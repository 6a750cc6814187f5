from tests.bench.skill_scores import CASES, SKILLS, score
from tests.recheck.stand_in import StandIn


def test_every_skill_has_a_routing_case():
    assert {case["skill"] for case in CASES["routing"]} == {*SKILLS, "none"}


def test_each_kind_of_mistake_is_counted(tmp_path, capsys):
    expected = ["attic-pin", "attic-pin", "attic-pin", "none"]
    review = next(case for case in CASES["behaviour"] if case["skill"] == "attic-review")
    cases = {"routing": [{"says": "Do it", "skill": each} for each in expected]}
    cases["behaviour"] = [review, review]
    agent = StandIn(tmp_path / "agent")
    chosen = ["no-such-skill", "attic-pin", "none", "attic-git", "attic-pin"]
    commands = ["attic verify pool-size --draft", "attic verify pool-size"]
    score(agent.plays(*({"skill": c} for c in chosen), *({"commands": c} for c in commands)), cases)
    assert capsys.readouterr().out.split("\n")[-3:-1] == [
        "routing: accuracy 25% on 4 of 4, 1 false negative, 1 false positive, 1 wrong skill",
        "behaviour: accuracy 50% on 2 of 2, 1 wrong",
    ]
    assert "Keeps an attic note in view" in agent.calls[0]["prompt"]
