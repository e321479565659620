CREATE TABLE `abandoned` (
  `path_key` bigint(20) NOT NULL,
  `path` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `key` bigint(20) NOT NULL,
  `version` int(11) NOT NULL,
  `worker` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`path_key`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `articles` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `key` bigint(20) NOT NULL,
  `version` int(11) NOT NULL,
  `standing` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `site_id` bigint(20) NOT NULL,
  `url_key` bigint(20) NOT NULL,
  `copy_key` bigint(20) NOT NULL,
  `path_key` bigint(20) NOT NULL,
  `path` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `encoding` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `content_hash` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `stored_at` double NOT NULL,
  `serial` bigint(20) DEFAULT NULL,
  `writer` bigint(20) DEFAULT NULL,
  `date_publish` datetime(6) DEFAULT NULL,
  `date_publish_utc` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `language` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `paywalled` tinyint(1) NOT NULL,
  `record` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `path_key` (`path_key`),
  UNIQUE KEY `articles_by_key` (`key`,`version`),
  KEY `articles_by_serial` (`serial`),
  KEY `articles_by_date` (`standing`,`date_publish`,`key`,`site_id`,`language`,`paywalled`),
  KEY `articles_by_copy` (`copy_key`),
  KEY `articles_by_url` (`url_key`),
  KEY `articles_by_standing` (`standing`,`site_id`,`stored_at`)
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO `articles` VALUES (1,3998685546875922399,1,'current',1,3998685546875922399,3389341498539312090,1293440970665337679,'data/2027/01/04/127.0.0.77_28417/news_1_1799085409.html',NULL,'a42015f6d2f6f00b2540541c571e55b4df9e6446b0209b14f3a58176ad2fae7c',1799085409.339219,1,NULL,'2024-03-05 09:00:00.000000','2024-03-05 08:00:00','en',0,'{\"authors\":[\"Ada Quill\"],\"date_download\":\"2027-01-04 17:56:49\",\"date_modify\":\"2027-01-04 17:56:49\",\"date_publish\":\"2024-03-05 09:00:00\",\"description\":null,\"filename\":\"news_1_1799085409.html\",\"image_url\":\"http://127.0.0.77:28417/quay.jpg\",\"language\":\"en\",\"localpath\":\"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_1_1799085409.html\",\"title\":\"Harbour report number 1 is out\",\"title_page\":\"Harbour report number 1 is out | Gazette\",\"title_rss\":\"Feed title\",\"source_domain\":\"127.0.0.77\",\"maintext\":\"Local traders argued against the new ferry for the second time this year. The harbour board questioned a plan for the old mill despite the cost. The mayor announced a plan for the old mill despite the cost.\\nThe harbour board paid for repairs to the sea wall at a meeting in the town hall. The harbour board questioned a plan for the old mill at a meeting in the town hall. The harbour board welcomed the school budget for the second time this year.\\nThe harbour board approved a night bus at a meeting in the town hall. The council welcomed the school budget at a meeting in the town hall. Local traders announced the new ferry after a long debate.\\nThe council approved a night bus after a long debate. Engineers inspected a night bus despite the cost. Local traders paid for repairs to the sea wall despite the cost.\\nGrüße aus 北京\\nFerries run on Monday\\nBuses do not\\nPost Views: 17\",\"url\":\"http://127.0.0.77:28417/news/1\",\"date_source\":\"meta\",\"date_precision\":\"second\",\"canonical_url\":null,\"version\":1,\"paywalled\":false,\"section\":null,\"tags\":[],\"site\":\"Gazette\",\"is_article\":true,\"table_name\":null,\"wikidata\":null,\"summary\":null,\"keywords\":[],\"categories\":[],\"attachments\":[],\"links\":[],\"extras\":{},\"date_publish_utc\":\"2024-03-05 08:00:00\",\"content_hash\":\"a42015f6d2f6f00b2540541c571e55b4df9e6446b0209b14f3a58176ad2fae7c\"}');
INSERT INTO `articles` VALUES (2,3217331577785391342,1,'archived',1,3217331577785391342,7410850925180742499,-5286993056623963077,'data/2027/01/04/127.0.0.77_28417/news_2_1799085409.html',NULL,'39924a228dc2aa0456b3575cb42f7e4a5a039f376d3c297d81e74729cdfc0d1a',1799085409.3392603,2,NULL,'2024-03-05 09:00:00.000000','2024-03-05 08:00:00','en',0,'{\"authors\":[],\"date_download\":\"2027-01-04 17:56:49\",\"date_modify\":\"2027-01-04 17:56:49\",\"date_publish\":\"2024-03-05 09:00:00\",\"description\":null,\"filename\":\"news_2_1799085409.html\",\"image_url\":null,\"language\":\"en\",\"localpath\":\"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_2_1799085409.html\",\"title\":\"Harbour report number 2 is out\",\"title_page\":\"Harbour report number 2 is out | Gazette\",\"title_rss\":\"Feed title\",\"source_domain\":\"127.0.0.77\",\"maintext\":\"Residents paid for a plan for the old mill despite the cost. Residents announced a night bus after a long debate. Engineers delayed a plan for the old mill after a long debate.\\nThe mayor questioned a plan for the old mill at a meeting in the town hall. Local traders delayed a plan for the old mill for the second time this year. Residents delayed the school budget despite the cost.\\nA spokeswoman delayed a plan for the old mill despite the cost. The mayor welcomed the new ferry for the second time this year. The council delayed a night bus at a meeting in the town hall.\\nEngineers argued against repairs to the sea wall after a long debate. The harbour board questioned the school budget for the second time this year. The mayor questioned the new ferry for the second time this year.\",\"url\":\"http://127.0.0.77:28417/news/2\",\"date_source\":\"meta\",\"date_precision\":\"second\",\"canonical_url\":null,\"version\":1,\"paywalled\":false,\"section\":null,\"tags\":[],\"site\":\"Gazette\",\"is_article\":true,\"table_name\":null,\"wikidata\":null,\"summary\":null,\"keywords\":[],\"categories\":[],\"attachments\":[],\"links\":[],\"extras\":{},\"date_publish_utc\":\"2024-03-05 08:00:00\",\"content_hash\":\"39924a228dc2aa0456b3575cb42f7e4a5a039f376d3c297d81e74729cdfc0d1a\"}');
INSERT INTO `articles` VALUES (3,3217331577785391342,2,'current',1,3217331577785391342,7410850925180742499,906252643040722752,'data/2027/01/04/127.0.0.77_28417/news_2_1799085413.html',NULL,'a70996caa3a2c4086f3d8574eefee65e9d1a38a2e9bdbcd0c40c0495416d1a62',1799085413.4375527,2,NULL,'2024-03-05 09:00:00.000000','2024-03-05 08:00:00','en',0,'{\"authors\":[],\"date_download\":\"2027-01-04 17:56:53\",\"date_modify\":\"2027-01-04 17:56:53\",\"date_publish\":\"2024-03-05 09:00:00\",\"description\":null,\"filename\":\"news_2_1799085413.html\",\"image_url\":null,\"language\":\"en\",\"localpath\":\"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_2_1799085413.html\",\"title\":\"Harbour report number 2 is out\",\"title_page\":\"Harbour report number 2 is out | Gazette\",\"title_rss\":\"Feed title\",\"source_domain\":\"127.0.0.77\",\"maintext\":\"Residents paid for a plan for the old mill despite the cost. Residents announced a night bus after a long debate. Engineers delayed a plan for the old mill after a long debate.\\nThe mayor questioned a plan for the old mill at a meeting in the town hall. Local traders delayed a plan for the old mill for the second time this year. Residents delayed the school budget despite the cost.\\nA spokeswoman delayed a plan for the old mill despite the cost. The mayor welcomed the new ferry for the second time this year. The council delayed a night bus at a meeting in the town hall.\\nEngineers argued against repairs to the sea wall after a long debate. The harbour board questioned the school budget for the second time this year. The mayor questioned the new ferry for the second time this year.\\nThe board later withdrew its objection.\",\"url\":\"http://127.0.0.77:28417/news/2\",\"date_source\":\"meta\",\"date_precision\":\"second\",\"canonical_url\":null,\"version\":2,\"paywalled\":false,\"section\":null,\"tags\":[],\"site\":\"Gazette\",\"is_article\":true,\"table_name\":null,\"wikidata\":null,\"summary\":null,\"keywords\":[],\"categories\":[],\"attachments\":[],\"links\":[],\"extras\":{},\"date_publish_utc\":\"2024-03-05 08:00:00\",\"content_hash\":\"a70996caa3a2c4086f3d8574eefee65e9d1a38a2e9bdbcd0c40c0495416d1a62\"}');
INSERT INTO `articles` VALUES (4,-7886146300058661657,1,'current',2,-7886146300058661657,515203079159866140,8953883894927001627,'data/2027/01/04/127.0.0.77_28417/news_3_1709719200.html',NULL,'a4c4a1aacb78a80553ecb510a4ea399c80ffd251fe7f8fe9a2401a0dbc9bf04b',1799085416.32176,3,NULL,'2024-03-05 09:00:00.000000','2024-03-05 08:00:00','en',0,'{\"authors\":[],\"date_download\":\"2024-03-06 10:00:00\",\"date_modify\":\"2024-03-06 10:00:00\",\"date_publish\":\"2024-03-05 09:00:00\",\"description\":null,\"filename\":\"news_3_1709719200.html\",\"image_url\":null,\"language\":\"en\",\"localpath\":\"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_3_1709719200.html\",\"title\":\"Harbour report number 3 is out\",\"title_page\":\"Harbour report number 3 is out | Gazette\",\"title_rss\":null,\"source_domain\":\"127.0.0.77\",\"maintext\":\"The council delayed repairs to the sea wall despite the cost. Engineers approved the new ferry at a meeting in the town hall. The council delayed a night bus despite the cost.\\nResidents argued against a night bus for the second time this year. The harbour board delayed a plan for the old mill at a meeting in the town hall. Local traders paid for repairs to the sea wall despite the cost.\\nThe mayor argued against a plan for the old mill despite the cost. Residents argued against a plan for the old mill despite the cost. Local traders welcomed a plan for the old mill after a long debate.\\nResidents paid for a night bus despite the cost. The council welcomed a plan for the old mill for the second time this year. Local traders announced the new ferry after a long debate.\",\"url\":\"http://127.0.0.77:28417/news/3\",\"date_source\":\"meta\",\"date_precision\":\"second\",\"canonical_url\":null,\"version\":1,\"paywalled\":false,\"section\":null,\"tags\":[],\"site\":\"Gazette\",\"is_article\":true,\"table_name\":null,\"wikidata\":null,\"summary\":null,\"keywords\":[],\"categories\":[],\"attachments\":[],\"links\":[],\"extras\":{},\"date_publish_utc\":\"2024-03-05 08:00:00\",\"content_hash\":\"a4c4a1aacb78a80553ecb510a4ea399c80ffd251fe7f8fe9a2401a0dbc9bf04b\"}');
INSERT INTO `articles` VALUES (5,-193532343398560747,1,'current',3,-193532343398560747,8243457240720353258,4492117489139297610,'data/2027/01/04/wire.test/news_7_1709719200.html',NULL,'4de66e413d531faa626847622c95ce2875c1686190885ccdf7b830d95827cccc',1799085416.3219185,3,NULL,'2024-03-05 09:00:00.000000','2024-03-05 08:00:00','en',0,'{\"authors\":[],\"date_download\":\"2024-03-06 10:00:00\",\"date_modify\":\"2024-03-06 10:00:00\",\"date_publish\":\"2024-03-05 09:00:00\",\"description\":null,\"filename\":\"news_7_1709719200.html\",\"image_url\":null,\"language\":\"en\",\"localpath\":\"/tmp/gazette/corpus/data/2027/01/04/wire.test/news_7_1709719200.html\",\"title\":\"Harbour report number 7 is out\",\"title_page\":\"Harbour report number 7 is out | Gazette\",\"title_rss\":null,\"source_domain\":\"wire.test\",\"maintext\":\"Engineers paid for a night bus after a long debate. A spokeswoman questioned a night bus after a long debate. A spokeswoman approved repairs to the sea wall despite the cost.\\nResidents announced repairs to the sea wall after a long debate. Engineers delayed a plan for the old mill for the second time this year. The mayor inspected repairs to the sea wall at a meeting in the town hall.\\nLocal traders questioned a plan for the old mill for the second time this year. The harbour board approved a night bus for the second time this year. The mayor paid for a plan for the old mill despite the cost.\\nThe harbour board welcomed repairs to the sea wall despite the cost. The harbour board paid for the school budget at a meeting in the town hall. Engineers argued against a night bus despite the cost.\",\"url\":\"https://wire.test/news/7\",\"date_source\":\"meta\",\"date_precision\":\"second\",\"canonical_url\":null,\"version\":1,\"paywalled\":false,\"section\":null,\"tags\":[],\"site\":\"wire.test\",\"is_article\":true,\"table_name\":null,\"wikidata\":null,\"summary\":null,\"keywords\":[],\"categories\":[],\"attachments\":[],\"links\":[],\"extras\":{},\"date_publish_utc\":\"2024-03-05 08:00:00\",\"content_hash\":\"4de66e413d531faa626847622c95ce2875c1686190885ccdf7b830d95827cccc\"}');
INSERT INTO `articles` VALUES (6,-1165946244231213588,1,'current',1,-1165946244231213588,7628286917803736044,-7672423643560469383,'data/2027/01/04/127.0.0.77_28417/news_4_1799085420.html',NULL,'58676349c9a608da0ad77393388dbb29a4772269cf6254397de12f45729e4989',1799085420.4108167,4,NULL,'2024-03-05 09:00:00.000000','2024-03-05 08:00:00','en',0,'{\"authors\":[],\"date_download\":\"2027-01-04 17:57:00\",\"date_modify\":\"2027-01-04 17:57:00\",\"date_publish\":\"2024-03-05 09:00:00\",\"description\":null,\"filename\":\"news_4_1799085420.html\",\"image_url\":null,\"language\":\"en\",\"localpath\":\"/tmp/gazette/corpus/data/2027/01/04/127.0.0.77_28417/news_4_1799085420.html\",\"title\":\"Harbour report number 4 is out\",\"title_page\":\"Harbour report number 4 is out | Gazette\",\"title_rss\":\"Feed title\",\"source_domain\":\"127.0.0.77\",\"maintext\":\"The harbour board questioned a plan for the old mill after a long debate. The council delayed a plan for the old mill at a meeting in the town hall. The mayor delayed a night bus at a meeting in the town hall.\\nThe harbour board approved repairs to the sea wall at a meeting in the town hall. Residents questioned a plan for the old mill for the second time this year. A spokeswoman inspected the school budget despite the cost.\\nLocal traders approved the school budget at a meeting in the town hall. The mayor welcomed repairs to the sea wall at a meeting in the town hall. Local traders questioned a plan for the old mill despite the cost.\\nEngineers argued against the school budget at a meeting in the town hall. Engineers inspected the school budget for the second time this year. A spokeswoman approved repairs to the sea wall despite the cost.\",\"url\":\"http://127.0.0.77:28417/news/4\",\"date_source\":\"meta\",\"date_precision\":\"second\",\"canonical_url\":null,\"version\":1,\"paywalled\":false,\"section\":null,\"tags\":[],\"site\":\"Gazette\",\"is_article\":true,\"table_name\":null,\"wikidata\":null,\"summary\":null,\"keywords\":[],\"categories\":[],\"attachments\":[],\"links\":[],\"extras\":{},\"date_publish_utc\":\"2024-03-05 08:00:00\",\"content_hash\":\"58676349c9a608da0ad77393388dbb29a4772269cf6254397de12f45729e4989\"}');
CREATE TABLE `commands` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `recipient` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `verb` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `sites` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL CHECK (json_valid(`sites`)),
  `sender` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `sent_at` double NOT NULL,
  `is_taken` tinyint(1) NOT NULL,
  `answer` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL CHECK (json_valid(`answer`)),
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `host_leases` (
  `host` varchar(300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `member` bigint(20) NOT NULL,
  `successor` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`host`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `jobs` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `label` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `task` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `report` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `member` bigint(20) DEFAULT NULL,
  `is_recalled` tinyint(1) NOT NULL,
  `is_finished` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `links` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `site_id` bigint(20) NOT NULL,
  `key` bigint(20) NOT NULL,
  `url` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `origin` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `found_on` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `found_at` double NOT NULL,
  `title` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `published` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `modified` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `details` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `depth` int(11) NOT NULL,
  `position` bigint(20) NOT NULL,
  `fate` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `reason` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `detail` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `visited_at` double DEFAULT NULL,
  `retry_at` double DEFAULT NULL,
  `attempts` int(11) NOT NULL DEFAULT 0,
  `futile_visits` int(11) NOT NULL DEFAULT 0,
  `page_date` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `article_key` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `links_by_key` (`site_id`,`key`),
  KEY `links_by_article` (`article_key`),
  KEY `links_by_fate` (`site_id`,`fate`,`reason`,`position`)
) ENGINE=InnoDB AUTO_INCREMENT=9 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO `links` VALUES (1,1,3998685546875922399,'http://127.0.0.77:28417/news/1','feed','http://127.0.0.77:28417/feed',1799085409.0281441,'Feed title',NULL,NULL,NULL,0,-1799085412,'stored',NULL,NULL,1799085413.4625924,NULL,0,1,NULL,3998685546875922399);
INSERT INTO `links` VALUES (2,1,3217331577785391342,'http://127.0.0.77:28417/news/2','feed','http://127.0.0.77:28417/feed',1799085409.0281441,'Feed title',NULL,NULL,NULL,0,-1799085412,'stored',NULL,NULL,1799085413.6371622,NULL,0,0,NULL,3217331577785391342);
INSERT INTO `links` VALUES (3,2,-7886146300058661657,'http://127.0.0.77:28417/news/3','archive','archive.warc.gz',1799085416.2899945,NULL,NULL,NULL,NULL,0,0,'stored',NULL,NULL,1709719200,NULL,0,0,NULL,-7886146300058661657);
INSERT INTO `links` VALUES (4,2,-6893894769428759293,'http://127.0.0.77:28417/news/8','archive','archive.warc.gz',1799085416.2899945,NULL,NULL,NULL,NULL,0,0,'failed','HTTP error','500 Internal Server Error',1709719200,NULL,0,1,NULL,NULL);
INSERT INTO `links` VALUES (5,3,-193532343398560747,'https://wire.test/news/7','archive','archive.warc.gz',1799085416.2899945,NULL,NULL,NULL,NULL,0,0,'stored',NULL,NULL,1709719200,NULL,0,0,NULL,-193532343398560747);
INSERT INTO `links` VALUES (6,1,-1165946244231213588,'http://127.0.0.77:28417/news/4','feed','http://127.0.0.77:28417/feed',1799085420.1166866,'Feed title',NULL,NULL,NULL,0,-1799085420,'stored',NULL,NULL,1799085420.5638235,NULL,0,0,NULL,-1165946244231213588);
INSERT INTO `links` VALUES (7,1,7636165746539267062,'http://127.0.0.77:28417/news/5','feed','http://127.0.0.77:28417/feed',1799085420.1166866,'Feed title',NULL,NULL,NULL,0,-1799085420,'queued',NULL,NULL,NULL,NULL,0,0,NULL,NULL);
INSERT INTO `links` VALUES (8,1,6401264027891220025,'http://127.0.0.77:28417/news/6','feed','http://127.0.0.77:28417/feed',1799085420.1166866,'Feed title',NULL,NULL,NULL,0,-1799085420,'queued',NULL,NULL,NULL,NULL,0,0,NULL,NULL);
CREATE TABLE `members` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `home` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `token` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `places` int(11) NOT NULL,
  `expires` double NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `name` (`name`),
  UNIQUE KEY `token` (`token`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `newscrawl_ledger` (
  `version` int(11) NOT NULL,
  `identity` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO `newscrawl_ledger` VALUES (1,'0bdc580dd531b046');
CREATE TABLE `orders` (
  `key` bigint(20) NOT NULL,
  `kind` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `site` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `since` double NOT NULL,
  `sender` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`key`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `pauses` (
  `host` varchar(300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `until` double NOT NULL,
  PRIMARY KEY (`host`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `refills` (
  `store` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`store`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
CREATE TABLE `sites` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `key` bigint(20) NOT NULL,
  `name` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `digests` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL CHECK (json_valid(`digests`)),
  `crawler` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `unfinished_since` double DEFAULT NULL,
  `last_run` double DEFAULT NULL,
  `last_success` double DEFAULT NULL,
  `last_error` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `failures` int(11) NOT NULL,
  `pace` double NOT NULL,
  `run_interval` double DEFAULT NULL,
  `next_run` double DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `key` (`key`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO `sites` VALUES (1,-9106140642088846903,'Gazette','{\"source\": \"44fdc1d72b50ef3f\", \"links\": \"3af3849e3f23eb62\", \"robots\": \"27e4acde50cf6b31\", \"limit\": \"6b86b273ff34fce1\", \"dates\": \"44bd133c779bbd96\", \"heuristics\": \"dfc1e66a0826d142\", \"reading\": \"1d33416b7fc6965b\", \"pipelines\": \"29b48fb09fd422e3\", \"access\": \"4153\"}','AutoCrawler',NULL,1799085420.5745683,1799085420.5745683,NULL,0,0.5,NULL,NULL);
INSERT INTO `sites` VALUES (2,1231079529668649108,'Gazette (WARC)','{}',NULL,NULL,NULL,NULL,NULL,0,1,NULL,NULL);
INSERT INTO `sites` VALUES (3,-4064573738282186427,'wire.test (WARC)','{}',NULL,NULL,NULL,NULL,NULL,0,1,NULL,NULL);
CREATE TABLE `sources` (
  `site_id` bigint(20) NOT NULL,
  `key` bigint(20) NOT NULL,
  `record` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`site_id`,`key`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO `sources` VALUES (0,-2286756184615142707,'{\"records\":3,\"is_done\":true,\"too_early\":null,\"too_late\":null}');
INSERT INTO `sources` VALUES (1,7214644081481014885,'{\"url\":\"http://127.0.0.77:28417/feed\",\"kind\":\"feed\",\"size\":3,\"links\":[{\"url\":\"http://127.0.0.77:28417/news/4\",\"origin\":\"feed\",\"found_on\":\"http://127.0.0.77:28417/feed\",\"title\":\"Feed title\",\"published\":null,\"modified\":null,\"depth\":0,\"position\":null,\"facts\":null,\"content\":null,\"is_live\":false},{\"url\":\"http://127.0.0.77:28417/news/5\",\"origin\":\"feed\",\"found_on\":\"http://127.0.0.77:28417/feed\",\"title\":\"Feed title\",\"published\":null,\"modified\":null,\"depth\":0,\"position\":null,\"facts\":null,\"content\":null,\"is_live\":false},{\"url\":\"http://127.0.0.77:28417/news/6\",\"origin\":\"feed\",\"found_on\":\"http://127.0.0.77:28417/feed\",\"title\":\"Feed title\",\"published\":null,\"modified\":null,\"depth\":0,\"position\":null,\"facts\":null,\"content\":null,\"is_live\":false}],\"children\":[],\"digest\":\"7eefb06c2555628555ce24d922e2bbeca0de296aa601e4a93c2dc3effc01931d\",\"validators\":{},\"listed\":null,\"fingerprint\":-6709710935070530852,\"read_at\":1799085420.121099}');
