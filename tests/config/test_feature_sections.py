"""The sections of `config.cfg` that live with their features."""

import subprocess
import sys

import pytest

from newscrawl.config.folder import load
from newscrawl.errors import ConfigError
from newscrawl.registry import FEATURE_SECTIONS
from newscrawl.storage.redis import RedisSection
from newscrawl.videos.section import VideoSection

HEAVY = {"celery", "elasticsearch", "flask", "httpx", "irc", "psycopg", "pymysql", "redis", "scrapy", "sqlalchemy"}


def loaded(folder, text):
    (folder / "config.cfg").write_text(text)
    return load(folder).settings


def test_a_section_is_read_by_its_model_and_has_its_defaults_when_left_out(tmp_path):
    settings = loaded(tmp_path, "[redis]\nPort = 7000\nsocket_timeout = 5")
    assert (settings.section(RedisSection).port, settings.section(RedisSection).socket_timeout) == (7000, 5)
    assert settings.section(VideoSection) == VideoSection()


def test_the_mistakes_in_all_sections_are_reported_at_once_though_no_feature_is_used(tmp_path):
    with pytest.raises(ConfigError) as raised:
        loaded(tmp_path, "[Crawler]\nworkers = 0\n[mysql]\nport = x\n[CcNews]\nretrys = 1")
    assert [line.partition("config.cfg: ")[2] for line in str(raised.value).splitlines()] == [
        "[Crawler] workers: must be greater than or equal to 1",
        "[MySQL] port: expected a whole number",
        "[CcNews]: unknown key 'retrys'; did you mean 'retries'?",
    ]


def test_reading_every_section_imports_no_client_library(tmp_path):
    (tmp_path / "config.cfg").write_text("".join(f"[{name}]\n" for name in FEATURE_SECTIONS))
    program = "import pathlib, sys; from newscrawl.config.folder import load; load(pathlib.Path()); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split()
    assert "newscrawl.storage.redis" in modules
    assert HEAVY.isdisjoint(modules)
