"""Which worker of a fleet may send requests to each host, and which one is next."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from newscrawl.ledger.schema import host_leases as leases


def ask(connection: Connection, hosts: Collection[str], member_id: int) -> set[str]:
    """The hosts that are now this member's. For each other one it is next, unless someone else is."""
    these = leases.c.host.in_(hosts)
    holders = {row.host: row.member for row in connection.execute(select(leases).where(these))}
    if free := [{"host": host, "member": member_id} for host in hosts if host not in holders]:
        connection.execute(insert(leases), free)
    if set(holders.values()) - {member_id}:
        others = update(leases).where(these, leases.c.member != member_id, leases.c.successor.is_(None))
        connection.execute(others.values(successor=member_id))
    return {host for host in hosts if holders.get(host, member_id) == member_id}


def held(connection: Connection, member_id: int) -> dict[str, bool]:
    """Each of its hosts, and whether another member is waiting for it."""
    rows = connection.execute(select(leases).where(leases.c.member == member_id))
    return {row.host: row.successor is not None for row in rows}


def release(connection: Connection, hosts: Collection[str], member_id: int) -> None:
    _hand_on(connection, leases.c.host.in_(hosts) & (leases.c.member == member_id))


def release_all(connection: Connection, member_id: int) -> None:
    connection.execute(update(leases).where(leases.c.successor == member_id).values(successor=None))
    _hand_on(connection, leases.c.member == member_id)


def _hand_on(connection: Connection, these: ColumnElement[bool]) -> None:
    connection.execute(delete(leases).where(these, leases.c.successor.is_(None)))
    # MySQL assigns from left to right.
    handover = ((leases.c.member, leases.c.successor), (leases.c.successor, None))
    connection.execute(update(leases).where(these).ordered_values(*handover))
