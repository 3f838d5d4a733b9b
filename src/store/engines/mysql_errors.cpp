#include "store/engines/mysql_errors.hpp"

namespace shortlink {

StoreError mysql_error(int code, const std::string& message, bool took_all_its_time) {
    using Kind = StoreError::Kind;
    switch (code) {
        case 1062: return {Kind::duplicate, message};
        case 1146: return {Kind::no_table, message};
        case 1205: return {Kind::contention, message, "a lock is held in the database, perhaps by a backup"};
        case 1213:  // Deadlock, or a Galera conflict.
        case 1412:  // The table was altered meanwhile.
            return {Kind::contention, message};

        case 1015:  // Cannot lock a file, under innodb_read_only.
        case 1036:  // The table,
        case 1290:  // the server,
        case 1792:  // the transaction,
        case 1836:  // the mode
        case 1874:  // or InnoDB is read-only.
            return {Kind::unwritable, message, "the database server is read-only"};
        case 1021:
        case 1114: return {Kind::unwritable, message, "the store's disk is full"};
        case 1665: return {Kind::unwritable, message, "set the database server's binlog_format to ROW or MIXED"};

        case 1028:  // Sort aborted.
        case 1317:  // KILL QUERY.
            return {Kind::interrupted, message, "the database server cancelled the statement"};
        case 1969:  // max_statement_time.
        case 3024:  // max_execution_time.
            return {Kind::interrupted, message, "the statement ran into the database server's time limit"};
        case 1030:  // An error of the storage engine.
        case 1037:  // Out of memory,
        case 1038:  // for sorting,
        case 1041:  // or for anything.
        case 1206:  // Too many locks.
        case 1226:  // The account's hourly limit.
        case 1637:  // Too many transactions.
            return {Kind::interrupted, message, "the database server is short of a resource"};
        case 1158:  // Reading from,
        case 1159:
        case 1160:  // writing to
        case 1161:
        case 1429:  // or connecting to a data server of Spider.
        case 12701: return {Kind::interrupted, message, "a part of the database does not answer"};

        case 1047:  // Galera without quorum.
        case 1053:  // Shutting down.
        case 1180:  // Error during commit.
        case 1927:  // Connection killed.
        case 4031:  // Closed as idle.
            break;
        default:
            // The client library's own errors have these numbers.
            if (code < 2000 || code >= 3000) {
                return {Kind::rejected, message};
            }
    }
    return {took_all_its_time ? Kind::timeout : Kind::unreachable, message};
}

StoreError mysql_connect_error(int code, const std::string& message) {
    switch (code) {
        case 1040:  // max_connections.
        case 1203:  // max_user_connections.
        case 1226:  // The account's own limit.
            return {StoreError::Kind::crowded, message, "the database server allows no more connections"};
        case 1044:  // No right to the database.
        case 1045:  // A wrong password.
        case 1049:  // No such database.
        case 1130:  // Not from this host.
        case 1698:  // No such login.
        case 2026:  // TLS.
        case 3159:  // The server takes no plain connection.
            return {StoreError::Kind::denied, message};
        default: return {StoreError::Kind::unreachable, message};
    }
}

}  // namespace shortlink
