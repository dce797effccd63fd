//! Syntax tree to checked model: names, types and the rules of the language.
