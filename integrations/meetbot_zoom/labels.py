"""The meeting ID and passcode that an invitation writes out, in Zoom's languages."""

import re

NUMBER = r"[1-9](?:[ -]?[0-9]){8,10}"
_ID_LABELS = (
    r"(?:meeting|webinar|zoom|vergadering|vergaderings|mötes|møde|møte|kokouksen)[ -]?id"
    r"|zoom(?: meeting| room)?(?: number| no\.| #)?"
    r"|(?:ミーティング|ウェビナー|会议|會議|회의|웨비나) ?id"
    r"|id (?:de |da |de la |della |du |del |do )?(?:r[ée]uni\w{1,3}|riunione|webinai?re?|rapat)"
    r"|id cuộc họp|identyfikator spotkania|toplant\w kimli\w\w|会议号|會議號"
    r"|[иі]дентиф[иі]катор (?:конференции|конференції|вебинара)"
)
_PASSCODE_LABELS = (
    r"pass[ -]?(?:code|word)|pwd?|kenncode|kennwort|passwort|code secret|mot de passe"
    r"|code d.acc[èe]s|c[óo]digo de ac(?:ce|es)so|contraseña|clave(?: de acceso)?"
    r"|senha(?: de acesso| da reunião)?|codice d.{1,2}accesso|wachtwoord|toegangscode"
    r"|kod dostępu|hasło|код доступ\w|пароль|parola|şifre|mật (?:mã|khẩu)|(?:kode|kata) sandi"
    r"|lösen(?:kod|ord)|パスコード|パスワード|密码|密碼|암호|비밀번호"
)
# Only in Zoom's own groups, or a time that follows would become part of it.
_GROUPED = r"[1-9][0-9]{2}[ -]?[0-9]{3,4}[ -]?[0-9]{3,4}"
_END_OF_NUMBER = r"(?![ -]?\d{3}|\d)"
_ID = re.compile(
    rf"(?<![a-z])(?:{_ID_LABELS})(?: is)?[ :#=|-]{{0,4}}\n{{0,2}}({_GROUPED}){_END_OF_NUMBER}"
    rf"|\bid ?: ?([1-9]\d\d \d{{3,4}} \d{{4}}){_END_OF_NUMBER}",
    re.IGNORECASE,
)
_PASSCODE = re.compile(
    rf"(?<![a-z?&/])(?<!wifi )(?<!wi-fi )(?:{_PASSCODE_LABELS})(?: ?\([^()\n]{{1,30}}\))?"
    r"(?:(?P<colon>(?: is)? ?[:=](?: \| )? ?)|(?: is| [-|\u2013])? |(?=\n))(?P<below>\n{0,2})"
    r"(?P<value>\d{3} \d{3}$|[!-~]{1,64}?(?=One tap|Dial by|https?://|[^!-~]|\Z))",
    re.IGNORECASE | re.MULTILINE,
)
# In any other language, a passcode of Zoom's own making on the line below the ID.
_BELOW_THE_ID = re.compile(
    r": ?\d{3} \d{3,4} \d{4}\n[^\d:\n]{2,30}: ?(\d{6}|(?=\w*\d)(?=\w*[a-z])(?=\w*[A-Z])\w{6})$",
    re.MULTILINE,
)
_NONE = {"none", "n/a", "no", "not", "see", "tba", "tbd", "-"}


def digits(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def written_ids(text: str) -> list[str]:
    return [found[1] or found[2] for found in _ID.finditer(text)]


def _trimmed(value: str, has_own_line: bool) -> str:
    """Without a sentence's punctuation. On a line of its own, a passcode may end in any sign."""
    if quoted := re.fullmatch(r"[\"'(\[<](.+?)[\"')\]>][.,;]?", value):
        return quoted[1]
    if numeric := re.fullmatch(r"(\d{4,})(?:[.,;)\]|].*|\")", value):
        return value if has_own_line and numeric[0][-1].isalnum() else numeric[1]
    if has_own_line and not re.fullmatch(r"[A-Za-z0-9]{6,}[.,;]", value):
        return value
    return value.rstrip(".,;)]>\"'")


def _passcode(found: re.Match[str]) -> str:
    text, value = found.string, found["value"].replace(" ", "")
    ends_line = text[found.end() : found.end() + 1] in ("", "\n")
    starts_line = text[: found.start()][-1:] in ("", "\n")
    if found["below"] and (not ends_line or value.endswith(":") or not value.strip("-_=")):
        return ""
    if not found["colon"] and not re.search(r"\d", value):  # "the password is required"
        return ""
    if "://" in value:
        return ""
    value = _trimmed(value, starts_line and ends_line)
    return "" if value.casefold() in _NONE else value


def written_passcode(text: str, number: int) -> str:
    """The first after the meeting's number. Later ones are for telephones and room systems."""
    mention = re.search("[ -]?".join(str(number)), text) if number else None
    for start in (mention.start() if mention else 0, 0):
        if passcode := next(filter(None, map(_passcode, _PASSCODE.finditer(text, start))), ""):
            return passcode
    return found[1] if (found := _BELOW_THE_ID.search(text)) else ""


def bare_id(text: str) -> str | None:
    """The number, if the text is only that and perhaps a passcode."""
    found = re.fullmatch(rf"[\s(,]*({NUMBER})[\s(),;/]*", _PASSCODE.sub("", text))
    return found[1] if found else None
