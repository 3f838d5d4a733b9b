add_layer(store USES core LIBRARIES sqlite3 mysqlcppconn)
