"""Settings, from `settings.toml` in meetbot's home, then the environment, then the caller."""

import logging
import re
import tomllib
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from meetbot.choices import DetectorName, IndexName, SensitivityName, SignalsName
from meetbot.errors import MeetbotError
from meetbot.home import home, replace_file

log = logging.getLogger(__name__)

FILE_NAME = "settings.toml"
MOST_FILE_BYTES = 1_000_000
PLUGIN_GROUP = "meetbot.plugins"


def _numbers(form: str, count: int) -> BeforeValidator:
    def parse(value: object) -> object:
        if not isinstance(value, str):
            return value
        parts = re.split(r"\s*[xX\u00d7,]\s*", value.strip())
        if len(parts) != count or not all(re.fullmatch(r"-?\d+", part) for part in parts):
            raise ValueError(f"write it as {form}")
        return tuple(map(int, parts))

    return BeforeValidator(parse)


def _stretch(value: object) -> object:
    if not isinstance(value, str):
        return value
    time = r"\s*(\d{1,6}(?::[0-5]\d){0,2})\s*"
    if not (match := re.fullmatch(f"{time}[-\u2013]{time}", value)):
        raise ValueError("write it as FROM-TO, such as 12:00-17:30")
    return tuple(
        sum(int(part) * 60**place for place, part in enumerate(reversed(end.split(":"))))
        for end in match.groups()
    )


