"""How psycopg and PyMySQL are used, by a ledger and a store alike."""

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

CONNECT_TIMEOUT = 10


def postgresql_options(application_name: str) -> dict[str, object]:
    return {
        "application_name": application_name,
        "client_encoding": "utf8",
        "connect_timeout": CONNECT_TIMEOUT,
        # A server that vanishes in mid-statement is noticed in minutes, not in the system's two hours.
        "keepalives_idle": CONNECT_TIMEOUT,
        "keepalives_interval": CONNECT_TIMEOUT,
    }


def mysql_options(password: str | None) -> dict[str, object]:
    # Given text, PyMySQL would encode the password as Latin-1.
    return {"password": (password or "").encode(), "charset": "utf8mb4", "connect_timeout": CONNECT_TIMEOUT}


def encoding_problem(postgresql: Connection) -> str | None:
    encoding = postgresql.exec_driver_sql("SHOW server_encoding").scalar_one()
    # SQL_ASCII keeps whatever bytes it is given.
    if encoding in ("UTF8", "SQL_ASCII"):
        return None
    return f"its encoding, {encoding}, cannot hold every article; choose a UTF8 database"


def reason_of(error: Exception) -> str:
    """PyMySQL puts a number first. Further lines repeat a row, or the attempt at each of the host's addresses."""
    original = (isinstance(error, DBAPIError) and error.orig) or error
    return str(original.args[-1] if original.args else original).partition("\n")[0]
