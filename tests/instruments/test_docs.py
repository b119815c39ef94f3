"""The page on instruments says what the code does. Run this file to rewrite the tables."""

from pathlib import Path

from cds.advice.treatment.base import TreatmentRule
from cds.registry import all_rules
from cds.scoring.description import describe

DOCS = Path(__file__).parent.parent.parent / "docs"
MARK = "<!-- From here on, written by `python -m tests.instruments.test_docs`. -->\n"


def table(heads, rows):
    if not rows:
        return ""
    columns = [(head, key) for head, key in heads.items() if any(key in row for row in rows)]
    lines = [[head for head, _ in columns], ["---"] * len(columns)]
    lines += [[f"`{row[k]}`" if k == "id" else row.get(k, "") for _, k in columns] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def section(about):
    inputs = [
        *about.get("inputs", ()),
        *(
            {"label": f"a site setting; default {each['default']}"} | each
            for each in about.get("settings", ())
        ),
    ]
    for each in inputs:
        each["label"] += " (required)" * each.get("required", False)
    outcome = f" The risk is of {about['outcome']}." if "outcome" in about else ""
    parts = [
        f"### {about['id']}",
        f"{about['title']}. {about['population']}{outcome}",
        table({"Input": "id", "Meaning": "label", "Takes": "accepts", "Scores": "points"}, inputs),
        table(
            {"Band": "id", "Score": "scores", "Risk": "risk", "Advice": "advice"},
            about.get("bands", ()),
        ),
        f"{about['citation']}. {about['limits']} {about.get('caveat', '')}".rstrip(),
    ]
    return "\n\n".join(filter(None, parts))


def current_page():
    written = (DOCS / "instruments.md").read_text("utf-8").partition(MARK)[0]
    rules = (each for each in all_rules().values() if not isinstance(each, TreatmentRule))
    return written + MARK + "".join(f"\n{section(describe(each))}\n" for each in rules)


def test_the_tables_of_inputs_and_bands_are_current():
    assert (DOCS / "instruments.md").read_text("utf-8") == current_page()


if __name__ == "__main__":
    (DOCS / "instruments.md").write_text(current_page(), "utf-8")
