//! What the process holds and what the machine can spare. A short run never asks.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// Taken for the machine's memory where the system does not tell.
const ASSUMED_MEMORY: usize = 8 << 30;

/// The bytes that the process holds now.
pub(crate) fn held() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// The most bytes that the process has held.
pub(crate) fn peak() -> usize {
    kernel_figure("/proc/self/status", "VmHWM:").unwrap_or_else(held)
}

/// Half of the memory that is within reach. The other half lets a table double between two looks at the gauge.
pub(crate) fn default_limit() -> usize {
    static LIMIT: OnceLock<usize> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let machine = kernel_figure("/proc/meminfo", "MemAvailable:").map_or(ASSUMED_MEMORY, |free| free + held());
        [control_group_limit(), address_space_limit()].into_iter().flatten().fold(machine, usize::min) / 2
    })
}

/// A figure such as `MemAvailable:  1024 kB`, in bytes.
fn kernel_figure(path: &str, key: &str) -> Option<usize> {
    let text = fs::read_to_string(path).ok()?;
    let figure = text.lines().find_map(|line| line.strip_prefix(key))?;
    figure.split_whitespace().next()?.parse::<usize>().ok()?.checked_mul(1024)
}

/// The tightest limit of a container or service that the process runs in.
fn control_group_limit() -> Option<usize> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let root = Path::new("/sys/fs/cgroup");
    let files = Path::new(own).ancestors().map(|group| root.join(group).join("memory.max"));
    let files = files.chain([root.join("memory/memory.limit_in_bytes")]);
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

/// What `ulimit -v` allows.
#[cfg(all(unix, not(target_os = "openbsd")))]
fn address_space_limit() -> Option<usize> {
    rustix::process::getrlimit(rustix::process::Resource::As).current?.try_into().ok()
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn address_space_limit() -> Option<usize> {
    None
}
