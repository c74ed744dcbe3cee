"""The result of a study, and writing it into a folder."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..files import check_folders, check_manifest, replacing
from ..text import printable
from .evidence import Analysis
from .inputs import Input
from .judging import OUTCOMES
from .study import SHIPPED, Study

PAGE, MANIFEST = "claims.html", ".srdmeta-study.json"


@dataclass(frozen=True, repr=False, eq=False)
class Reproduction:
    """The result of `reproduce`.

    Attributes
    ----------
    claims : DataFrame
        Each `claim`, its `outcome` and what was `found`. Where the published procedure decides and srdmeta's
        default tests disagree or do not apply, `default_outcome` and `default_found` hold theirs.
    counts : dict
        The number of claims with each outcome.
    verdict : str
        What srdmeta itself concludes from the table.
    table : DataFrame
        The table behind the outcomes, with a replication's extra classifiers.
    notes : list of str
        What was left out or inferred, and how a regenerated table compares with the stored one.
    """

    study: Study
    input: Input
    analysis: Analysis
    claims: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        return self.input.table.copy()

    @property
    def title(self) -> str:
        title = self.study.settings.title
        return (
            f"{title} (replication)" if self.input.replication and not self.study.settings.summary else title
        )

    @property
    def counts(self) -> dict[str, int]:
        return {outcome: int((self.claims["outcome"] == outcome).sum()) for outcome in OUTCOMES}

    @property
    def verdict(self) -> str:
        return " ".join(self.analysis.verdict)

    @property
    def notes(self) -> list[str]:
        return [*self.input.notes, *self.analysis.notes]

    def save(self, folder: str | Path) -> Path:
        """Write the claims, figures, tables and reports into a folder, and return the path of claims.html."""
        from ..report.folder import write
        from .page import report_of

        folder, extras = Path(folder).expanduser(), self.analysis.extras(self.title)
        check_folder(folder, self.study)
        with replacing(folder, MANIFEST, [self.study.path, *self.input.files]) as scratch:
            for subfolder, _, report in extras.reports:
                write(report, scratch / subfolder)
            write(report_of(self, extras, PAGE), scratch)
            if self.input.computed:
                self.input.computed.save(scratch)
        return folder / PAGE

    def _repr_html_(self) -> str:
        from ..report.page import fragment
        from .page import blocks_of

        return fragment(blocks_of(self))

    def __repr__(self) -> str:
        claims = (f"{row.outcome}: {row.claim} [{row.found}]" for row in self.claims.itertuples())
        return printable("\n".join([self.title, self.verdict, *claims]))


def check_folder(folder: Path, study: Study) -> None:
    """Refuse a place for output that lies in the installation, is the study itself, or has a foreign page."""
    place = folder.resolve()
    if place.is_relative_to(SHIPPED) or place.is_relative_to(Path(__file__).resolve().parents[1]):
        raise InputError(f"{folder} is part of the srdmeta installation. Choose another place.")
    if place == study.folder.resolve():
        raise InputError(f"{folder} is the study's own folder, whose files are inputs. Choose another place.")
    check_folders(folder / "figures", folder / "tables", folder / "published")
    check_manifest(folder / MANIFEST, [PAGE])
