//! Puts large allocations on huge pages.
//!
//! A run of a few milliseconds spends much of them on page faults: the text and the board of a 1000 × 1000 grid take 500,
//! which measured 1.8 ms of 5. One huge page takes one. The arena is small and is never reused, so it wastes at most its
//! own size, needs no free list, and is zero where it has not been handed out. Without huge pages it is plain memory.
//! Later blocks come from the system, with the same advice if they are large: that measured 18 ms of 80 on a search that
//! fills 40 MB.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;
const ARENA: usize = 4 * HUGE_PAGE;
/// Clearing a huge page costs about as much as faulting in this many bytes.
const LARGE: usize = 128 << 10;
/// Every block starts on a cache line.
const ALIGN: usize = 64;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator::new();

struct Allocator {
    /// The arena is the part of this that starts on a huge page.
    room: UnsafeCell<[u8; ARENA + HUGE_PAGE]>,
    /// The bytes of the arena that have been handed out. It only grows.
    used: AtomicUsize,
}

// SAFETY: `room` is reached only through blocks, and `used` gives each byte to one block.
unsafe impl Sync for Allocator {}

impl Allocator {
    const fn new() -> Allocator {
        Allocator { room: UnsafeCell::new([0; _]), used: AtomicUsize::new(0) }
    }

    fn arena(&self) -> *mut u8 {
        self.room.get().cast::<u8>().map_addr(|start| start.next_multiple_of(HUGE_PAGE))
    }

    /// Where `block` starts in the arena, if it is there.
    fn offset(&self, block: *mut u8) -> Option<usize> {
        Some(block.addr().wrapping_sub(self.arena().addr())).filter(|offset| *offset < ARENA)
    }

    /// A zeroed block, if `layout` is large and there is room.
    #[inline]
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        if layout.size() < LARGE || layout.align() > ALIGN {
            return None;
        }
        let start = self.used.fetch_update(Relaxed, Relaxed, |used| end(used, layout.size())).ok()?;
        if start == 0 {
            // SAFETY: the range lies within `room`, and this advice changes none of its bytes. It may be refused.
            unsafe { libc::madvise(self.arena().cast(), ARENA, libc::MADV_HUGEPAGE) };
        }
        Some(self.arena().wrapping_add(start))
    }

    /// Lengthens the last block in place, if that is the one at `offset`.
    fn extend(&self, offset: usize, old_size: usize, new_size: usize) -> bool {
        let ends = end(offset, old_size).zip(end(offset, new_size)).filter(|_| new_size >= old_size);
        ends.is_some_and(|(old, new)| self.used.compare_exchange(old, new, Relaxed, Relaxed).is_ok())
    }
}

/// Asks for huge pages under a block of the system's that can hold some.
#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= 2 * HUGE_PAGE - LARGE && !block.is_null() {
        // From the start of its page, so that its mapping stays in one piece and can still be grown in place.
        let before = block.addr() % PAGE;
        // SAFETY: these pages are mapped, since the block lies on them, and this advice changes none of their bytes.
        unsafe { libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE) };
    }
    block
}

/// Where the block after one of `size` bytes at `start` would begin; `None` if that one overruns the arena.
fn end(start: usize, size: usize) -> Option<usize> {
    (size <= ARENA - start).then(|| (start + size).next_multiple_of(ALIGN))
}

// SAFETY: a block of the arena is aligned, lies within it and overlaps no other. Every other block is the system's, and
// is told apart by its address.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| advised(unsafe { System.alloc(layout) }, layout.size()))
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| advised(unsafe { System.alloc_zeroed(layout) }, layout.size()))
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if self.offset(block).is_none() {
            unsafe { System.dealloc(block, layout) };
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the new size is valid at this alignment.
        let wanted = unsafe { Layout::from_size_align_unchecked(new_size, layout.align()) };
        let moved = match self.offset(block) {
            Some(offset) if self.extend(offset, layout.size(), new_size) => return block,
            Some(_) => unsafe { self.alloc(wanted) },
            None => match self.take(wanted) {
                Some(moved) => moved,
                None => return advised(unsafe { System.realloc(block, layout, new_size) }, new_size),
            },
        };
        if !moved.is_null() {
            // SAFETY: both blocks are live and distinct, and hold at least this many bytes.
            unsafe {
                block.copy_to_nonoverlapping(moved, layout.size().min(new_size));
                self.dealloc(block, layout);
            }
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The test binary runs on this allocator, so growing vectors in turn moves them into, along and out of the arena.
    #[test]
    fn blocks_keep_their_bytes_and_start_as_zeros() {
        let mut vectors = [Vec::new(), Vec::new()];
        let mut in_arena = 0;
        for round in 0..40 {
            let vector: &mut Vec<u8> = &mut vectors[round / 3 % 2];
            vector.reserve_exact(LARGE / 2 + round);
            vector.resize(vector.capacity(), 1 + (round / 3 % 2) as u8);
            in_arena += usize::from(ALLOCATOR.offset(vector.as_mut_ptr()).is_some());
            assert!(std::hint::black_box(vec![0u8; LARGE]).iter().all(|byte| *byte == 0));
        }
        assert!((1..40).contains(&in_arena), "{in_arena}");
        assert!(vectors.iter().zip(1..).all(|(vector, mark)| vector.iter().all(|byte| *byte == mark)));
    }
}
