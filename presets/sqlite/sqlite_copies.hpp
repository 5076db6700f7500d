// Overloads that take the length from the Python value and have SQLite copy it.
#pragma once

#include <sqlite3.h>

#include <string>

inline int sqlite3_bind_text(sqlite3_stmt* statement, int index, const std::string& text) {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

inline int sqlite3_bind_blob(sqlite3_stmt* statement, int index, const std::string& data) {
    return sqlite3_bind_blob64(statement, index, data.data(), data.size(), SQLITE_TRANSIENT);
}

inline void sqlite3_result_text(sqlite3_context* context, const std::string& text) {
    sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

inline void sqlite3_result_blob(sqlite3_context* context, const std::string& data) {
    sqlite3_result_blob64(context, data.data(), data.size(), SQLITE_TRANSIENT);
}
