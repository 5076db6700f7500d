// Doc comments holding quotes, backslashes, braces and non-ASCII text must not break the module.
#pragma once
namespace javacpp_style::doc_comment_escapes {
/// Returns the word "one"
inline int ends_in_quote() { return 1; }
/// Accepts """triple""" and '''single triple''' quoting.
inline int triple_quotes() { return 2; }
/** Reads D:\Users\new\x1 and \N{nothing} or \u12, then ends in a slash \ */
inline int backslashes() { return 3; }
/// Größe in µm, 温度 → 🌡
inline int non_ascii(int span = 4) { return span; }
/**/
inline int empty_comment() { return 5; }
/*! Formats {0}, {name}, %s and ${x}; matches /usr/ * and # too. */
struct Gauge {
    int level = 6;  ///< the "current" level, in 'units'
    /// First line.
    ///
    ///     indented """ block
    int read() const { return level; }
};
enum class Tone {
    Soft = 7,  ///< ends in "quotes"
    Loud       ///< it's \b loud
};
}
