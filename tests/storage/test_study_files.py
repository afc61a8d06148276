"""A study stores headlines and axes as such, and files that lack them still open."""

import json

import pytest

import sim
from sim.reporting.study import chart_of, study_answers, study_text
from sim.storage.study_files import StudyRecord, read_study_file
from sim.studies.audit.context import AuditContext

CURVE = {"1": {"1": (1, 0, 2), "2": (2, 1, 3)}}


@pytest.fixture
def study(tmp_path):
    return sim.Study("pig", "Why?", out=tmp_path, report=False)


def test_a_full_stop_in_a_name_does_not_end_a_headline(study):
    context = AuditContext.__new__(AuditContext)  # To word a finding takes only a topic.
    context.topic = "pieces"
    sentences = ["The item Dr. Who may be too strong.", "It wins 70%.", "That is an association."]
    findings = [context.finding(verdict, sentences, "playtest") for verdict in ("suspect", "fine")]
    record = read_study_file(StudyRecord, study.out)
    record = record.model_copy(update={"findings": findings, "is_ranked": True})
    record = StudyRecord.model_validate_json(record.model_dump_json())

    card, sound = study_answers(record)
    assert card.headline == "The item Dr. Who may be too strong."
    assert card.details == ["It wins 70%. That is an association."]
    assert sound.details == ["The item Dr. Who may be too strong."]
    assert "Found sound\n  - The item Dr. Who may be too strong.\n" in study_text(record)


@pytest.mark.parametrize(
    ("label", "axes"), [("Cost | Gain", ("Cost", "Gain")), (["|x|", "Gain"], ("|x|", "Gain"))]
)
def test_a_label_is_text_with_bars_or_a_list(study, label, axes):
    study.show("Why?", "A curve", CURVE, label=label, kind="curves")
    study.finish()
    (figure,) = read_study_file(StudyRecord, study.out).figures
    (drawn,) = chart_of(figure).axes
    assert (drawn.get_xlabel(), drawn.get_ylabel()) == axes


def test_a_file_with_no_headlines_or_axes_opens(study):
    path = study.out / "findings.json"
    finding = {"topic": "why", "question": "Why?", "verdict": "flaw", "command": "playtest"}
    figure = {"topic": "why", "title": "A figure", "groups": CURVE}
    old = {
        "findings": [finding | {"answer": text} for text in ("It drags. By 1.5. Often.", "No.")],
        "figures": [
            figure | {"kind": "map", "label": "Cost | Bonus | Gain"},
            figure | {"kind": "forest", "label": "Mean of |x|"},
        ],
    }
    path.write_text(json.dumps(json.loads(path.read_bytes()) | old))

    record = read_study_file(StudyRecord, study.out)
    parts = [(finding.headline, finding.details) for finding in record.findings]
    assert parts == [("It drags.", "By 1.5. Often."), ("No.", "")]
    assert [f.axes for f in record.figures] == [["Cost", "Bonus", "Gain"], ["Mean of |x|"]]


def test_the_headline_is_no_column_of_the_findings(study):
    study.find("Why?", "Because. That is why.")
    findings = study.finish()
    columns = ["topic", "question", "answer", "verdict", "size", "low", "high", "measure"]
    assert list(findings.findings) == [*columns, "command"]
    assert list(findings.summary()["findings"][0]) == [*columns, "command"]
    assert findings.findings["answer"][0] == "Because. That is why."
