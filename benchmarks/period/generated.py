"""Real Hugo and Pelican sites that hold the invented stories."""

import json
import mimetypes
import subprocess
from pathlib import Path

from benchmarks.period.serving import Reply, Site, from_pages, reply
from benchmarks.period.stories import Story

# Hugo comes without a theme. Its own templates give the feeds, the sitemap, the pager and the Open Graph tags.
HUGO_LAYOUTS = {
    "baseof": """<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{{ .Title }}</title>
{{ template "_internal/opengraph.html" . }}{{ with .OutputFormats.Get "rss" }}
<link rel="alternate" type="application/rss+xml" href="{{ .Permalink }}">{{ end }}</head>
<body><header><a href="/">{{ site.Title }}</a>
<nav>{{ range site.Sections }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>
{{ end }}<a href="/tags/">Tags</a> <a href="/about/">About</a></nav></header><main>{{ block "main" . }}{{ end }}</main>
</body></html>""",
    "list": """{{ define "main" }}<h1>{{ .Title }}</h1>
{{ range (.Paginate (cond .IsHome (where site.RegularPages "Section" "ne" "") .Pages)).Pages }}
<article><h2><a href="{{ .RelPermalink }}">{{ .Title }}</a></h2><time>{{ .Date.Format "January 2, 2006" }}</time>
<p>{{ .Description }}</p></article>{{ end }}{{ template "_internal/pagination.html" . }}{{ end }}""",
    "single": """{{ define "main" }}<article><h1>{{ .Title }}</h1>{{ if .Section }}
<time datetime="{{ .Date.Format "2006-01-02T15:04:05Z07:00" }}">{{ .Date.Format "January 2, 2006" }}</time>{{ end }}
{{ .Content }}<ul>{{ range .GetTerms "tags" }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a></li>{{ end }}</ul>
</article>{{ end }}""",
}


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def hugo_path(story: Story) -> str:
    return f"/{story.section.lower()}/{story.slug}/"


def build_hugo(site: Site, about: str, folder: Path) -> None:
    settings = {"baseURL": site.url, "title": "The Hugo Herald", "enableRobotsTXT": True}
    settings |= {"services": {"rss": {"limit": 20}}, "disableKinds": [] if site.has_whole_sitemap else ["sitemap"]}
    files = {f"layouts/_default/{name}.html": text for name, text in HUGO_LAYOUTS.items()}
    files |= {"config.json": json.dumps(settings), "content/about.md": f'{{"title": "About"}}\n\n{about}'}
    for story in site.stories:
        head = {"title": story.title, "date": story.published.isoformat(), "description": story.standfirst}
        text = "\n\n".join([json.dumps(head | {"tags": story.tags}), *story.paragraphs])
        files[f"content{hugo_path(story).rstrip('/')}.md"] = text
    write(folder, files)
    subprocess.run(["hugo", "--quiet"], cwd=folder, check=True)


def pelican_path(story: Story) -> str:
    return f"/{story.slug}.html"


def build_pelican(site: Site, about: str, folder: Path) -> None:
    """The default theme, with the settings that `pelican-quickstart` writes, and a feed of the latest 20."""
    settings = {"SITEURL": site.url.rstrip("/"), "SITENAME": "The Pelican Post", "TIMEZONE": "UTC"}
    settings |= {"DEFAULT_PAGINATION": 10, "FEED_MAX_ITEMS": 20, "SITEMAP": {"format": "xml"}}
    settings |= {"PLUGINS": ["pelican.plugins.sitemap"] if site.has_whole_sitemap else []}
    files = {"pelicanconf.py": "".join(f"{name} = {value!r}\n" for name, value in settings.items())}
    files["content/pages/about.rst"] = f"About\n#####\n\n{about}"
    for story in site.stories:
        head = {"date": story.published.isoformat(), "category": story.section, "tags": ", ".join(story.tags)}
        head |= {"author": story.author, "slug": story.slug, "summary": story.standfirst}
        fields = "\n".join(f":{name}: {value}" for name, value in head.items())
        title = f"{story.title}\n{'#' * len(story.title)}"
        files[f"content/{story.slug}.rst"] = "\n\n".join([title, fields, *story.paragraphs])
    write(folder, files)
    subprocess.run(
        ["pelican", "content", "--output", "public", "--fatal", "errors", "--quiet"],
        cwd=folder,
        check=True,
        stdout=subprocess.DEVNULL,
    )


def serve_files(site: Site, folder: Path) -> None:
    pages = {}
    for file in filter(Path.is_file, folder.rglob("*")):
        kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
        path = f"/{file.relative_to(folder)}"
        pages[path] = pages[path.removesuffix("index.html")] = Reply(file.read_bytes(), {"Content-Type": kind})
    site.answer = from_pages(pages, reply("<title>404 Not Found</title><h1>404 Not Found</h1>", status=404))


GENERATORS = {"hugo": (build_hugo, hugo_path), "pelican": (build_pelican, pelican_path)}
