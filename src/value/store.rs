//! Tile codes in the narrowest integer that holds them all: an ASCII grid is its own bytes.

/// An integer that stores tile codes. Its least value marks the margin.
pub(crate) trait Code: Copy + Ord + Into<i64> + TryFrom<i64> {
    const OFF: Self;

    /// `None` if the code needs a wider integer.
    #[inline]
    fn narrow(code: i64) -> Option<Self> {
        Self::try_from(code).ok().filter(|code| *code != Self::OFF)
    }

    /// `None` in the margin.
    #[inline]
    fn code(self) -> Option<i64> {
        (self != Self::OFF).then(|| self.into())
    }
}

impl Code for i8 {
    const OFF: i8 = i8::MIN;
}

impl Code for i16 {
    const OFF: i16 = i16::MIN;
}

impl Code for i32 {
    const OFF: i32 = i32::MIN;
}

impl Code for i64 {
    const OFF: i64 = i64::MIN;
}

/// One code for each index of a `Shape`.
#[derive(Clone, Debug)]
pub(crate) enum Store {
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
}

/// Evaluates `$body` with `$codes` bound to the store's vector, whatever its width.
macro_rules! with_store {
    ($store:expr, $codes:ident => $body:expr) => {
        match $store {
            $crate::value::Store::I8($codes) => $body,
            $crate::value::Store::I16($codes) => $body,
            $crate::value::Store::I32($codes) => $body,
            $crate::value::Store::I64($codes) => $body,
        }
    };
}
pub(crate) use with_store;

impl Store {
    /// A store that is all margin.
    pub(crate) fn blank(slots: usize) -> Store {
        Store::I8(vec![i8::OFF; slots])
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<i64> {
        with_store!(self, codes => codes[index].code())
    }

    /// Widens the whole store if the code needs it.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, code: i64) {
        while with_store!(&mut *self, codes => Code::narrow(code).map(|code| codes[index] = code)).is_none() {
            self.widen();
        }
    }

    #[cold]
    pub(crate) fn widen(&mut self) {
        fn wider<Old: Code, New: Code + From<Old>>(codes: &[Old]) -> Vec<New> {
            codes.iter().map(|&code| if code == Old::OFF { New::OFF } else { New::from(code) }).collect()
        }
        *self = match self {
            Store::I8(codes) => Store::I16(wider(codes)),
            Store::I16(codes) => Store::I32(wider(codes)),
            Store::I32(codes) => Store::I64(wider(codes)),
            Store::I64(_) => unreachable!("no tile has the code i64::MIN"),
        };
    }

    pub(crate) fn widen_to(&mut self, width: usize) {
        while self.width() < width {
            self.widen();
        }
    }

    /// The bytes in one code.
    pub(crate) fn width(&self) -> usize {
        match self {
            Store::I8(_) => 1,
            Store::I16(_) => 2,
            Store::I32(_) => 4,
            Store::I64(_) => 8,
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        with_store!(self, codes => bytemuck::cast_slice(codes))
    }
}
