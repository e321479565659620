import base64
import os
import socket
import sys
import threading
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from support.archives import WARC_AND_JSON
from support.chat import CHANNEL, CHANNEL_KEY, LOCKED_CHANNEL, SERVER_PASSWORD, Ngircd, Person
from support.command import PATIENCE, wait_until
from support.servers import HOST, NotInstalledError

from newscrawl.config.folder import load
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.integrations.irc import bot, presence
from newscrawl.integrations.irc.operators import Speaker
from newscrawl.integrations.irc.outbox import BURST, MOST_LINES, Outbox
from newscrawl.version import __version__

OPERATORS = {"operators": ["ada!*@127.0.0.2"]}


@pytest.fixture(scope="module")
def ngircd():
    try:
        with Ngircd() as server:
            yield server
    except NotInstalledError as absence:
        (pytest.fail if os.environ.get("NEWSCRAWL_TEST_NO_SKIP") == "1" else pytest.skip)(str(absence))


@pytest.fixture
def enter(ngircd):
    with ExitStack() as people:
        yield lambda nick, address="127.0.0.2": people.enter_context(closing(Person(ngircd, nick, address)))


def started_bot(corpus, **options):
    process = corpus.start("irc", **options)
    wait_until(lambda: "Joined" in process.err or process.popen.poll() is not None)
    assert "Joined" in process.err, process.err
    return process


def test_an_operator_steers_a_daemon_with_newsgrabbers_words(ngircd, enter, web, corpus):
    site = {"url": web.with_feed(web.publish([1])), "name": "The Gazette", "daemonize": "1d"}
    settings = ngircd.section() | OPERATORS | {"password": "${IRC_PASSWORD}"}
    scrapy = {"ITEM_PIPELINES": WARC_AND_JSON, "LOG_LEVEL": "DEBUG"}
    corpus.configure(site, Irc=settings, Scrapy=scrapy, Warc={"move_to": "ready"}, Crawler={"daemon_rush": 900})
    daemon, process = corpus.start(), started_bot(corpus, env={"IRC_PASSWORD": SERVER_PASSWORD})
    ada = enter("ada")
    wait_until(lambda: "1 new" in daemon.err)

    assert "!EMERGENCY_STOP" in ada.ask("!help", "For operators")
    assert ada.ask("!version") == f"newscrawl {__version__}"
    assert "nothing after it" in ada.ask("!stop The Gazette")
    assert ada.ask("!stop") == "Paused."
    assert ada.ask("!start") == "Resumed."
    assert "Paused by ada!~ada@127.0.0.2 on IRC" in daemon.err
    for on, off in [
        ("!imgrab the gazette", "!imgrab remove the gazette"),
        ("!immediate-grab The Gazette", "!immediate-grab rem The Gazette"),
        ("!immediate_grab The Gazette", "!immediate_grab The Gazette r"),
    ]:
        assert ada.ask(on) == "The Gazette is now polled every 900 s."
        assert ada.ask(off) == "The Gazette is now polled every 86400 s."
    assert ada.ask("!grab The Gazette") == "The Gazette: 0 new, 1 known"
    for word in ("!info", "!information"):
        assert ada.ask(f"{word} The Gazette", "articles").startswith("articles: 1;")
    assert "did you mean 'The Gazette'?" in ada.ask("!info The Gazete")
    assert ada.ask("!writefiles").startswith("Finished newscrawl-")
    assert "WARC file" in ada.ask("!move")
    assert len(list((corpus.folder / "ready").iterdir())) == 1
    assert ada.ask("!upload") == "[Warc] upload_item is not set"
    assert ada.ask("!EMERGENCY_STOP").startswith("Aborted")
    daemon.finish(expect=130)
    assert "no crawl is running" in ada.ask("!shutdown")
    assert SERVER_PASSWORD not in process.stop().err


def test_an_operators_nick_is_not_enough_and_no_text_becomes_a_command(ngircd, enter, web, corpus):
    corpus.configure({"url": web.with_feed([]), "name": "Gazette"}, Irc=ngircd.section() | OPERATORS).run()
    error = "500 Oops\r\nQUIT :injected\r\n\x01VERSION\x01" + "ж" * 900
    corpus.sql(f"update sites set failures = 1, last_error = '{error}'")
    started_bot(corpus)
    impostor = enter("ada", "127.0.0.3")
    for word in ("!stop", "!start", "!imgrab Gazette", "!writefiles", "!move", "!upload", "!EMERGENCY_STOP"):
        assert impostor.ask(word).startswith("only operators can use")
    assert corpus.sql("select * from orders") == []
    assert impostor.ask("!info Gazette", "failures") == "failures in a row: 1"
    # The library turns these two escapes into a line break.
    assert impostor.ask("!info \udcff\x10r\x10nQUIT :injected").startswith("unknown site")
    impostor.send("QUIT")
    impostor.wait_for("ERROR")

    ada = enter("ada")
    said = ada.ask("!info Gazette", "failures")
    assert ("Oops  QUIT :injected   VERSION ж" in said, said.endswith("жж...")) == (True, True)
    assert ada.ask("!version").startswith("newscrawl")
    assert [line for line in impostor.lines + ada.lines if line.split()[1] == "QUIT" and "injected" in line] == []


