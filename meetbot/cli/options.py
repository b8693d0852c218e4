"""Options that several commands share. One left out falls to the settings file and environment."""

from pathlib import Path
from typing import Annotated

from typer import Option

from meetbot.choices import DetectorName, IndexName, SensitivityName, SignalsName

Json = Annotated[bool, Option("--json", help="Print only JSON, a line for each input.")]
Open = Annotated[bool, Option("--open/--no-open", help="Open the report in a browser.")]
Every = Annotated[float | None, Option(metavar="SECONDS", help="Time between readings (1).")]
Cpu = Annotated[
    float | None, Option(metavar="PERCENT", help="Read less often past this much of a core (50).")
]
Device = Annotated[
    str | None, Option(metavar="NAME", help="auto, cpu, or an installed onnxruntime provider.")
]
Signals = Annotated[SignalsName | None, Option(help="behaviour never loads the expression model.")]
Index = Annotated[IndexName | None, Option(help="paper is expression probability x weight.")]
Detector = Annotated[DetectorName | None, Option(help="The face detector (blazeface).")]
Sensitivity = Annotated[SensitivityName | None, Option(help="How readily to nudge (normal).")]
Grid = Annotated[
    str | None, Option(metavar="ROWSxCOLS", help="Cut into even tiles, not found ones.")
]
Region = Annotated[str | None, Option(metavar="X,Y,W,H", help="Read only this part, in pixels.")]
Me = Annotated[int | None, Option(metavar="TILE", help="Leave out your tile; 1 is the top left.")]
MeInCall = Annotated[
    str | None,
    Option(
        metavar="NAME", help="Leave yourself out on Meet; a tile's number on Zoom's web client."
    ),
]
ClassSize = Annotated[
    int | None, Option(metavar="PEOPLE", help="The whole class, if the gallery shows only a part.")
]
Skip = Annotated[
    list[str] | None,
    Option(metavar="FROM-TO", help="A stretch of set work, such as 12:00-17:30. Repeatable."),
]
Monitor = Annotated[int, Option(help="Which monitor shows the gallery, from 1.")]
Title = Annotated[str | None, Option(help="The meeting's title, by which `trends` groups.")]
PerPerson = Annotated[
    bool | None, Option("--per-person/--no-per-person", help="Keep each person's scores, by name.")
]
Exclude = Annotated[
    list[str] | None, Option(metavar="NAME", help="Leave somebody out. Repeatable.")
]
Transcript = Annotated[
    Path | None, Option(metavar="FILE", help="WebVTT, SRT, SBV, saved captions or a .docx.")
]
Chat = Annotated[Path | None, Option(metavar="FILE", help="Zoom's chat file, or Meet's SBV.")]
Started = Annotated[
    str | None,
    Option(metavar="HH:MM:SS", help="When recording began, for a file timed by the clock."),
]
ChatOffset = Annotated[
    str | None,
    Option(metavar="MM:SS", help="How long the session had run when recording began."),
]
ChatSession = Annotated[
    int | None, Option(metavar="NUMBER", min=1, help="Which to use, if the chat file has several.")
]
Dashboard = Annotated[bool, Option("--dashboard", help="Show it live in a web page too.")]
Model = Annotated[
    list[Path] | None, Option(metavar="FILE", help="An expression model. Several are an ensemble.")
]
