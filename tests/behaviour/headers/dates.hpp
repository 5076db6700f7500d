// A calendar date, wherever a type can stand.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace dates {

using Date = std::chrono::year_month_day;

inline Date after(Date date, int days = 1) { return std::chrono::sys_days(date) + std::chrono::days(days); }
inline Date impossible() { return std::chrono::year(2023) / 2 / 30; }
inline void advance(Date& date) { date = after(date); }
inline Date apply(const std::function<Date(const Date&)>& function, Date date) { return function(date); }
inline std::map<Date, std::optional<Date>> same(std::map<Date, std::optional<Date>> table) { return table; }

inline const char* kind(Date) { return "date"; }
inline const char* kind(std::chrono::system_clock::time_point) { return "moment"; }

struct Event {
    Date day = std::chrono::year(1970) / 1 / 1;
    std::vector<Date> repeats;
};

}  // namespace dates
