SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.abandoned (
    path_key bigint NOT NULL,
    path text NOT NULL,
    key bigint NOT NULL,
    version integer NOT NULL,
    worker character varying(64) NOT NULL
);
CREATE TABLE public.articles (
    id bigint NOT NULL,
    key bigint NOT NULL,
    version integer NOT NULL,
    standing character varying(64) NOT NULL,
    site_id bigint NOT NULL,
    url_key bigint NOT NULL,
    copy_key bigint NOT NULL,
    path_key bigint NOT NULL,
    path text NOT NULL,
    encoding character varying(64),
    content_hash character varying(64) NOT NULL,
    stored_at double precision NOT NULL,
    serial bigint,
    writer bigint,
    date_publish timestamp without time zone,
    date_publish_utc character varying(64),
    language character varying(64),
    paywalled boolean NOT NULL,
    record text NOT NULL
);
CREATE SEQUENCE public.articles_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.articles_id_seq OWNED BY public.articles.id;
CREATE TABLE public.commands (
    id bigint NOT NULL,
    recipient character varying(64) NOT NULL,
    verb character varying(64) NOT NULL,
    sites json NOT NULL,
    sender text NOT NULL,
    sent_at double precision NOT NULL,
    is_taken boolean NOT NULL,
    answer json
);
CREATE SEQUENCE public.commands_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.commands_id_seq OWNED BY public.commands.id;
CREATE TABLE public.host_leases (
    host character varying(300) NOT NULL,
    member bigint NOT NULL,
    successor bigint
);
CREATE TABLE public.jobs (
    id bigint NOT NULL,
    label text NOT NULL,
    task text NOT NULL,
    report text,
    member bigint,
    is_recalled boolean NOT NULL,
    is_finished boolean NOT NULL
);
CREATE SEQUENCE public.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.jobs_id_seq OWNED BY public.jobs.id;
CREATE TABLE public.links (
    id bigint NOT NULL,
    site_id bigint NOT NULL,
    key bigint NOT NULL,
    url text NOT NULL,
    origin character varying(64) NOT NULL,
    found_on text,
    found_at double precision NOT NULL,
    title text,
    published text,
    modified text,
    details text,
    depth integer NOT NULL,
    "position" bigint NOT NULL,
    fate character varying(64) NOT NULL,
    reason character varying(64),
    detail text,
    visited_at double precision,
    retry_at double precision,
    attempts integer DEFAULT 0 NOT NULL,
    futile_visits integer DEFAULT 0 NOT NULL,
    page_date text,
    article_key bigint
);
CREATE SEQUENCE public.links_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.links_id_seq OWNED BY public.links.id;
CREATE TABLE public.members (
    id bigint NOT NULL,
    name character varying(64) NOT NULL,
    home text NOT NULL,
    token character varying(64) NOT NULL,
    places integer NOT NULL,
    expires double precision NOT NULL
);
CREATE SEQUENCE public.members_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.members_id_seq OWNED BY public.members.id;
CREATE TABLE public.newscrawl_ledger (
    version integer NOT NULL,
    identity character varying(64) NOT NULL
);
CREATE TABLE public.orders (
    key bigint NOT NULL,
    kind character varying(64) NOT NULL,
    site text NOT NULL,
    since double precision NOT NULL,
    sender text NOT NULL
);
CREATE TABLE public.pauses (
    host character varying(300) NOT NULL,
    until double precision NOT NULL
);
CREATE TABLE public.refills (
    store character varying(64) NOT NULL
);
CREATE TABLE public.sites (
    id bigint NOT NULL,
    key bigint NOT NULL,
    name text NOT NULL,
    digests json NOT NULL,
    crawler text,
    unfinished_since double precision,
    last_run double precision,
    last_success double precision,
    last_error text,
    failures integer NOT NULL,
    pace double precision NOT NULL,
    run_interval double precision,
    next_run double precision
);
CREATE SEQUENCE public.sites_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sites_id_seq OWNED BY public.sites.id;
CREATE TABLE public.sources (
    site_id bigint NOT NULL,
    key bigint NOT NULL,
    record text NOT NULL
);
ALTER TABLE ONLY public.articles ALTER COLUMN id SET DEFAULT nextval('public.articles_id_seq'::regclass);
ALTER TABLE ONLY public.commands ALTER COLUMN id SET DEFAULT nextval('public.commands_id_seq'::regclass);
ALTER TABLE ONLY public.jobs ALTER COLUMN id SET DEFAULT nextval('public.jobs_id_seq'::regclass);
ALTER TABLE ONLY public.links ALTER COLUMN id SET DEFAULT nextval('public.links_id_seq'::regclass);
ALTER TABLE ONLY public.members ALTER COLUMN id SET DEFAULT nextval('public.members_id_seq'::regclass);
ALTER TABLE ONLY public.sites ALTER COLUMN id SET DEFAULT nextval('public.sites_id_seq'::regclass);
INSERT INTO public.articles VALUES (1, 3998685546875922399, 1, 'current', 1, 3998685546875922399, 3389341498539312090, 1293440970665337679, 'data/2027/01/04/127.0.0.77_28417/news_1_1799085409.html', NULL, 'a42015f6d2f6f00b2540541c571e55b4df9e6446b0209b14f3a58176ad2fae7c', 1799085409.339219, 1, NULL, '2024-03-05 09:00:00', '2024-03-05 08:00:00', 'en', false, '{"authors":["Ada Quill"],"date_download":"2027-01-04 17:56:49","date_modify":"2027-01-04 17:56:49","date_publish":"2024-03-05 09:00:00","description":null,"filename":"news_1_1799085409.html","image_url":"http://127.0.0.77:28417/quay.jpg","language":"en","localpath":"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_1_1799085409.html","title":"Harbour report number 1 is out","title_page":"Harbour report number 1 is out | Gazette","title_rss":"Feed title","source_domain":"127.0.0.77","maintext":"Local traders argued against the new ferry for the second time this year. The harbour board questioned a plan for the old mill despite the cost. The mayor announced a plan for the old mill despite the cost.\nThe harbour board paid for repairs to the sea wall at a meeting in the town hall. The harbour board questioned a plan for the old mill at a meeting in the town hall. The harbour board welcomed the school budget for the second time this year.\nThe harbour board approved a night bus at a meeting in the town hall. The council welcomed the school budget at a meeting in the town hall. Local traders announced the new ferry after a long debate.\nThe council approved a night bus after a long debate. Engineers inspected a night bus despite the cost. Local traders paid for repairs to the sea wall despite the cost.\nGrüße aus 北京\nFerries run on Monday\nBuses do not\nPost Views: 17","url":"http://127.0.0.77:28417/news/1","date_source":"meta","date_precision":"second","canonical_url":null,"version":1,"paywalled":false,"section":null,"tags":[],"site":"Gazette","is_article":true,"table_name":null,"wikidata":null,"summary":null,"keywords":[],"categories":[],"attachments":[],"links":[],"extras":{},"date_publish_utc":"2024-03-05 08:00:00","content_hash":"a42015f6d2f6f00b2540541c571e55b4df9e6446b0209b14f3a58176ad2fae7c"}');
INSERT INTO public.articles VALUES (2, 3217331577785391342, 1, 'archived', 1, 3217331577785391342, 7410850925180742499, -5286993056623963077, 'data/2027/01/04/127.0.0.77_28417/news_2_1799085409.html', NULL, '39924a228dc2aa0456b3575cb42f7e4a5a039f376d3c297d81e74729cdfc0d1a', 1799085409.3392603, 2, NULL, '2024-03-05 09:00:00', '2024-03-05 08:00:00', 'en', false, '{"authors":[],"date_download":"2027-01-04 17:56:49","date_modify":"2027-01-04 17:56:49","date_publish":"2024-03-05 09:00:00","description":null,"filename":"news_2_1799085409.html","image_url":null,"language":"en","localpath":"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_2_1799085409.html","title":"Harbour report number 2 is out","title_page":"Harbour report number 2 is out | Gazette","title_rss":"Feed title","source_domain":"127.0.0.77","maintext":"Residents paid for a plan for the old mill despite the cost. Residents announced a night bus after a long debate. Engineers delayed a plan for the old mill after a long debate.\nThe mayor questioned a plan for the old mill at a meeting in the town hall. Local traders delayed a plan for the old mill for the second time this year. Residents delayed the school budget despite the cost.\nA spokeswoman delayed a plan for the old mill despite the cost. The mayor welcomed the new ferry for the second time this year. The council delayed a night bus at a meeting in the town hall.\nEngineers argued against repairs to the sea wall after a long debate. The harbour board questioned the school budget for the second time this year. The mayor questioned the new ferry for the second time this year.","url":"http://127.0.0.77:28417/news/2","date_source":"meta","date_precision":"second","canonical_url":null,"version":1,"paywalled":false,"section":null,"tags":[],"site":"Gazette","is_article":true,"table_name":null,"wikidata":null,"summary":null,"keywords":[],"categories":[],"attachments":[],"links":[],"extras":{},"date_publish_utc":"2024-03-05 08:00:00","content_hash":"39924a228dc2aa0456b3575cb42f7e4a5a039f376d3c297d81e74729cdfc0d1a"}');
INSERT INTO public.articles VALUES (3, 3217331577785391342, 2, 'current', 1, 3217331577785391342, 7410850925180742499, 906252643040722752, 'data/2027/01/04/127.0.0.77_28417/news_2_1799085413.html', NULL, 'a70996caa3a2c4086f3d8574eefee65e9d1a38a2e9bdbcd0c40c0495416d1a62', 1799085413.4375527, 2, NULL, '2024-03-05 09:00:00', '2024-03-05 08:00:00', 'en', false, '{"authors":[],"date_download":"2027-01-04 17:56:53","date_modify":"2027-01-04 17:56:53","date_publish":"2024-03-05 09:00:00","description":null,"filename":"news_2_1799085413.html","image_url":null,"language":"en","localpath":"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_2_1799085413.html","title":"Harbour report number 2 is out","title_page":"Harbour report number 2 is out | Gazette","title_rss":"Feed title","source_domain":"127.0.0.77","maintext":"Residents paid for a plan for the old mill despite the cost. Residents announced a night bus after a long debate. Engineers delayed a plan for the old mill after a long debate.\nThe mayor questioned a plan for the old mill at a meeting in the town hall. Local traders delayed a plan for the old mill for the second time this year. Residents delayed the school budget despite the cost.\nA spokeswoman delayed a plan for the old mill despite the cost. The mayor welcomed the new ferry for the second time this year. The council delayed a night bus at a meeting in the town hall.\nEngineers argued against repairs to the sea wall after a long debate. The harbour board questioned the school budget for the second time this year. The mayor questioned the new ferry for the second time this year.\nThe board later withdrew its objection.","url":"http://127.0.0.77:28417/news/2","date_source":"meta","date_precision":"second","canonical_url":null,"version":2,"paywalled":false,"section":null,"tags":[],"site":"Gazette","is_article":true,"table_name":null,"wikidata":null,"summary":null,"keywords":[],"categories":[],"attachments":[],"links":[],"extras":{},"date_publish_utc":"2024-03-05 08:00:00","content_hash":"a70996caa3a2c4086f3d8574eefee65e9d1a38a2e9bdbcd0c40c0495416d1a62"}');
INSERT INTO public.articles VALUES (4, -7886146300058661657, 1, 'current', 2, -7886146300058661657, 515203079159866140, 8953883894927001627, 'data/2027/01/04/127.0.0.77_28417/news_3_1709719200.html', NULL, 'a4c4a1aacb78a80553ecb510a4ea399c80ffd251fe7f8fe9a2401a0dbc9bf04b', 1799085416.32176, 3, NULL, '2024-03-05 09:00:00', '2024-03-05 08:00:00', 'en', false, '{"authors":[],"date_download":"2024-03-06 10:00:00","date_modify":"2024-03-06 10:00:00","date_publish":"2024-03-05 09:00:00","description":null,"filename":"news_3_1709719200.html","image_url":null,"language":"en","localpath":"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_3_1709719200.html","title":"Harbour report number 3 is out","title_page":"Harbour report number 3 is out | Gazette","title_rss":null,"source_domain":"127.0.0.77","maintext":"The council delayed repairs to the sea wall despite the cost. Engineers approved the new ferry at a meeting in the town hall. The council delayed a night bus despite the cost.\nResidents argued against a night bus for the second time this year. The harbour board delayed a plan for the old mill at a meeting in the town hall. Local traders paid for repairs to the sea wall despite the cost.\nThe mayor argued against a plan for the old mill despite the cost. Residents argued against a plan for the old mill despite the cost. Local traders welcomed a plan for the old mill after a long debate.\nResidents paid for a night bus despite the cost. The council welcomed a plan for the old mill for the second time this year. Local traders announced the new ferry after a long debate.","url":"http://127.0.0.77:28417/news/3","date_source":"meta","date_precision":"second","canonical_url":null,"version":1,"paywalled":false,"section":null,"tags":[],"site":"Gazette","is_article":true,"table_name":null,"wikidata":null,"summary":null,"keywords":[],"categories":[],"attachments":[],"links":[],"extras":{},"date_publish_utc":"2024-03-05 08:00:00","content_hash":"a4c4a1aacb78a80553ecb510a4ea399c80ffd251fe7f8fe9a2401a0dbc9bf04b"}');
INSERT INTO public.articles VALUES (5, -193532343398560747, 1, 'current', 3, -193532343398560747, 8243457240720353258, 4492117489139297610, 'data/2027/01/04/wire.test/news_7_1709719200.html', NULL, '4de66e413d531faa626847622c95ce2875c1686190885ccdf7b830d95827cccc', 1799085416.3219185, 3, NULL, '2024-03-05 09:00:00', '2024-03-05 08:00:00', 'en', false, '{"authors":[],"date_download":"2024-03-06 10:00:00","date_modify":"2024-03-06 10:00:00","date_publish":"2024-03-05 09:00:00","description":null,"filename":"news_7_1709719200.html","image_url":null,"language":"en","localpath":"/tmp/gazette/corpus/data/2027/01/04/wire.test/news_7_1709719200.html","title":"Harbour report number 7 is out","title_page":"Harbour report number 7 is out | Gazette","title_rss":null,"source_domain":"wire.test","maintext":"Engineers paid for a night bus after a long debate. A spokeswoman questioned a night bus after a long debate. A spokeswoman approved repairs to the sea wall despite the cost.\nResidents announced repairs to the sea wall after a long debate. Engineers delayed a plan for the old mill for the second time this year. The mayor inspected repairs to the sea wall at a meeting in the town hall.\nLocal traders questioned a plan for the old mill for the second time this year. The harbour board approved a night bus for the second time this year. The mayor paid for a plan for the old mill despite the cost.\nThe harbour board welcomed repairs to the sea wall despite the cost. The harbour board paid for the school budget at a meeting in the town hall. Engineers argued against a night bus despite the cost.","url":"https://wire.test/news/7","date_source":"meta","date_precision":"second","canonical_url":null,"version":1,"paywalled":false,"section":null,"tags":[],"site":"wire.test","is_article":true,"table_name":null,"wikidata":null,"summary":null,"keywords":[],"categories":[],"attachments":[],"links":[],"extras":{},"date_publish_utc":"2024-03-05 08:00:00","content_hash":"4de66e413d531faa626847622c95ce2875c1686190885ccdf7b830d95827cccc"}');
INSERT INTO public.articles VALUES (6, -1165946244231213588, 1, 'current', 1, -1165946244231213588, 7628286917803736044, -7672423643560469383, 'data/2027/01/04/127.0.0.77_28417/news_4_1799085420.html', NULL, '58676349c9a608da0ad77393388dbb29a4772269cf6254397de12f45729e4989', 1799085420.4108167, 4, NULL, '2024-03-05 09:00:00', '2024-03-05 08:00:00', 'en', false, '{"authors":[],"date_download":"2027-01-04 17:57:00","date_modify":"2027-01-04 17:57:00","date_publish":"2024-03-05 09:00:00","description":null,"filename":"news_4_1799085420.html","image_url":null,"language":"en","localpath":"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_4_1799085420.html","title":"Harbour report number 4 is out","title_page":"Harbour report number 4 is out | Gazette","title_rss":"Feed title","source_domain":"127.0.0.77","maintext":"The harbour board questioned a plan for the old mill after a long debate. The council delayed a plan for the old mill at a meeting in the town hall. The mayor delayed a night bus at a meeting in the town hall.\nThe harbour board approved repairs to the sea wall at a meeting in the town hall. Residents questioned a plan for the old mill for the second time this year. A spokeswoman inspected the school budget despite the cost.\nLocal traders approved the school budget at a meeting in the town hall. The mayor welcomed repairs to the sea wall at a meeting in the town hall. Local traders questioned a plan for the old mill despite the cost.\nEngineers argued against the school budget at a meeting in the town hall. Engineers inspected the school budget for the second time this year. A spokeswoman approved repairs to the sea wall despite the cost.","url":"http://127.0.0.77:28417/news/4","date_source":"meta","date_precision":"second","canonical_url":null,"version":1,"paywalled":false,"section":null,"tags":[],"site":"Gazette","is_article":true,"table_name":null,"wikidata":null,"summary":null,"keywords":[],"categories":[],"attachments":[],"links":[],"extras":{},"date_publish_utc":"2024-03-05 08:00:00","content_hash":"58676349c9a608da0ad77393388dbb29a4772269cf6254397de12f45729e4989"}');
INSERT INTO public.links VALUES (1, 1, 3998685546875922399, 'http://127.0.0.77:28417/news/1', 'feed', 'http://127.0.0.77:28417/feed', 1799085409.0281441, 'Feed title', NULL, NULL, NULL, 0, -1799085412, 'stored', NULL, NULL, 1799085413.4625924, NULL, 0, 1, NULL, 3998685546875922399);
INSERT INTO public.links VALUES (2, 1, 3217331577785391342, 'http://127.0.0.77:28417/news/2', 'feed', 'http://127.0.0.77:28417/feed', 1799085409.0281441, 'Feed title', NULL, NULL, NULL, 0, -1799085412, 'stored', NULL, NULL, 1799085413.6371622, NULL, 0, 0, NULL, 3217331577785391342);
INSERT INTO public.links VALUES (3, 2, -7886146300058661657, 'http://127.0.0.77:28417/news/3', 'archive', 'archive.warc.gz', 1799085416.2899945, NULL, NULL, NULL, NULL, 0, 0, 'stored', NULL, NULL, 1709719200, NULL, 0, 0, NULL, -7886146300058661657);
INSERT INTO public.links VALUES (4, 2, -6893894769428759293, 'http://127.0.0.77:28417/news/8', 'archive', 'archive.warc.gz', 1799085416.2899945, NULL, NULL, NULL, NULL, 0, 0, 'failed', 'HTTP error', '500 Internal Server Error', 1709719200, NULL, 0, 1, NULL, NULL);
INSERT INTO public.links VALUES (5, 3, -193532343398560747, 'https://wire.test/news/7', 'archive', 'archive.warc.gz', 1799085416.2899945, NULL, NULL, NULL, NULL, 0, 0, 'stored', NULL, NULL, 1709719200, NULL, 0, 0, NULL, -193532343398560747);
INSERT INTO public.links VALUES (6, 1, -1165946244231213588, 'http://127.0.0.77:28417/news/4', 'feed', 'http://127.0.0.77:28417/feed', 1799085420.1166866, 'Feed title', NULL, NULL, NULL, 0, -1799085420, 'stored', NULL, NULL, 1799085420.5638235, NULL, 0, 0, NULL, -1165946244231213588);
INSERT INTO public.links VALUES (7, 1, 7636165746539267062, 'http://127.0.0.77:28417/news/5', 'feed', 'http://127.0.0.77:28417/feed', 1799085420.1166866, 'Feed title', NULL, NULL, NULL, 0, -1799085420, 'queued', NULL, NULL, NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public.links VALUES (8, 1, 6401264027891220025, 'http://127.0.0.77:28417/news/6', 'feed', 'http://127.0.0.77:28417/feed', 1799085420.1166866, 'Feed title', NULL, NULL, NULL, 0, -1799085420, 'queued', NULL, NULL, NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public.newscrawl_ledger VALUES (1, '67625b01e6f4189f');
INSERT INTO public.sites VALUES (1, -9106140642088846903, 'Gazette', '{"source": "44fdc1d72b50ef3f", "links": "3af3849e3f23eb62", "robots": "27e4acde50cf6b31", "limit": "6b86b273ff34fce1", "dates": "44bd133c779bbd96", "heuristics": "dfc1e66a0826d142", "reading": "1d33416b7fc6965b", "pipelines": "29b48fb09fd422e3", "access": "4153"}', 'AutoCrawler', NULL, 1799085420.5745683, 1799085420.5745683, NULL, 0, 0.5, NULL, NULL);
INSERT INTO public.sites VALUES (2, 1231079529668649108, 'Gazette (WARC)', '{}', NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, NULL);
INSERT INTO public.sites VALUES (3, -4064573738282186427, 'wire.test (WARC)', '{}', NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, NULL);
INSERT INTO public.sources VALUES (0, -2286756184615142707, '{"records":3,"is_done":true,"too_early":null,"too_late":null}');
INSERT INTO public.sources VALUES (1, 7214644081481014885, '{"url":"http://127.0.0.77:28417/feed","kind":"feed","size":3,"links":[{"url":"http://127.0.0.77:28417/news/4","origin":"feed","found_on":"http://127.0.0.77:28417/feed","title":"Feed title","published":null,"modified":null,"depth":0,"position":null,"facts":null,"content":null,"is_live":false},{"url":"http://127.0.0.77:28417/news/5","origin":"feed","found_on":"http://127.0.0.77:28417/feed","title":"Feed title","published":null,"modified":null,"depth":0,"position":null,"facts":null,"content":null,"is_live":false},{"url":"http://127.0.0.77:28417/news/6","origin":"feed","found_on":"http://127.0.0.77:28417/feed","title":"Feed title","published":null,"modified":null,"depth":0,"position":null,"facts":null,"content":null,"is_live":false}],"children":[],"digest":"7eefb06c2555628555ce24d922e2bbeca0de296aa601e4a93c2dc3effc01931d","validators":{},"listed":null,"fingerprint":-6709710935070530852,"read_at":1799085420.121099}');
SELECT pg_catalog.setval('public.articles_id_seq', 6, true);
SELECT pg_catalog.setval('public.commands_id_seq', 1, false);
SELECT pg_catalog.setval('public.jobs_id_seq', 1, false);
SELECT pg_catalog.setval('public.links_id_seq', 8, true);
SELECT pg_catalog.setval('public.members_id_seq', 1, true);
SELECT pg_catalog.setval('public.sites_id_seq', 3, true);
ALTER TABLE ONLY public.abandoned
    ADD CONSTRAINT abandoned_pkey PRIMARY KEY (path_key);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_path_key_key UNIQUE (path_key);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.commands
    ADD CONSTRAINT commands_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.host_leases
    ADD CONSTRAINT host_leases_pkey PRIMARY KEY (host);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_name_key UNIQUE (name);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_token_key UNIQUE (token);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (host);
ALTER TABLE ONLY public.refills
    ADD CONSTRAINT refills_pkey PRIMARY KEY (store);
ALTER TABLE ONLY public.sites
    ADD CONSTRAINT sites_key_key UNIQUE (key);
ALTER TABLE ONLY public.sites
    ADD CONSTRAINT sites_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (site_id, key);
CREATE INDEX articles_by_copy ON public.articles USING btree (copy_key);
CREATE INDEX articles_by_date ON public.articles USING btree (standing, date_publish, key, site_id, language, paywalled);
CREATE UNIQUE INDEX articles_by_key ON public.articles USING btree (key, version);
CREATE INDEX articles_by_serial ON public.articles USING btree (serial);
CREATE INDEX articles_by_standing ON public.articles USING btree (standing, site_id, stored_at);
CREATE INDEX articles_by_url ON public.articles USING btree (url_key);
CREATE INDEX links_by_article ON public.links USING btree (article_key);
CREATE INDEX links_by_fate_and_id ON public.links USING btree (site_id, fate, reason, "position", id);
CREATE UNIQUE INDEX links_by_key ON public.links USING btree (site_id, key);