def test_the_bot_comes_back_after_a_kick_and_after_the_server_restarts(ngircd, enter, corpus):
    ada, _squatter = enter("ada"), enter("newscrawl")
    process = started_bot(corpus.configure(Irc=ngircd.section()))
    assert "as newscraw1" in process.err
    ada.send(f"KICK {CHANNEL} newscraw1 :Enough")
    wait_until(lambda: process.err.count("Joined") == 2)
    ngircd.stop()
    ngircd.start()
    wait_until(lambda: process.err.count("Joined") == 3)
    assert enter("ben").ask("!version").startswith("newscrawl")
    assert "kicked from #newsroom: Enough" in process.stop().err


def test_a_wrong_password_is_one_clear_line(ngircd, corpus):
    run = corpus.configure(Irc=ngircd.section() | OPERATORS | {"password": "wrong-one"}).run("irc", expect=1)
    assert run.err == f"newscrawl: {HOST}:{ngircd.tls_port} refused the login; check [Irc] password\n"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"ca_cert_path": None}, "cannot connect .* certificate verify failed"),
        ({"tls": False}, "does that port need tls = True"),
        ({"channel": LOCKED_CHANNEL, "channel_key": "wrong"}, "cannot join #locked: .*key"),
        ({"nick": "longer-than-it-allows"}, r"refused \[Irc\] nick"),
    ],
)
def test_a_first_connection_that_fails_says_why(ngircd, corpus, change, complaint):
    with pytest.raises(NewscrawlError, match=complaint):
        bot.run(load(corpus.configure(Irc=ngircd.section() | change).folder))


def test_a_channel_with_a_key_is_joined_without_tls_when_that_is_asked_for(ngircd, corpus):
    plain = {"port": ngircd.port, "tls": False, "channel": LOCKED_CHANNEL, "channel_key": CHANNEL_KEY}
    assert "Joined #locked" in started_bot(corpus.configure(Irc=ngircd.section() | plain)).stop().err


def test_accounts_come_from_sasl_and_the_servers_tags(corpus):
    """ngIRCd has no accounts, so the server's part is played from the IRCv3 specifications."""
    with socket.create_server((HOST, 0)) as listener:
        listener.settimeout(PATIENCE)
        login = {"account": "crawler", "password": "secret", "operators": ["account:Ada"], "tls": False}
        corpus.configure(Irc={"host": HOST, "port": listener.getsockname()[1], "channel": CHANNEL, **login})
        corpus.start("irc")
        connection, _ = listener.accept()
    connection.settimeout(PATIENCE)
    with connection, connection.makefile(newline="\r\n") as lines:
        for expected, reply in [
            ("CAP LS", ":irc.test CAP * LS :account-tag sasl"),
            ("CAP REQ sasl", ":irc.test CAP * ACK :sasl"),
            ("AUTHENTICATE PLAIN", "AUTHENTICATE +"),
            ("AUTHENTICATE " + base64.b64encode(b"\0crawler\0secret").decode(), ":irc.test 903 newscrawl :Done"),
            ("CAP END", ":irc.test 001 newscrawl :Welcome"),
            ("CAP REQ account-tag", ":irc.test CAP newscrawl ACK :account-tag"),
            (f"JOIN {CHANNEL}", f":newscrawl!n@h JOIN {CHANNEL}\r\n:Ada!a@h PRIVMSG {CHANNEL} :!start"),
            (f"PRIVMSG {CHANNEL} :Ada: only operators", f"@account=ada :away!a@h PRIVMSG {CHANNEL} :!start"),
            (f"PRIVMSG {CHANNEL} :away: no crawl is running", "PING :done"),
        ]:
            assert any(line.startswith(expected) for line in lines), expected
            connection.sendall(f"{reply}\r\n".encode())


