from contextlib import ExitStack

import pytest
from sqlalchemy import select, update
from support import shelf

from newscrawl.config.folder import load
from newscrawl.errors import NewscrawlError
from newscrawl.ledger import articles, host_leases, jobs, members, schema
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import Lease, LeaseLostError, remove_silent_workers
from newscrawl.ledger.opening import backend_of
from newscrawl.records import Article


@pytest.fixture
def join(ledger, corpus):
    """Another process's ledger, under a lease that it renews only if it `is_responsive`."""
    with ExitStack() as held:

        def joined(name, folder=corpus.folder, seconds=60, is_responsive=False):
            backend = backend_of(load(corpus.folder))
            own = held.enter_context(Ledger(folder, backend))
            held.enter_context(Lease(own, name, seconds, 1, lambda: is_responsive))
            return own

        yield joined


def write(ledger, query, *arguments):
    with ledger.transaction() as connection:
        return query(connection, *arguments)


def expire(ledger, name):
    write(ledger, lambda each: each.execute(update(schema.members).filter_by(name=name).values(expires=0)))


def reserve(ledger):
    story = Article(url="https://gazette.example/1", title="Ferry", maintext="It sails.")
    return write(
        ledger, shelf.reserve, story, 1, lambda nth: ledger.folder / f"ferry-{nth}.html", ledger.folder, ledger.writer
    )


def test_a_silent_workers_job_hosts_and_versions_go_to_others_and_it_can_write_no_more(ledger, join):
    ada, ben = join("ada"), join("ben")
    (job,) = write(ledger, jobs.offer, [("Gazette", "{}")])
    assert write(ada, jobs.claim, job, ada.writer)
    assert write(ada, host_leases.ask, ["gazette.example"], ada.writer) == {"gazette.example"}
    late = reserve(ada)
    assert not write(ben, jobs.claim, job, ben.writer)
    assert write(ben, host_leases.ask, ["gazette.example", "post.example"], ben.writer) == {"post.example"}
    assert write(ledger, remove_silent_workers) == []

    expire(ledger, "ada")

    assert [each.name for each in write(ledger, remove_silent_workers)] == ["ada"]
    assert ledger.read(jobs.standings) == []
    assert ben.read(host_leases.held, ben.writer) == {"gazette.example": False, "post.example": False}
    newer = reserve(ben)
    assert (late.path.name, newer.path.name) == ("ferry-0.html", "ferry-1.html")
    with pytest.raises(LeaseLostError):
        write(ada, articles.confirm, [newer.id])
    with pytest.raises(LeaseLostError):
        ada.check_lease()
    assert ledger.read(lambda each: each.scalars(select(schema.articles.c.standing)).all()) == ["pending"]
    assert ledger.read(members.leftovers, worker="ada") == [members.Leftover(late.key, 1, "ferry-0.html")]


def test_a_host_goes_to_the_worker_that_asked_first_and_not_back_to_its_holder(join):
    ada, ben, cy = map(join, ("ada", "ben", "cy"))

    def ask(worker):
        return bool(write(worker, host_leases.ask, ["gazette.example"], worker.writer))

    assert [ask(ada), ask(cy), ask(ben)] == [True, False, False]
    assert ada.read(host_leases.held, ada.writer) == {"gazette.example": True}
    write(ada, host_leases.release, ["gazette.example"], ada.writer)
    assert [ask(ada), ask(ben), ask(cy)] == [False, False, True]


def test_a_name_that_lives_elsewhere_is_refused_and_a_dead_ones_is_taken_over(ledger, join, tmp_path):
    join("ada", seconds=2, is_responsive=True)
    with pytest.raises(NewscrawlError, match="a worker called ada is already running"):
        join("ada", tmp_path)
    join("ben", seconds=0.5)
    join("ben", tmp_path)
    assert [each.home.partition(":")[2] for each in ledger.read(members.everyone)] == [
        str(ledger.folder),
        str(tmp_path),
    ]


@pytest.mark.parametrize("fleet_section", ["mysql", "postgresql"], indirect=True)
def test_a_worker_that_freezes_inside_a_transaction_holds_up_the_others_only_for_its_lease(corpus, ledger, join):
    corpus.configure(Fleet=corpus.sections["Fleet"] | {"lease_seconds": 2})
    ada, ben = join("ada", seconds=2), join("ben", seconds=2, is_responsive=True)
    frozen = ada.transaction()
    jobs.offer(frozen.__enter__(), [("never committed", "{}")])

    write(ben, jobs.offer, [("Gazette", "{}")])

    with pytest.raises(NewscrawlError, match="cannot use the ledger"):
        frozen.__exit__(None, None, None)
    assert [each.label for each in ledger.read(jobs.standings)] == ["Gazette"]
