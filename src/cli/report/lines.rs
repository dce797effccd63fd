//! Lines and columns. A line ends at LF, CRLF or a lone CR.

/// A line of a text.
#[derive(Clone, Copy)]
pub(crate) struct Line<'t> {
    whole: &'t str,
    /// From 1.
    pub(crate) number: usize,
    pub(crate) start: usize,
    /// Before the line end.
    pub(crate) end: usize,
}

impl<'t> Line<'t> {
    /// The line that holds the byte at `place`, or that ends there.
    pub(crate) fn at(whole: &'t str, place: usize) -> Line<'t> {
        let bytes = whole.as_bytes();
        let mut line = Line { whole, number: 1, start: 0, end: 0 };
        for end in memchr::memchr2_iter(b'\n', b'\r', &bytes[..place]) {
            if !bytes[end..].starts_with(b"\r\n") {
                (line.number, line.start) = (line.number + 1, end + 1);
            }
        }
        line.starting(line.number, line.start)
    }

    pub(crate) fn text(self) -> &'t str {
        &self.whole[self.start..self.end]
    }

    /// The characters on the line before `place`.
    pub(crate) fn column(self, place: usize) -> usize {
        self.whole[self.start..place.clamp(self.start, self.end)].chars().count()
    }

    pub(crate) fn next(self) -> Option<Line<'t>> {
        let start = self.end + if self.whole[self.end..].starts_with("\r\n") { 2 } else { 1 };
        (start < self.whole.len()).then(|| self.starting(self.number + 1, start))
    }

    pub(crate) fn previous(self) -> Option<Line<'t>> {
        (self.start > 0).then(|| Line::at(self.whole, self.start - 1))
    }

    fn starting(self, number: usize, start: usize) -> Line<'t> {
        let length = memchr::memchr2(b'\n', b'\r', &self.whole.as_bytes()[start..]);
        Line { number, start, end: length.map_or(self.whole.len(), |length| start + length), ..self }
    }
}

/// The line and the column of `place`, from 1 and in characters.
pub(crate) fn position(text: &str, place: usize) -> (usize, usize) {
    let line = Line::at(text, place);
    (line.number, line.column(place) + 1)
}
