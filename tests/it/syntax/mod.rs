//! Syntax errors, and what the parser tolerates. The grammar's rulings are in tests/language.

mod brackets;
mod fixes;
mod habits;
mod recovery;
mod slips;
mod text;
mod unreserved;
mod words;

/// A correct spec that ends with these items.
fn with_items(items: &str) -> String {
    format!("puzzle \"T\"\ninput {{ grid }}\nstate {{ here = top_left; n = 0 }}\n{items}\n")
}

/// A correct spec whose one move has these statements.
fn with_move(statements: &str) -> String {
    let statements = statements.replace('\n', "\n  ");
    with_items(&format!("move step(d in orthogonal) {{\n  {statements}\n}}\nanswer min cost until n == 3"))
}

fn with_symbols(symbols: &str) -> String {
    with_items(&format!("symbols {{\n  {}\n}}\nanswer count(wall)", symbols.replace('\n', "\n  ")))
}
