"444":
  archive_url_format: "https://gazette.example/#year/#month/#day?p=#pagenum"
  date_first_article: 2010-01-01
  archive_page_urls_by_date: true
  archive_page_urls_by_id: false
  go_reverse_in_archive: true
  next_url_by_regex: false
  next_url_by_pagenum: true
  min_pagenum: 2
  max_pagenum: 4
  new_article_url_threshold: null
  ignore_archive_cache: false
  tags_keys:
    "/sport/": sport
    "/hirek/": news
  article_date_formatting: "%Y. %d. %m."
  before_article_url: '<h2><a class="story" href="'
  article_url_format: '/(hirek|sport|video)/[^"]+'
  after_article_url: '"'
  before_article_url_repl: "https://gazette.example"
  after_article_url_repl: ""
  before_next_page_url: ""
  next_page_url_format: ""
  after_next_page_url: ""
  before_next_page_url_repl: ""
  after_next_page_url_repl: ""
  before_article_date: "(?s)<span class=\"kelt\">\n"
  article_date_format: ".*?"
  after_article_date: "</span>"
  before_article_date_repl: ""
  after_article_date_repl: ""
herald:
  archive_url_format: "https://herald.example/all"
  archive_page_urls_by_date: false
  archive_page_urls_by_id: true
  next_url_by_regex: true
  next_url_by_pagenum: true
  min_pagenum: 1
  tags_keys: null
  before_next_page_url: '<a rel="next" href="'
  next_page_url_format: '[^"]+'
  after_next_page_url: '"'
