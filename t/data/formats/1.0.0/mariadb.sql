
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
DROP TABLE IF EXISTS `shortlink_blocks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_blocks` (
  `id` bigint(20) NOT NULL,
  `kind` int(11) NOT NULL,
  `target` varbinary(255) NOT NULL,
  `reason` mediumtext DEFAULT NULL,
  `created_at` bigint(20) NOT NULL,
  `lifted` int(11) NOT NULL,
  `position` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `shortlink_blocks_position` (`position`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_blocks` DISABLE KEYS */;
INSERT INTO `shortlink_blocks` VALUES
(2405613212732629,0,0x323030313A6462383A3A2F3332,NULL,1798199695,0,1798199695517063),
(4658392577938877,1,0x6261642E6578616D706C65,NULL,1798199695,0,1798199695504872);
/*!40000 ALTER TABLE `shortlink_blocks` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_changes`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_changes` (
  `position` bigint(20) NOT NULL,
  `has_edits` int(11) NOT NULL,
  `changes` mediumblob NOT NULL,
  PRIMARY KEY (`position`),
  KEY `shortlink_changes_edits` (`has_edits`,`position`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_changes` DISABLE KEYS */;
INSERT INTO `shortlink_changes` VALUES
(1798199695248487,0,''),
(1798199695330886,1,0x0200),
(1798199695348818,1,0x0200),
(1798199695373912,0,0x000F64656661756C742F61303030303030),
(1798199695391289,0,0x000E64656661756C742FE6B4BBE58AA8),
(1798199695467231,0,0x000E64656661756C742F6C6F636B6564),
(1798199695473784,0,0x000C64656661756C742F66756C6C),
(1798199695483358,0,0x000F64656661756C742F636F756E746564),
(1798199695486786,0,0x000F64656661756C742F64656C65746564),
(1798199695494970,1,0x010F64656661756C742F64656C65746564),
(1798199695498587,0,0x000F64656661756C742F626C6F636B6564),
(1798199695504872,1,0x0200),
(1798199695517063,1,0x0200);
/*!40000 ALTER TABLE `shortlink_changes` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_click_batches`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_click_batches` (
  `name` varbinary(255) NOT NULL,
  `keep_until` bigint(20) NOT NULL,
  PRIMARY KEY (`name`),
  KEY `shortlink_click_batches_age` (`keep_until`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_click_batches` DISABLE KEYS */;
INSERT INTO `shortlink_click_batches` VALUES
(0x313739383139393639363433332D3831653138313162643834643464616162306563343534352D342E636C69636B73,2113559696);
/*!40000 ALTER TABLE `shortlink_click_batches` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_click_log`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_click_log` (
  `namespace` varbinary(255) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `clicked_us` bigint(20) NOT NULL,
  `id` bigint(20) NOT NULL,
  `ip` mediumtext DEFAULT NULL,
  `referrer` mediumtext DEFAULT NULL,
  `user_agent` mediumtext DEFAULT NULL,
  `language` mediumtext DEFAULT NULL,
  `accept` mediumtext DEFAULT NULL,
  PRIMARY KEY (`namespace`,`code`,`clicked_us`,`id`),
  KEY `shortlink_click_log_age` (`clicked_us`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_click_log` DISABLE KEYS */;
INSERT INTO `shortlink_click_log` VALUES
(0x64656661756C74,0x636F756E746564,1798199695531000,1078466097397300201,'127.0.0.0','https://r.example/x','Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0','en-US',NULL),
(0x64656661756C74,0x636F756E746564,1798199695533000,1078466097397300202,'127.0.0.0','https://r.example/x','Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0','en-US',NULL),
(0x64656661756C74,0x636F756E746564,1798199695538000,1078466097397300203,'127.0.0.0','https://r.example/x','Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0','en-US',NULL);
/*!40000 ALTER TABLE `shortlink_click_log` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_expiries`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_expiries` (
  `expires_at` bigint(20) NOT NULL,
  `namespace` varbinary(255) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  PRIMARY KEY (`expires_at`,`namespace`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_expiries` DISABLE KEYS */;
INSERT INTO `shortlink_expiries` VALUES
(1924992000,0x64656661756C74,0x66756C6C);
/*!40000 ALTER TABLE `shortlink_expiries` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_idempotency`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_idempotency` (
  `digest` varbinary(64) NOT NULL,
  `request` varbinary(64) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `reused` int(11) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  PRIMARY KEY (`digest`),
  KEY `shortlink_idempotency_age` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_idempotency` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_idempotency` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_keys`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_keys` (
  `id` bigint(20) NOT NULL,
  `kind` int(11) NOT NULL,
  `owner` varbinary(255) NOT NULL,
  `label` mediumtext DEFAULT NULL,
  `digest` varbinary(64) DEFAULT NULL,
  `created_at` bigint(20) NOT NULL,
  `expires_at` bigint(20) DEFAULT NULL,
  `quota_creates` bigint(20) DEFAULT NULL,
  `quota_redirects` bigint(20) DEFAULT NULL,
  `quota_period` int(11) NOT NULL,
  `signing_token` varbinary(255) DEFAULT NULL,
  `admin_proof` varbinary(64) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `shortlink_keys_digest` (`digest`),
  KEY `shortlink_keys_owner` (`owner`,`kind`),
  KEY `shortlink_keys_expiry` (`kind`,`expires_at`),
  KEY `shortlink_keys_metered` (`quota_redirects`),
  KEY `shortlink_keys_signing` (`signing_token`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_keys` DISABLE KEYS */;
INSERT INTO `shortlink_keys` VALUES
(9598949041,0,0x616E6E,NULL,0x1D0E15831F48116DAAE20C0EB3BCC73F,1798199695,NULL,100,100,3,NULL,'');
/*!40000 ALTER TABLE `shortlink_keys` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_labels`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_labels` (
  `namespace` varbinary(255) NOT NULL,
  `label` varbinary(64) NOT NULL,
  `created_us` bigint(20) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  PRIMARY KEY (`namespace`,`label`,`created_us`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_labels` DISABLE KEYS */;
INSERT INTO `shortlink_labels` VALUES
(0x64656661756C74,0x86F661C75C4906AB9B6400F9785D0470,1798199695483358,0x636F756E746564),
(0x64656661756C74,0xA66B24E0729F4A1312AEC474354ECD8E,1709632800000000,0xE6B4BBE58AA8),
(0x64656661756C74,0xCF1BE21342C5C87EB6185D2A63267F8B,1709632800000000,0xE6B4BBE58AA8);
/*!40000 ALTER TABLE `shortlink_labels` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_leases`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_leases` (
  `name` varbinary(1020) NOT NULL,
  `next_free` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_leases` DISABLE KEYS */;
INSERT INTO `shortlink_leases` VALUES
(0x73657175656E63652F64656661756C742F36322F37,1000);
/*!40000 ALTER TABLE `shortlink_leases` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_link_counts`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_link_counts` (
  `namespace` varbinary(255) NOT NULL,
  `owner` varbinary(255) NOT NULL,
  `hour` bigint(20) NOT NULL,
  `created` bigint(20) NOT NULL,
  `deleted` bigint(20) NOT NULL,
  PRIMARY KEY (`namespace`,`owner`,`hour`),
  KEY `shortlink_link_counts_hour` (`namespace`,`hour`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_link_counts` DISABLE KEYS */;
INSERT INTO `shortlink_link_counts` VALUES
(0x64656661756C74,0x61646D696E,1709632800,1,0),
(0x64656661756C74,0x61646D696E,1798196400,5,1),
(0x64656661756C74,0x616E6E,1798196400,1,0);
/*!40000 ALTER TABLE `shortlink_link_counts` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_links`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_links` (
  `namespace` varbinary(255) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `state` int(11) NOT NULL,
  `url` mediumtext NOT NULL,
  `owner` varbinary(255) NOT NULL,
  `key_id` bigint(20) DEFAULT NULL,
  `created_us` bigint(20) DEFAULT NULL,
  `updated_at` bigint(20) NOT NULL,
  `title` mediumtext DEFAULT NULL,
  `tags` mediumtext DEFAULT NULL,
  `campaign` mediumtext DEFAULT NULL,
  `channel` mediumtext DEFAULT NULL,
  `redirect_status` int(11) DEFAULT NULL,
  `forward_query` int(11) DEFAULT NULL,
  `starts_at` bigint(20) DEFAULT NULL,
  `expires_at` bigint(20) DEFAULT NULL,
  `expired_url` mediumtext DEFAULT NULL,
  `max_clicks` bigint(20) DEFAULT NULL,
  `spent_clicks` bigint(20) NOT NULL DEFAULT 0,
  `imported_clicks` bigint(20) DEFAULT NULL,
  `password_hash` mediumtext DEFAULT NULL,
  `viewers` mediumtext DEFAULT NULL,
  `rules` mediumtext DEFAULT NULL,
  PRIMARY KEY (`namespace`,`code`),
  KEY `shortlink_links_newest` (`namespace`,`created_us`,`code`),
  KEY `shortlink_links_owner` (`namespace`,`owner`,`created_us`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_links` DISABLE KEYS */;
INSERT INTO `shortlink_links` VALUES
(0x64656661756C74,0x61303030303030,0,'https://example.com/reused',0x616E6E,9598949041,1798199695373912,1798199695,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x626C6F636B6564,0,'https://bad.example/',0x61646D696E,NULL,1798199695498587,1798199695,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x636F756E746564,0,'https://example.com/',0x61646D696E,NULL,1798199695483358,1798199695,NULL,NULL,'spring','sms',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x64656C65746564,2,'',0x61646D696E,NULL,NULL,1798199695,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x66756C6C,1,'https://example.com/',0x61646D696E,NULL,1798199695473784,1798199695,NULL,NULL,NULL,NULL,308,NULL,1577836800,1924992000,'https://example.com/over',5,0,NULL,NULL,'[\"ann\"]','[{\"if\":{\"country\":\"CN\",\"device\":\"ios\",\"language\":\"zh\"},\"url\":\"https://example.com/ios\"},{\"split\":[{\"url\":\"https://example.com/a\",\"weight\":1},{\"url\":\"https://example.com/b\",\"weight\":3}]}]'),
(0x64656661756C74,0x6C6F636B6564,0,'https://example.com/',0x61646D696E,NULL,1798199695467231,1798199695,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,'$argon2id$v=19$m=19456,t=2,p=1$KYePtfRVurwUYG1YTkNBTw$4ZR+6n7ru41K+UxSYEky4S8ixqRAgkWOczqdwj8ag3g',NULL,NULL),
(0x64656661756C74,0xE6B4BBE58AA8,0,'https://example.com/plain',0x61646D696E,NULL,1709632800000000,1798199695,'Spring sale 🎉','[\"sms\",\"é\"]',NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,12,12,NULL,NULL,NULL);
/*!40000 ALTER TABLE `shortlink_links` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_log_head`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_log_head` (
  `id` int(11) NOT NULL,
  `position` bigint(20) NOT NULL,
  `store_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_log_head` DISABLE KEYS */;
INSERT INTO `shortlink_log_head` VALUES
(1,1798199695517063,3186731853);
/*!40000 ALTER TABLE `shortlink_log_head` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_migrations`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_migrations` (
  `number` int(11) NOT NULL,
  `oldest_reader` int(11) NOT NULL,
  `applied_at` bigint(20) NOT NULL,
  PRIMARY KEY (`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_migrations` DISABLE KEYS */;
INSERT INTO `shortlink_migrations` VALUES
(1,1,1798199695),
(2,1,1798199695),
(3,1,1798199695),
(4,1,1798199695);
/*!40000 ALTER TABLE `shortlink_migrations` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_reuse`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_reuse` (
  `digest` varbinary(64) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  PRIMARY KEY (`digest`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_reuse` DISABLE KEYS */;
INSERT INTO `shortlink_reuse` VALUES
(0x3273241D4BA3DE1821BEB927BD624177,0x61303030303030);
/*!40000 ALTER TABLE `shortlink_reuse` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_stats`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_stats` (
  `namespace` varbinary(255) NOT NULL,
  `subject` varbinary(1020) NOT NULL,
  `part` int(11) NOT NULL,
  `day` int(11) NOT NULL,
  `summary` mediumblob NOT NULL,
  PRIMARY KEY (`namespace`,`subject`,`part`,`day`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_stats` DISABLE KEYS */;
INSERT INTO `shortlink_stats` VALUES
(0x64656661756C74,0x40,25,20812,0x5D0101ABBE1E0301000181E7A49504040746697265666F780308054C696E7578030C076465736B746F70030009722E6578616D706C65031002656E031402434E031803736D7303200A737072696E670A736D73032407636F756E74656403),
(0x64656661756C74,0x402F61646D696E,25,20812,0x5D0101ABBE1E0301000181E7A49504040746697265666F780308054C696E7578030C076465736B746F70030009722E6578616D706C65031002656E031402434E031803736D7303200A737072696E670A736D73032407636F756E74656403),
(0x64656661756C74,0x636F756E746564,25,20812,0x460101ABBE1E0301000181E7A49504040746697265666F780308054C696E7578030C076465736B746F70030009722E6578616D706C65031002656E031402434E031803736D7303);
/*!40000 ALTER TABLE `shortlink_stats` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_totals`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_totals` (
  `namespace` varbinary(255) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `clicks` bigint(20) NOT NULL,
  `last_clicked_at` bigint(20) NOT NULL,
  PRIMARY KEY (`namespace`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_totals` DISABLE KEYS */;
INSERT INTO `shortlink_totals` VALUES
(0x64656661756C74,0x636F756E746564,3,1798199695);
/*!40000 ALTER TABLE `shortlink_totals` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_usage`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_usage` (
  `key_id` bigint(20) NOT NULL,
  `meter` int(11) NOT NULL,
  `period_end` bigint(20) NOT NULL,
  `used` bigint(20) NOT NULL,
  `allowed` bigint(20) NOT NULL,
  PRIMARY KEY (`key_id`,`meter`,`period_end`),
  KEY `shortlink_usage_period` (`period_end`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_usage` DISABLE KEYS */;
INSERT INTO `shortlink_usage` VALUES
(9598949041,0,1798761600,1,100);
/*!40000 ALTER TABLE `shortlink_usage` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_users`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_users` (
  `name` varbinary(255) NOT NULL,
  `password_hash` mediumtext DEFAULT NULL,
  `is_admin` int(11) NOT NULL,
  `blocked` int(11) NOT NULL,
  `deleted` int(11) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_users` DISABLE KEYS */;
INSERT INTO `shortlink_users` VALUES
(0x61646D696E,NULL,1,0,0,1798199695),
(0x616E6E,'$argon2id$v=19$m=19456,t=2,p=1$u2bpxKOjxbBRxKIUkhbBLQ$m2Uu7mXFKrQ49pQUnVj+yAiypO9WMcTLchzhWnC8fWM',0,0,0,1798199695);
/*!40000 ALTER TABLE `shortlink_users` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_visitor_key`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_visitor_key` (
  `id` int(11) NOT NULL,
  `secret` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_visitor_key` DISABLE KEYS */;
INSERT INTO `shortlink_visitor_key` VALUES
(1,1856591959370276210);
/*!40000 ALTER TABLE `shortlink_visitor_key` ENABLE KEYS */;
DROP TABLE IF EXISTS `shortlink_walks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_walks` (
  `name` varbinary(255) NOT NULL,
  `last_key` mediumtext NOT NULL,
  `stepped_us` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `shortlink_walks` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_walks` ENABLE KEYS */;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

