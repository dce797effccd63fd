//! A pseudo-terminal, for what the binary does only in front of a person.

use std::ffi::{CStr, c_char, c_int};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;

const O_NOCTTY: c_int = 0o400;

unsafe extern "C" {
    safe fn unlockpt(master: c_int) -> c_int;
    fn ptsname_r(master: c_int, name: *mut c_char, length: usize) -> c_int;
}

/// The person's end, and the program's.
pub fn pseudo_terminal() -> (File, File) {
    let open = |path: &str| File::options().read(true).write(true).custom_flags(O_NOCTTY).open(path).unwrap();
    let (master, mut name) = (open("/dev/ptmx"), [0u8; 64]);
    assert_eq!(unlockpt(master.as_raw_fd()), 0);
    // SAFETY: the length given is the buffer's own.
    assert_eq!(unsafe { ptsname_r(master.as_raw_fd(), name.as_mut_ptr().cast(), name.len()) }, 0);
    let terminal = open(CStr::from_bytes_until_nul(&name).unwrap().to_str().unwrap());
    (master, terminal)
}
