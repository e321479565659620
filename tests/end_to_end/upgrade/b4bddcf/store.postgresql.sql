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
CREATE TABLE public.archiveversions (
    id bigint NOT NULL,
    authors text[],
    date_download timestamp without time zone,
    date_modify timestamp without time zone,
    date_publish timestamp without time zone,
    description text,
    filename text,
    image_url text,
    language text,
    localpath text,
    title text,
    title_page text,
    title_rss text,
    source_domain text,
    maintext text,
    url text,
    date_source text,
    date_precision text,
    canonical_url text,
    version integer,
    paywalled boolean,
    section text,
    tags text[],
    site text,
    is_article boolean,
    table_name text,
    wikidata text,
    summary text,
    keywords text[],
    categories text[],
    attachments text[],
    links text[],
    extras jsonb,
    date_publish_utc timestamp without time zone,
    content_hash text,
    ancestor bigint DEFAULT '0'::bigint NOT NULL,
    descendant bigint DEFAULT '0'::bigint NOT NULL,
    article_key bigint
);
CREATE TABLE public.currentversions (
    id bigint NOT NULL,
    authors text[],
    date_download timestamp without time zone,
    date_modify timestamp without time zone,
    date_publish timestamp without time zone,
    description text,
    filename text,
    image_url text,
    language text,
    localpath text,
    title text,
    title_page text,
    title_rss text,
    source_domain text,
    maintext text,
    url text,
    date_source text,
    date_precision text,
    canonical_url text,
    version integer,
    paywalled boolean,
    section text,
    tags text[],
    site text,
    is_article boolean,
    table_name text,
    wikidata text,
    summary text,
    keywords text[],
    categories text[],
    attachments text[],
    links text[],
    extras jsonb,
    date_publish_utc timestamp without time zone,
    content_hash text,
    ancestor bigint DEFAULT '0'::bigint NOT NULL,
    descendant bigint DEFAULT '0'::bigint NOT NULL,
    article_key bigint
);
CREATE SEQUENCE public.currentversions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.currentversions_id_seq OWNED BY public.currentversions.id;
ALTER TABLE ONLY public.currentversions ALTER COLUMN id SET DEFAULT nextval('public.currentversions_id_seq'::regclass);
INSERT INTO public.archiveversions VALUES (2, '{}', '2027-01-04 17:56:49', '2027-01-04 17:56:49', '2024-03-05 09:00:00', NULL, 'news_2_1799085409.html', NULL, 'en', '/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_2_1799085409.html', 'Harbour report number 2 is out', 'Harbour report number 2 is out | Gazette', 'Feed title', '127.0.0.77', 'Residents paid for a plan for the old mill despite the cost. Residents announced a night bus after a long debate. Engineers delayed a plan for the old mill after a long debate.
The mayor questioned a plan for the old mill at a meeting in the town hall. Local traders delayed a plan for the old mill for the second time this year. Residents delayed the school budget despite the cost.
A spokeswoman delayed a plan for the old mill despite the cost. The mayor welcomed the new ferry for the second time this year. The council delayed a night bus at a meeting in the town hall.
Engineers argued against repairs to the sea wall after a long debate. The harbour board questioned the school budget for the second time this year. The mayor questioned the new ferry for the second time this year.', 'http://127.0.0.77:28417/news/2', 'meta', 'second', NULL, 1, false, NULL, '{}', 'Gazette', true, NULL, NULL, NULL, '{}', '{}', '{}', '{}', '{}', '2024-03-05 08:00:00', '39924a228dc2aa0456b3575cb42f7e4a5a039f376d3c297d81e74729cdfc0d1a', 0, 3, 3217331577785391342);
INSERT INTO public.currentversions VALUES (1, '{"Ada Quill"}', '2027-01-04 17:56:49', '2027-01-04 17:56:49', '2024-03-05 09:00:00', NULL, 'news_1_1799085409.html', 'http://127.0.0.77:28417/quay.jpg', 'en', '/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_1_1799085409.html', 'Harbour report number 1 is out', 'Harbour report number 1 is out | Gazette', 'Feed title', '127.0.0.77', 'Local traders argued against the new ferry for the second time this year. The harbour board questioned a plan for the old mill despite the cost. The mayor announced a plan for the old mill despite the cost.
The harbour board paid for repairs to the sea wall at a meeting in the town hall. The harbour board questioned a plan for the old mill at a meeting in the town hall. The harbour board welcomed the school budget for the second time this year.
The harbour board approved a night bus at a meeting in the town hall. The council welcomed the school budget at a meeting in the town hall. Local traders announced the new ferry after a long debate.
The council approved a night bus after a long debate. Engineers inspected a night bus despite the cost. Local traders paid for repairs to the sea wall despite the cost.
Grüße aus 北京
Ferries run on Monday
Buses do not
Post Views: 17', 'http://127.0.0.77:28417/news/1', 'meta', 'second', NULL, 1, false, NULL, '{}', 'Gazette', true, NULL, NULL, NULL, '{}', '{}', '{}', '{}', '{}', '2024-03-05 08:00:00', 'a42015f6d2f6f00b2540541c571e55b4df9e6446b0209b14f3a58176ad2fae7c', 0, 0, 3998685546875922399);
INSERT INTO public.currentversions VALUES (3, '{}', '2027-01-04 17:56:53', '2027-01-04 17:56:53', '2024-03-05 09:00:00', NULL, 'news_2_1799085413.html', NULL, 'en', '/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_2_1799085413.html', 'Harbour report number 2 is out', 'Harbour report number 2 is out | Gazette', 'Feed title', '127.0.0.77', 'Residents paid for a plan for the old mill despite the cost. Residents announced a night bus after a long debate. Engineers delayed a plan for the old mill after a long debate.
The mayor questioned a plan for the old mill at a meeting in the town hall. Local traders delayed a plan for the old mill for the second time this year. Residents delayed the school budget despite the cost.
A spokeswoman delayed a plan for the old mill despite the cost. The mayor welcomed the new ferry for the second time this year. The council delayed a night bus at a meeting in the town hall.
Engineers argued against repairs to the sea wall after a long debate. The harbour board questioned the school budget for the second time this year. The mayor questioned the new ferry for the second time this year.
The board later withdrew its objection.', 'http://127.0.0.77:28417/news/2', 'meta', 'second', NULL, 2, false, NULL, '{}', 'Gazette', true, NULL, NULL, NULL, '{}', '{}', '{}', '{}', '{}', '2024-03-05 08:00:00', 'a70996caa3a2c4086f3d8574eefee65e9d1a38a2e9bdbcd0c40c0495416d1a62', 2, 0, 3217331577785391342);
INSERT INTO public.currentversions VALUES (4, '{}', '2024-03-06 10:00:00', '2024-03-06 10:00:00', '2024-03-05 09:00:00', NULL, 'news_3_1709719200.html', NULL, 'en', '/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_3_1709719200.html', 'Harbour report number 3 is out', 'Harbour report number 3 is out | Gazette', NULL, '127.0.0.77', 'The council delayed repairs to the sea wall despite the cost. Engineers approved the new ferry at a meeting in the town hall. The council delayed a night bus despite the cost.
Residents argued against a night bus for the second time this year. The harbour board delayed a plan for the old mill at a meeting in the town hall. Local traders paid for repairs to the sea wall despite the cost.
The mayor argued against a plan for the old mill despite the cost. Residents argued against a plan for the old mill despite the cost. Local traders welcomed a plan for the old mill after a long debate.
Residents paid for a night bus despite the cost. The council welcomed a plan for the old mill for the second time this year. Local traders announced the new ferry after a long debate.', 'http://127.0.0.77:28417/news/3', 'meta', 'second', NULL, 1, false, NULL, '{}', 'Gazette', true, NULL, NULL, NULL, '{}', '{}', '{}', '{}', '{}', '2024-03-05 08:00:00', 'a4c4a1aacb78a80553ecb510a4ea399c80ffd251fe7f8fe9a2401a0dbc9bf04b', 0, 0, -7886146300058661657);
INSERT INTO public.currentversions VALUES (5, '{}', '2024-03-06 10:00:00', '2024-03-06 10:00:00', '2024-03-05 09:00:00', NULL, 'news_7_1709719200.html', NULL, 'en', '/tmp/gazette/corpus/data/2027/01/04/wire.test/news_7_1709719200.html', 'Harbour report number 7 is out', 'Harbour report number 7 is out | Gazette', NULL, 'wire.test', 'Engineers paid for a night bus after a long debate. A spokeswoman questioned a night bus after a long debate. A spokeswoman approved repairs to the sea wall despite the cost.
Residents announced repairs to the sea wall after a long debate. Engineers delayed a plan for the old mill for the second time this year. The mayor inspected repairs to the sea wall at a meeting in the town hall.
Local traders questioned a plan for the old mill for the second time this year. The harbour board approved a night bus for the second time this year. The mayor paid for a plan for the old mill despite the cost.
The harbour board welcomed repairs to the sea wall despite the cost. The harbour board paid for the school budget at a meeting in the town hall. Engineers argued against a night bus despite the cost.', 'https://wire.test/news/7', 'meta', 'second', NULL, 1, false, NULL, '{}', 'wire.test', true, NULL, NULL, NULL, '{}', '{}', '{}', '{}', '{}', '2024-03-05 08:00:00', '4de66e413d531faa626847622c95ce2875c1686190885ccdf7b830d95827cccc', 0, 0, -193532343398560747);
INSERT INTO public.currentversions VALUES (6, '{}', '2027-01-04 17:57:00', '2027-01-04 17:57:00', '2024-03-05 09:00:00', NULL, 'news_4_1799085420.html', NULL, 'en', '/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_4_1799085420.html', 'Harbour report number 4 is out', 'Harbour report number 4 is out | Gazette', 'Feed title', '127.0.0.77', 'The harbour board questioned a plan for the old mill after a long debate. The council delayed a plan for the old mill at a meeting in the town hall. The mayor delayed a night bus at a meeting in the town hall.
The harbour board approved repairs to the sea wall at a meeting in the town hall. Residents questioned a plan for the old mill for the second time this year. A spokeswoman inspected the school budget despite the cost.
Local traders approved the school budget at a meeting in the town hall. The mayor welcomed repairs to the sea wall at a meeting in the town hall. Local traders questioned a plan for the old mill despite the cost.
Engineers argued against the school budget at a meeting in the town hall. Engineers inspected the school budget for the second time this year. A spokeswoman approved repairs to the sea wall despite the cost.', 'http://127.0.0.77:28417/news/4', 'meta', 'second', NULL, 1, false, NULL, '{}', 'Gazette', true, NULL, NULL, NULL, '{}', '{}', '{}', '{}', '{}', '2024-03-05 08:00:00', '58676349c9a608da0ad77393388dbb29a4772269cf6254397de12f45729e4989', 0, 0, -1165946244231213588);
SELECT pg_catalog.setval('public.currentversions_id_seq', 6, true);
ALTER TABLE ONLY public.archiveversions
    ADD CONSTRAINT archiveversions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.currentversions
    ADD CONSTRAINT currentversions_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX archiveversions_by_key ON public.archiveversions USING btree (article_key, version);
CREATE INDEX archiveversions_by_url ON public.archiveversions USING hash (url);
CREATE UNIQUE INDEX currentversions_by_key ON public.currentversions USING btree (article_key, version);
CREATE INDEX currentversions_by_url ON public.currentversions USING hash (url);
