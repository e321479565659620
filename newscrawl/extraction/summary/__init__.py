"""An article's keywords and summary, from its own words and in any language."""

from newscrawl.extraction.summary.keywords import weighed_terms
from newscrawl.extraction.summary.sentences import summarise
from newscrawl.records import Article

__all__ = ["add_gist"]

MOST_KEYWORDS = 10
# News says what it is about early. A page the size of a book need not cost more than a long report.
LONGEST_READ = 50_000


def add_summary_and_keywords(article: Article, keywords: bool, summary: bool) -> None:
    """Fill the fields that are asked for, unless the article's source has."""
    if not (keywords or summary):
        return
    title, text = (article.title or "")[:LONGEST_READ], (article.maintext or "")[:LONGEST_READ]
    weights = weighed_terms(title, text, article.language)
    if keywords:
        article.keywords = article.keywords or list(weights)[:MOST_KEYWORDS]
    if summary:
        article.summary = article.summary or summarise(text, weights, article.language)
