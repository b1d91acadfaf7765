"""Anybody's text as LaTeX that prints it, under pdfLaTeX, XeLaTeX and LuaLaTeX alike."""

import re
import unicodedata

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    # After \\ these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\u00b5": r"$\mu$",
    "\u00d7": r"$\times$",
    "\u2013": "--",
    "\u2014": "---",
    **{character: "\\" + character for character in "&%$#_{}"},
}
#: Grave, acute, circumflex, tilde, diaeresis, ring, caron and cedilla, which any LaTeX font has.
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0303\u0308\u030a\u030c\u0327]")
_LONGEST_WORD = 24
#: It stretches too, since a line of one word has no spaces that could.
_MAY_BREAK = r"\hspace{0pt plus .2pt}"


def escape(text: str) -> str:
    """On one line. A long word may break anywhere, or it would run into the margin."""
    plain = "".join(one if one.isprintable() else " " for one in unicodedata.normalize("NFC", text))
    return " ".join(map(_word, plain.split()))


def _word(word: str) -> str:
    pieces = [
        _character(one) + ("{}" if one == after and one in "-'," else "")  # no ligature
        for one, after in zip(word, word[1:] + " ", strict=True)
    ]
    text = (_MAY_BREAK if len(word) > _LONGEST_WORD else "").join(pieces)
    return re.sub(r"^-(?=\d)", "$-$", text)


def _character(one: str) -> str:
    if one in _SPECIAL:
        return _SPECIAL[one]
    if one.isascii() or _ACCENTED.fullmatch(unicodedata.normalize("NFD", one)):
        return one
    # pdfLaTeX stops at a character that the document has not set up, so it gets its number.
    known = rf"\ifdefined\Umathcode1\fi\ifcsname u8:\detokenize{{{one}}}\endcsname1\fi"
    return rf"\ifnum0{known}>0 {one}\else{{[U+{ord(one):04X}]}}\allowbreak\fi{{}}"
