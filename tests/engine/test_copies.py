"""The addresses of a site's AMP and print pages, which are learned and then left out."""

import pytest
from support.pages import article
from support.web import Answer

FORMS = {
    "a step after": "/news/{}/amp",
    "a step before": "/druck/news/{}",
    "a parameter": "/news/{}?vista=imprimir",
}


def publish(web, numbers, form, text=lambda number: number):
    for number in numbers:
        web[form.format(number)] = article(number, text=text(number))
    return [url for pair in zip(web.publish(numbers), map(form.format, numbers), strict=True) for url in pair]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_copies_are_no_longer_requested_once_their_form_is_known(web, corpus, form):
    listed = publish(web, range(100, 160), form)
    corpus.configure(web.with_sitemap(listed).url("/sitemap.xml")).run()
    assert corpus.paths() == listed[::2]
    web.seen.clear()
    later = publish(web, range(160, 170), form)
    web.with_sitemap(listed + later)
    corpus.run()
    assert corpus.paths() == (listed + later)[::2]
    assert not set(web.requested()) & set(later[1::2])
    assert f"its original is {web.url(later[0])}" in corpus.run("why", web.url(later[1])).out


def test_a_copy_is_fetched_after_all_if_its_original_is_unlisted_or_gone(web, corpus):
    listed = publish(web, range(100, 110), form := FORMS["a step after"])
    corpus.configure(web.with_sitemap(listed).url("/sitemap.xml")).run()
    _, unlisted, gone, of_gone = publish(web, [110, 111], form)
    web[gone] = Answer(status=410)
    web.with_sitemap([*listed, unlisted, of_gone, gone])
    corpus.run()
    assert {unlisted, of_gone} < set(corpus.paths())


@pytest.mark.parametrize("form", ["/english/news/{}", "/en/news/{}"])
def test_translations_are_no_copies_though_some_are_not_translated(web, corpus, form):
    listed = publish(web, range(100, 140), form, text=lambda number: number if number % 2 else f"english {number}")
    corpus.configure(web.with_sitemap(listed).url("/sitemap.xml")).run()
    assert {form.format(number) for number in range(100, 140, 2)} < set(corpus.paths())
