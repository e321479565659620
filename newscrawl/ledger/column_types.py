"""Column types and the clock, spelled so that they mean the same in every database."""

from typing import Any

from sqlalchemy import BigInteger, DateTime, Dialect, Double, Integer, String, Text, TypeDecorator
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import FunctionElement

_EXACT = "utf8mb4_bin"

# SQLite numbers rows by itself only when their type is spelled INTEGER.
Id = BigInteger().with_variant(Integer, "sqlite")
ShortText = String(64).with_variant(String(64, _EXACT), "mysql")
HostText = String(300).with_variant(String(300, _EXACT), "mysql")


class _LongText(Text):
    """Text of any length, which MySQL's plain TEXT is not."""


class _TextWithoutNul(TypeDecorator[str]):
    """Text less NUL, which PostgreSQL cannot hold. JSON escapes it, so stored articles keep theirs."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


AnyText = _LongText().with_variant(_TextWithoutNul, "postgresql")


class ClockTime(DateTime):
    """A time without a zone. MySQL's own would round the last moment of a day into the next."""


class Now(FunctionElement[float]):
    """Unix seconds by the database's clock, the only one that all machines share."""

    type = Double()
    inherit_cache = True


compiles(_LongText, "mysql")(lambda *_, **__: f"LONGTEXT COLLATE {_EXACT}")
compiles(ClockTime, "mysql")(lambda *_, **__: "DATETIME(6)")


@compiles(Now)
def _now(_element: Now, compiler: SQLCompiler, **_: Any) -> str:
    return {
        "sqlite": "((julianday('now') - 2440587.5) * 86400)",
        "postgresql": "CAST(extract(epoch FROM clock_timestamp()) AS DOUBLE PRECISION)",
        "mysql": "(unix_timestamp(now(6)) + 0e0)",
    }[compiler.dialect.name]
