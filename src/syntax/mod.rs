//! Text to syntax tree. Only this module sees pest.