def test_a_connection_that_answers_no_ping_is_given_up(corpus, monkeypatch, caplog):
    def admit_and_fall_silent():
        with listener.accept()[0] as connection, connection.makefile() as lines:
            connection.sendall(f":irc.test 001 newscrawl :Hi\r\n:newscrawl!n@h JOIN {CHANNEL}\r\n".encode())
            heard.extend(line.split()[0] for line in lines)

    heard = []
    monkeypatch.setattr(presence, "PING_AFTER", 0.1)
    monkeypatch.setattr(presence, "PATIENCE", 1)
    monkeypatch.setattr(presence, "time", SimpleNamespace(monotonic=time.monotonic, sleep=sys.exit))
    with socket.create_server((HOST, 0)) as listener:
        corpus.configure(Irc={"host": HOST, "port": listener.getsockname()[1], "channel": CHANNEL, "tls": False})
        (server := threading.Thread(target=admit_and_fall_silent)).start()
        with pytest.raises(SystemExit):
            bot.run(load(corpus.folder))
        server.join()
    assert (heard[-2:], "has gone silent; trying again" in caplog.text) == (["PING", "QUIT"], True)


def test_a_server_that_never_greets_is_given_up(corpus, monkeypatch):
    monkeypatch.setattr(presence, "PATIENCE", 0.3)
    with socket.create_server((HOST, 0)) as listener:
        corpus.configure(Irc={"host": HOST, "port": listener.getsockname()[1], "channel": CHANNEL, "tls": False})
        with pytest.raises(NewscrawlError, match="did not let the bot into #newsroom"):
            bot.run(load(corpus.folder))


@pytest.mark.parametrize(
    ("source", "account", "operator", "is_one"),
    [
        ("Ada!~ada@User/Ada", None, "*!*@user/ada", True),
        ("ada!~ada@user/ada.example", None, "*!*@user/ada", False),
        ("ada[m]!a@a.example.org", None, "ada[m]!*@*.example.org", True),
        ("adam!a@a.example.org", None, "ada[m]!*@*.example.org", False),
        ("eve!a@staff.x@evil.example", None, "*!*@staff.*", False),
        ("kim!k@h", None, "account:kim", False),
        ("eve!e@h", "Kim", "account:kim", True),
        ("eve!e@h", "\N{KELVIN SIGN}im", "account:kim", False),
    ],
)
def test_operators_are_known_by_mask_or_account(source, account, operator, is_one):
    assert Speaker(source, account).is_among([operator]) is is_one


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"operators": ["ada"]}, "anyone can take a nick"),
        ({"operators": ["ada!*@*"]}, "anyone can take a nick"),
        ({"operators": ["*!*@*.*"]}, "anyone can take a nick"),
        ({"channel": "#one,#two"}, "give one channel"),
        ({"nick": "two words"}, "must start with a letter"),
        ({"account": "crawler"}, "account needs password"),
        ({"host": "irc.example", "password": "secret", "tls": False}, "only with tls = True"),
    ],
)
def test_unsafe_settings_are_refused(corpus, settings, complaint):
    with pytest.raises(ConfigError, match=complaint):
        load(corpus.configure(Irc=settings).folder)


def test_what_is_missing_is_named(ngircd, corpus, monkeypatch):
    with pytest.raises(ConfigError, match="needs host and channel"):
        bot.run(load(corpus.configure().folder))
    configuration = load(corpus.configure(Irc=ngircd.section() | {"password": "${IRC_PASSWORD}"}).folder)
    monkeypatch.setenv("IRC_PASSWORD", "secret\rQUIT")
    with pytest.raises(ConfigError, match="a character that IRC cannot carry"):
        bot.run(configuration)
    monkeypatch.delitem(sys.modules, presence.__name__)
    monkeypatch.setitem(sys.modules, "irc.client", None)
    with pytest.raises(ConfigError, match=r"pip install 'newscrawl\[irc\]'"):
        bot.run(configuration)


def test_lines_keep_a_pace_and_operators_are_answered_first(monkeypatch):
    clock, outbox = [100.0], Outbox(seconds_per_line=2)
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    outbox.post("eve", [str(number) for number in range(50)], is_urgent=False)
    assert len(list(iter(outbox.take, None))) == BURST
    outbox.post("ada", ["Paused."], is_urgent=True)
    clock[0] += 2
    assert list(iter(outbox.take, None)) == ["ada: Paused."]
    clock[0] += 1000
    assert list(iter(outbox.take, None))[-1] == f"eve: and {51 - MOST_LINES} more lines"


def test_a_flood_of_questions_does_not_pile_up(corpus):
    listener = bot.Bot(load(corpus.configure(Irc={"seconds_per_line": 0}).folder))
    for _ in range(1000):
        listener.hear(Speaker("eve!e@h"), "!stop")
    assert len(list(iter(listener.outbox.take, None))) == MOST_LINES
