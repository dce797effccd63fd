//! Lines and columns. A line ends at LF, CRLF or a lone CR.

/// A line of a text.
#[derive(Clone, Copy)]
pub struct Line<'t> {
    whole: &'t str,
    /// From 1.
    pub number: usize,
    /// Its first byte.
    pub start: usize,
    /// Before the line end.
    pub end: usize,
}

impl<'t> Line<'t> {
    /// The line that holds the byte at `place`, or that ends there.
    pub fn at(whole: &'t str, place: usize) -> Line<'t> {
        let bytes = whole.as_bytes();
        let mut line = Line { whole, number: 1, start: 0, end: 0 };
        for end in memchr::memchr2_iter(b'\n', b'\r', &bytes[..place]) {
            if !bytes[end..].starts_with(b"\r\n") {
                (line.number, line.start) = (line.number + 1, end + 1);
            }
        }
        line.starting(line.number, line.start)
    }

    /// Without the line end.
    pub fn text(self) -> &'t str {
        &self.whole[self.start..self.end]
    }

    /// The characters on the line before `place`.
    pub fn column(self, place: usize) -> usize {
        self.whole[self.start..place.clamp(self.start, self.end)].chars().count()
    }

    /// The line below.
    pub fn next(self) -> Option<Line<'t>> {
        let start = self.end + if self.whole[self.end..].starts_with("\r\n") { 2 } else { 1 };
        (start < self.whole.len()).then(|| self.starting(self.number + 1, start))
    }

    pub(super) fn previous(self) -> Option<Line<'t>> {
        (self.start > 0).then(|| Line::at(self.whole, self.start - 1))
    }

    fn starting(self, number: usize, start: usize) -> Line<'t> {
        let length = memchr::memchr2(b'\n', b'\r', &self.whole.as_bytes()[start..]);
        Line { number, start, end: length.map_or(self.whole.len(), |length| start + length), ..self }
    }
}