def _in_order(stretch: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= stretch[0] < stretch[1]:
        raise ValueError("a stretch must end after it starts")
    return stretch


def _honest(name: str) -> str:
    if "bot" not in name.casefold() or not name.isprintable():
        raise ValueError('it must have "bot" in it, so that nobody takes it for a person')
    return name


def _postgresql(url: SecretStr) -> SecretStr:
    if not re.match(r"postgres(ql)?://", url.get_secret_value()):
        raise ValueError("write it as postgresql://USER:PASSWORD@HOST/NAME")
    return url


def _origin(url: str) -> str:
    if not re.fullmatch(r"https?://[^/\s@?#]+/?", url, re.IGNORECASE):
        raise ValueError("write it as https://HOST or http://HOST:PORT, with no path")
    return url.rstrip("/").lower()


def _several(value: object) -> list[object]:
    if isinstance(value, str):
        return [name for name in value.split(";") if name.strip()]
    return list(value) if isinstance(value, list | tuple | set) else [value]


_File = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
_Tile = Annotated[int, Field(ge=1, le=100)]
_Name = Annotated[str, Field(pattern=r"[^\d\s-]")]
_Word = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_Stretch = Annotated[tuple[float, float], BeforeValidator(_stretch), AfterValidator(_in_order)]
_Cells = Annotated[int, Field(ge=1, le=10)]
_Pixels = Annotated[int, Field(ge=64, le=16384)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MEETBOT_", env_ignore_empty=True, frozen=True)

    signals: Annotated[SignalsName, _Word] = Field("behaviour", description="What is measured")
    eu_work_or_school: bool | None = Field(
        None, description="Whether participants are at work or school in the EU"
    )
    index: Annotated[IndexName, _Word] = Field("attention", description="How people are scored")
    detector: Annotated[DetectorName, _Word] = Field("blazeface", description="The face detector")
    detector_model: _File | None = Field(None, description="A Faster R-CNN of your own")
    model: Annotated[tuple[_File, ...], NoDecode, BeforeValidator(_several)] = Field(
        (), description="Expression models of your own; several are an ensemble"
    )
    sensitivity: Annotated[SensitivityName, _Word] = Field(
        "normal", description="How soon to nudge"
    )
    every: float = Field(1.0, ge=0.04, le=60, description="Seconds between readings")
    cpu: float = Field(50, ge=5, le=6400, description="When live, the most percent of one core")
    device: Annotated[str | None, _Word] = Field(None, description="An onnxruntime provider")
    grid: Annotated[
        tuple[_Cells, _Cells] | None, NoDecode, _numbers("ROWSxCOLS, such as 3x4", 2)
    ] = Field(None, description="An even grid, instead of finding the tiles")
    region: Annotated[
        tuple[int, int, _Pixels, _Pixels] | None,
        NoDecode,
        _numbers("X,Y,WIDTH,HEIGHT, such as 0,80,1280,720", 4),
    ] = Field(None, description="The part of the picture that holds the gallery")
    me: Annotated[_Tile | _Name | None, NoDecode] = Field(
        None, description="The host's tile, counted from 1, or in a call their name"
    )
    class_size: int | None = Field(
        None, ge=1, le=100_000, description="How many are in the class, in view or not"
    )
    skip: Annotated[tuple[_Stretch, ...], NoDecode, BeforeValidator(_several)] = Field(
        (), description="Stretches of a recording in which the room had been set a task"
    )
    name: Annotated[str, Field(max_length=60), AfterValidator(_honest)] = Field(
        "meetbot", description="The bot's name in a call"
    )
    title: str | None = Field(None, max_length=200, description="The meeting's title")
    per_person: bool = Field(False, description="Keep each person's scores, by name")
    exclude: Annotated[tuple[_Name, ...], NoDecode] = Field(
        (), description="People to leave out, by name"
    )
    keep_days: int | None = Field(None, ge=1, le=36500, description="When meetings are erased")
    lobby_minutes: float = Field(10, gt=0, le=240, description="How long to wait to be let in")
    most_meetings: int = Field(4, ge=1, le=1000, description="How many `serve` takes at once")
    database: Annotated[SecretStr, AfterValidator(_postgresql)] | None = Field(
        None, description="A PostgreSQL address, for several machines"
    )
    secret: SecretStr | None = Field(
        None, min_length=32, description="What those machines seal links and sign tokens with"
    )
    dashboard_host: str = Field("127.0.0.1", description="The address to listen on")
    dashboard_port: int = Field(8738, ge=0, le=65535, description="The port to listen on")
    dashboard_url: Annotated[str, AfterValidator(_origin)] | None = Field(
        None, description="The address by which others reach the dashboard"
    )

    @model_validator(mode="before")
    @classmethod
    def _expressions_by_default_only_outside_the_eu(cls, values: dict[str, Any]) -> dict[str, Any]:
        try:
            in_eu = TypeAdapter(bool).validate_python(values.get("eu_work_or_school"))
        except ValidationError:  # unanswered, or a fault that the field will report by name
            return values
        return values if in_eu else {"signals": "expression"} | values

    @model_validator(mode="after")
    def _check_signals(self) -> Self:
        if self.eu_work_or_school and self.signals == "expression":
            raise ValueError(
                "the EU AI Act bans inferring emotions at work and in education, and "
                'eu_work_or_school is true. Use signals = "behaviour"'
            )
        if self.index == "paper" and self.signals != "expression":
            raise ValueError(
                'index = "paper" needs signals = "expression". Set that where it is lawful, or use '
                "the default index"
            )
        return self

    @property
    def awaits_eu_answer(self) -> bool:
        """Whether expressions are off only because nobody has said if they may be read."""
        return self.eu_work_or_school is None and "signals" not in self.model_fields_set


_AnySettings = TypeVar("_AnySettings", bound=BaseSettings)


def _file_text() -> str:
    path = home() / FILE_NAME
    if not path.exists():
        return ""
    if path.stat().st_size > MOST_FILE_BYTES:
        raise MeetbotError(f"{path} is over 1 MB, so it is not a settings file. Move it away.")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise MeetbotError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def _file_values() -> dict[str, Any]:
    try:
        return tomllib.loads(_file_text())
    except tomllib.TOMLDecodeError as error:
        raise MeetbotError(
            f"{home() / FILE_NAME} is not valid TOML: {error}. "
            'Write lines like signals = "behaviour".'
        ) from None


def _table(saved: dict[str, Any], name: str) -> dict[str, Any]:
    table = saved.get(name, {})
    if not isinstance(table, dict):
        raise MeetbotError(f"In {home() / FILE_NAME}, write [{name}] with its settings below it.")
    return table


def _merged(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """Key by key, inside tables too."""
    merged = dict(earlier)
    for key, value in later.items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merged(merged[key], value) if both_tables else value
    return merged


def _validated(
    kind: type[_AnySettings], saved: dict[str, Any], given: dict[str, Any], prefix: str = ""
) -> _AnySettings:
    try:
        return kind.model_validate(_merged(saved, EnvSettingsSource(kind)()) | given)
    except ValidationError as error:
        # Never the offending value: it may be a token.
        problem = error.errors()[0]
        inner = problem["loc"][1:2] if problem["type"] in ("missing", "extra_forbidden") else ()
        name = (prefix + ".".join(map(str, (*problem["loc"][:1], *inner)))).rstrip(".")
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            known = "" if inner else f". Use one of {', '.join(kind.model_fields)}"
            cause = f"there is no such setting{known}"
        raise MeetbotError(
            f"Bad setting{' ' + name if name else 's'}: {cause}. Check the command's options, "
            f"MEETBOT_ variables and {home() / FILE_NAME}."
        ) from None


def load_settings(**given: Any) -> Settings:
    """The settings in force. Anything given here as None is left to the file and environment."""
    tables = entry_points(group=PLUGIN_GROUP).names
    saved = _file_values()
    for name in tables:
        # TOML puts a line added at the end of the file into the last table.
        if stray := _table(saved, name).keys() & Settings.model_fields.keys():
            raise MeetbotError(f"In {home() / FILE_NAME}, move {stray.pop()} above [{name}].")
        saved.pop(name, None)
    given = {key: value for key, value in given.items() if value not in (None, ())}
    # Naming one more person must not bring back those whom the file always leaves out.
    layers = saved, EnvSettingsSource(Settings)(), given
    names = [name for layer in layers for name in _several(layer.get("exclude", ()))]
    return _validated(Settings, saved, given | {"exclude": names})


@cache
def _say_how_to_answer(file: Path) -> None:
    log.warning(
        "Expressions are not read until you say whether participants are at work or school in the "
        "EU: run `meetbot init`, or set eu_work_or_school to true or false in %s.",
        file,
    )


def note_unanswered_eu_question(settings: Settings) -> None:
    """One line, however many meetings or pictures follow."""
    if settings.awaits_eu_answer:
        _say_how_to_answer(home() / FILE_NAME)


def load_plugin_settings(name: str, kind: type[_AnySettings]) -> _AnySettings:
    """A plugin's settings, from the table that has its name and from its own variables."""
    return _validated(kind, _table(_file_values(), name), {}, f"{name}.")


def save_setting(key: str, value: object, table: str | None = None) -> None:
    """Change one setting in the file, keeping its other lines and comments."""
    import tomlkit

    document = tomlkit.parse(_file_text())
    (document.setdefault(table, {}) if table else document)[key] = value
    replace_file(FILE_NAME, tomlkit.dumps(document))
