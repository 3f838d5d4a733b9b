// What the error numbers of MySQL and MariaDB mean for the caller. Any thread.
#pragma once

#include <string>

#include "store/sql/connection.hpp"

namespace shortlink {

// Of a statement. The library reports a timeout as a lost connection, so only the time tells them apart.
StoreError mysql_error(int code, const std::string& message, bool took_all_its_time);

// Of making a connection.
StoreError mysql_connect_error(int code, const std::string& message);

}  // namespace shortlink
