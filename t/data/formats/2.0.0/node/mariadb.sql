/*M!999999\- enable the sandbox mode */ 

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

LOCK TABLES `shortlink_blocks` WRITE;
/*!40000 ALTER TABLE `shortlink_blocks` DISABLE KEYS */;
REPLACE INTO `shortlink_blocks` VALUES
(321918097481352,1,0x626C6F636B65642E6578616D706C65,'it\'s \\ «bad»',1798695593,0,1798695593802277),
(6404312180880985,5,0x73616C6573,NULL,1798695593,0,1798695593807136);
/*!40000 ALTER TABLE `shortlink_blocks` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_change_head`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_change_head` (
  `id` int(11) NOT NULL,
  `position` bigint(20) NOT NULL,
  `store_id` bigint(20) NOT NULL,
  `wanted_topics` int(11) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_change_head` WRITE;
/*!40000 ALTER TABLE `shortlink_change_head` DISABLE KEYS */;
REPLACE INTO `shortlink_change_head` VALUES
(1,1798695596988334,3534825482,31);
/*!40000 ALTER TABLE `shortlink_change_head` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_change_marks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_change_marks` (
  `position` bigint(20) NOT NULL,
  `marked_us` bigint(20) NOT NULL,
  PRIMARY KEY (`position`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_change_marks` WRITE;
/*!40000 ALTER TABLE `shortlink_change_marks` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_change_marks` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_changes` WRITE;
/*!40000 ALTER TABLE `shortlink_changes` DISABLE KEYS */;
REPLACE INTO `shortlink_changes` VALUES
(1798695593362842,0,''),
(1798695593552058,1,0x0200),
(1798695593701464,1,0x0200),
(1798695593722260,1,0x0200),
(1798695593730908,0,0x000F64656661756C742F626C6F636B6564),
(1798695593792949,1,0x0200),
(1798695593798423,1,0x0200),
(1798695593802277,1,0x0200),
(1798695593807136,1,0x0200),
(1798695593811585,1,0x0200),
(1798695593822059,0,0x000F64656661756C742F61303030303030),
(1798695593826262,0,0x000D6F746865722F636F756E746564),
(1798695593829559,0,0x000F64656661756C742F636F756E746564),
(1798695593832879,0,0x000E64656661756C742FE6B4BBE58AA8),
(1798695593890980,0,0x000E64656661756C742F6C6F636B6564),
(1798695593896192,0,0x000C64656661756C742F6F6E6365),
(1798695593936225,0,0x000F64656661756C742F64656C65746564),
(1798695593940618,0,0x001164656661756C742F756E636C69636B6564),
(1798695593945540,1,0x010E64656661756C742FE6B4BBE58AA8),
(1798695593951316,1,0x010F64656661756C742F64656C65746564),
(1798695593956692,1,0x010C64656661756C742F6F6E6365),
(1798695596988334,1,0x0200);
/*!40000 ALTER TABLE `shortlink_changes` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_click_batches` WRITE;
/*!40000 ALTER TABLE `shortlink_click_batches` DISABLE KEYS */;
REPLACE INTO `shortlink_click_batches` VALUES
(0x313739383639353539333030302D6463636262326362643263396364346461653337623262622D332E636C69636B73,1798868396),
(0x313739383639353539353030302D3933306137656661396562383930353464663139343630372D312E636C69636B73,1798868397),
(0x313739383639353539373030302D3761613535323633653966653065343961353138363762362D302E636C69636B73,2114055597);
/*!40000 ALTER TABLE `shortlink_click_batches` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_click_labels`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_click_labels` (
  `id` bigint(20) NOT NULL,
  `labels` mediumblob NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_click_labels` WRITE;
/*!40000 ALTER TABLE `shortlink_click_labels` DISABLE KEYS */;
REPLACE INTO `shortlink_click_labels` VALUES
(1460086585,0x0561646D696E000000),
(21105078106,0x0561646D696E06737072696E6703736D731003555FC3955BADB9642E858DDCFD14CF);
/*!40000 ALTER TABLE `shortlink_click_labels` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_click_log` WRITE;
/*!40000 ALTER TABLE `shortlink_click_log` DISABLE KEYS */;
REPLACE INTO `shortlink_click_log` VALUES
(0x64656661756C74,0x636F756E746564,1798695593959291,1627006367408532481,'127.0.0.0','https://news.example/','Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36',NULL,NULL),
(0x64656661756C74,0x636F756E746564,1798695593960291,1627006367408532482,'127.0.0.0','https://news.example/','Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.1 Mobile/15E148 Safari/604.1',NULL,NULL),
(0x64656661756C74,0x636F756E746564,1798695595207291,2356676272804616425,'127.0.0.0','https://news.example/','Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36',NULL,NULL),
(0x64656661756C74,0x6F6E6365,1798695593957291,1627006367408532480,'127.0.0.0',NULL,'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36',NULL,NULL);
/*!40000 ALTER TABLE `shortlink_click_log` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_deleted_links`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_deleted_links` (
  `namespace` varbinary(255) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `owner` varbinary(255) NOT NULL,
  `deleted_us` bigint(20) NOT NULL,
  `created_us` bigint(20) DEFAULT NULL,
  `content` mediumtext DEFAULT NULL,
  PRIMARY KEY (`namespace`,`code`),
  KEY `shortlink_deleted_links_age` (`deleted_us`),
  KEY `shortlink_deleted_links_owner` (`namespace`,`owner`,`deleted_us`,`code`),
  KEY `shortlink_deleted_links_created` (`namespace`,`created_us`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_deleted_links` WRITE;
/*!40000 ALTER TABLE `shortlink_deleted_links` DISABLE KEYS */;
REPLACE INTO `shortlink_deleted_links` VALUES
(0x64656661756C74,0x64656C65746564,0x61646D696E,1798695593951316,1798695593936225,'{\"code\":\"deleted\",\"created_us\":\"1798695593936225\",\"namespace\":\"default\",\"owner\":\"admin\",\"password_hash\":\"$argon2id$v=19$m=19456,t=2,p=1$WjHMqskjExd5vzT8THgvcQ$X+bCu4DCVlbhrp8R2wl12bSY7XPM4y0QdtQffOTAAyU\",\"spent_clicks\":\"0\",\"state\":\"0\",\"updated_at\":\"1798695593\",\"url\":\"https://example.com/\"}');
/*!40000 ALTER TABLE `shortlink_deleted_links` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_events`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_events` (
  `position` bigint(20) NOT NULL,
  `number` bigint(20) NOT NULL,
  `happened_at` bigint(20) NOT NULL,
  `type` varbinary(255) NOT NULL,
  `actor` varbinary(255) DEFAULT NULL,
  `subject` mediumtext NOT NULL,
  `changes` mediumtext DEFAULT NULL,
  `namespace` varbinary(255) DEFAULT NULL,
  `code` varbinary(1020) DEFAULT NULL,
  `is_former` int(11) DEFAULT NULL,
  PRIMARY KEY (`position`,`number`),
  KEY `shortlink_events_link` (`namespace`,`code`,`position`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_events` WRITE;
/*!40000 ALTER TABLE `shortlink_events` DISABLE KEYS */;
REPLACE INTO `shortlink_events` VALUES
(1798695593701464,1,1798695593,0x776562686F6F6B2E63726561746564,0x61646D696E,'61591280624845','{\"events\":{\"from\":null,\"to\":[\"link.created\",\"link.updated\",\"link.deleted\",\"link.undeleted\",\"link.clicked\"]},\"host\":{\"from\":null,\"to\":\"127.0.0.1\"}}',NULL,NULL,NULL),
(1798695593722260,1,1798695593,0x776562686F6F6B2E63726561746564,0x61646D696E,'6575674118184','{\"events\":{\"from\":null,\"to\":[\"link.created\",\"link.updated\",\"link.deleted\",\"link.undeleted\",\"link.clicked\"]},\"host\":{\"from\":null,\"to\":\"127.0.0.1\"}}',NULL,NULL,NULL),
(1798695593792949,1,1798695593,0x757365722E63726561746564,0x61646D696E,'ann','{\"admin\":{\"from\":null,\"to\":false},\"blocked\":{\"from\":null,\"to\":false},\"has_password\":{\"from\":null,\"to\":true}}',NULL,NULL,NULL),
(1798695593798423,1,1798695593,0x6B65792E63726561746564,0x61646D696E,'2650980649','{\"owner\":{\"from\":null,\"to\":\"ann\"},\"scope\":{\"from\":null,\"to\":\"links\"},\"timed_signatures\":{\"from\":null,\"to\":false}}',NULL,NULL,NULL),
(1798695593802277,1,1798695593,0x626C6F636B2E63726561746564,0x61646D696E,'321918097481352','{\"domain\":{\"from\":null,\"to\":\"blocked.example\"},\"reason\":{\"from\":null,\"to\":\"it\'s \\\\ «bad»\"}}',NULL,NULL,NULL),
(1798695593807136,1,1798695593,0x7465616D2E63726561746564,0x61646D696E,'sales',NULL,NULL,NULL,NULL),
(1798695593811585,1,1798695593,0x7465616D2E6D656D6265725F6164646564,0x61646D696E,'sales','{\"ann\":{\"from\":null,\"to\":\"editor\"}}',NULL,NULL,NULL),
(1798695593945540,1,1798695593,0x6C696E6B2E75706461746564,0x61646D696E,'default/活动','{\"url\":{\"from\":\"https://example.com/old\",\"to\":\"https://example.com/new\"}}',0x64656661756C74,0xE6B4BBE58AA8,NULL),
(1798695593951316,1,1798695593,0x6C696E6B2E64656C65746564,0x61646D696E,'default/deleted','{\"code\":{\"from\":\"deleted\",\"to\":null},\"has_password\":{\"from\":true,\"to\":null},\"owner\":{\"from\":\"admin\",\"to\":null},\"url\":{\"from\":\"https://example.com/\",\"to\":null}}',0x64656661756C74,0x64656C65746564,NULL),
(1798695596988334,1,1798695596,0x776562686F6F6B2E64656C65746564,0x61646D696E,'6575674118184','{\"events\":{\"from\":[\"link.created\",\"link.updated\",\"link.deleted\",\"link.undeleted\",\"link.clicked\"],\"to\":null},\"host\":{\"from\":\"127.0.0.1\",\"to\":null}}',NULL,NULL,NULL);
/*!40000 ALTER TABLE `shortlink_events` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_expiries` WRITE;
/*!40000 ALTER TABLE `shortlink_expiries` DISABLE KEYS */;
REPLACE INTO `shortlink_expiries` VALUES
(4102444800,0x64656661756C74,0xE6B4BBE58AA8);
/*!40000 ALTER TABLE `shortlink_expiries` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_fold_head`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_fold_head` (
  `id` int(11) NOT NULL,
  `position` bigint(20) NOT NULL,
  `bytes` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  `claimed_us` bigint(20) NOT NULL,
  `conversion` int(11) NOT NULL,
  `converted_to` mediumtext DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_fold_head` WRITE;
/*!40000 ALTER TABLE `shortlink_fold_head` DISABLE KEYS */;
REPLACE INTO `shortlink_fold_head` VALUES
(1,1798695595053828,201,470085773405022448,0,4,'');
/*!40000 ALTER TABLE `shortlink_fold_head` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_history_marks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_history_marks` (
  `name` varbinary(255) NOT NULL,
  `marked_us` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_history_marks` WRITE;
/*!40000 ALTER TABLE `shortlink_history_marks` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_history_marks` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_idempotency`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_idempotency` (
  `digest` varbinary(64) NOT NULL,
  `request` varbinary(64) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `reused` int(11) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `namespace` varbinary(255) DEFAULT NULL,
  `link_created_us` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`digest`),
  KEY `shortlink_idempotency_age` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_idempotency` WRITE;
/*!40000 ALTER TABLE `shortlink_idempotency` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_idempotency` ENABLE KEYS */;
UNLOCK TABLES;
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
  `scope` int(11) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `shortlink_keys_digest` (`digest`),
  KEY `shortlink_keys_owner` (`owner`,`kind`),
  KEY `shortlink_keys_expiry` (`kind`,`expires_at`),
  KEY `shortlink_keys_metered` (`quota_redirects`),
  KEY `shortlink_keys_signing` (`signing_token`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_keys` WRITE;
/*!40000 ALTER TABLE `shortlink_keys` DISABLE KEYS */;
REPLACE INTO `shortlink_keys` VALUES
(2650980649,0,0x616E6E,NULL,0x1D0E15831F48116DAAE20C0EB3BCC73F,1798695593,NULL,NULL,NULL,3,NULL,'',1);
/*!40000 ALTER TABLE `shortlink_keys` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_labels` WRITE;
/*!40000 ALTER TABLE `shortlink_labels` DISABLE KEYS */;
REPLACE INTO `shortlink_labels` VALUES
(0x64656661756C74,0x03555FC3955BADB94F27260EB94CFC78,1798695593829559,0x636F756E746564),
(0x64656661756C74,0x2B7C0188F78A90877888E70990C4D150,0,0x756E636C69636B6564),
(0x64656661756C74,0x642E858DDCFD14CF9059865F89DC6E51,1798695593829559,0x636F756E746564),
(0x64656661756C74,0x86F661C75C4906AB9B6400F9785D0470,1798695593829559,0x636F756E746564);
/*!40000 ALTER TABLE `shortlink_labels` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_leases`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_leases` (
  `name` varbinary(1020) NOT NULL,
  `next_free` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_leases` WRITE;
/*!40000 ALTER TABLE `shortlink_leases` DISABLE KEYS */;
REPLACE INTO `shortlink_leases` VALUES
(0x73657175656E63652F64656661756C742F36322F37,1000);
/*!40000 ALTER TABLE `shortlink_leases` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_link_counts` WRITE;
/*!40000 ALTER TABLE `shortlink_link_counts` DISABLE KEYS */;
REPLACE INTO `shortlink_link_counts` VALUES
(0x64656661756C74,0x61646D696E,1798695000,6,1),
(0x64656661756C74,0x616E6E,1798695000,1,0),
(0x64656661756C74,0x73616C6573,1798695000,1,0),
(0x6F74686572,0x61646D696E,1798695000,1,0);
/*!40000 ALTER TABLE `shortlink_link_counts` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_link_stats`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_link_stats` (
  `namespace` varbinary(255) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `clicks` bigint(20) NOT NULL DEFAULT 1,
  `imported_clicks` bigint(20) DEFAULT NULL,
  `first_clicked_at` int(10) unsigned DEFAULT NULL,
  `last_clicked_at` int(10) unsigned DEFAULT NULL,
  `used_at` int(10) unsigned DEFAULT NULL,
  `counts_from_us` bigint(20) DEFAULT NULL,
  `inbox` mediumblob NOT NULL,
  PRIMARY KEY (`namespace`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_link_stats` WRITE;
/*!40000 ALTER TABLE `shortlink_link_stats` DISABLE KEYS */;
REPLACE INTO `shortlink_link_stats` VALUES
(0x64656661756C74,0x636F756E746564,2,NULL,1798695593,NULL,NULL,NULL,0x3522DADED7CF4E01D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C650239021F010B010101),
(0x64656661756C74,0x6F6E6365,1,NULL,1798695593,NULL,NULL,NULL,0x1032B9CE9CB805D6FD7981691E41170D03),
(0x64656661756C74,0x756E636C69636B6564,0,NULL,NULL,NULL,0,1798695595182481,'');
/*!40000 ALTER TABLE `shortlink_link_stats` ENABLE KEYS */;
UNLOCK TABLES;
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
  `preview` mediumtext DEFAULT NULL,
  `external_id` mediumtext DEFAULT NULL,
  `creator` varbinary(255) DEFAULT NULL,
  PRIMARY KEY (`namespace`,`code`),
  KEY `shortlink_links_newest` (`namespace`,`created_us`,`code`),
  KEY `shortlink_links_owner` (`namespace`,`owner`,`created_us`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_links` WRITE;
/*!40000 ALTER TABLE `shortlink_links` DISABLE KEYS */;
REPLACE INTO `shortlink_links` VALUES
(0x64656661756C74,0x61303030303030,0,'https://example.com/reused',0x616E6E,2650980649,1798695593822059,1798695593,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x626C6F636B6564,0,'https://blocked.example/',0x61646D696E,NULL,1798695593730909,1798695593,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x636F756E746564,0,'https://example.com/',0x61646D696E,NULL,1798695593829559,1798695593,'Café ☕ 😀 \'x\' \\','[\"b\",\"a\"]','spring','sms',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x64656C65746564,2,'',0x61646D696E,NULL,NULL,1798695593,NULL,NULL,NULL,NULL,NULL,32,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x6C6F636B6564,0,'https://example.com/',0x61646D696E,NULL,1798695593890980,1798695593,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,'$argon2id$v=19$m=19456,t=2,p=1$jTs3Of10CECUdUVMS4xUAg$zT4okrrCok9WIAE2GIXJmU7EV68EV6Llx+GX29FYN7k',NULL,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x6F6E6365,0,'https://example.com/',0x61646D696E,NULL,1798695593896192,1798695593,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL),
(0x64656661756C74,0x756E636C69636B6564,0,'https://example.com/',0x73616C6573,NULL,1798695593940618,1798695593,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,'row 7',0x61646D696E),
(0x64656661756C74,0xE6B4BBE58AA8,0,'https://example.com/new',0x61646D696E,NULL,1798695593832879,1798695593,NULL,NULL,NULL,NULL,NULL,NULL,NULL,4102444800,NULL,NULL,0,NULL,NULL,NULL,NULL,'{\"title\":\"A card\"}',NULL,NULL),
(0x6F74686572,0x636F756E746564,0,'https://example.com/other',0x61646D696E,NULL,1798695593826262,1798695593,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
/*!40000 ALTER TABLE `shortlink_links` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_members`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_members` (
  `user_name` varbinary(255) NOT NULL,
  `team` varbinary(255) NOT NULL,
  `role` int(11) NOT NULL,
  PRIMARY KEY (`user_name`,`team`),
  KEY `shortlink_members_team` (`team`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_members` WRITE;
/*!40000 ALTER TABLE `shortlink_members` DISABLE KEYS */;
REPLACE INTO `shortlink_members` VALUES
(0x616E6E,0x73616C6573,1);
/*!40000 ALTER TABLE `shortlink_members` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_migrations` WRITE;
/*!40000 ALTER TABLE `shortlink_migrations` DISABLE KEYS */;
REPLACE INTO `shortlink_migrations` VALUES
(1,1,1798695593),
(2,1,1798695593),
(3,1,1798695593),
(4,1,1798695593),
(5,5,1798695593),
(6,5,1798695593),
(7,7,1798695593),
(8,8,1798695593),
(9,9,1798695593),
(10,10,1798695593),
(11,11,1798695593),
(12,12,1798695593),
(13,12,1798695593);
/*!40000 ALTER TABLE `shortlink_migrations` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_nodes`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_nodes` (
  `id` varbinary(255) NOT NULL,
  `is_edge` int(11) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `version` varbinary(255) NOT NULL,
  `applied` bigint(20) NOT NULL,
  `autonomy_us` bigint(20) NOT NULL,
  `spool_bytes` bigint(20) NOT NULL,
  `copy_links` bigint(20) NOT NULL,
  `copy_is_complete` int(11) NOT NULL,
  `seen_us` bigint(20) NOT NULL,
  `forgotten_us` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`,`is_edge`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_nodes` WRITE;
/*!40000 ALTER TABLE `shortlink_nodes` DISABLE KEYS */;
REPLACE INTO `shortlink_nodes` VALUES
(0x63663963643162386235313831313535,0,0x766D,0x322E302E30,1798695596988334,86400000000,0,8,1,1798695597179335,NULL);
/*!40000 ALTER TABLE `shortlink_nodes` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_owner_quotas`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_owner_quotas` (
  `id` bigint(20) NOT NULL,
  `quota_creates` bigint(20) DEFAULT NULL,
  `quota_redirects` bigint(20) DEFAULT NULL,
  `quota_period` int(11) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_owner_quotas` WRITE;
/*!40000 ALTER TABLE `shortlink_owner_quotas` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_owner_quotas` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_purge_choices`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_purge_choices` (
  `node` varbinary(255) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `seconds` bigint(20) DEFAULT NULL,
  `host` varbinary(255) NOT NULL,
  PRIMARY KEY (`node`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_purge_choices` WRITE;
/*!40000 ALTER TABLE `shortlink_purge_choices` DISABLE KEYS */;
REPLACE INTO `shortlink_purge_choices` VALUES
(0x63663963643162386235313831313535,0x6368616E67655F6C6F67,3153600000,0x766D),
(0x63663963643162386235313831313535,0x636C69636B5F6C6F67,NULL,0x766D),
(0x63663963643162386235313831313535,0x65787069726564,NULL,0x766D);
/*!40000 ALTER TABLE `shortlink_purge_choices` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_ranks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_ranks` (
  `namespace` varbinary(255) NOT NULL,
  `clicks` bigint(20) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  PRIMARY KEY (`namespace`,`clicks`,`code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_ranks` WRITE;
/*!40000 ALTER TABLE `shortlink_ranks` DISABLE KEYS */;
REPLACE INTO `shortlink_ranks` VALUES
(0x64656661756C74,2,0x636F756E746564);
/*!40000 ALTER TABLE `shortlink_ranks` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_renames`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_renames` (
  `namespace` varbinary(255) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  `created_us` bigint(20) NOT NULL,
  `new_code` varbinary(1020) NOT NULL,
  `renamed_us` bigint(20) NOT NULL,
  PRIMARY KEY (`namespace`,`code`,`created_us`),
  KEY `shortlink_renames_target` (`namespace`,`new_code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_renames` WRITE;
/*!40000 ALTER TABLE `shortlink_renames` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_renames` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_restore`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_restore` (
  `id` int(11) NOT NULL,
  `block_checksum` varbinary(64) NOT NULL,
  `head` mediumblob NOT NULL,
  `row_start` mediumblob NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_restore` WRITE;
/*!40000 ALTER TABLE `shortlink_restore` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_restore` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_reuse`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_reuse` (
  `digest` varbinary(64) NOT NULL,
  `code` varbinary(1020) NOT NULL,
  PRIMARY KEY (`digest`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_reuse` WRITE;
/*!40000 ALTER TABLE `shortlink_reuse` DISABLE KEYS */;
REPLACE INTO `shortlink_reuse` VALUES
(0x3273241D4BA3DE1821BEB927BD624177,0x61303030303030);
/*!40000 ALTER TABLE `shortlink_reuse` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_summaries`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_summaries` (
  `namespace` varbinary(255) NOT NULL,
  `kind` int(11) NOT NULL,
  `subject` varbinary(1020) NOT NULL,
  `level` int(11) NOT NULL,
  `starts_at` bigint(20) NOT NULL,
  `summary` mediumblob NOT NULL,
  `inbox` mediumblob NOT NULL,
  PRIMARY KEY (`namespace`,`kind`,`subject`,`level`,`starts_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_summaries` WRITE;
/*!40000 ALTER TABLE `shortlink_summaries` DISABLE KEYS */;
REPLACE INTO `shortlink_summaries` VALUES
(0x64656661756C74,1,0x3035616237646164656564643464313730636362393331646666373138363061,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3061626235313763376338646132346632323833356466396531383137386461,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3263303039623835303366633163363338336163383736653735386138303836,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3265663436366133386466663732373133633336383330353464306530323666,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3336356131306536386664663065386133353735643832313939393264363763,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3461303733666364396463313130346463333932356364396534303266323063,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3561343834623838393030663164353832376636393166303631316432336630,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3562323334633134326236666631313862653764363732306337656337643137,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3631363333363964313862616366373637623830643334313038626333373763,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3733376664663633613836633664386439346166616663363764373938633739,0,1797120000,'',0x4E0201D6FD790300000281D3F98804C190B0DD0717020D020302000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B01010148046F6E6365014807636F756E74656402),
(0x64656661756C74,1,0x3737383331373834623334613363316137306261613332653530306232626665,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3830323263636266383339396130336439633636323232383635303665383632,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3839613533323135626161653462666462303836373439373162316265373763,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x3863366563346362633631343039316466323936393837356338323433663663,0,1797120000,'',0x4E0201D6FD790300000281D3F98804C190B0DD0717020D020302000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B01010148046F6E6365014807636F756E74656402),
(0x64656661756C74,1,0x6130383665636237633831656465363461613938353066343439386461326664,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6334613961323338656261313764666265393935623461333236646166633265,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6339353332343439366562646662663437313261303735303739363734653937,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6435336564646132303961356431353735343233326635633238656263643065,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6435376664366264343836663865323139366237386336373931386335326465,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6532626665623961383430316364663866336139376637623837613366663630,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6561663939643030623130303930343864613137623334356537396663646434,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6563333938363834626639363465613730353636653232383835316434303265,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6632663263626539613733636138653635346530313430303365303238323435,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402),
(0x64656661756C74,1,0x6634643133383763633339623863383261393465306365313662383139353136,0,1797120000,'',0x470201D6FD790200000281D3F98804C190B0DD0717010D010301000C6E6577732E6578616D706C65023902400A737072696E670A736D73021F010B0101014807636F756E74656402);
/*!40000 ALTER TABLE `shortlink_summaries` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_upload_head`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_upload_head` (
  `id` int(11) NOT NULL,
  `position` bigint(20) NOT NULL,
  `bytes` bigint(20) NOT NULL,
  `doubted_until_us` bigint(20) NOT NULL,
  `secret` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_upload_head` WRITE;
/*!40000 ALTER TABLE `shortlink_upload_head` DISABLE KEYS */;
REPLACE INTO `shortlink_upload_head` VALUES
(1,1798695597176532,371,1798695595182481,7021669074995005276);
/*!40000 ALTER TABLE `shortlink_upload_head` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_uploads`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_uploads` (
  `position` bigint(20) NOT NULL,
  `bytes` bigint(20) NOT NULL,
  `previous` bigint(20) NOT NULL,
  `clicks` mediumblob NOT NULL,
  PRIMARY KEY (`position`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_uploads` WRITE;
/*!40000 ALTER TABLE `shortlink_uploads` DISABLE KEYS */;
REPLACE INTO `shortlink_uploads` VALUES
(1798695596309334,333,1798695595053828,0x0100000F64656661756C742F636F756E74656400002000040000000001064368726F6D65020757696E646F777303076465736B746F70000142220561646D696E06737072696E6703736D731003555FC3955BADB9642E858DDCFD14CF000C6E6577732E6578616D706C650603736D73080A737072696E670A736D73ABD5D7D90681691E41),
(1798695597176532,371,1798695596309334,0x0100000F64656661756C742F636F756E74656400000602040000000001ADD5D7D90601F4EC3C);
/*!40000 ALTER TABLE `shortlink_uploads` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_usage` WRITE;
/*!40000 ALTER TABLE `shortlink_usage` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_usage` ENABLE KEYS */;
UNLOCK TABLES;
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
  `is_team` int(11) DEFAULT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_users` WRITE;
/*!40000 ALTER TABLE `shortlink_users` DISABLE KEYS */;
REPLACE INTO `shortlink_users` VALUES
(0x61646D696E,NULL,1,0,0,1798695593,NULL),
(0x616E6E,'$argon2id$v=19$m=19456,t=2,p=1$835p7aZ7Cz4pp0575ZiT7w$2Sy7MtD8S/HvV9/JX+Qikf7IFRrWJPaP9icgbfEazbU',0,0,0,1798695593,0),
(0x73616C6573,NULL,0,0,0,1798695593,1);
/*!40000 ALTER TABLE `shortlink_users` ENABLE KEYS */;
UNLOCK TABLES;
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

LOCK TABLES `shortlink_walks` WRITE;
/*!40000 ALTER TABLE `shortlink_walks` DISABLE KEYS */;
/*!40000 ALTER TABLE `shortlink_walks` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_webhook_deliveries`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_webhook_deliveries` (
  `hook_id` bigint(20) NOT NULL,
  `slot` int(11) NOT NULL,
  `message_id` varbinary(255) NOT NULL,
  `topic` int(11) NOT NULL,
  `sent_us` bigint(20) NOT NULL,
  `took_ms` bigint(20) NOT NULL,
  `status` int(11) NOT NULL,
  `fault` mediumtext DEFAULT NULL,
  PRIMARY KEY (`hook_id`,`slot`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_webhook_deliveries` WRITE;
/*!40000 ALTER TABLE `shortlink_webhook_deliveries` DISABLE KEYS */;
REPLACE INTO `shortlink_webhook_deliveries` VALUES
(61591280624845,25,0x6D73675F3030313739383639353539333733303930383030303030303030,0,1798695593752161,12,410,NULL);
/*!40000 ALTER TABLE `shortlink_webhook_deliveries` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_webhook_queue`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_webhook_queue` (
  `hook_id` bigint(20) NOT NULL,
  `id` varbinary(255) NOT NULL,
  `topic` int(11) NOT NULL,
  `link` bigint(20) NOT NULL,
  `refusals` int(11) NOT NULL DEFAULT 0,
  `set_aside_us` bigint(20) NOT NULL DEFAULT 0,
  `size` int(11) NOT NULL,
  `body` mediumtext NOT NULL,
  PRIMARY KEY (`hook_id`,`id`),
  KEY `shortlink_webhook_queue_link` (`hook_id`,`link`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_webhook_queue` WRITE;
/*!40000 ALTER TABLE `shortlink_webhook_queue` DISABLE KEYS */;
REPLACE INTO `shortlink_webhook_queue` VALUES
(61591280624845,0x6D73675F3030313739383639353539333733303930383030303030303030,0,121131885723506942,0,0,643,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"blocked\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/blocked\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://blocked.example/\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.730909Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333832323035393030303030303030,0,122914679075365397,0,0,641,'{\"data\":{\"actor\":\"ann\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"a000000\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"ann\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/a000000\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/reused\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.822059Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333832363236323030303030303030,0,117505426453817985,0,0,642,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"counted\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"other\",\"owner\":\"admin\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/counted\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/other\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.826262Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333832393535393030303030303030,0,105274331916464462,0,0,670,'{\"data\":{\"actor\":\"admin\",\"campaign\":\"spring\",\"changes\":{},\"channel\":\"sms\",\"code\":\"counted\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/counted\",\"starts_at\":null,\"tags\":[\"b\",\"a\"],\"taken_down\":false,\"title\":\"Café ☕ 😀 \'x\' \\\\\",\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.829559Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333833323837393030303030303030,0,117430978324305337,0,0,684,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"活动\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":\"2100-01-01T00:00:00Z\",\"external_id\":null,\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":{\"title\":\"A card\"},\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/%E6%B4%BB%E5%8A%A8\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/old\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.832879Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333839303938303030303030303030,0,131544424208374540,0,0,636,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"locked\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":true,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/locked\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.890980Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333839363139323030303030303030,0,124273299755123608,0,0,630,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"once\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":1,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/once\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.896192Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333933363232353030303030303030,0,85134868045440508,0,0,638,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"deleted\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":true,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/deleted\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.936225Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333934303631383030303030303030,0,104291138712861116,0,0,646,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{},\"channel\":null,\"code\":\"unclicked\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":\"row 7\",\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"sales\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/unclicked\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.940618Z\",\"type\":\"link.created\"}'),
(61591280624845,0x6D73675F3030313739383639353539333934353534303030303030303031,1,117430978324305337,0,0,755,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{\"url\":{\"from\":\"https://example.com/old\",\"to\":\"https://example.com/new\"}},\"channel\":null,\"code\":\"活动\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":\"2100-01-01T00:00:00Z\",\"external_id\":null,\"forward_query\":false,\"has_password\":false,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":{\"title\":\"A card\"},\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/%E6%B4%BB%E5%8A%A8\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/new\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.945540Z\",\"type\":\"link.updated\"}'),
(61591280624845,0x6D73675F3030313739383639353539333935313331363030303030303032,2,85134868045440508,0,0,795,'{\"data\":{\"actor\":\"admin\",\"campaign\":null,\"changes\":{\"code\":{\"from\":\"deleted\",\"to\":null},\"has_password\":{\"from\":true,\"to\":null},\"owner\":{\"from\":\"admin\",\"to\":null},\"url\":{\"from\":\"https://example.com/\",\"to\":null}},\"channel\":null,\"code\":\"deleted\",\"confirm\":false,\"created_at\":\"2026-12-31T05:39:53Z\",\"enabled\":true,\"expired_url\":null,\"expires_at\":null,\"external_id\":null,\"forward_query\":false,\"has_password\":true,\"ignore_case\":false,\"max_clicks\":null,\"merge_query\":false,\"namespace\":\"default\",\"owner\":\"admin\",\"preview\":null,\"redirect_status\":null,\"rules\":[],\"short_url\":\"https://s.example/deleted\",\"starts_at\":null,\"tags\":[],\"taken_down\":false,\"title\":null,\"updated_at\":\"2026-12-31T05:39:53Z\",\"url\":\"https://example.com/\",\"viewers\":[]},\"timestamp\":\"2026-12-31T05:39:53.951316Z\",\"type\":\"link.deleted\"}'),
(61591280624845,0x6D73675F3030313739383639353539353035333832383030303030303034,4,0,0,0,246,'{\"data\":{\"first_clicked_at\":\"2026-12-31T05:39:53Z\",\"last_clicked_at\":\"2026-12-31T05:39:53Z\",\"links\":[{\"clicks\":1,\"code\":\"once\"},{\"clicks\":2,\"code\":\"counted\"}],\"namespace\":\"default\"},\"timestamp\":\"2026-12-31T05:39:55.054746Z\",\"type\":\"link.clicked\"}'),
(61591280624845,0x6D73675F3030313739383639353539363330393333343030303030303034,4,0,0,0,219,'{\"data\":{\"first_clicked_at\":\"2026-12-31T05:39:55Z\",\"last_clicked_at\":\"2026-12-31T05:39:55Z\",\"links\":[{\"clicks\":1,\"code\":\"counted\"}],\"namespace\":\"default\"},\"timestamp\":\"2026-12-31T05:39:56.309827Z\",\"type\":\"link.clicked\"}');
/*!40000 ALTER TABLE `shortlink_webhook_queue` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `shortlink_webhooks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shortlink_webhooks` (
  `id` bigint(20) NOT NULL,
  `url` mediumtext NOT NULL,
  `signing_key` varbinary(64) NOT NULL,
  `topics` int(11) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `is_paused` int(11) NOT NULL DEFAULT 0,
  `failures_in_a_row` bigint(20) NOT NULL DEFAULT 0,
  `retry_us` bigint(20) NOT NULL DEFAULT 0,
  `delivered` bigint(20) NOT NULL DEFAULT 0,
  `failed` bigint(20) NOT NULL DEFAULT 0,
  `holder` bigint(20) NOT NULL DEFAULT 0,
  `held_until_us` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `shortlink_webhooks` WRITE;
/*!40000 ALTER TABLE `shortlink_webhooks` DISABLE KEYS */;
REPLACE INTO `shortlink_webhooks` VALUES
(61591280624845,'http://127.0.0.1:30821/paused',0x8582A2EC171330568727CD3D89A6187833E09DF4AADF8554A70AD53C332AAF68,31,1798695593,1,1,1798695594581884,0,1,965680531941434209,1798695607280239);
/*!40000 ALTER TABLE `shortlink_webhooks` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

