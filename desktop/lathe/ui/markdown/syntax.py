"""markdown-it rules for what models write beyond CommonMark: TeX formulas, products, CJK emphasis and ``<br>``."""

import re
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter

LONGEST_FORMULA = 2000
_TEX = rf"(?:\\.|[^\\$]){{1,{LONGEST_FORMULA}}}?"
_FORMULA = re.compile(
    rf"\$\$(?P<display>{_TEX})\$\$"
    rf"|\\\[(?=[^\]]*[\\^_=+])(?P<bracketed>{_TEX})\\\]"
    rf"|\\\((?P<inline>{_TEX})\\\)"
    rf"|\$(?!\s)(?P<dollars>{_TEX})(?<!\s)\$(?![0-9A-Za-z])",  # "$5 and $10" and "$HOME/$USER" are not formulas
    re.DOTALL,
)
_CLOSERS = {"$$": "$$", "\\[": "\\]"}
_STARS = re.compile(r"\*+")
_OPERATOR = re.compile(r"(?<=[0-9A-Za-z)])(?:\*(?=[0-9A-Za-z(])|\*\*(?=[0-9]))")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


def extensions(parser: MarkdownIt) -> None:
    parser.block.ruler.before("fence", "formula", _formula_block, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.inline.ruler.before("emphasis", "stars", _stars)
    parser.inline.ruler.before("autolink", "br", _line_break)


def _formula_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """From an opening mark to its closing one. Until that has arrived, to the next blank line."""
    first = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]].rstrip()
    closer = _CLOSERS.get(first[:2])
    if not closer or state.is_code_block(start) or closer in first[2:]:
        return False
    if not silent:
        lines, line = [first], start + 1
        while line < end and not state.isEmpty(line) and closer not in lines[-1][2 if len(lines) == 1 else 0 :]:
            lines.append(state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]])
            line += 1
        token = state.push("formula", "", 0)
        token.content, token.map, state.line = "\n".join(lines), [start, line], line
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    match = _FORMULA.match(state.src, state.pos, state.posMax)
    if not match or not match.lastgroup:
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.content, token.markup = match[match.lastgroup].strip(), match[0]
        token.block = match.lastgroup in ("display", "bracketed")
    state.pos = match.end()
    return True


def _stars(state: StateInline, silent: bool) -> bool:
    """Between operands, a star multiplies. Beside Chinese or Japanese, which have no spaces, it may emphasise."""
    stars = None if silent else _STARS.match(state.src, state.pos, state.posMax)
    if not stars:
        return False
    before, after = state.src[max(state.pos - 1, 0) : state.pos] or " ", state.src[stars.end() : stars.end() + 1] or " "
    if _OPERATOR.match(state.src, state.pos):
        state.pending += stars[0]
    elif any(east_asian_width(letter) in "WF" for letter in (before, after)):
        for _ in stars[0]:
            state.push("text", "", 0).content = "*"
            place, opens, closes = len(state.tokens) - 1, not after.isspace(), not before.isspace()
            state.delimiters.append(Delimiter(ord("*"), len(stars[0]), place, -1, opens, closes))
    else:
        return False
    state.pos = stars.end()
    return True


def _line_break(state: StateInline, silent: bool) -> bool:
    if not (match := _BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = match.end()
    return True
