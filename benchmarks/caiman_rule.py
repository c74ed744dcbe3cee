"""The case study racz2018-1 under M-CAIMAN's first rule of forced choice, and under today's.

The first rule took the class with the least distance relative to its limit. It was replaced after it was seen
to hand most rows to small classes, whose limits are wide. It enters the choice of the mix too.
"""

import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from srdmeta import evaluate
from srdmeta.classifiers import caiman
from srdmeta.studies import reproduce
from srdmeta.studies.judging import changes
from srdmeta.studies.replicate import DECIMALS, TABLE
from srdmeta.studies.sources import load_data
from srdmeta.studies.study import load

NAME = "M-CAIMAN"


def main() -> None:
    study = load("racz2018-1")
    data = {each.name: load_data(each, study)[:2] for each in study.settings.replication.data}
    columns = [column for X, _ in data.values() for column in X]
    with patch.object(caiman, "_forced", lambda distances, limits: distances):
        first = evaluate(data, NAME, splits="loo", keep=columns, n_jobs=1, cache=False).table("accuracy")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(study.folder.parent, scratch, dirs_exist_ok=True)
        table = reproduce(study.name).table
        table[NAME] = first[NAME].round(DECIMALS)
        table.to_csv(Path(scratch, study.name, TABLE))
        old, new = (
            [reproduce(Path(folder, name)) for name in (study.name, "racz2018-summary")]
            for folder in (scratch, study.folder.parent)
        )
    print(
        "| Rule | Mean accuracy | Place by mean rank | SRD % | SIMCA's pooled chance |\n|---|---|---|---|---|"
    )
    for rule, (result, summary) in {"First": old, "Today's": new}.items():
        line = result.analysis.tables[0].cells.loc[NAME]
        chance = summary.analysis.default.measures["pooled chance"].values["SIMCA"]
        print(f"| {rule} | {line['Mean score']} | {line['Place']} | {line['SRD %']} | {chance:.1%} |")
    for before, now in zip(old, new, strict=True):
        print(f"\n{now.study.name}, from the first rule to today's: {changes(now.claims, before.claims)}")


if __name__ == "__main__":
    main()
