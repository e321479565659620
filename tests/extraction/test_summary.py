"""Keywords and summaries."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.pages import article

from newscrawl import Article, from_html
from newscrawl.extraction.summary import add_summary_and_keywords
from newscrawl.extraction.summary.terms import folded

FERRY = """\
A new ferry will link Port Ellis with the islands from May, the harbour board said on Monday.
It was raining, and some of those who had come were not able to find a place to sit down.
Dr. Amy Okafor, who chairs the harbour board, said that the ferry would carry 400 passengers.
There were sandwiches afterwards, although they were gone before most people had noticed them.
Islanders have asked for a ferry since the old one left Port Ellis. Amy Okafor promised low fares.
The weather is expected to be rather better by the end of the week, according to the forecast."""

# A language, a title, a text, a word that it is about, and a function word that it is full of.
STORIES = [
    ("de", "Neue Fähre", "Die Fähre fährt ab Mai. Die Stadt hat die Fähre bezahlt. Die Insel feiert.", "fähre", "die"),
    ("fr", "Un bac", "L'usine ferme. La ville a racheté l'usine. La vente de l'usine est signée.", "usine", "la"),
    ("ru", "Новый паром", "В мае паром выйдет в море. Город купил паром в кредит. Жители рады.", "паром", "в"),
    ("tr", "İzmir'e vapur", "Vapur ve iskele hazır. Yeni vapur ve kaptan geldi. Halk ve esnaf mutlu.", "vapur", "ve"),
    ("ar", "عبارة جديدة", "وصلت السفينة في مايو. تعمل السفينة في الميناء. فرح السكان في الجزيرة.", "السفينة", "في"),
    ("hi", "नई नौका", "नौका मई में चलेगी। शहर में नौका आई है। द्वीप में लोग खुश हैं।", "नौका", "में"),
    (
        "ko",
        "새 여객선",
        "여객선이 오월에 출항한다. 시는 여객선을 구입했다. 그리고 주민은 기뻐했다.",
        "여객선",
        "그리고",
    ),
    ("zh", "新渡轮五月启航", "市政府购买的渡轮将于五月启航。岛上的居民欢迎渡轮。渡轮的票价很低。", "渡轮", "的"),
    ("ja", "連絡船が就航", "新しい連絡船が五月に就航する。市は連絡船を購入した。島民は喜んでいる。", "連絡船", "が"),
    ("th", "รัฐบาลซื้อเรือ", "วันนี้รัฐบาลประกาศแผนใหม่ และชาวเกาะขอบคุณรัฐบาล และปีหน้ารัฐบาลจะสร้างท่า", "รัฐบาล", "และ"),
    ("lo", "ລັດຖະບານຊື້ເຮືອ", "ມື້ນີ້ລັດຖະບານປະກາດແຜນໃໝ່ ແລະຊາວບ້ານຂອບໃຈລັດຖະບານ ປີໜ້າລັດຖະບານຈະສ້າງທ່າ", "ລັດຖະບານ", "ແລະ"),
    ("km", "រដ្ឋាភិបាលទិញទូក", "ថ្ងៃនេះរដ្ឋាភិបាលប្រកាសផែនការ។ ប្រជាជនអរគុណរដ្ឋាភិបាល។", "រដ្ឋាភិបាល", "នេះ"),
    ("my", "အစိုးရ သင်္ဘောဝယ်", "ယနေ့အစိုးရကကြေညာသည်။ ပြည်သူများသည်အစိုးရကိုကျေးဇူးတင်သည်။", "အစိုးရ", "သည်"),
    ("bo", "སློབ་གྲྭ་གསར་པ།", "དེ་རིང་སློབ་གྲྭ་སྒོ་ཕྱེས། ཕྲུ་གུ་ཚོ་སློབ་གྲྭ་ལ་ཕྱིན།", "སློབ་གྲྭ", "ལ"),
    # These have no list of function words.
    (
        "cy",
        "Fferi newydd",
        "Mae y fferi yn barod. Bydd y fferi yn hwylio yn y bore. Mae y dref yn hapus.",
        "fferi",
        "yn",
    ),
    ("is", "Ný ferja", "Ný ferja er á leið í höfn. Þessi ferja er stór og hún er á áætlun.", "ferja", "er"),
    (
        "ka",
        "ახალი ბორანი",
        "ბორანი და გემი მოვიდა. ქალაქმა ბორანი და ნავი იყიდა. ხალხი და მერი ხარობს.",
        "ბორანი",
        "და",
    ),
]


def gist(title, text, language):
    story = Article(title=title, maintext=text, language=language)
    add_summary_and_keywords(story, keywords=True, summary=True)
    return story


def test_keywords_are_the_subject_and_its_names():
    keywords = gist("Islands to get a ferry", FERRY, "en").keywords
    assert keywords[0] == "ferry"
    assert {"port ellis", "amy okafor", "harbour board"} <= set(keywords)
    assert not {"the", "said", "monday", "ellis", "islanders"} & set(keywords)
    assert len(keywords) == 10


def test_the_summary_is_the_sentences_on_the_subject_in_their_order():
    lines = FERRY.splitlines()
    summary = gist("Islands to get a ferry", FERRY, "en").summary.splitlines()
    assert summary == [lines[0], lines[2], "Islanders have asked for a ferry since the old one left Port Ellis."]


@pytest.mark.parametrize(("language", "title", "text", "subject", "grammar"), STORIES, ids=[s[0] for s in STORIES])
def test_every_kind_of_script_has_keywords_and_a_summary(language, title, text, subject, grammar):
    story = gist(title, text, language)
    assert story.keywords[0] == subject
    assert grammar not in story.keywords[:3]
    assert subject in story.summary.lower()
    assert all(sentence in text for sentence in story.summary.splitlines())


@pytest.mark.parametrize(("language", "mark"), [("zh", "。"), ("hi", "। "), ("ur", "۔ "), ("am", "። "), ("hy", ": ")])
def test_sentences_end_at_their_script_s_own_mark(language, mark):
    text = "".join(f"{'Ա' * 30}{number}Ա{mark}" for number in range(9))
    assert [line.count(mark.strip()) for line in gist("", text, language).summary.splitlines()] == [1, 1, 1]


def test_a_text_without_sentences_gives_a_short_summary():
    assert len(gist("", "ferry harbour " * 50_000, "en").summary) <= 501


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text(), st.text(), st.sampled_from([None, "en", "zh", "th", "ko", "xx"]))
def test_any_text_gives_only_its_own_sentences_and_words(title, noise, language):
    text = f"{noise}\n{FERRY}"
    story = gist(title, text, language)
    lines = story.summary.split("\n")
    assert len(lines) == 3
    assert all(line and line in text for line in lines)
    assert 0 < len(set(story.keywords)) == len(story.keywords) <= 10
    assert all(word in folded(f"{title} {text}") for keyword in story.keywords for word in keyword.split())


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text(), st.text(), st.sampled_from([None, "en", "zh", "th", "ko", "xx"]))
def test_only_a_blank_text_has_no_summary(title, text, language):
    summary = gist(title, text, language).summary
    assert bool(summary) == bool(text.strip())
    assert all(line in text for line in (summary or "").splitlines())


def test_each_is_filled_only_on_request():
    plain, keyed, summed = (from_html(article(1), **asked) for asked in ({}, {"keywords": True}, {"summary": True}))
    assert [(bool(each.keywords), bool(each.summary)) for each in (plain, keyed, summed)] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def test_the_settings_reach_reextract_and_crawls(web, corpus):
    feed = web.with_feed(web.publish([1]))
    corpus.configure(feed).run("crawl")
    assert [(each["keywords"], each["summary"]) for each in corpus.articles()] == [([], None)]
    corpus.configure(feed, ArticleMasterExtractor={"keywords": True, "summary": True}).run("reextract")
    web.with_feed(web.publish([1, 2]))
    corpus.run("crawl")
    expected = [from_html(article(number), keywords=True, summary=True) for number in (1, 2)]
    stored = [(each["keywords"], each["summary"]) for each in corpus.articles()]
    assert stored == [(each.keywords, each.summary) for each in expected]
