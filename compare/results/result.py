"""One run with all that a report needs to know of it: a line of a results file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from nashcheck.games.support.stamp import check_stamp
from nashcheck.solvers.run.record import Run, check_numbers, check_texts
from nashcheck.solvers.run.settings import Settings

from .opening import Opening

FORMAT = "nashcheck-results"
VERSION = 1


@dataclass(frozen=True)
class Origin:
    """The study, or the comparison, that a result belongs to."""

    title: str = ""
    description: str = ""
    file: str | None = None
    command: str | None = None
    runs: int | None = None  # how many the whole study has


@dataclass(frozen=True)
class Result:
    game: str
    # A float, as JSON readers refuse whole numbers past 2^64.
    nodes: float
    run: Run
    settings: Settings
    machine: Mapping[str, Any] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)
    # Whether no other run of ours shared the machine.
    alone: bool = True
    repeat: int = 0
    fingerprint: str = ""
    # A hash of all that decides the run. A study does again only the runs whose key is new.
    key: str = ""
    finished: str | None = None
    notes: tuple[str, ...] = ()
    opening: Opening | None = None
    study: Origin = Origin()

    @property
    def seconds(self) -> float:
        """Of building and solving, without the referee's checks."""
        return (self.run.seconds["build"] or 0) + (self.run.seconds["solve"] or 0)

    def to_json(self) -> dict[str, Any]:
        plain = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "run"}
        return {
            "format": FORMAT,
            "format_version": VERSION,
            "game": self.game,
            **self.run.to_json(),
            **plain,
            "settings": asdict(self.settings),
            "opening": self.opening and asdict(self.opening),
            "study": asdict(self.study),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        check_stamp(data, FORMAT, "format_version", VERSION)
        values = {each.name: data[each.name] for each in fields(cls) if each.name != "run"}
        values |= {
            "run": Run.from_json(data),
            "settings": Settings(**data["settings"]),
            "notes": tuple(data["notes"]),
            "opening": data["opening"] and Opening(**data["opening"]),
            "study": Origin(**data["study"]),
        }
        return cls(**values).checked()

    def checked(self) -> Self:
        """Raises a `ValueError` unless each part is of its kind, as a file may hold anything."""
        study = self.study
        check_numbers(self.nodes, self.repeat, 0 if study.runs is None else study.runs)
        check_texts(self.game, self.key, self.fingerprint, study.title, study.description)
        check_texts(
            *(text for text in (self.finished, study.file, study.command) if text is not None)
        )
        check_texts(*self.notes, *self.versions.values())
        if not isinstance(self.machine, Mapping) or not isinstance(self.alone, bool):
            raise ValueError("it does not tell its machine")
        return self
