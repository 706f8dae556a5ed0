"""Signs that SQL was abridged or cut off, as a model's often is."""

import re
from collections.abc import Iterator

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.comments import comments
from counterfoil.sql.findings import Finding
from counterfoil.sql.script import Script, Statement, position

ELLIPSIS = re.compile(r"\.\.\.|…")
COMMENT = re.compile(r"(?:--|#|//)([^\r\n]*)|/\*(.*?)\*/", re.DOTALL)
SWALLOWED = re.compile(r"(?:^|\n)[ \t\r]*+(?:--|#)[^\n]*?\r[ \t]*+(?=[\w(,])")
PARTS = r"(columns?|cols|fields?|query|sql|statements?|joins?|rows|values|ctes?|conditions?|cases|logic|script|code)"
# Whole comments only: "remaining columns are NULL until the refund arrives" explains, and leaves nothing out.
REMAINDER = re.compile(
    rf"((todo:?|add|list|include|insert|and|plus|all|the|\d+) )*(remaining|rest of|other|more|additional|existing)"
    rf"( \w+){{0,2}} {PARTS}|the rest|etc|and so on|(其余|其他|其它|剩余|更多)的?\s?\d*\s?个?(字段|列)"
)
LEFT_OUT = r"(go(es)? |remains? |stays? |is |are )?(here|omitted|unchanged|the same|as before)|省?略|同上"
OMISSION = re.compile(
    rf"({REMAINDER.pattern})[ ,，]*({LEFT_OUT})|(\w+ ){{0,4}}(omitted|elided|truncated) for brevity"
    rf"|(\d+ )?{PARTS} (omitted|elided)|(此处|以下|中间)?省略.{{0,12}}"
)
DELETE_WITHOUT_FROM = ("bigquery", "oracle", "redshift", "tsql")
ENDS_A_LIST = {TokenType.R_PAREN, TokenType.FROM}
NEVER_LAST = {
    *(TokenType.ALIAS, TokenType.AND, TokenType.OR, TokenType.ON, TokenType.JOIN, TokenType.WHERE, TokenType.HAVING),
    *(TokenType.GROUP_BY, TokenType.ORDER_BY, TokenType.SET, TokenType.COMMA, TokenType.DOT, TokenType.IN),
}


def gaps(script: Script) -> Iterator[Finding]:
    if not script.statements:
        yield _incomplete(script.sql, 0, "there is no SQL statement here; write one")
    for statement in script.statements:
        if _is_cut_off(statement, script):
            message = "the statement stops before it is complete; write the rest"
            yield _incomplete(script.sql, statement.tokens[-1].start, message)
        for token in statement.tokens if "…" in statement.text else ():
            if token.token_type == TokenType.VAR and "…" in token.text:
                yield elided(script.sql, token.start, "…")
    for offset, text, following in comments(script):
        if swallowed := SWALLOWED.search(text):
            message = "a lone carriage return ends no comment here, so this line is part of one; save with LF or CRLF"
            yield _incomplete(script.sql, offset + swallowed.end(), message)
        for comment in COMMENT.finditer(text):
            if _stands_for_sql(comment[1] or comment[2] or "", following):
                yield elided(script.sql, offset + comment.start(), comment[0].strip())


def elided(sql: str, offset: int, text: str) -> Finding:
    return _incomplete(sql, offset, f'"{text[:60]}" stands for SQL that was left out; write all of it')


def _stands_for_sql(comment: str, following: Token | None) -> bool:
    words = " ".join(ELLIPSIS.sub(" ", comment[:200]).lower().split()).strip(" .,:;()[]<>。（）")
    if OMISSION.fullmatch(words):
        return True
    if ELLIPSIS.search(comment):
        return not words or bool(REMAINDER.fullmatch(words))
    # With more of the list after it, "other columns" is a heading.
    return bool(REMAINDER.fullmatch(words)) and (following is None or following.token_type in ENDS_A_LIST)


def _is_cut_off(statement: Statement, script: Script) -> bool:
    tree, last = statement.tree, statement.tokens[-1].token_type
    if isinstance(tree, exp.Delete) and not tree.this and script.dialect not in DELETE_WITHOUT_FROM:
        return True
    if isinstance(tree, exp.Insert):
        if not (tree.expression or tree.args.get("default") or tree.args.get("source")):
            return True
        tree = tree.expression or tree
    if not isinstance(tree, exp.Query | exp.DML | exp.Create | exp.Values):
        return False
    if isinstance(tree, exp.Select | exp.Update) and not tree.expressions and not tree.args.get("from_"):
        return True
    is_name = len(statement.tokens) > 1 and statement.tokens[-2].token_type in (TokenType.DOT, TokenType.ALIAS)
    return last in NEVER_LAST and not is_name and not (last == TokenType.COMMA and script.dialect == "duckdb")


def _incomplete(sql: str, offset: int, message: str) -> Finding:
    return Finding("incomplete", "error", "content", message, *position(sql, offset))
