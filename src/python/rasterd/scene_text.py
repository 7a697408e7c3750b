"""The text of a scene file, as people save it."""

import json
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

STRING = r'"(?:[^"\\\n]|\\.)*+"'
COMMENT = re.compile(rf"({STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
TRAILING_COMMA = re.compile(rf"({STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])")
STEP = re.compile(rf"\[(\d+)\]|\[({STRING})\]|([^.\[]+)")  # of a path
BETWEEN = re.compile(r"[\s,:]*")


def blank(pattern: re.Pattern[str], text: str) -> str:
    """Turns matches into spaces, but for their first group, so that lines and columns stay as they were."""
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)


def as_json(content: bytes) -> str:
    text = content.decode("utf-16" if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig")
    return blank(TRAILING_COMMA, blank(COMMENT, re.sub(r"\r\n?", "\n", text)))


def skip_to_value(text: str, at: int) -> int:
    between = BETWEEN.match(text, at)
    return between.end() if between else at


def find_member(text: str, at: int, wanted: str | int) -> int | None:
    """Where a member of the object, or an item of the array, that starts `at` has its value."""
    decode = json.JSONDecoder().raw_decode
    opening, at, index = text[at], skip_to_value(text, at + 1), 0
    while opening in "[{" and text[at] not in "]}":
        name, at = decode(text, at) if opening == "{" else (index, at)
        at = skip_to_value(text, at)
        if name == wanted:
            return at
        at, index = skip_to_value(text, decode(text, at)[1]), index + 1
    return None


def find_line(file: Path, path: str) -> int | None:
    """The line of a place such as `children[2].fill`, or of as much of it as the file has."""
    try:
        text = as_json(file.read_bytes())
        top = at = skip_to_value(text, 0)
        for index, quoted, plain in STEP.findall(path):
            found = find_member(text, at, int(index) if index else plain or json.loads(quoted))
            if found is None:
                break
            at = found
    except (OSError, ValueError, IndexError):
        return None  # it is a picture, or has just changed
    return None if at == top else text.count("\n", 0, at) + 1
