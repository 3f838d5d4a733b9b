add_layer(store USES cache clicks LIBRARIES sqlite3 mysqlcppconn ssl crypto)
