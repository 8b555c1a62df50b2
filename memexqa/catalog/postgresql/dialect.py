"""SQLAlchemy's dialect for PostgreSQL, changed so that a query means what it means on SQLite.

Integers have 64 bits. Text has no longest length, and sorts by code point whatever the server's locale. NULL sorts
first. Sums and averages are plain numbers.
"""

from collections.abc import Callable
from typing import Any

from psycopg import Connection, pq
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.numeric import NumericBinaryLoader
from sqlalchemy import BindParameter, Column, ColumnElement, Dialect, Integer, LargeBinary, String, UnaryExpression
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg, PGDialect_psycopg, PGExecutionContext_psycopg
from sqlalchemy.sql import operators

DRIVER = "postgresql+memexqa"


def storable(text: str | None) -> str | None:
    """PostgreSQL's text cannot hold NUL, nor be compared with one."""
    return text.replace("\0", "\ufffd") if isinstance(text, str) else text


class _Text(String):
    render_bind_cast = True

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any]:
        return storable


class _Types(PGTypeCompiler):
    def visit_integer(self, type_: Any, **_: Any) -> str:
        return "BIGINT"

    def visit_string(self, type_: Any, **_: Any) -> str:
        return "TEXT"


class _Tables(PGDDLCompiler):
    def get_column_specification(self, column: Column, **options: Any) -> str:
        written = super().get_column_specification(column, **options)
        return f'{written} COLLATE "C"' if isinstance(column.type, String) else written


class _Queries(PGCompiler_psycopg):
    def order_by_clause(self, select: Any, **options: Any) -> str:
        terms = [self.process(term, **options) + _nulls(term) for term in select._order_by_clauses]
        return f" ORDER BY {', '.join(terms)}" if terms else ""

    def visit_in_op_binary(self, binary: Any, operator: Any, **options: Any) -> str:
        """A list goes as one array: thousands of parameters take longer to parse than the query takes to run."""
        values = binary.right
        if not isinstance(values, BindParameter) or values.type._is_tuple_type or values.type._isnull:
            return self._generate_generic_binary(binary, " IN ", **options)
        array = values._clone(maintain_key=True)
        array.type, array.expanding, array.literal_execute = ARRAY(values.type, dimensions=1), False, False
        return f"{self.process(binary.left, **options)} = ANY({self.process(array, **options)})"


def _nulls(term: ColumnElement) -> str:
    """Nothing for a column that is never NULL, whose index could otherwise not give the order."""
    term = getattr(term, "element", term) if term.__visit_name__ == "label_reference" else term
    direction = term.modifier if isinstance(term, UnaryExpression) else None
    if direction in (operators.nulls_first_op, operators.nulls_last_op):
        return ""
    if not getattr(term.element if direction else term, "nullable", True):
        return ""
    return " NULLS LAST" if direction is operators.desc_op else " NULLS FIRST"


class _Execution(PGExecutionContext_psycopg):
    def create_cursor(self) -> Any:
        """Vectors would otherwise come as hexadecimal text."""
        cursor: Any = super().create_cursor()
        if any(
            isinstance(column.type, LargeBinary) for column in getattr(self.compiled, "_result_columns", None) or ()
        ):
            cursor.format = pq.Format.BINARY
        return cursor


class CatalogDialect(PGDialect_psycopg):
    supports_statement_cache = True
    execution_ctx_cls = _Execution
    statement_compiler = _Queries
    ddl_compiler = _Tables
    type_compiler_cls = _Types
    # Uncast, an integer parameter takes the type that its size needs.
    colspecs = {**PGDialect_psycopg.colspecs, String: _Text, Integer: Integer}  # noqa: RUF012


def _number(text: str) -> float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


class _NumberLoader(Loader):
    def load(self, data: Buffer) -> float:
        return _number(bytes(data).decode())


class _BinaryNumberLoader(NumericBinaryLoader):
    def load(self, data: Buffer) -> Any:
        return _number(str(super().load(data)))


def adapt(connection: Connection) -> None:
    for loader in (_NumberLoader, _BinaryNumberLoader):
        connection.adapters.register_loader("numeric", loader)


registry.register(DRIVER.replace("+", "."), __name__, CatalogDialect.__name__)
