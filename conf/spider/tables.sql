-- Spreads the big tables over the servers of servers.sql. Run it on the Spider server, in the module's database,
-- while nginx is stopped. docs/operations.md has the steps before it.
--
-- Rows are copied to the data servers, and each table's local original stays as NAME_local until you drop it.
-- Tables that are on Spider already are left alone, so the script may run again.
DELIMITER //
CREATE OR REPLACE PROCEDURE shortlink_shard(IN name VARCHAR(64), IN shard_key VARCHAR(64))
BEGIN
    DECLARE partitions TEXT DEFAULT (
        SELECT GROUP_CONCAT('PARTITION ', Server_name, ' COMMENT = ''srv "', Server_name, '"''' ORDER BY Server_name)
        FROM mysql.servers WHERE Server_name LIKE 'shortlink\_shard%');
    DECLARE engine_now VARCHAR(64) DEFAULT (
        SELECT engine FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = name);

    IF partitions IS NULL THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'there is no data server; run servers.sql first';
    ELSEIF engine_now IS NULL THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'a table is missing; start nginx once to create the tables';
    ELSEIF @@spider_support_xa THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'spider_support_xa is on; start the server with spider.cnf';
    ELSEIF engine_now <> 'SPIDER' THEN
        EXECUTE IMMEDIATE CONCAT('CREATE OR REPLACE TABLE ', name, '_new LIKE ', name);
        EXECUTE IMMEDIATE CONCAT('ALTER TABLE ', name, '_new ENGINE = Spider COMMENT = ''wrapper "mysql", table "', name,
                                 '"'' PARTITION BY KEY (', shard_key, ') (', partitions, ')');
        EXECUTE IMMEDIATE CONCAT('REPLACE INTO ', name, '_new SELECT * FROM ', name);
        EXECUTE IMMEDIATE CONCAT('RENAME TABLE ', name, ' TO ', name, '_local, ', name, '_new TO ', name);
    END IF;
END//
DELIMITER ;

CALL shortlink_shard('shortlink_links', 'code');
CALL shortlink_shard('shortlink_labels', 'code');
CALL shortlink_shard('shortlink_expiries', 'code');
CALL shortlink_shard('shortlink_link_stats', 'code');
CALL shortlink_shard('shortlink_ranks', 'code');
CALL shortlink_shard('shortlink_reuse', 'digest');
CALL shortlink_shard('shortlink_idempotency', 'digest');
CALL shortlink_shard('shortlink_summaries', 'subject');
CALL shortlink_shard('shortlink_click_log', 'code');

DROP PROCEDURE shortlink_shard;
