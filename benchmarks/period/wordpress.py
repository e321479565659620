"""A real WordPress that holds the invented stories. One database serves each of its hosts."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.period.generated import write
from benchmarks.period.serving import running
from benchmarks.period.stories import Story

SOURCE = Path("/usr/share/wordpress")
PORT = 8082
DATABASE_PORT = 3306
CONFIG = """<?php
define('DB_NAME', 'wordpress'); define('DB_USER', 'root'); define('DB_PASSWORD', ''); define('DB_HOST', '127.0.0.1');
define('DB_CHARSET', 'utf8mb4'); $table_prefix = 'wp_';
define('WP_HOME', 'http://' . $_SERVER['HTTP_HOST']); define('WP_SITEURL', WP_HOME);
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('DISABLE_WP_CRON', true); define('WP_HTTP_BLOCK_EXTERNAL', true); define('AUTOMATIC_UPDATER_DISABLED', true);
require ABSPATH . 'wp-settings.php';
"""
PLUGIN = """<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'No requests leave this site.'));
add_filter('pre_wp_mail', '__return_false');
add_filter('pre_option_show_avatars', '__return_zero');
if (str_contains(WP_HOME, 'no-')) add_filter('wp_sitemaps_enabled', '__return_false');
if (str_contains(WP_HOME, 'no-api'))
    add_filter('rest_authentication_errors', fn() => new WP_Error('rest_disabled', 'Log in first.', ['status' => 401]));
"""
# What a web server's rewrite rules do.
ROUTER = """<?php
if (is_file(__DIR__ . parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH))) return false;
$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
unset($_SERVER['PATH_INFO']);
require __DIR__ . '/index.php';
"""
INSTALL = """<?php
$_SERVER['HTTP_HOST'] = 'wordpress.example';
(new mysqli('127.0.0.1', 'root'))->query('CREATE DATABASE wordpress');
define('WP_INSTALLING', true);
require 'www/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
require_once ABSPATH . 'wp-admin/includes/taxonomy.php';
$given = json_decode(stream_get_contents(STDIN), true);
wp_install('The WordPress Weekly', 'editor', 'editor@wordpress.example', true);
update_option('gmt_offset', $given['offset']);
update_option('default_pingback_flag', 0);
wp_delete_post(1, true);
wp_update_post(['ID' => 2, 'post_title' => 'About', 'post_name' => 'about', 'post_content' => $given['about']]);
$wp_rewrite->set_permalink_structure($given['permalinks']);
create_initial_taxonomies();
foreach ($given['posts'] as $post) {
    $login = sanitize_title($post['author']);
    $user = ['user_login' => $login, 'user_pass' => wp_generate_password(), 'display_name' => $post['author']];
    $post['post_author'] = username_exists($login) ?: wp_insert_user($user + ['role' => 'author']);
    $post['post_category'] = [wp_create_category($post['section'])];
    wp_insert_post($post + ['post_status' => 'publish']);
}
stick_post($given['sticky']);
delete_option('rewrite_rules');
"""
PERMALINKS = {
    "/%year%/%monthnum%/%day%/%postname%/": "/{0.published:%Y/%m/%d}/{0.slug}/",
    "/%postname%/": "/{0.slug}/",
    "/archives/%post_id%": "/archives/{0.number}",
}


@contextmanager
def _database(folder: Path) -> Iterator[None]:
    options = [f"--datadir={folder}/data", "--socket=socket", "--bind-address=127.0.0.1", f"--port={DATABASE_PORT}"]
    command = ["mariadbd", "--no-defaults", "--user=root", "--skip-grant-tables", "--innodb-flush-log-at-trx-commit=0"]
    with running(command + options, DATABASE_PORT, folder / "database.log"):
        yield


def build(stories: list[Story], permalinks: str, about: str, folder: Path) -> None:
    # Debian links some files to other packages, and its configuration file reads from /etc.
    subprocess.run(["cp", "-rL", SOURCE, folder / "www"], check=True)
    files = {"wp-config.php": CONFIG, "router.php": ROUTER, "wp-content/mu-plugins/benchmark.php": PLUGIN}
    write(folder / "www", files)
    (folder / "install.php").write_text(INSTALL)
    command = ["mariadb-install-db", "--no-defaults", "--user=root", f"--datadir={folder}/data"]
    subprocess.run([*command, "--innodb-log-file-size=8M"], check=True, capture_output=True)
    posts = [
        {
            "import_id": story.number,
            "post_title": story.title,
            "post_name": story.slug,
            "post_date": f"{story.published:%Y-%m-%d %H:%M:%S}",
            "post_excerpt": story.standfirst,
            "post_content": "\n\n".join(story.paragraphs),
            "tags_input": story.tags,
            "author": story.author,
            "section": story.section,
        }
        for story in reversed(stories)
    ]
    given = {"posts": posts, "permalinks": permalinks, "about": about, "sticky": stories[400].number}
    given["offset"] = stories[0].published.utcoffset().total_seconds() / 3600
    with _database(folder):
        subprocess.run(["php", "install.php"], input=json.dumps(given), text=True, cwd=folder, check=True)


@contextmanager
def serving(built: Path, folder: Path) -> Iterator[None]:
    """Serves a copy of the database, so that runs which share a cache do not meet."""
    folder.mkdir()
    subprocess.run(["cp", "-r", built / "data", folder], check=True)
    command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{PORT}", "router.php"]
    with _database(folder), running(command, PORT, folder / "php.log", cwd=built / "www"):
        yield
