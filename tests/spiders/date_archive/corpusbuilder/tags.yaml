common:
  article_begin_mark: "<doc>\n"
  article_end_mark: "</doc>\n"
  general_cleaning_rules:
    ads: "<aside>.*?</aside>"
    ads_repl: ""
    bold: "<b>(.*?)</b>"
    bold_repl: '*\1*'
news:
  html-title: {open: "<h1>", inside: ".*?", close: "</h1>"}
  html-lead: {open: '<p class="lead">', inside: ".*?", close: "</p>"}
  html-body: {open: '(?s)<div id="text">', inside: ".*?", close: "</div>"}
sport:
  html-title: {open: "<h1>", inside: ".*?", close: "</h1>"}
unused:
  html-title: {open: "<h3>", inside: ".*?", close: "</h3>"}
